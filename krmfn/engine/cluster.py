"""The cluster that units are evaluated for."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource
from krmfn.tenancy.budget import Totals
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
    crds: Sequence[Resource] = ()  # Those of `api` that the user named. They win over the repo's.
    find_crds: CRDFinder | None = None
    # What the members that are left out take of the capacity, by cluster. See `footprints`.
    absent: Mapping[str, Totals] = {}

    def api_for(self, objects: Sequence[Resource]) -> KubeAPI:
        """Returns the API with the repo's CRDs for these objects."""
        found = self.find_crds(objects) if self.find_crds else ()
        named = {crd.name for crd in self.crds}
        return self.api.with_crds(crd for crd in found if crd.name not in named)


ANY_CLUSTER = Cluster(KubeAPI())
