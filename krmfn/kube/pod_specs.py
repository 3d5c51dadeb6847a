"""Finds the pod specs in an object of any kind. Those of a custom kind are told by their shape."""

from collections.abc import Iterator

from krmfn.kube import pods
from krmfn.kube.resource import Field, Resource

_CONTAINER_LISTS = ("initContainers", "containers", "ephemeralContainers")
# Where Tekton and Argo Workflows have their containers.
_STEP_LISTS, _STEPS = ("steps", "sidecars"), ("container", "script")
OTHER_CONTAINERS = frozenset(("ephemeralContainers", *_STEP_LISTS, *_STEPS))  # Than a new Pod's.
# An operator copies these into the pods that it makes, whether or not it takes containers too.
_POD_FIELDS = (
    *("hostNetwork", "hostPID", "hostIPC", "volumes"),
    *("priorityClassName", "runtimeClassName", "tolerations", "affinity"),
)
_SIGNS = frozenset((*_CONTAINER_LISTS, *_STEP_LISTS, *_STEPS, *_POD_FIELDS))
# Their objects hold patterns that look like pods.
_POLICY_ENGINES = ("kyverno.io", "gatekeeper.sh", "kubewarden.io")


def of(item: Resource) -> list[Field]:
    """Returns whole pod specs, and the parts of one that a custom kind passes on to its pods."""
    if (template := pods.template(item)) is not None:
        return [template["spec"]]
    if item.is_a("PodTemplate"):
        return [item.at("template", "spec")]
    if "." not in item.group or item.group.endswith((".k8s.io", *_POLICY_ENGINES)):
        return []
    parts = (part for part in item.at() if part.key not in ("metadata", "status"))
    return [spec for part in parts for spec in _below(part)]


def is_whole(spec: Field) -> bool:
    """Whether it describes a pod, and does not merely adjust one that an operator makes."""
    listed = spec["containers"]
    return type(listed.value) is list and bool(listed) and all(one["image"].text for one in listed)


def containers(spec: Field) -> list[Field]:
    listed = [one for key in _CONTAINER_LISTS for one in _entries(spec[key])]
    steps = [one for key in _STEP_LISTS for one in _entries(spec[key])]
    steps += (spec[key] for key in _STEPS)
    return listed + [step for step in steps if step["image"].text]


def images(spec: Field) -> list[Field]:
    """Returns those of the containers and of the volumes."""
    own = (container["image"] for container in containers(spec))
    mounted = (volume["image"]["reference"] for volume in spec["volumes"])
    return [image for image in (*own, *mounted) if image.text]


def claims(item: Resource) -> list[Field]:
    """Returns the claims and claim templates in an object, each with its `spec`."""
    volumes = (volume for spec in of(item) for volume in spec["volumes"])
    inline = filter(None, (volume["ephemeral"]["volumeClaimTemplate"] for volume in volumes))
    itself = [item.at()] if item.is_a("PersistentVolumeClaim") else []
    return [*itself, *item.at("spec", "volumeClaimTemplates"), *inline]


def metadata(spec: Field) -> Field:
    """Returns the pods' metadata. It is beside a `spec`, and inside any other mapping."""
    return spec.resource.at(*spec.path[:-1], "metadata") if spec.key == "spec" else spec["metadata"]


def _entries(listed: Field) -> list[Field]:
    return [entry for entry in listed if entry.mapping] if type(listed.value) is list else []


def _below(field: Field) -> Iterator[Field]:
    if not _SIGNS.isdisjoint(field.mapping):
        yield field
    for part in field:
        if isinstance(part.value, dict | list):
            yield from _below(part)
