"""The cluster that units are evaluated for."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.kube.api import KubeAPI
from krmfn.tenancy.tenant import Tenant


class Cluster(NamedTuple):
    api: KubeAPI
    # The members that are there already. They hold their share of the capacity, and their names,
    # hostnames and node ports. Findings can name them too, as one side of a conflict.
    tenants: Sequence[Tenant] = ()
