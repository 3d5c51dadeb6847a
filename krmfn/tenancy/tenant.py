from typing import NamedTuple

from krmfn.kube import krm_annotations
from krmfn.kube.resource import Field, Resource


class Tenant(NamedTuple):
    """A member as it would be deployed, however it was rendered."""

    name: str
    name_field: Field
    objects: list[Resource]
    # What the template guarantees: its objects before the member's own changes. None if unknown.
    baseline: list[Resource] | None

    @property
    def deployed(self) -> list[Resource]:
        return list(filter(krm_annotations.is_deployable, self.objects))
