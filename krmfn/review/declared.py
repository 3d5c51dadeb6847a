"""Applies the Platform to the units with `member: true`. Their own base is their template."""

from collections.abc import Iterator, Sequence

from krmfn.core.findings import Finding
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import evaluate
from krmfn.functions.policies import OptionalRules
from krmfn.kube.api import KubeAPI
from krmfn.render.deployed import Deployed, as_member
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.review.baseline import FindingBaseline
from krmfn.review.comparison import Comparison
from krmfn.review.pairing import Pairing
from krmfn.tenancy import guards


def is_declared(unit: Unit) -> bool:
    return unit.is_member and bool(unit.sources)


def findings(pairing: Pairing, comparison: Comparison, api: KubeAPI) -> Iterator[Finding]:
    """Yields the new findings. The members of one cluster share its capacity."""
    pairs = [pair for pair in pairing.changed if is_declared(pair.unit)]
    platform = comparison.platform
    policies = (OptionalRules(platform), comparison.policies)
    for name in dict.fromkeys(pair.unit.cluster for pair in pairs):
        states = [pairing.states(pair) for pair in pairs if pair.unit.cluster == name]
        old = [as_member(old) for old, _ in states if old]
        new = [
            _against_base(old, new)._replace(trace=pairing.tracer(new.unit))
            for old, new in states
            if new
        ]
        needs_others = platform.spec["capacity"] or platform.spec["policies"]
        others = _others(pairing, name) if needs_others else []
        cluster = Cluster(api, tenants_of(others))
        before, after = (
            FindingBaseline(
                evaluate([one._replace(findings=()) for one in side], platform, policies, cluster),
                tenants_of([*others, *side]),
            )
            for side in (old, new)
        )
        yield from map(guards.about_the_base, after.new_since(before))


def _against_base(old: Deployed | None, new: Deployed) -> Rendered:
    earlier, later = old and as_member(old).tenant, as_member(new).tenant
    is_same = earlier and later and earlier.name == later.name
    return as_member(new, earlier.objects if earlier and is_same else None)


def _others(pairing: Pairing, cluster: str | None) -> Sequence[Rendered]:
    units = [unit for unit in pairing.unchanged if is_declared(unit) and unit.cluster == cluster]
    pairing.merge.render(units)
    return [as_member(pairing.merge.state(unit)) for unit in units]
