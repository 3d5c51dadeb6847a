"""The state of one evaluation, with the limits that end it."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

from krmfn.kube.cel.errors import BudgetError, CostError, WorkError

COST_LIMIT = 1_000_000  # The server's, for one expression.
# The server charges little or nothing for some steps, such as adding two lists. These are counted
# apart, in items visited, so that they cannot hang krmfn.
WORK_LIMIT = 4_000_000


class Frame:
    __slots__ = ("bindings", "cost", "locals", "work")

    def __init__(self, bindings: Mapping[str, Any], local_count: int = 0) -> None:
        self.bindings = bindings
        self.locals: list[Any] = [None] * local_count  # The variables of macros.
        self.cost = 0
        self.work = 0

    def charge(self, cost: int) -> None:
        self.cost += cost
        if self.cost > COST_LIMIT:
            raise CostError

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > WORK_LIMIT:
            raise WorkError


class Budget:
    """What a group of expressions may still cost. They share the limit on work too."""

    def __init__(self, cost: int = 10 * COST_LIMIT) -> None:
        self.cost = cost
        self.work = 0

    def pay(self, cost: int, work: int) -> None:
        self.cost -= cost
        self.work += work
        if self.cost < 0:
            raise BudgetError


Step = Callable[[Frame], Any]
RUNNING: ContextVar[Frame | None] = ContextVar("RUNNING", default=None)


def spend(work: int) -> None:
    """Counts work against the evaluation that is running. Call it before doing the work."""
    (RUNNING.get() or Frame({})).spend(work)


def spend_on_text(length: int) -> None:
    """Likewise for characters, which are handled in bulk."""
    if length > 100:
        spend(length // 50)
