"""What expressions work on: plain Python data, any Mapping, and the classes here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, UnknownError
from krmfn.kube.cel.times import Duration, Timestamp, parse_duration, parse_timestamp
from krmfn.kube.cel.types import Type

__all__ = [
    "NONE",
    "Assigned",
    "Duration",
    "KeyedMap",
    "MapList",
    "Opaque",
    "Optional",
    "SetList",
    "Timestamp",
    "Uint",
    "Unknown",
    "known",
    "make_map",
    "parse_duration",
    "parse_timestamp",
    "type_of",
]


class Unknown:
    """Stands in the data for what only the cluster knows. To use it raises UnknownError."""

    __slots__ = ("reason",)

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __repr__(self) -> str:
        return f"Unknown({self.reason!r})"


class Assigned(Unknown):
    """A value that the cluster chooses. It equals one with its `token`, and none of `unlike`.

    Unlike its base, it can be selected and compared. Any other use raises UnknownError.
    """

    __slots__ = ("token", "unlike")

    def __init__(self, reason: str, token: object, unlike: Sequence[object] = ()) -> None:
        super().__init__(reason)
        self.token = token
        self.unlike = unlike

    def equals(self, other: Any) -> bool:
        if type(other) is Assigned and other.token == self.token:
            return True
        if other is None or other in self.unlike:
            return False
        raise UnknownError(self.reason)


def known(value: Any) -> Any:
    if type(value) is Unknown:
        raise UnknownError(value.reason)
    return value


class Uint(int):
    __slots__ = ()


class Optional:
    """A value, or `NONE`."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def of(value: Any) -> "Optional":
        return Optional(value)

    def get(self) -> Any:
        if self is NONE:
            raise EvaluationError("optional.none() dereference")
        return known(self.value)

    def __repr__(self) -> str:
        return "NONE" if self is NONE else f"Optional.of({self.value!r})"


NONE = Optional(None)


class SetList(list[Any]):
    """A list of type `set`. Left of `==` it ignores order, and left of `+` it makes a union."""


class MapList(list[Any]):
    """A list of type `map`. Left of `==` and `+`, it pairs items by the fields in `keys`."""

    def __init__(self, items: Iterable[Any], keys: Sequence[str]) -> None:
        super().__init__(items)
        self.key_fields = keys


class Opaque:
    """A value of one of Kubernetes' libraries."""

    TYPE: ClassVar[Type]

    def equals(self, other: Self) -> bool:
        return str(self) == str(other)


class KeyedMap(Mapping[Any, Any]):
    """A map with keys other than strings, for which a dict would take `true` for 1."""

    def __init__(self, entries: Iterable[tuple[Any, Any]]) -> None:
        self._entries = {self._slot(key): (key, value) for key, value in entries}

    @staticmethod
    def _slot(key: Any) -> tuple[type, Any]:
        return type(key), id(key) if isinstance(key, list | Mapping) else key

    def __getitem__(self, key: Any) -> Any:
        slots = [self._slot(key)]
        if type(key) in (int, Uint, float):
            slots += [(int, key), (Uint, key)]
        for slot in slots:
            if slot in self._entries:
                return self._entries[slot][1]
        raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)


def make_map(entries: Sequence[tuple[Any, Any]]) -> Mapping[Any, Any]:
    return dict(entries) if all(type(key) is str for key, _ in entries) else KeyedMap(entries)


_TYPES: dict[type, Type] = {
    bool: types.BOOL,
    Uint: types.UINT,
    int: types.INT,
    float: types.DOUBLE,
    str: types.STRING,
    bytes: types.BYTES,
    type(None): types.NULL,
    list: types.LIST,
    tuple: types.LIST,
    dict: types.MAP,
    Mapping: types.MAP,
    Duration: types.DURATION,
    Timestamp: types.TIMESTAMP,
    Optional: types.OPTIONAL,
    Type: types.TYPE,
}


def type_of(value: Any) -> Type:
    """One of the constants of `types`, so `is` compares it. Raises UnknownError."""
    if found := _TYPES.get(type(value)):
        return found
    if isinstance(value, Unknown):
        raise UnknownError(value.reason)
    if isinstance(value, Opaque):
        found = value.TYPE
    else:
        found = next((kind for base, kind in _TYPES.items() if isinstance(value, base)), None)
    if found is None:
        raise UnknownError(f"CEL has no value like a Python {type(value).__name__}")
    return found
