"""Finds among many label selectors those that match, without trying each."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from krmfn.core.data import Data
from krmfn.kube.network import bits
from krmfn.kube.selectors import Requirement, Selector

# Nothing, the key of a label, or its key and its value.
_Mark = tuple[str, ...]


class SelectorIndex:
    """Its answers are positions in the list of selectors."""

    def __init__(self, selectors: Iterable[Selector]) -> None:
        self.selectors = list(selectors)

    def selecting(self, labels: Data) -> list[int]:
        marks: list[_Mark] = [(), *((key,) for key in labels)]
        marks += (label for label in labels.items() if isinstance(label[1], str))
        candidates = sorted(position for mark in marks for position in self._marked.get(mark, ()))
        return [position for position in candidates if self.selectors[position].selects(labels)]

    def overlapping(self, selector: Selector) -> int:
        """Returns, as bits, all but those that require another value for one of its labels."""
        found = bits.first(len(self.selectors))
        for term in (term for term in selector.requirements if term.operator == "In"):
            agreeing = ~self._requiring.get((term.key,), 0)
            for mark in _marks(term):
                agreeing |= self._requiring.get(mark, 0)
            found &= agreeing
        return found

    @cached_property
    def _marked(self) -> dict[_Mark, list[int]]:
        """Files each selector under the rarest of the labels that it cannot do without."""
        choices = [
            [_marks(term) for term in selector.requirements if term.operator in ("In", "Exists")]
            for selector in self.selectors
        ]
        counts = Counter(mark for own in choices for marks in own for mark in marks)
        found: dict[_Mark, list[int]] = {}
        for position, own in enumerate(choices):
            for mark in min(own, key=lambda marks: sum(counts[one] for one in marks), default=[()]):
                found.setdefault(mark, []).append(position)
        return found

    @cached_property
    def _requiring(self) -> dict[_Mark, int]:
        found: dict[_Mark, int] = {}
        for position, selector in enumerate(self.selectors):
            for term in (term for term in selector.requirements if term.operator == "In"):
                for mark in ((term.key,), *_marks(term)):
                    found[mark] = found.get(mark, 0) | 1 << position
        return found


def _marks(term: Requirement) -> list[_Mark]:
    return [(term.key, value) for value in term.values] if term.operator == "In" else [(term.key,)]
