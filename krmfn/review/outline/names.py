"""How the report names units and objects, and how it sees that two differ only in their names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from krmfn.core.words import format_list
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.unit import IN_CLUSTER
from krmfn.report.review.model import NAMED_UNITS
from krmfn.review.plan import Step

T = TypeVar("T")
Mask = Callable[[str], str]


class Names:
    def __init__(self, plan: Sequence[Step]) -> None:
        self._has_clusters = any(step.unit.cluster_name not in (None, IN_CLUSTER) for step in plan)

    def units(self, steps: Sequence[Step]) -> str:
        """Names the clusters, unless they go without saying, and the units."""
        names = distinct(step.unit.name for step in steps)
        clusters = sorted(
            {step.unit.cluster_name or "" for step in steps if self._has_clusters} - {""}
        )
        hosts = [cluster.removeprefix("https://") for cluster in clusters]
        lists = (format_list(one, NAMED_UNITS) for one in (hosts, names) if one)
        return " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} ".join(lists)


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def by_unit(steps: Iterable[Step]) -> list[list[Step]]:
    """Returns the steps of each unit, in the order of the clusters."""
    units = grouped(steps, lambda step: (step.unit.cluster, step.unit.name))
    return sorted(units, key=lambda own: own[0].unit.cluster_name or "")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def sole_namespace(steps: Iterable[Step]) -> str:
    namespaces = {namespace_of(step.item) for step in steps} - {""}
    return namespaces.pop() if len(namespaces) == 1 else ""


def within(item: Resource, namespace: str) -> str:
    """Names an object, without its namespace if that is the given one."""
    return str(item.ref._replace(namespace="") if item.namespace == namespace else item.ref)


def mask(**names: str) -> Mask:
    """Returns a function that puts `<unit>` for the name given as `unit`, and so on."""
    longest_first = sorted(names.items(), key=lambda pair: -len(pair[1]))

    def masked(text: str) -> str:
        for placeholder, name in longest_first:
            if name and name in text:
                text = _replace_word(text, name, f"<{placeholder}>")
        return text

    return masked


def _replace_word(text: str, word: str, other: str) -> str:
    """A pattern for each of many thousand names would take seconds to compile."""
    parts = text.split(word)
    result = parts[:1]
    for before, after in zip(parts, parts[1:], strict=False):  # noqa: RUF007
        result += (word if before[-1:].isalnum() or after[:1].isalnum() else other, after)
    return "".join(result)
