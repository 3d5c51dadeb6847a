"""Pairs the values of an update with the stored ones. An unchanged value is forgiven its faults."""

from functools import cached_property
from typing import Any

from krmfn.core.data import same
from krmfn.kube.custom.node import Node


class Past:
    """A value, and what was stored in its place."""

    def __init__(self, new: Any, old: Any, node: Node) -> None:
        self.old = old
        self._new = new
        self._node = node
        self._children: dict[str | int, Past | None] = {}

    def at(self, step: str | int) -> "Past | None":
        """Only fields with a schema, and the items of a map list, have a past."""
        if step not in self._children:
            node, is_paired = self._node.child(step), step in self._paired
            child = Past(self._new[step], self._paired[step], node) if node and is_paired else None
            self._children[step] = child
        return self._children[step]

    @cached_property
    def is_unchanged(self) -> bool:
        new, old = self._new, self.old
        is_keyed = type(new) is dict or (type(new) is list and self._node.list_type == "map")
        if not is_keyed or type(old) is not type(new):
            return same(new, old)
        children = map(self.at, new if type(new) is dict else range(len(new)))
        return len(new) == len(old) and all(child and child.is_unchanged for child in children)

    @cached_property
    def _paired(self) -> dict[Any, Any]:
        """The stored values, by the key or the index of the new ones."""
        new, old = self._new, self.old
        if type(new) is dict and type(old) is dict:
            return {key: old[key] for key in new if key in old}
        if type(new) is not list or type(old) is not list or self._node.list_type != "map":
            return {}
        stored = {self._key(item): item for item in reversed(old)}
        keys = enumerate(map(self._key, new))
        return {index: stored[key] for index, key in keys if key and key in stored}

    def _key(self, item: Any) -> tuple[str, ...]:
        """Empty for an item that lacks one of its keys."""
        values = [item.get(key) for key in self._node.list_keys] if type(item) is dict else []
        is_whole = all(type(value) in (bool, float, int, str) for value in values)
        return tuple(map(repr, values)) if is_whole else ()
