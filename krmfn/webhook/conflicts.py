"""Reverts the parts of a mutation that would make a controller fight the webhook.

A controller recognises its objects by name, labels and pod template. If admission changes those,
it creates new objects endlessly. Anyone can forge an ownerReference, so one alone never exempts a
pod template: the request must also come from the control plane, or the pods must get the change.
"""

import logging
from collections.abc import Callable, Iterable, Iterator

from krmfn.core.data import Path, dig, drop, put, same
from krmfn.kube import pods, selectors
from krmfn.kube.entries import ANNOTATIONS, LABELS
from krmfn.kube.resource import Field, Resource
from krmfn.webhook.owners import Owners, controller_of
from krmfn.webhook.review import Request

_CONTROLLERS = (
    "system:kube-controller-manager",
    "system:serviceaccount:kube-system:*-controller",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:horizontal-pod-autoscaler",
    "system:serviceaccount:kube-system:persistent-volume-binder",
    "system:serviceaccount:kube-system:root-ca-cert-publisher",
)
_CONTROL_PLANE = (*_CONTROLLERS, "system:masters")  # A small cluster runs them as its admin.
_ANY_CONTROLLER = (*_CONTROL_PLANE, "system:serviceaccounts")

_REVISIONS = ("ReplicaSet", "ControllerRevision")  # Compared with their owner's template.
_ENDPOINTS = ("Endpoints", "EndpointSlice")  # Compared with their Service, labels and all.
_IDENTITY = [("metadata", key) for key in ("name", "generateName", "ownerReferences")]
_IMMUTABLE = ("selector", "volumeClaimTemplates", "serviceName", "podManagementPolicy")
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_NODE_AFFINITY = ("spec", "affinity", "nodeAffinity", _REQUIRED)
_CONTROLLER_LABELS = (
    "controller-revision-hash",
    "pod-template-generation",
    "pod-template-hash",
    "apps.kubernetes.io/",
    "batch.kubernetes.io/",
    "controller.kubernetes.io/",
    "statefulset.kubernetes.io/",
)

# Runs the mutators on another object, given the workloads that control it.
Mutate = Callable[[Resource, Iterable[Resource]], Resource]

log = logging.getLogger("krmfn")


def revert_conflicts(
    request: Request, submitted: Resource, mutated: Resource, owners: Owners, mutate: Mutate
) -> Resource:
    """Returns `mutated` without the changes that conflict with a controller."""
    old = request.old
    owned = next((item for item in (submitted, old) if item and controller_of(item)), None)
    if submitted.kind in _ENDPOINTS and request.is_by(_CONTROL_PLANE):
        return submitted
    is_revision = owned and submitted.kind in _REVISIONS and request.is_by(_CONTROL_PLANE)
    if is_revision or (old and request.is_by(_CONTROLLERS)):
        mutated = _with_added_metadata(submitted, mutated)
    elif old:
        mutated = _restore(submitted, mutated, _paths_to_preserve(old, submitted, mutated, mutate))
    if owned or request.is_by(_CONTROLLERS):
        mutated = _restore(submitted, mutated, _IDENTITY)
    if owned is None:
        return mutated

    if not same(submitted.labels, mutated.labels) and _is_tracked_by_labels(submitted):
        keys = _labels_needed(request, submitted, mutated, owners.of(owned))
        mutated = _restore(submitted, mutated, ((*LABELS, key) for key in keys))
    if submitted.is_a("Pod"):
        return _preserve_placement(submitted, mutated)
    path = _template_path(submitted)
    if path and _differ(submitted, mutated, path):
        # Keep the template that its operator wrote, if the pods get the same changes anyway.
        mutated_pod, submitted_pod = (
            mutate(_pod(item.at(*path), request.namespace), owners.workloads_of_pods(submitted))
            for item in (mutated, submitted)
        )
        if same(mutated_pod.data, submitted_pod.data):
            return _restore(submitted, mutated, [path])
    return mutated


def with_deferred(
    request: Request, submitted: Resource, mutated: Resource, kept: Resource
) -> Resource:
    """Returns the object to validate: `submitted` plus the spec mutations that were deferred.

    Otherwise a rule that a mutator satisfies would block a workload that is older than both.
    """
    path, old = _template_path(submitted), request.old
    if submitted.is_a("Pod") or (old and submitted.is_a("Job", "batch")):
        return submitted
    fields = (("spec", key) for key in {*submitted.at("spec").mapping, *mutated.at("spec").mapping})
    reverted = (field for field in fields if _differ(mutated, kept, field))
    deferred = (
        field
        for field in reverted
        if field == path[:2] or (old and not _differ(old, submitted, field))
    )
    return _restore(mutated, submitted, deferred)


def _template_path(item: Resource) -> Path:
    """Returns the path of the pod template, also in a custom kind. Empty if there is none."""
    if (template := pods.template(item)) is not None:
        return template.path
    return ("spec", "template") if item.at("spec", "template", "spec", "containers") else ()


def _with_added_metadata(submitted: Resource, mutated: Resource) -> Resource:
    for path in (LABELS, ANNOTATIONS):
        if entries := mutated.at(*path).mapping | submitted.at(*path).mapping:
            submitted = _restore(Resource(put({}, path, entries)), submitted, [path])
    return submitted


def _paths_to_preserve(
    old: Resource, submitted: Resource, mutated: Resource, mutate: Mutate
) -> Iterator[Path]:
    """Yields the fields that an update leaves alone, and that are immutable or roll the pods."""
    if submitted.is_a("Pod") or submitted.is_a("Job", "batch"):
        yield from ((key,) for key in {*submitted.data, *mutated.data} - {"metadata"})
        return
    path = _template_path(submitted)
    keys = list(_IMMUTABLE) if path else []
    if submitted.is_a("PersistentVolumeClaim"):
        keys = [*submitted.at("spec").mapping, *mutated.at("spec").mapping]
    yield from (("spec", key) for key in keys if not _differ(old, submitted, ("spec", key)))
    if not path:
        return
    # A new label is how a workload asks for a function that did not select it before.
    if _differ(old, submitted, path) or (
        old.labels != submitted.labels and not _differ(old, mutate(old, ()), path)
    ):
        labels = (*path, *LABELS)
        for key in _unmatched_keys(submitted, mutated.at(*labels).mapping):
            yield (*labels, key)
        return
    yield path
    if not _differ(old, submitted, ("spec", "replicas")):
        yield ("spec", "replicas")


def _is_tracked_by_labels(item: Resource) -> bool:
    """An object with a fixed name cannot be created twice."""
    return item.kind in ("Pod", *_REVISIONS) or bool(item.at("metadata", "generateName"))


def _labels_needed(
    request: Request, submitted: Resource, mutated: Resource, owner: Resource | None
) -> list[str]:
    if owner is None:
        return []
    changed = [key for key, value in submitted.labels.items() if mutated.labels.get(key) != value]
    if owner.at("spec"):
        keys = [key for key in changed if key.startswith(_CONTROLLER_LABELS)]
        if not _unmatched_keys(owner, submitted.labels):
            keys += _unmatched_keys(owner, mutated.labels)
    else:  # Its selector is not known, so any of them may be needed.
        keys = changed if request.is_by(_ANY_CONTROLLER) else []
    if keys:
        message = "not changing labels of a %s that %s needs: %s"
        log.warning(message, submitted.kind, owner.ref, ", ".join(keys))
    return keys


def _unmatched_keys(workload: Resource, labels: dict[str, str]) -> list[str]:
    """Returns the keys of the workload's selector that these labels do not satisfy."""
    field = workload.at("spec", "selector")
    if workload.is_a("ReplicationController"):
        field = Resource({"matchLabels": field.value}).at()
    requirements = selectors.from_field(field).requirements
    return [requirement.key for requirement in requirements if not requirement.holds_for(labels)]


def _preserve_placement(submitted: Resource, mutated: Resource) -> Resource:
    """A DaemonSet counts a pod by its node, and a StatefulSet expects the claims that it made."""
    reference = controller_of(submitted)
    kind = reference["kind"].text if reference else ""
    if kind == "DaemonSet" and "matchFields" in str(submitted.at(*_NODE_AFFINITY).value):
        terms = mutated.at(*_NODE_AFFINITY, "nodeSelectorTerms")
        if not (terms and all(term["matchFields"] for term in terms)):
            return _restore(submitted, mutated, [_NODE_AFFINITY])
    if kind == "StatefulSet":
        volumes = {volume["name"].text: volume.value for volume in mutated.at("spec", "volumes")}
        claims = {
            volume["name"].text: volume.value
            for volume in submitted.at("spec", "volumes")
            if volume["persistentVolumeClaim"]["claimName"].text
            == f"{volume['name'].text}-{submitted.name}"
        }
        if any(volumes.get(name) != claim for name, claim in claims.items()):
            return mutated.put(("spec", "volumes"), list((volumes | claims).values()))
    return mutated


def _pod(template: Field, namespace: str) -> Resource:
    metadata = template["metadata"].mapping | {"namespace": namespace}
    type_meta = {"apiVersion": "v1", "kind": "Pod"}
    return Resource({**type_meta, "metadata": metadata, "spec": template["spec"].value})


def _differ(first: Resource, second: Resource, path: Path) -> bool:
    return not same(dig(first.data, *path), dig(second.data, *path))


def _restore(submitted: Resource, mutated: Resource, paths: Iterable[Path]) -> Resource:
    """Returns `mutated` with these fields as they are in `submitted`."""
    for path in paths:
        parents = (dig(mutated.data, *path[:depth]) for depth in range(len(path)))
        is_settable = all(isinstance(parent, dict | None) for parent in parents)
        if is_settable and _differ(submitted, mutated, path):
            if (value := dig(submitted.data, *path)) is None:
                mutated = mutated.edited(drop(mutated.data, path))
            else:
                mutated = mutated.put(path, value)
    return mutated
