"""What a cluster's own policies and guards say to objects that are valid."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import order, pods
from krmfn.kube.admission import derived
from krmfn.kube.admission.refusal import RefusedError
from krmfn.kube.admission.server import APIServerState
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource

if TYPE_CHECKING:
    from krmfn.kube.updates import Update


def admit(
    items: Sequence[Resource], api: KubeAPI, before: Before | None, *, with_pods: bool
) -> Iterator[Finding]:
    """Sends each request to a server with the state of `api`. Quotas are left to `simulate`.

    Without `with_pods`, the caller simulates the pods, and the limits on claims.
    """
    server = APIServerState(api, is_partial=True)
    placed = {item: server.in_namespace(item, "default") for item in sorted(items, key=order.stage)}
    server.load(map(namespace_of, placed.values()))
    for written, item in placed.items():
        if not (before and before.is_unchanged(written, api)):
            update = before.update(item, api) if before else None
            yield from _applied(item, update, server, with_pods)
        server.store(item)
    yield from server.policy_findings


def deletions(items: Sequence[Resource], api: KubeAPI) -> Iterator[Finding]:
    """Yields what the cluster's policies say to deleting the objects."""
    server = APIServerState(api, is_partial=True)
    server.load(map(namespace_of, items))
    evaluator = server.policy_evaluator
    for item in items if evaluator.is_bound else ():
        yield from evaluator.findings(evaluator.delete_request(item))


def _applied(
    item: Resource, update: "Update | None", server: APIServerState, with_pods: bool
) -> Iterator[Finding]:
    is_pod, is_claim = item.is_a("Pod"), item.is_a("PersistentVolumeClaim")
    try:
        if update or not (is_pod or is_claim):
            server.enforce_policies(item, update)
        elif with_pods:
            (server.admit_pod if is_pod else server.admit_claim)(item)
        elif is_claim:
            server.enforce_policies(server.with_default_class(item))
    except RefusedError as error:
        rule = rules.POLICY_DENIED if error.refusal.cause == "policy" else rules.NOT_ADMITTED
        yield item.at(*error.refusal.field).breaks(rule, error.refusal.message)
        return
    if with_pods and not is_pod and (template := pods.template(item)) is not None:
        try:
            server.admit_pod(derived.pod_of(item, server.api))
        except RefusedError as error:
            message = f"its pods would not start: {error.refusal.message}"
            yield template.breaks(rules.PODS_DENIED, message)
