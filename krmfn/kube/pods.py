"""Pod templates, containers and their total resources."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from krmfn.core.data import Data
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource

Amounts = dict[str, Quantity]
_Amount = TypeVar("_Amount")

# A container's security context that meets the Pod Security level of that name.
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")

APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/"
PROFILE_ANNOTATIONS = ("container.", "seccomp.")  # How all those of AppArmor and seccomp begin.
MIRROR_ANNOTATION = "kubernetes.io/config.mirror"
TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"
JOB_UID_LABEL = "batch.kubernetes.io/controller-uid"

_TEMPLATE = ("spec", "template")
_TEMPLATES: dict[tuple[str, str], tuple[str, ...]] = {
    ("", "Pod"): (),
    ("", "ReplicationController"): _TEMPLATE,
    **{
        ("apps", kind): _TEMPLATE
        for kind in ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet")
    },
    ("batch", "Job"): _TEMPLATE,
    ("batch", "CronJob"): ("spec", "jobTemplate", *_TEMPLATE),
}


class Container(NamedTuple):
    name: str
    requests: Amounts
    limits: Amounts
    is_init: bool = False
    is_sidecar: bool = False


def template(resource: Resource) -> Field | None:
    """Returns the mapping with the pods' `metadata` and `spec`, or None for other kinds."""
    path = _TEMPLATES.get((resource.group, resource.kind))
    return None if path is None else resource.at(*path)


def any_template(resource: Resource) -> Field | None:
    """As `template`, and also for a custom kind that is laid out alike, such as a Rollout."""
    custom = resource.at(*_TEMPLATE)
    return template(resource) or (custom if custom["spec"]["containers"] else None)


def has_template(resource: Resource) -> bool:
    return (resource.group, resource.kind) in _TEMPLATES


def is_of_pod(field: Field) -> bool:
    """Whether the field is in a Pod, and not in a template."""
    return field.resource.kind == "Pod"


def job_labels(name: str, uid: str) -> dict[str, str]:
    """Returns the labels that the server gives the pods of a Job."""
    return {
        "controller-uid": uid,
        "job-name": name,
        JOB_UID_LABEL: uid,
        "batch.kubernetes.io/job-name": name,
    }


def container_fields(spec: Field) -> list[Field]:
    return [*spec["initContainers"], *spec["containers"]]


def containers(spec: Field) -> list[Container]:
    """Returns the app containers, and then the init containers."""
    return containers_in(spec.mapping)


def containers_in(spec: Data) -> list[Container]:
    found = []
    for key, is_init in (("containers", False), ("initContainers", True)):
        for entry in entries_in(spec.get(key)):
            name, resources = entry.get("name"), entry.get("resources")
            resources = resources if type(resources) is dict else {}
            sides = amounts_in(resources.get("requests")), amounts_in(resources.get("limits"))
            is_sidecar = is_init and entry.get("restartPolicy") == "Always"
            found.append(Container(name if type(name) is str else "", *sides, is_init, is_sidecar))
    return found


def entries_in(value: object) -> list[Data]:
    """Returns the entries as a Field gives them, where any that is no mapping reads as empty."""
    if type(value) is list:
        return [entry if type(entry) is dict else {} for entry in value]
    return entries_in(list(value.values())) if type(value) is dict else []


def amounts(field: Field) -> Amounts:
    """Parses a map of quantities as the API server stores them. Null counts as zero."""
    return amounts_in(field.value)


def amounts_in(mapping: object) -> Amounts:
    parsed = {}
    for key, value in mapping.items() if type(mapping) is dict else ():
        if (amount := _stored_text(value) if type(value) is str else _stored(value)) is not None:
            parsed[key] = amount
    return parsed


def _stored(value: object) -> Quantity | None:
    amount = Quantity.parse(0 if value is None else value)
    return None if amount is None else amount.stored()


_stored_text = lru_cache(maxsize=1024)(_stored)


def as_strings(amounts: Amounts) -> dict[str, str]:
    """Returns the amounts in their canonical text form, for a manifest or for JSON."""
    return {key: str(amount) for key, amount in amounts.items()}


def added(*terms: Amounts) -> Amounts:
    """Returns the sum of the amounts, key by key."""
    total: Amounts = {}
    for term in terms:
        if not total:
            total = term.copy()
            continue
        for key, amount in term.items():
            total[key] = total[key] + amount if key in total else amount
    return total


def at_once(pod_containers: Iterable[Container], side: str) -> Amounts:
    """Returns the peak `requests` or `limits` of the containers that run at the same time.

    Init containers run one at a time, each next to the sidecars that started before it.
    """
    running: Amounts = {}
    sidecars: Amounts = {}
    starting: Amounts = {}
    for container in pod_containers:
        stated: Amounts = getattr(container, side)
        if container.is_sidecar:
            sidecars = added(sidecars, stated)
            starting = _highest(starting, sidecars)
        elif container.is_init:
            starting = _highest(starting, added(stated, sidecars))
            continue
        running = added(running, stated)
    return _highest(running, starting) if starting else running


def is_pod_level(name: str) -> bool:
    """Whether `spec.resources` can set this resource for the pod as a whole."""
    return name in ("cpu", "memory") or name.startswith("hugepages-")


def may_overcommit(name: str) -> bool:
    return ("/" not in name or "kubernetes.io/" in name) and not name.startswith("hugepages-")


def _highest(first: Amounts, second: Amounts) -> Amounts:
    return first | {key: max(first.get(key, amount), amount) for key, amount in second.items()}


def pod_level_defaults(
    limits: dict[str, _Amount],
    requests: dict[str, _Amount],
    peaks: dict[str, _Amount],
    totals: dict[str, _Amount],
) -> tuple[dict[str, _Amount], dict[str, _Amount]]:
    """Returns a Pod's own limits with their defaults, and the requests that they imply.

    `peaks` and `totals` are its containers' limits and requests. A limit implies a request: the
    containers' own if they have one, else the limit.
    """
    unrequested = (name for name in peaks if (limits or requests) and name not in requests)
    limits = {name: peaks[name] for name in unrequested if name.startswith("hugepages-")} | limits
    implied = {name: amount for name, amount in limits.items() if is_pod_level(name)}
    summed = {name: amount for name, amount in totals.items() if name in ("cpu", "memory")}
    return limits, implied | summed if limits else {}
