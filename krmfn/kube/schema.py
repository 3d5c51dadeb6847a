"""The built-in kinds, from a snapshot of an API server's OpenAPI documents.

A type is a leaf such as `string` or `quantity`, `[]TYPE`, `{}TYPE`, or the name of a struct.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from krmfn.core.data import Data
from krmfn.kube import versions
from krmfn.kube.resource import Resource

OBJECT_META = "meta.v1.ObjectMeta"


class Schema:
    """A read-only view of a snapshot, or of a bundled version, which is loaded on first use."""

    def __init__(self, source: Data | str = versions.DEFAULT) -> None:
        self._source = source
        # What the checks have computed from this snapshot.
        self.field_rules: dict[object, Any] = {}
        self.valid_quota_entries: set[tuple[str, str]] = set()

    @cached_property
    def _snapshot(self) -> Mapping[str, Any]:
        return versions.load(self._source) if isinstance(self._source, str) else self._source

    @property
    def version(self) -> str:
        """The major and minor version, such as "1.34"."""
        return versions.parse(self.release)

    @property
    def release(self) -> str:
        """The version as the server gives it, such as "1.34.3"."""
        return str(self._snapshot["version"])

    @cached_property
    def structs(self) -> dict[str, dict[str, str]]:
        """Each struct's fields and their types."""
        return dict(self._snapshot["types"])

    @cached_property
    def enums(self) -> dict[str, dict[str, list[str]]]:
        """The allowed values of each enum field, by struct."""
        return dict(self._snapshot["enums"])

    @cached_property
    def required(self) -> dict[str, list[str]]:
        return dict(self._snapshot["required"])

    @cached_property
    def defaults(self) -> dict[str, Data]:
        """The published defaults by struct. `""`, 0 and `{}` mark what Go always writes out."""
        return dict(self._snapshot["defaults"])

    @cached_property
    def keyed_lists(self) -> dict[str, list[tuple[str, list[str]]]]:
        """By struct, each field that is a map list or a set, with its keys."""
        return {
            struct: [(name, keys) for name, keys in fields.items() if keys != "atomic"]
            for struct, fields in self._snapshot["topology"].items()
        }

    @cached_property
    def gates(self) -> dict[str, bool]:
        """Whether each feature gate is on. One that has graduated and gone counts as on."""
        return dict(self._snapshot["gates"])

    @cached_property
    def served(self) -> list[tuple[str, str]]:
        """Every apiVersion and kind."""
        return [tuple(key.split()) for key in self._snapshot["kinds"]]

    @cached_property
    def groups(self) -> frozenset[str]:
        """The built-in API groups, including the removed `extensions`."""
        return frozenset({"extensions", *(group for group, _ in self.scopes)})

    @cached_property
    def scopes(self) -> dict[tuple[str, str], bool]:
        """Whether each group and kind is namespaced."""
        return {
            (key.rpartition("/")[0], key.split()[1]): kind["namespaced"]
            for key, kind in self._snapshot["kinds"].items()
        }

    @cached_property
    def namespaced_resources(self) -> frozenset[str]:
        """The namespaced resources as kubectl and quotas name them: `pods`, `deployments.apps`."""
        return frozenset(
            f"{kind['plural']}.{key.rpartition('/')[0]}".rstrip(".")
            for key, kind in self._snapshot["kinds"].items()
            if kind["namespaced"]
        )

    @cached_property
    def _kinds(self) -> dict[tuple[str, ...], Data]:
        return {tuple(key.split()): kind for key, kind in self._snapshot["kinds"].items()}

    def plural(self, resource: Resource) -> str | None:
        """Returns the plural name of a built-in kind, or None for any other kind."""
        kind = self._kinds.get((resource.api_version, resource.kind))
        return kind["plural"] if kind else None

    def type_of(self, resource: Resource) -> str | None:
        """Returns the struct of a built-in kind, or None for any other kind."""
        kind = self._kinds.get((resource.api_version, resource.kind))
        return kind.get("type") if kind else None

    def field_type(self, kind: str, key: str) -> str:
        """Returns the type of a struct's field or a map's value, or "" if it is unknown."""
        return kind[2:] if kind.startswith("{}") else self.structs.get(kind, {}).get(key, "")

    def merge_rule(self, struct: str, field: str) -> list[str] | str | None:
        """Returns a list's merge keys (empty for scalars), "replace", or None for the default."""
        return self._snapshot["merges"].get(struct, {}).get(field)  # type: ignore[no-any-return]

    def retains_keys(self, struct: str, field: str) -> bool:
        """Returns whether `kubectl apply` clears the keys of the field that it does not send."""
        return field in self._snapshot["retains"].get(struct, ())

    def topology(self, struct: str, field: str) -> list[str] | str | None:
        """Returns how server-side apply merges a field.

        That is a list's keys (empty for a set), "atomic" for a map or a struct, or None for the
        default: an atomic list or a granular map.
        """
        return self._snapshot["topology"].get(struct, {}).get(field)  # type: ignore[no-any-return]


# Rendering always uses this one, as kustomize does, so that output does not depend on a cluster.
BUNDLED = Schema()
