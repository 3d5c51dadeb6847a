"""What one API server knows: its version, its built-in kinds and its custom kinds."""

from collections.abc import Iterable

from krmfn.core.data import Data
from krmfn.kube import schema
from krmfn.kube.checks.custom import Definitions
from krmfn.kube.resource import Resource


class KubeAPI(Definitions):
    """Takes the CustomResourceDefinitions among `objects`. `snapshot` is a live cluster's."""

    def __init__(self, objects: Iterable[Resource] = (), snapshot: Data | None = None) -> None:
        super().__init__(objects)
        self.crds = self.resources
        if snapshot:
            schema.use(snapshot)
        self._scopes = schema.Scopes(self.crds)

    def with_crds(self, objects: Iterable[Resource]) -> "KubeAPI":
        return KubeAPI([*self.crds, *objects])

    @property
    def version(self) -> str:
        return schema.version()

    @property
    def served(self) -> list[tuple[str, str]]:
        return schema.served()

    def plural(self, resource: Resource) -> str | None:
        return schema.plural(resource) or super().plural(resource)

    def is_namespaced(self, resource: Resource) -> bool | None:
        return self._scopes.is_namespaced(resource)
