"""What the expressions of admission policies and webhooks may read, and what they must give."""

from functools import lru_cache
from typing import NamedTuple

from krmfn.kube.cel import types
from krmfn.kube.cel.environment import Environment, Program
from krmfn.kube.cel.errors import CompileError
from krmfn.kube.cel.types import BOOL, DYN, INT, STRING, TIMESTAMP, Type, list_of, map_of

_FIRST_TO_NAME_THE_RESULT = 32
_PLAIN = ("bool", "bytes", "double", "duration", "int", "null", "string", "timestamp", "uint")
_STRINGS = list_of(STRING)


def _struct(name: str, strings: str = "", /, **others: Type) -> Type:
    return types.object_type(f"kubernetes.{name}", dict.fromkeys(strings.split(), STRING) | others)


_KIND = _struct("GroupVersionKind", "group version kind")
_RESOURCE = _struct("GroupVersionResource", "group version resource")
_REQUEST = _struct(
    "AdmissionRequest",
    "name namespace operation subResource requestSubResource",
    kind=_KIND,
    requestKind=_KIND,
    resource=_RESOURCE,
    requestResource=_RESOURCE,
    userInfo=_struct("UserInfo", "username uid", groups=_STRINGS, extra=map_of(STRING, _STRINGS)),
    dryRun=BOOL,
    options=DYN,
)
_CONDITION = _struct(
    "NamespaceCondition", "type status reason message", lastTransitionTime=TIMESTAMP
)
_NAMESPACE = _struct(
    "Namespace",
    metadata=_struct(
        "NamespaceMetadata",
        "name generateName namespace UID resourceVersion",  # The server's own slip: no `uid`.
        labels=map_of(STRING, STRING),
        annotations=map_of(STRING, STRING),
        finalizers=_STRINGS,
        generation=INT,
        creationTimestamp=TIMESTAMP,
        deletionTimestamp=TIMESTAMP,
        deletionGracePeriodSeconds=INT,
    ),
    spec=_struct("NamespaceSpec", finalizers=_STRINGS),
    status=_struct("NamespaceStatus", "phase", conditions=list_of(_CONDITION)),
)
AUTHORIZERS = {"authorizer": types.AUTHORIZER, "authorizer.requestResource": types.RESOURCE_CHECK}


class Role(NamedTuple):
    """What an expression is for. With no `results` it may be of any type."""

    results: tuple[Type, ...] = ()
    has_authorizer: bool = True
    has_variables: bool = True


MATCH_CONDITION = Role((BOOL,), has_variables=False)
VARIABLE = Role()
VALIDATION = Role((BOOL,))
MESSAGE = Role((STRING,), has_authorizer=False)
AUDIT_VALUE = Role((STRING, types.NULL))


class Scope(NamedTuple):
    """The declarations of one policy or webhook. `variables` is None if it has none."""

    minor: int
    has_params: bool = False
    variables: tuple[tuple[str, Type], ...] | None = None

    def with_variable(self, name: str, program: Program | None) -> "Scope":
        """`program` is None for a variable that does not compile."""
        declared = name, _as_declared(program.type) if program else DYN
        return self._replace(variables=(*(self.variables or ()), declared))

    def compile(self, text: str, role: Role, *, is_stored: bool) -> Program:
        """Raises CompileError, which `explain` puts in the server's words."""
        program = _compiled(text, self, role, is_stored)
        if not role.results or program.type in role.results:
            return program
        names = " ".join(map(str, role.results))
        wanted = names if len(role.results) == 1 else f"one of [{names}]"
        given = f" but got {program.type}" if self.minor >= _FIRST_TO_NAME_THE_RESULT else ""
        raise CompileError(f"must evaluate to {wanted}{given}", stage="")


def explain(error: CompileError) -> str:
    return f"{error.stage}: {error}" if error.stage else str(error)


@lru_cache(maxsize=2048)  # A Platform's policy is checked and run once for each member.
def _compiled(text: str, scope: Scope, role: Role, is_stored: bool) -> Program:
    names = {"object": DYN, "oldObject": DYN, "request": _REQUEST, "namespaceObject": _NAMESPACE}
    if scope.has_params:
        names["params"] = DYN
    if role.has_authorizer:
        names |= AUTHORIZERS
    if role.has_variables and scope.variables is not None:
        names["variables"] = types.object_type("kubernetes.variables", dict(scope.variables))
    return Environment(names, scope.minor, is_stored=is_stored).compile(text)


def _as_declared(result: Type) -> Type:
    """A variable keeps only the part of its type that JSON could have."""
    if result.kind in ("list", "map"):
        return Type(result.name, tuple(map(_as_declared, result.parameters)))
    return result if result.kind in _PLAIN else DYN
