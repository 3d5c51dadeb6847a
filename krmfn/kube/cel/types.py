"""The types of expressions. They are values too: what `type(x)` returns."""

from collections.abc import Mapping


class Type:
    """`kind` is the name, except for a `variable`, an `object` and an `opaque` type."""

    __slots__ = ("fields", "is_open", "kind", "name", "parameters", "size")

    def __init__(
        self,
        name: str,
        parameters: "tuple[Type, ...]" = (),
        kind: str = "",
        fields: "Mapping[str, Type] | None" = None,
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.kind = kind or name
        self.fields = fields
        self.is_open: bool = kind == "variable"  # Whether there is a variable in it.
        self.size: int = 1
        for parameter in parameters:
            self.is_open |= parameter.is_open
            self.size += parameter.size

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Type)
            and self.name == other.name
            and self.parameters == other.parameters
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        inner = ", ".join(map(str, self.parameters))
        return f"{self.name}({inner})" if inner else self.name

    @property
    def brief(self) -> str:
        """As the type checker writes it: `duration` for google.protobuf.Duration."""
        inner = ", ".join(parameter.brief for parameter in self.parameters)
        name = self.kind if self.kind in ("duration", "timestamp", "null") else self.name
        return f"{name}({inner})" if inner else name


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", (key, value))


def optional_of(value: Type) -> Type:
    return Type("optional_type", (value,), "opaque")


def type_of_type(described: Type) -> Type:
    return Type("type", (described,))


def object_type(name: str, fields: Mapping[str, Type]) -> Type:
    """Two objects are of one type if they have one name. `fields` is read only when selected."""
    return Type(name, kind="object", fields=fields)


DYN = Type("dyn")
BOOL = Type("bool")
INT = Type("int")
UINT = Type("uint")
DOUBLE = Type("double")
STRING = Type("string")
BYTES = Type("bytes")
NULL = Type("null_type", kind="null")
DURATION = Type("google.protobuf.Duration", kind="duration")
TIMESTAMP = Type("google.protobuf.Timestamp", kind="timestamp")
TYPE = Type("type")
LIST = list_of(DYN)
MAP = map_of(DYN, DYN)
OPTIONAL = Type("optional_type", kind="opaque")
ERROR = Type("!error!")  # Of an expression that has been refused, so that it is refused only once.

IP = Type("net.IP", kind="opaque")
CIDR = Type("net.CIDR", kind="opaque")
URL = Type("kubernetes.URL", kind="object")
QUANTITY = Type("kubernetes.Quantity", kind="object")
FORMAT = Type("kubernetes.NamedFormat", kind="object")
SEMVER = Type("kubernetes.Semver", kind="object")
AUTHORIZER = Type("kubernetes.authorization.Authorizer", kind="object")
PATH_CHECK = Type("kubernetes.authorization.PathCheck", kind="object")
GROUP_CHECK = Type("kubernetes.authorization.GroupCheck", kind="object")
RESOURCE_CHECK = Type("kubernetes.authorization.ResourceCheck", kind="object")
DECISION = Type("kubernetes.authorization.Decision", kind="object")
