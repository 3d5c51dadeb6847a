"""The cluster that units are evaluated for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant

# Takes objects, and returns the CRDs that the repo has for their kinds.
CRDFinder = Callable[[Sequence[Resource]], Sequence[Resource]]


class Cluster(NamedTuple):
    api: KubeAPI
    # The members that are there already. They hold their share of the capacity, and their names,
    # hostnames and node ports. Findings can name them too, as one side of a conflict.
    tenants: Sequence[Tenant] = ()
    name: str = ""  # One of the Platform's `clusters`.
    is_given: bool = False  # The caller chose `api`, so the Platform's choice does not count.
    before: Before | None = None  # With it, objects are judged as updates.
    find_crds: CRDFinder | None = None

    def api_for(self, objects: Sequence[Resource]) -> KubeAPI:
        """Returns the API with the repo's CRDs for these objects."""
        return self.api.with_crds(self.find_crds(objects)) if self.find_crds else self.api


ANY_CLUSTER = Cluster(KubeAPI())
