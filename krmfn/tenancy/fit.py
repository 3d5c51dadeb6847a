"""Whether a member's workloads will run: they must be admitted, and find their DNS."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, order, quota
from krmfn.kube.admission import headroom
from krmfn.kube.admission.simulation import GUARDS, Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant


def in_apply_order(objects: Sequence[Resource]) -> list[Resource]:
    """The guards before what they guard, as a GitOps tool applies them."""
    return sorted(filter(krm_annotations.is_deployable, objects), key=order.stage)


def admission(member: Tenant, definitions: KubeAPI) -> Iterator[Finding]:
    """For a member whose objects are valid."""
    simulation = Simulation(in_apply_order(member.objects), definitions, is_partial=True)
    for finding in headroom.findings(simulation):
        is_own_pod = (
            finding.rule is rules.NO_HEADROOM
            and finding.resource
            and finding.resource.kind != "HorizontalPodAutoscaler"
        )
        yield finding._replace(severity="error") if is_own_pod else finding
    for what in dict.fromkeys(simulation.cluster.assumed):
        found = member.name_field.breaks(
            rules.ASSUMED,
            f"pods need the {what}, which is taken to exist",
            "make sure that the cluster has it",
        )
        yield found._replace(severity="warning") if what.startswith("ServiceAccount") else found


def default_pods(member: Tenant) -> headroom.Room:
    """How many pods that state no resources fit in the empty namespace."""
    guards = [item for item in in_apply_order(member.objects) if item.kind in GUARDS]
    return headroom.default_pods(Simulation(guards, KubeAPI()).cluster, member.name)


def idle_raises(member: Tenant) -> Iterator[Finding]:
    """Each raised quota key that fits no more default pods than the template's value does."""
    before, after = (
        quota.effective_limits(item for item in objects if item.kind == "ResourceQuota")
        for objects in (member.baseline or [], member.objects)
    )
    for key, (amount, entry) in after.items():
        if key not in before or amount <= before[key][0]:
            continue
        lowered = entry.resource.put(entry.path, str(before[key][0]))
        objects = [lowered if item is entry.resource else item for item in member.objects]
        now, then = default_pods(member), default_pods(member._replace(objects=objects))
        if key in now.charge and now.binding and now.pods == then.pods:
            binding = " and ".join(name for _, name in now.binding)
            message = (
                f"raising {key} from {before[key][0]} to {amount} admits no further default pod: "
                f"{binding} binds at {now.pods}"
            )
            yield entry.breaks(rules.RAISE_BUYS_NOTHING, message)
