"""Compiles expressions as one version of the API server does, and runs them."""

from collections.abc import Callable, Mapping
from typing import Any

from krmfn.kube.cel.checker import Checker
from krmfn.kube.cel.errors import CompileError, EvaluationError, UnknownError
from krmfn.kube.cel.libraries import Language, language_of
from krmfn.kube.cel.literals import check_literals
from krmfn.kube.cel.meter import RUNNING, Budget, Frame
from krmfn.kube.cel.parser import parse
from krmfn.kube.cel.planner import Planner
from krmfn.kube.cel.syntax import Node, Problem, refuse
from krmfn.kube.cel.types import Type


class Program:
    def __init__(self, tree: Node, names: frozenset[str], language: Language) -> None:
        self.type = tree.type
        self.names = names  # The declared variables that it mentions.
        self._tree = tree
        self._minor = language.minor
        planner = Planner(language)
        self._run = planner.plan(tree)
        self._local_count = planner.local_count

    def evaluate(self, bindings: Mapping[str, Any], budget: Budget | None = None) -> Any:
        """Raises EvaluationError or UnknownError, and with a budget BudgetError."""
        frame = Frame(bindings, self._local_count)
        frame.work = earlier_work = budget.work if budget else 0
        outer = RUNNING.set(frame)
        try:
            value = self._run(frame)
        except RecursionError:
            raise UnknownError("the expression or its data is nested too deeply") from None
        except OverflowError:
            raise UnknownError("a number in the data is too large") from None
        finally:
            RUNNING.reset(outer)
            if budget:
                budget.pay(frame.cost, frame.work - earlier_work)
        frame.charge(0)
        return value

    def estimated_cost(self, max_size: Callable[[tuple[str, ...]], int | None]) -> int:
        """The server's worst case, from the largest size of each value that it may read.

        A path is like `("self", "ports", "@items", "name")`, with `@keys` and `@values` for a map.
        As on the server, its first word may also be one of those, or a type's name. `max_size`
        gives None where there is no such value.
        """
        from krmfn.kube.cel.estimate import estimate_cost
        from krmfn.kube.cel.prices import MAX

        try:
            return estimate_cost(self._tree, max_size, self._minor)
        except RecursionError:
            return MAX


class Environment:
    """The variables and libraries that expressions may use.

    So that it can be rolled back, the server of version 1.`minor` offers a new expression only the
    libraries of the release before. One that `is_stored` gets them all.
    """

    def __init__(
        self, variables: Mapping[str, Type], minor: int, *, is_stored: bool = False
    ) -> None:
        self._variables = variables
        self._language = language_of(minor, is_stored)
        self._programs: dict[str, Program] = {}

    def compile(self, text: str) -> Program:
        """Raises CompileError."""
        if text not in self._programs:
            try:
                self._programs[text] = self._compile(text)
            except RecursionError:
                raise CompileError("the expression is nested too deeply") from None
        return self._programs[text]

    def _compile(self, text: str) -> Program:
        minor = self._language.minor
        tree = parse(text, self._language.macro_forms)
        checker = Checker(self._variables, self._language)
        checker.check_all(tree)
        if problems := checker.problems or check_literals(checker.nodes, minor):
            if minor < 31:
                problems = [
                    Problem(at, said.replace("optional_type(", "optional("))
                    for at, said in problems
                ]
            raise refuse(text, problems)
        try:
            return Program(tree, frozenset(checker.names), self._language)
        except EvaluationError as error:
            raise CompileError(str(error), "program instantiation failed") from None
