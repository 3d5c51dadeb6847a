"""Checks that a member's workloads would be admitted, and how many pods its quota holds."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, order, quota
from krmfn.kube.admission import headroom, jobs
from krmfn.kube.admission.simulation import GUARDS, Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.isolation import custom_pods
from krmfn.tenancy.tenant import Tenant


def in_apply_order(objects: Sequence[Resource]) -> list[Resource]:
    """Returns the deployable objects, guards first, as a GitOps tool applies them."""
    return sorted(filter(krm_annotations.is_deployable, objects), key=order.stage)


def admission(tenant: Tenant, api: KubeAPI, *, in_waves: bool = True) -> Iterator[Finding]:
    """Simulates admission. The objects must be valid. `in_waves` is that of a `Simulation`."""
    objects = in_apply_order(tenant.objects)
    simulation = Simulation(objects, api, is_partial=True, are_valid=True, in_waves=in_waves)
    for finding in headroom.findings(simulation):
        is_workload = finding.resource and finding.resource.kind != "HorizontalPodAutoscaler"
        is_error = finding.rule is rules.NO_HEADROOM and is_workload
        is_error = is_error and finding.cause != jobs.OCCASIONAL
        yield finding._replace(severity="error") if is_error else finding
    yield from simulation.cluster.policy_findings
    for what in dict.fromkeys(simulation.cluster.assumed):
        message = f"pods need the {what}, which is assumed to exist"
        note = tenant.name_field.breaks(rules.ASSUMED, message, "make sure that the cluster has it")
        yield note._replace(severity="warning") if what.startswith("ServiceAccount") else note
    yield from custom_pods.refusals(objects, simulation.cluster)


def default_pods(tenant: Tenant) -> headroom.Room:
    """Returns how many pods with the default resources fit in the empty namespace."""
    guards = [item for item in in_apply_order(tenant.objects) if item.kind in GUARDS]
    return headroom.default_pods(Simulation(guards, KubeAPI()).cluster, tenant.name)


def ineffective_raises(tenant: Tenant) -> Iterator[Finding]:
    """Reports each raised quota key that fits no more default pods than the template's value."""
    before, after = (
        quota.effective_limits(item for item in objects if item.kind == "ResourceQuota")
        for objects in (tenant.baseline or [], tenant.objects)
    )
    for key, (amount, entry) in after.items():
        if key not in before or amount <= before[key][0]:
            continue
        lowered = entry.resource.put(entry.path, str(before[key][0]))
        objects = [lowered if item is entry.resource else item for item in tenant.objects]
        now, then = default_pods(tenant), default_pods(tenant._replace(objects=objects))
        if key in now.charge and now.binding and now.pods == then.pods:
            binding = " and ".join(name for _, name in now.binding)
            message = (
                f"raising {key} from {before[key][0]} to {amount} admits no further default pod: "
                f"{binding} caps them at {now.pods}"
            )
            yield entry.breaks(rules.RAISE_BUYS_NOTHING, message)
