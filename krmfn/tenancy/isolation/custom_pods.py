"""Tries the pods of custom kinds against the namespace's guards, after those of built-in kinds."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import pod_specs, pods
from krmfn.kube.admission import controllers, derived, pod_security
from krmfn.kube.admission.server import APIServerState
from krmfn.kube.resource import Field, Resource


def refusals(objects: Sequence[Resource], server: APIServerState) -> Iterator[Finding]:
    """`server` has the namespace's other objects, and is charged for these pods too."""
    by_name = {(item.kind, item.name): item for item in objects}
    for item in objects:
        for field, spec in _specs(item, by_name) if item.group else ():
            is_scaled = field.path in (("spec", "template", "spec"), ("spec", "workloadRef"))
            if why := _refusal(item, spec, server, is_scaled=is_scaled):
                message = f"the pods of {item.kind} {item.name} would be refused: {why}"
                yield field.breaks(rules.CUSTOM_PODS_REFUSED, message)


def _specs(
    item: Resource, by_name: dict[tuple[str, str], Resource]
) -> Iterator[tuple[Field, Field]]:
    """Yields each field that stands for pods, and their spec. A Rollout may borrow another's."""
    if pods.template(item) is None:
        yield from ((spec, spec) for spec in pod_specs.of(item) if pod_specs.is_whole(spec))
        reference = item.at("spec", "workloadRef")
        lender = by_name.get((reference["kind"].text, reference["name"].text))
        yield from ((reference, spec) for spec in (pod_specs.of(lender) if lender else ()))


def _refusal(item: Resource, spec: Field, server: APIServerState, *, is_scaled: bool) -> str:
    """Only the pods that `replicas` counts are known to run at once, and to stay."""
    namespace, workload = server.namespace(item.namespace), _as_replica_set(item, spec)
    count = max(item.at("spec", "replicas").number_or(1), 0) if is_scaled else 1
    ledger = namespace.ledger if is_scaled else namespace.ledger.copy()
    refusal = controllers.start(workload, count, server, ledger).refusal
    if refusal and refusal.cause == "invalid":  # Its controller may fill in what is missing.
        violation = pod_security.violation(derived.pod_of(workload), namespace.resource, server.api)
        return f"violates {violation}" if violation else ""
    return refusal.message if refusal else ""


def _as_replica_set(item: Resource, spec: Field) -> Resource:
    """Knative names the containers itself."""
    containers = [{"name": f"container-{one.key}", **one.mapping} for one in spec["containers"]]
    metadata = {
        key: {entry.key: entry.text for entry in pod_specs.metadata(spec)[key]}
        for key in ("labels", "annotations")
    }
    template = {"metadata": metadata, "spec": spec.mapping | {"containers": containers}}
    head = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": item.data.get("metadata")}
    return Resource({**head, "spec": {"template": template}})
