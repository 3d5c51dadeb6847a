"""Checks of what the requester may do. Only the cluster can answer, so these are only declared."""

from typing import Any, NoReturn

from krmfn.kube.cel.errors import UnknownError
from krmfn.kube.cel.overloads import Library


def _ask(*_: Any) -> NoReturn:
    raise UnknownError("only the cluster's authorizer knows what the requester may do")


FUNCTIONS: Library = dict.fromkeys(
    (
        "authorizer. path(string) -> path_check",
        "authorizer. group(string) -> group_check",
        "authorizer. serviceAccount(string, string) -> authorizer",
        "group_check. resource(string) -> resource_check",
        "resource_check. subresource(string) -> resource_check",
        "resource_check. namespace(string) -> resource_check",
        "resource_check. name(string) -> resource_check",
        "path_check. check(string) -> decision",
        "resource_check. check(string) -> decision",
        "decision. errored() -> bool",
        "decision. error() -> string",
        "decision. allowed() -> bool",
        "decision. reason() -> string",
    ),
    _ask,
)
SELECTORS: Library = {
    "resource_check. fieldSelector(string) -> resource_check": _ask,
    "resource_check. labelSelector(string) -> resource_check": _ask,
}
