"""What one API server knows: its version, its built-in and custom kinds, and its state."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from krmfn.kube import versions
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED, Schema

if TYPE_CHECKING:
    from krmfn.kube.custom.version import Version
    from krmfn.kube.state import ClusterState


class CustomKind:
    """The kind that one CustomResourceDefinition defines."""

    def __init__(self, crd: Resource) -> None:
        self.spec = spec = crd.at("spec")
        self.group = spec["group"].text
        self.kind = spec["names"]["kind"].text
        self.plural = spec["names"]["plural"].text
        self.is_namespaced = spec["scope"].text != "Cluster"
        self.versions: dict[str, Version | None] = {}  # By name, read on first use.


@lru_cache(maxsize=1024)
def _custom_kind(crd: Resource, _: Schema) -> CustomKind:
    """Many units use one CRD, which is compiled once for each version of Kubernetes."""
    return CustomKind(crd)


class KubeAPI:
    """The API of one cluster. It never changes, so threads can share it.

    It takes the CRDs among `objects`; of two for the same kind, the later one wins. `schema` is
    a bundled version's or a cluster's.
    """

    def __init__(self, objects: Iterable[Resource] = (), schema: Schema = BUNDLED) -> None:
        self.schema = schema
        crd = ("CustomResourceDefinition", "apiextensions.k8s.io")
        self.crds = [item for item in objects if item.is_a(*crd)]
        self.state: ClusterState | None = None  # Only a snapshot or a live cluster has one.
        kinds = (_custom_kind(item, schema) for item in self.crds)
        self._custom = {(kind.group, kind.kind): kind for kind in kinds}

    def with_crds(self, objects: Iterable[Resource]) -> "KubeAPI":
        """Returns this API plus the CRDs among `objects`. The two share their caches."""
        extended = KubeAPI(objects, self.schema)
        if not extended.crds:
            return self
        extended.state = self.state
        extended.crds = self.crds + extended.crds
        extended._custom = self._custom | extended._custom
        return extended

    def with_state(self, state: "ClusterState") -> "KubeAPI":
        """Returns this API with the objects that configure its admission."""
        extended = KubeAPI((), self.schema)
        extended.crds, extended._custom, extended.state = self.crds, self._custom, state
        return extended

    @property
    def version(self) -> str:
        """The major and minor version, such as "1.34"."""
        return self.schema.version

    @cached_property
    def minor(self) -> int:
        """The minor version, such as 34."""
        return versions.minor(self.version)

    def has(self, gate: str) -> bool:
        """Returns whether a feature gate is on."""
        return self.schema.gates[gate]

    @property
    def served(self) -> list[tuple[str, str]]:
        """The apiVersion and kind of every built-in kind."""
        return self.schema.served

    @cached_property
    def custom_resources(self) -> set[str]:
        """The custom resources as kubectl and quotas name them: `widgets.example.com`."""
        return {f"{custom.plural}.{custom.group}" for custom in self._custom.values()}

    def custom_kind(self, resource: Resource) -> CustomKind | None:
        """Returns the definition of the object's kind, or None if no CRD defines it."""
        return self._custom.get((resource.group, resource.kind))

    def defines(self, resource: Resource) -> bool:
        """Returns whether a CRD defines the object's kind."""
        return self.custom_kind(resource) is not None

    def has_custom_status(self, resource: Resource) -> bool:
        """Returns whether a CRD makes the status a subresource in the object's version."""
        custom, name = self.custom_kind(resource), resource.api_version.rpartition("/")[2]
        versions = custom.spec["versions"] if custom else ()
        own = (version for version in versions if version["name"].text == name)
        return any(version["subresources"]["status"].is_set for version in own)

    def plural(self, resource: Resource) -> str | None:
        """Returns the plural name of the object's kind, or None if the kind is unknown."""
        custom = self.custom_kind(resource)
        return self.schema.plural(resource) or (custom.plural if custom else None)

    def is_namespaced(self, resource: Resource) -> bool | None:
        """Returns whether the object's kind is namespaced, or None if the kind is unknown."""
        key = (resource.group, resource.kind)
        custom = self._custom.get(key)
        return self.schema.scopes.get(key, custom.is_namespaced if custom else None)


BUNDLED_API = KubeAPI()
