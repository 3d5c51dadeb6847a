"""Pods that reach their node, outrank other members' pods, or go where those may not."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.kube import pod_specs, selectors
from krmfn.kube.admission import pod_security
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

_BASELINE = Resource({"metadata": {"labels": {f"{POD_SECURITY}enforce": "baseline"}}})
_PLACEMENT = frozenset(("priorityClassName", "nodeName", "tolerations", "affinity"))
_PLATFORM_TAINTS = (
    *(f"node-role.kubernetes.io/{role}" for role in ("control-plane", "master", "etcd", "infra")),
    *("node-role.kubernetes.io/controlplane", "CriticalAddonsOnly"),
)
# With these, Calico gives a pod an address of its choice, or lets it send from one.
_ADDRESS_ANNOTATIONS = tuple(
    f"cni.projectcalico.org/{name}"
    for name in ("ipAddrs", "ipAddrsNoIpam", "floatingIPs", "allowedSourcePrefixes")
)


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    for spec in pod_specs.of(item):
        values, annotations = spec.mapping, pod_specs.metadata(spec)["annotations"]
        # With a level, admission decides.
        if not (boundary.pod_security or _is_plainly_baseline(values, annotations)):
            yield from _host_access(spec, boundary)
        if not _PLACEMENT.isdisjoint(values):
            yield from _priority(spec["priorityClassName"], boundary)
            yield from _nodes(spec)
            yield from _anti_affinity(spec["affinity"]["podAntiAffinity"], boundary)
        for annotation in annotations if annotations else ():
            if annotation.key in _ADDRESS_ANNOTATIONS:
                message = f"with {annotation.key}, the pods choose their own addresses"
                yield Reach(annotation, rules.EXTERNAL_IP, message, "remove the annotation")


def _is_plainly_baseline(spec: Data, annotations: Field) -> bool:
    has_others = not pod_specs.OTHER_CONTAINERS.isdisjoint(spec)
    return not has_others and pod_security.is_plainly_baseline(spec, annotations.mapping)


def _host_access(spec: Field, boundary: Boundary) -> Iterator[Reach]:
    """Pod Security judges a whole pod. Trying each setting alone finds the lines to blame."""

    def violation(part: Data, annotations: Data) -> str:
        alone = {"hostUsers": spec["hostUsers"].value, **part}
        pod = Resource({"metadata": {"annotations": annotations}, "spec": alone})
        return (pod_security.violation(pod, _BASELINE, boundary.api) or "").partition(": ")[2]

    annotations = [one for one in pod_specs.metadata(spec)["annotations"] if one.text]
    containers = [container.value for container in pod_specs.containers(spec)]
    whole = {**spec.mapping, "initContainers": [], "containers": containers}
    if not violation(whole, {one.key: one.text for one in annotations}):
        return
    found = [(field, violation(part, {})) for field, part in _settings(spec)]
    found += ((one, violation({}, {one.key: one.text})) for one in annotations)
    for field, why in found:
        if why:
            yield Reach(field, rules.HOST_ACCESS, f"the pods break Pod Security's baseline: {why}")


def _settings(spec: Field) -> Iterator[tuple[Field, Data]]:
    """Yields each setting of a pod, with a pod spec that has nothing else."""
    yield from (
        (spec[key], {key: spec[key].value}) for key in ("hostNetwork", "hostPID", "hostIPC")
    )
    yield from ((volume, {"volumes": [volume.value]}) for volume in spec["volumes"])
    yield from _security_context(spec)
    for container in pod_specs.containers(spec):
        others = (one for one in container if one.key != "securityContext")
        parts = [*_security_context(container), *((one, {one.key: one.value}) for one in others)]
        for field, part in parts:
            yield field, {"containers": [{"name": container["name"].text, **part}]}


def _security_context(owner: Field) -> Iterator[tuple[Field, Data]]:
    for setting in owner["securityContext"]:
        yield setting, {"securityContext": {setting.key: setting.value}}


def _priority(name: Field, boundary: Boundary) -> Iterator[Reach]:
    if name.text.startswith("system-") and not boundary.has_list(rules.ALLOWED_PRIORITY_CLASSES):
        message = f"the priority class {name.text} outranks every other member's pods"
        yield Reach(name, rules.SYSTEM_PRIORITY, message)


def _nodes(spec: Field) -> Iterator[Reach]:
    if (node := spec["nodeName"]).text and pod_specs.containers(spec):
        message = f"nodeName puts the pods on {node.text} without the scheduler, past its taints"
        yield Reach(node, rules.NODE_PLACEMENT, message, "choose nodes with a nodeSelector")
    for toleration in spec["tolerations"]:
        key, fix = toleration["key"].text, "tolerate only the taints of the members' nodes"
        if toleration["effect"].text == "PreferNoSchedule":
            continue
        if key in _PLATFORM_TAINTS:
            message = f"the pods tolerate {key}, which marks the platform's nodes"
            yield Reach(toleration, rules.NODE_PLACEMENT, message, fix)
        elif not key and toleration["operator"].text == "Exists":
            message = "the pods tolerate taints of any key, so they can run on reserved nodes"
            yield Reach(toleration, rules.NODE_PLACEMENT, message, fix)


def _anti_affinity(affinity: Field, boundary: Boundary) -> Iterator[Reach]:
    """The scheduler keeps a running pod's required terms when it places any other pod."""
    for term in affinity["requiredDuringSchedulingIgnoredDuringExecution"]:
        is_wide = any(map(boundary.is_foreign, term["namespaces"].texts))
        if is_wide or _selects_others(term["namespaceSelector"], boundary):
            message = "this anti-affinity keeps the pods of other namespaces off the pods' nodes"
            fix = "remove namespaces and namespaceSelector, or make the term a preferred one"
            yield Reach(term, rules.NODE_PLACEMENT, message, fix)


def _selects_others(selector: Field, boundary: Boundary) -> bool:
    terms = selectors.from_field(selector).requirements
    names = (term.values for term in terms if (term.key, term.operator) == (NAMESPACE_NAME, "In"))
    return selector.is_set and all(any(map(boundary.is_foreign, values)) for values in names)
