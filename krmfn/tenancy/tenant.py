"""A member's namespace as it would be deployed, however it was rendered."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.kube import krm_annotations
from krmfn.kube.resource import Field, Resource


class Tenant(NamedTuple):
    name: str
    name_field: Field  # Where the name is written. Findings about the whole member point there.
    objects: list[Resource]
    # What the template guarantees: its objects before the member's own changes. None if unknown.
    baseline: list[Resource] | None
    workloads: Sequence[Resource] = ()  # Those of `objects` that came from the member's own files.

    @property
    def deployed(self) -> list[Resource]:
        return list(filter(krm_annotations.is_deployable, self.objects))
