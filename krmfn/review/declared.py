"""Applies the Platform to the units with `member: true`. Their own base is their template."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from krmfn.core.findings import Finding
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import evaluate
from krmfn.functions.policies import OptionalRules
from krmfn.kube import hostnames
from krmfn.kube.before import Before
from krmfn.render.deployed import Deployed, as_member
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.review import applying
from krmfn.review.baseline import FindingBaseline
from krmfn.review.comparison import Comparison
from krmfn.review.destinations import Destinations
from krmfn.review.pairing import Pair, Pairing
from krmfn.review.plan import Step
from krmfn.tenancy import guards


def is_declared(unit: Unit) -> bool:
    return unit.is_member and bool(unit.sources)


def findings(
    pairing: Pairing, comparison: Comparison, destinations: Destinations, steps: Sequence[Step]
) -> Iterator[Finding]:
    """Yields the new findings. The members of one cluster share its capacity."""
    by_cluster: dict[str | None, tuple[list[Pair], list[Step]]] = {}
    for pair in (pair for pair in pairing.changed if is_declared(pair.unit)):
        by_cluster.setdefault(pair.unit.cluster, ([], []))[0].append(pair)
    for step in (step for step in steps if is_declared(step.unit)):
        by_cluster.get(step.unit.cluster, ([], []))[1].append(step)
    for name, (pairs, own) in by_cluster.items():
        states = list(map(pairing.states, pairs))
        old = [as_member(old) for old, _ in states if old]
        new = [
            _against_base(old, new)._replace(trace=pairing.tracer(new.unit))
            for old, new in states
            if new
        ]
        spec = comparison.platform.spec
        has_capacity = spec["capacity"] or any(entry["capacity"] for entry in spec["clusters"])
        needs_others = has_capacity or spec["policies"] or not _hostnames(new) <= _hostnames(old)
        others = _others(pairing, name) if needs_others else []
        on = partial(_new_findings, comparison, _Members(old, new, others), own)
        yield from destinations.evaluate(name, (), on)


class _Members(NamedTuple):
    old: Sequence[Rendered]
    new: Sequence[Rendered]
    others: Sequence[Rendered]


def _new_findings(
    comparison: Comparison, members: _Members, steps: Sequence[Step], cluster: Cluster
) -> Iterator[Finding]:
    platform, others = comparison.platform, members.others
    policies = (OptionalRules(platform), comparison.policies)

    def baseline(units: Sequence[Rendered], before: Before) -> FindingBaseline:
        rendered = [unit._replace(findings=()) for unit in units]
        holding = cluster._replace(tenants=tenants_of(others), before=before)
        found = evaluate(rendered, platform, policies, holding)
        return FindingBaseline(found, tenants_of([*others, *units]))

    earlier = [item for tenant in tenants_of(members.old) for item in tenant.deployed]
    after = baseline(members.new, applying.before(steps, earlier))
    new = after.new_since(baseline(members.old, Before(earlier)))
    return map(guards.about_the_base, applying.all_weighed(new, steps))


def _against_base(old: Deployed | None, new: Deployed) -> Rendered:
    earlier, later = as_member(old).tenants if old else (), as_member(new).tenants
    is_same = earlier and later and earlier[0].name == later[0].name
    return as_member(new, earlier[0].objects if is_same else None)


def _hostnames(members: Sequence[Rendered]) -> set[str]:
    objects = (item for member in members for item in member.deployed())
    return {claim.host for item in objects for claim in hostnames.claims(item)}


def _others(pairing: Pairing, cluster: str | None) -> Sequence[Rendered]:
    units = [unit for unit in pairing.unchanged if is_declared(unit) and unit.cluster == cluster]
    pairing.merge.render(units)
    return [as_member(pairing.merge.state(unit)) for unit in units]
