"""One version of a custom kind. It is kept with the kind, so its schema is read only once."""

from typing import TYPE_CHECKING

from krmfn.kube.api import CustomKind
from krmfn.kube.custom.faults import Site
from krmfn.kube.custom.node import KEEPS_UNKNOWN, Node
from krmfn.kube.resource import Field

if TYPE_CHECKING:
    from krmfn.kube.custom.rules.compiler import Compiler


class Version:
    def __init__(self, entry: Field, kind: CustomKind) -> None:
        self.entry = entry
        schema = entry["schema"]["openAPIV3Schema"].mapping
        if not schema or kind.spec["preserveUnknownFields"].value is True:
            schema = {"type": "object", **schema, KEEPS_UNKNOWN: True}
        self.root = Node(schema, Site().child("openAPIV3Schema"))
        self._compilers: dict[int, Compiler] = {}

    def compiler(self, minor: int) -> "Compiler":
        from krmfn.kube.custom.rules.compiler import Compiler

        if minor not in self._compilers:
            self._compilers[minor] = Compiler(minor, is_stored=True)
        return self._compilers[minor]


def version_of(api_version: str, kind: CustomKind) -> Version | None:
    """Returns None if the definition does not list the version."""
    name = api_version.rpartition("/")[2]
    if name not in kind.versions:
        entries = (entry for entry in kind.spec["versions"] if entry["name"].text == name)
        entry = next(entries, None)
        kind.versions[name] = None if entry is None else Version(entry, kind)
    return kind.versions[name]
