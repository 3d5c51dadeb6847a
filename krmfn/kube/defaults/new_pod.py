"""What the default admission plugins and the registry add to a new Pod."""

from krmfn.core.data import Data, dig_list, put
from krmfn.kube import pods
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import assigned
from krmfn.kube.defaults.edits import patched
from krmfn.kube.defaults.pods import (
    apparmor_profile_of,
    each_container,
    with_account,
    with_apparmor_fields,
)
from krmfn.kube.resource import Field, Resource

SYSTEM_PRIORITIES = {"system-cluster-critical": 2000000000, "system-node-critical": 2000001000}

_TOKEN_PREFIX = "kube-api-access-"
_TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
_NAMESPACE = {"apiVersion": "v1", "fieldPath": "metadata.namespace"}
_TOKEN_SOURCES = [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [{"path": "namespace", "fieldRef": _NAMESPACE}]}},
]
_GATED = {
    "type": "PodScheduled",
    "status": "False",
    "reason": "SchedulingGated",
    "message": "Scheduling is blocked due to non-empty scheduling gates",
    "lastProbeTime": None,
}


def prepared(pod: Data, api: KubeAPI) -> Data:
    """Returns a defaulted Pod as validating admission sees it."""
    metadata, spec = pod["metadata"], pod["spec"]
    annotations = metadata.get("annotations", {})
    if pods.MIRROR_ANNOTATION not in annotations:
        spec = _with_token(with_account(spec, spec.get("serviceAccountName", "default")))
    spec = _with_label_keys(_with_priority(with_tolerations(spec)), metadata, api)
    spec = with_apparmor_fields(spec, annotations)
    status: Data = {"phase": "Pending", "qosClass": _quality_of_service(spec)}
    if "schedulingGates" in spec:
        since = assigned.TIMESTAMP if api.minor >= 31 else None
        status["conditions"] = [_GATED | {"lastTransitionTime": since}]
    if api.minor < 34 and (legacy := _apparmor_annotations(spec)):
        pod = patched({"metadata": {"annotations": legacy}}, pod)
    return pod | {"spec": spec, "status": status}


def _with_token(spec: Data) -> Data:
    """This takes it that the ServiceAccount does not turn the mount off."""
    if not spec.get("automountServiceAccountToken", True):
        return spec
    volumes = spec.get("volumes", [])
    existing = [volume["name"] for volume in volumes if volume["name"].startswith(_TOKEN_PREFIX)]
    name = existing[0] if existing else _TOKEN_PREFIX + assigned.NAME_SUFFIX

    def with_mount(container: Data) -> Data:
        mounts = container.get("volumeMounts", [])
        if any(mount["mountPath"] == _TOKEN_PATH for mount in mounts):
            return container
        token = {"name": name, "readOnly": True, "mountPath": _TOKEN_PATH}
        return container | {"volumeMounts": [*mounts, token]}

    mounted = each_container(spec, with_mount)
    if existing or mounted == spec:
        return mounted
    volume = {"name": name, "projected": {"defaultMode": 0o644, "sources": _TOKEN_SOURCES}}
    return mounted | {"volumes": [*volumes, volume]}


def with_tolerations(spec: Data) -> Data:
    given = spec.get("tolerations", [])
    keys = {entry.get("key") for entry in given if entry.get("effect", "NoExecute") == "NoExecute"}
    added = [
        {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
        if keys.isdisjoint((key, None))
    ]
    return spec | {"tolerations": given + added}


def _with_priority(spec: Data) -> Data:
    name = spec.get("priorityClassName")
    priority = SYSTEM_PRIORITIES.get(name, assigned.PRIORITY) if name else 0
    return {"priority": priority, "preemptionPolicy": "PreemptLowerPriority"} | spec


def _with_label_keys(spec: Data, metadata: Data, api: KubeAPI) -> Data:
    """The pod's own values for `matchLabelKeys` and `mismatchLabelKeys` join each selector."""
    labels, field = metadata.get("labels", {}), Resource(spec).at()
    terms: list[Field] = []
    for side in (field["affinity"]["podAffinity"], field["affinity"]["podAntiAffinity"]):
        terms += side["requiredDuringSchedulingIgnoredDuringExecution"]
        preferred = side["preferredDuringSchedulingIgnoredDuringExecution"]
        terms += [entry["podAffinityTerm"] for entry in preferred]
    if api.has("MatchLabelKeysInPodTopologySpreadSelectorMerge"):
        terms += field["topologySpreadConstraints"]
    for term in terms:
        added = [
            {"key": key, "operator": operator, "values": [labels[key]]}
            for name, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn"))
            for key in term[name].texts
            if key in labels
        ]
        if added and term["labelSelector"].is_set:
            expressions = term["labelSelector"]["matchExpressions"]
            spec = put(spec, expressions.path, dig_list(expressions.value) + added)
    return spec


def _apparmor_annotations(spec: Data) -> Data:
    """Returns the legacy annotations that say what the fields say."""
    annotations = {}
    for container in (*spec.get("initContainers", ()), *dig_list(spec, "containers")):
        profile = apparmor_profile_of(container) or apparmor_profile_of(spec)
        texts = {
            "Localhost": f"localhost/{profile.get('localhostProfile')}",
            "RuntimeDefault": "runtime/default",
            "Unconfined": "unconfined",
        }
        if profile.get("type") in texts:
            annotations[pods.APPARMOR_ANNOTATION + container["name"]] = texts[profile["type"]]
    return annotations


def _quality_of_service(spec: Data) -> str:
    field = Resource(spec).at()
    owners = [field] if "resources" in spec else pods.container_fields(field)
    requests, limits = (
        [_positive(pods.amounts(owner["resources"][side])) for owner in owners]
        for side in ("requests", "limits")
    )
    if not any(requests + limits):
        return "BestEffort"
    is_limited = all(len(amounts) == 2 for amounts in limits)
    is_equal = pods.added(*requests) == pods.added(*limits)
    return "Guaranteed" if is_limited and is_equal else "Burstable"


def _positive(amounts: pods.Amounts) -> pods.Amounts:
    stated = (name for name in ("cpu", "memory") if name in amounts)
    return {name: amounts[name] for name in stated if amounts[name].nanos > 0}
