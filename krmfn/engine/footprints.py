"""What a member takes of all that members share. With it, the member need not be rendered.

Members are evaluated together only for their conflicts and for the capacity. So a run can leave
out each member that has no `rival` and is no `leader`, if it passes on the `totals` of those.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from krmfn.core import rules
from krmfn.kube import hostnames
from krmfn.kube.checks.node_ports import explicit_node_ports
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.quantity import Quantity
from krmfn.tenancy import budget
from krmfn.tenancy.budget import Totals
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant, on_cluster

Name = TypeVar("Name")

# A cluster, whether a quota grants it, a quota key, the amount in billionths, and the namespace.
Amount = tuple[str, bool, str, int, str]


class Footprint(NamedTuple):
    """Plain data, so that it can be stored."""

    claims: Sequence[str]  # What no other member may have, such as "namespace velo".
    contacts: Sequence[str]  # What it has to do with, if another member claims it.
    amounts: Sequence[Amount]


def are_enough(platform: Platform) -> bool:
    """A rule of another package sees all members at once, and may compare anything."""
    return all(entry.key in rules.BY_ID for layer in platform.layers for entry in layer["rules"])


class Measure:
    def __init__(self, platform: Platform) -> None:
        each = ((name, platform.on(name)) for name in ("", *platform.clusters))
        self._limited = {name: one for name, one in each if one.spec["capacity"]}

    def footprint(self, tenants: Sequence[Tenant]) -> Footprint:
        names = [namespace(tenant.name) for tenant in tenants]
        claims = {*names, *(f"member {tenant.member}" for tenant in tenants)}
        contacts: set[str] = set()
        for tenant in tenants:
            for item in tenant.objects:
                if (home := namespace_of(item)) != tenant.name:
                    claims.add(f"object {item.identity}")
                    contacts.add(namespace(home))
                claims.update(f"port {port.number}" for port in explicit_node_ports(item))
                for claim in hostnames.claims(item):
                    claims.add(f"host {claim.host}")
                    contacts.update(f"host *.{domain}" for domain in hostnames.domains(claim))
        # Across all clusters, two namespaces of one name count once. That makes it its own rival.
        twice = names if "" in self._limited and len(set(names)) < len(names) else ()
        return Footprint([*claims, *twice], list(contacts - claims), self._amounts(tenants))

    def _amounts(self, tenants: Sequence[Tenant]) -> list[Amount]:
        return [
            (cluster, is_quota, key, amount.nanos, tenant.name)
            for cluster, platform in self._limited.items()
            for tenant in on_cluster(tenants, cluster)
            for is_quota, key, amount in budget.against_capacity(tenant, platform)
        ]


def namespace(name: str) -> str:
    return f"namespace {name}"


def rivals(among: Mapping[Name, Footprint], others: Iterable[Footprint] = ()) -> set[Name]:
    """Returns those that may conflict with one another, or with one of the `others`."""
    everyone = [*among.values(), *others]
    counts = Counter(chain.from_iterable(one.claims for one in everyone))
    touched = counts.keys() & chain.from_iterable(one.contacts for one in everyone)
    shared = touched.union(claim for claim, count in counts.items() if count > 1)
    return {
        name
        for name, one in (among.items() if shared else ())
        if not (shared.isdisjoint(one.claims) and shared.isdisjoint(one.contacts))
    }


def leaders(among: Mapping[Name, Footprint]) -> set[Name]:
    """A message names the largest share of a sum, and writes the sum in the units of the first."""
    first: dict[object, Name] = {}
    largest: dict[object, tuple[tuple[int, str], Name]] = {}
    for name, footprint in among.items():
        for cluster, is_quota, key, nanos, owner in footprint.amounts:
            if (total := (cluster, is_quota, key)) not in largest or (
                (nanos, owner) > largest[total][0]
            ):
                largest[total] = (nanos, owner), name
            if nanos:
                first.setdefault(total, name)
    return {*first.values(), *(name for _, name in largest.values())}


def totals(footprints: Iterable[Footprint]) -> dict[str, Totals]:
    """Returns the sums by cluster."""
    sums: Counter[tuple[str, bool, str]] = Counter()
    for cluster, is_quota, key, nanos, _ in (one for each in footprints for one in each.amounts):
        sums[cluster, is_quota, key] += nanos
    found = {cluster: Totals({}, {}) for cluster, *_ in sums}
    for (cluster, is_quota, key), nanos in sums.items():
        (found[cluster].quotas if is_quota else found[cluster].unguarded)[key] = Quantity(nanos)
    return found
