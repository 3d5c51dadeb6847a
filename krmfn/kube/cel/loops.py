"""Runs `&&`, `||` and the macros that loop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import CostError, EvaluationError, UnknownError, WorkError, no_overload
from krmfn.kube.cel.meter import COST_LIMIT, Frame, Step
from krmfn.kube.cel.printing import go_type, print_value
from krmfn.kube.cel.values import make_map, type_of


def decide(frame: Frame, terms: Iterable[Step], decisive: bool) -> bool:
    """A decisive term wins over any that fails. Failing that, an unknown wins over an error."""
    failure: Exception | None = None
    undecided = not decisive
    for term in terms:
        try:
            value = term(frame)
        except (CostError, WorkError):
            raise
        except UnknownError as error:
            failure = failure if isinstance(failure, UnknownError) else error
        except EvaluationError as error:
            failure = failure or error
        else:
            if value is decisive:
                return bool(value)
            if value is not undecided:
                failure = failure or no_overload()
    if failure:
        raise failure
    return undecided


def truth(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise no_overload()


class Plan(NamedTuple):
    source: Step
    slots: Sequence[int]  # Of its variables, in the frame.
    test: Step
    transform: Step

    def rounds(self, frame: Frame, cost: int) -> Iterator[Step]:
        """Yields the test for each item, once the variables are set. `cost` is for each."""
        source = self.source(frame)
        kind = type_of(source)
        if kind is not types.LIST and kind is not types.MAP:
            if len(self.slots) == 2:
                raise EvaluationError(f"unsupported comprehension range type: {go_type(source)}")
            raise EvaluationError(f"got '{go_type(source)}', expected iterable type")
        frame.cost += 1
        return self._visit(frame, source, cost)

    def _visit(self, frame: Frame, source: Any, cost: int) -> Iterator[Step]:
        first, last, test = self.slots[0], self.slots[-1], self.test
        is_pair, is_list = first != last, type_of(source) is types.LIST
        for index, item in enumerate(source):
            frame.locals[first] = index if is_pair and is_list else item
            if is_pair:
                frame.locals[last] = item if is_list else source[item]
            frame.cost += cost
            if frame.cost > COST_LIMIT:
                raise CostError
            frame.spend(1)
            yield test

    def chosen(self, frame: Frame, cost: int) -> Iterator[Any]:
        """Yields the transform of each item that passes the test. `cost` is for each of those."""
        failure = None
        for test in self.rounds(frame, 0):
            try:
                if truth(test(frame)) and not failure:
                    frame.cost += cost
                    yield self.transform(frame)
            except CostError:
                raise
            except EvaluationError as error:
                # The server goes on, and reports the last test that fails.
                failure = error
        if failure:
            raise failure


def plan_loop(macro: str, plan: Plan) -> Step:
    """The costs are those of the steps in the macro's fold."""

    def count_one(frame: Frame) -> bool:
        frame.cost += 1
        return len(list(plan.chosen(frame, 2))) == 1

    def transform_map(frame: Frame) -> Any:
        return make_map([(frame.locals[plan.slots[0]], value) for value in plan.chosen(frame, 3)])

    steps: dict[str, Step] = {
        "all": lambda frame: decide(frame, plan.rounds(frame, 3), False),
        "exists": lambda frame: decide(frame, plan.rounds(frame, 4), True),
        "exists_one": count_one,
        "transformMap": transform_map,
        "transformMapEntry": lambda frame: _merge(plan.chosen(frame, 2), frame),
    }
    return steps.get(macro, lambda frame: list(plan.chosen(frame, 2)))


def _merge(maps: Iterable[Any], frame: Frame) -> Any:
    entries: dict[Any, tuple[Any, Any]] = {}
    for part in maps:
        if (kind := type_of(part)) is not types.MAP:
            raise no_overload(f"cel.@mapInsert(map, {kind.name})")
        frame.spend(len(part))
        for key in part:
            slot = (isinstance(key, bool), key) if isinstance(key, str | int) else id(key)
            if slot in entries:
                raise EvaluationError(f"insert failed: key {print_value(key)} already exists")
            entries[slot] = key, part[key]
    return make_map(list(entries.values()))
