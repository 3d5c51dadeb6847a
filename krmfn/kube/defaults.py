"""An object as admission policies see it: with the server's defaults, and without empty values."""

from collections.abc import Callable
from typing import Any

from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema

_MODE = {"defaultMode": 0o644}
_TCP = {"protocol": "TCP"}
_ROLLING = {"type": "RollingUpdate"}
_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}

_FIXED: dict[str, Data] = {
    "core.v1.Container": {
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "core.v1.ContainerPort": _TCP,
    "core.v1.ServicePort": _TCP,
    "networking.v1.NetworkPolicyPort": _TCP,
    "core.v1.Probe": _PROBE,
    "core.v1.HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "core.v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.v1.PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    },
    "core.v1.PodTemplateSpec": {"metadata": {}},
    "core.v1.ConfigMapVolumeSource": _MODE,
    "core.v1.SecretVolumeSource": _MODE,
    "core.v1.ProjectedVolumeSource": _MODE,
    "core.v1.DownwardAPIVolumeSource": _MODE,
    "core.v1.HostPathVolumeSource": {"type": ""},
    "core.v1.Secret": {"type": "Opaque"},
    "core.v1.Namespace": {"spec": {}},
    "core.v1.NamespaceSpec": {"finalizers": ["kubernetes"]},
    "core.v1.ServiceSpec": {"type": "ClusterIP", "sessionAffinity": "None"},
    "core.v1.PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
    "core.v1.ReplicationControllerSpec": {"replicas": 1},
    "apps.v1.ReplicaSetSpec": {"replicas": 1},
    "apps.v1.DeploymentSpec": {
        "replicas": 1,
        "strategy": {},
        "revisionHistoryLimit": 10,
        "progressDeadlineSeconds": 600,
    },
    "apps.v1.DeploymentStrategy": _ROLLING,
    "apps.v1.RollingUpdateDeployment": {"maxSurge": "25%", "maxUnavailable": "25%"},
    "apps.v1.DaemonSetSpec": {"updateStrategy": {}, "revisionHistoryLimit": 10},
    "apps.v1.DaemonSetUpdateStrategy": _ROLLING,
    "apps.v1.RollingUpdateDaemonSet": {"maxSurge": 0, "maxUnavailable": 1},
    "apps.v1.StatefulSetSpec": {
        "replicas": 1,
        "serviceName": "",
        "podManagementPolicy": "OrderedReady",
        "revisionHistoryLimit": 10,
        "updateStrategy": {**_ROLLING, "rollingUpdate": {"partition": 0}},
        "persistentVolumeClaimRetentionPolicy": {},
    },
    "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy": {
        "whenDeleted": "Retain",
        "whenScaled": "Retain",
    },
    "batch.v1.CronJobSpec": {
        "concurrencyPolicy": "Allow",
        "suspend": False,
        "successfulJobsHistoryLimit": 3,
        "failedJobsHistoryLimit": 1,
    },
    "batch.v1.JobTemplateSpec": {"metadata": {}},
    "autoscaling.v1.HorizontalPodAutoscalerSpec": {"minReplicas": 1},
    "autoscaling.v2.HorizontalPodAutoscalerSpec": {"minReplicas": 1},
    "networking.v1.NetworkPolicySpec": {"podSelector": {}},
    "rbac.v1.RoleRef": {"apiGroup": RBAC},
}
# Go leaves these out when they are false or 0. Most such fields are pointers, and stay.
_NEVER_ZERO = {
    *("hostNetwork", "hostPID", "hostIPC", "readOnly", "stdin", "stdinOnce", "tty", "paused"),
    *("hostPort", "nodePort", "targetPort", "publishNotReadyAddresses"),
    *("minReadySeconds", "initialDelaySeconds", *_PROBE),
}
_MAY_BE_BLANK = ("storageClassName", "ingressClassName")


def _container(container: Data) -> Data:
    name, _, digest = dig_text(container, "image").partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    is_mutable = tag == "latest" or not (tag or digest)
    return {"imagePullPolicy": "Always" if is_mutable else "IfNotPresent"}


def _service_account_fields(spec: Data) -> Data:
    """The field has an older name too, and the server fills in both."""
    name = spec.get("serviceAccountName") or spec.get("serviceAccount")
    return dict.fromkeys(("serviceAccountName", "serviceAccount"), name) if name else {}


def _service(spec: Data) -> Data:
    kind = spec["type"]
    defaults: Data = {} if kind == "ExternalName" else {"internalTrafficPolicy": "Cluster"}
    if kind in ("NodePort", "LoadBalancer") or (kind == "ClusterIP" and "externalIPs" in spec):
        defaults["externalTrafficPolicy"] = "Cluster"
    if kind == "LoadBalancer":
        defaults["allocateLoadBalancerNodePorts"] = True
    return defaults


def _rolling(strategy: Data) -> Data:
    return {"rollingUpdate": {}} if strategy["type"] == "RollingUpdate" else {}


_DERIVED: dict[str, Callable[[Data], Data]] = {
    "core.v1.Container": _container,
    "core.v1.PodSpec": _service_account_fields,
    "core.v1.ServiceSpec": _service,
    "core.v1.ServicePort": lambda port: {"targetPort": port.get("port")},
    "core.v1.Volume": lambda volume: {"emptyDir": {}} if len(volume) == 1 else {},
    "apps.v1.DeploymentStrategy": _rolling,
    "apps.v1.DaemonSetUpdateStrategy": _rolling,
    "rbac.v1.Subject": lambda subject: (
        {} if subject.get("kind") == "ServiceAccount" else {"apiGroup": RBAC}
    ),
    "networking.v1.NetworkPolicySpec": lambda spec: {
        "policyTypes": ["Ingress", "Egress"] if dig_list(spec, "egress") else ["Ingress"]
    },
}


def defaulted(item: Resource, api: KubeAPI = BUNDLED_API) -> Data:
    """Returns the object's data with the API server's defaults, and without empty values."""
    struct = api.schema.type_of(item)
    if struct is None:
        return item.data
    data: Data = _visit(_with_kind_defaults(item), struct, api.schema)
    return data


def _with_kind_defaults(item: Resource) -> Data:
    """Adds the defaults that an object gets but a template of the same kind does not."""
    data, spec = item.data, dig_map(item.data, "spec")
    if item.is_a("Namespace"):
        labels = {**item.labels, NAMESPACE_NAME: item.name}
        return {**data, "metadata": {**dig_map(data, "metadata"), "labels": labels}}
    if item.is_a("Secret") and (texts := dig_map(data, "stringData")):
        from base64 import b64encode

        encoded = {key: b64encode(str(text).encode()).decode() for key, text in texts.items()}
        return {**data, "data": dig_map(data, "data") | encoded, "stringData": None}
    if item.is_a("Pod"):
        accounts = _service_account_fields(spec) or {"serviceAccountName": "default"}
        return {**data, "spec": {"enableServiceLinks": True, **spec, **accounts}}
    if item.is_a("Job", "batch"):
        fixed = {"parallelism": 1, "backoffLimit": 6, "completionMode": "NonIndexed"}
        once = {"completions": 1} if dig(spec, "parallelism") is None else {}
        return {**data, "spec": {**fixed, "suspend": False, **once, **spec}}
    return data


def _visit(value: Any, kind: str, schema: Schema) -> Any:
    if kind.startswith("[]") and isinstance(value, list):
        return [_visit(entry, kind[2:], schema) for entry in value]
    if kind.startswith("{}") and isinstance(value, dict):
        return {key: _visit(entry, kind[2:], schema) for key, entry in value.items()}
    if kind == "quantity":
        amount = Quantity.parse(value)
        return value if amount is None else str(amount.stored())
    fields = schema.structs.get(kind)
    if fields is None or not isinstance(value, dict):
        return value
    stated = {key: entry for key, entry in value.items() if not _is_empty(key, entry, fields)}
    full = _FIXED.get(kind, {}) | stated
    full = (_DERIVED[kind](full) if kind in _DERIVED else {}) | full
    return {key: _visit(entry, fields.get(key, "any"), schema) for key, entry in full.items()}


def _is_empty(key: str, value: Any, fields: dict[str, str]) -> bool:
    kind = fields.get(key, "any")
    is_omitted = kind[:2] in ("[]", "{}") or key in _NEVER_ZERO
    is_omitted |= kind == "string" and key not in _MAY_BE_BLANK
    return value is None or (is_omitted and not value)
