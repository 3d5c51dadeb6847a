"""Prunes and defaults a custom resource, as the server does before it validates one."""

from typing import Any

from krmfn.core.data import Data, Path
from krmfn.kube.api import KubeAPI
from krmfn.kube.custom.faults import Site
from krmfn.kube.custom.node import ENVELOPE, Node
from krmfn.kube.schema import OBJECT_META

# Where a schema allows a value and does not describe it, no field in that value is known.
_UNDESCRIBED = Node({"nullable": True}, Site(), Node({}, Site()))


class Pruner:
    """Collects each unknown field that it drops, with the schema that lacks it."""

    def __init__(self, api: KubeAPI) -> None:
        self.unknown: list[tuple[Path, Node]] = []
        self.embedded_metadata: list[Path] = []
        self._api = api

    def resource(self, data: Data, root: Node) -> Data:
        decoded: Data = self.decode(data, root)
        return decoded | {"metadata": object_meta(data.get("metadata"), self._api)}

    def decode(self, value: Any, node: Node, path: Path = (), keeps_unknown: bool = False) -> Any:
        """Returns the value with its defaults, and without unknown fields and needless nulls."""
        if value is None and not node.is_nullable:
            value = node.default
        if type(value) is dict:
            return self._mapping(value, node, path, keeps_unknown or node.keeps_unknown)
        if type(value) is not list:
            return as_sent(value)
        keeps_unknown = keeps_unknown or node.keeps_unknown
        items = node.items or _UNDESCRIBED
        return [
            self.decode(item, items, (*path, index), keeps_unknown)
            for index, item in enumerate(value)
        ]

    def _mapping(self, value: Data, node: Node, path: Path, keeps_unknown: bool) -> Data:
        properties, is_resource, decoded = node.properties, node.is_resource, {}
        others = node.additional
        if others is None and "additionalProperties" in node.keywords:
            others = _UNDESCRIBED
        for key, item in value.items():
            child = properties.get(key, others)
            if item is None and child and child.default is None and not child.is_nullable:
                continue
            if is_resource and key == "metadata":
                self.embedded_metadata += [(*path, key)] if node.parent else []
                decoded[key] = self._metadata(item, child) if node.parent else item
            elif child:
                is_plain = type(item) is str
                decoded[key] = item if is_plain else self.decode(item, child, (*path, key))
            elif keeps_unknown or (is_resource and key in ENVELOPE):
                decoded[key] = item
            else:
                self.unknown.append(((*path, key), node))
        for key, child in node.defaulted.items():
            if key not in decoded:
                is_metadata = is_resource and key == "metadata"
                default = child.default
                decoded[key] = self._metadata(default, child) if is_metadata else self._fill(child)
        return decoded

    def _metadata(self, given: Any, node: Node | None) -> Any:
        if given is None and node:
            given = node.default
        metadata = object_meta(given, self._api)
        return _with_defaults(metadata, node) if node else metadata

    def _fill(self, node: Node) -> Any:
        """An unknown field in a default is the definition's fault."""
        return Pruner(self._api).decode(node.default, node)


def object_meta(metadata: Any, api: KubeAPI) -> Data:
    """Returns metadata without its unknown and empty fields."""
    from krmfn.kube.defaults.codec import Codec

    encoded = Codec.of(api).struct(metadata if type(metadata) is dict else {}, OBJECT_META)
    return {key: value for key, value in encoded.items() if value is not None}


def as_sent(value: Any) -> Any:
    """kubectl writes 1.0 as 1, and the server reads what does not fit 64 bits as a fraction."""
    if type(value) is float and value.is_integer() and abs(value) < 2**63:
        return int(value)
    if type(value) is int and not -(2**63) <= value < 2**63:
        return float(max(-(10**308), min(value, 10**308)))
    return value


def _with_defaults(value: Any, node: Node | None) -> Any:
    """In metadata a schema gives defaults, but prunes nothing."""
    if node and type(value) is list:
        return [_with_defaults(item, node.items) for item in value]
    if node and type(value) is dict:
        filled = {key: child.default for key, child in node.defaulted.items()} | value
        return {key: _with_defaults(item, node.child(key)) for key, item in filled.items()}
    return value
