"""Which modules check a kind. Each has a table `CHECKS`, and is imported only when it is needed."""

from functools import cache, lru_cache
from importlib import import_module

from krmfn.kube.checks.fields import Checks, combined

_PODS = "pods storage"
# By API group, for the core group by kind, or by both.
_FAMILIES = {
    "ConfigMap": "config",
    "Secret": "config",
    "LimitRange": "limit_range",
    "ResourceQuota": "resource_quota",
    "Service": "services",
    "Endpoints": "endpoints",
    "Event": "events",
    "Node": "nodes",
    "Binding": "nodes",
    "ComponentStatus": "cluster",
    "Pod": _PODS,
    "PodTemplate": _PODS,
    "PersistentVolume": _PODS,
    "PersistentVolumeClaim": "storage",
    "ReplicationController": f"workloads {_PODS}",
    "admissionregistration.k8s.io": "admission",
    "apiextensions.k8s.io": "definitions",
    "apiregistration.k8s.io": "cluster",
    "apps": f"workloads {_PODS}",
    "authentication.k8s.io": "reviews",
    "authorization.k8s.io": "reviews",
    "autoscaling": "workloads",
    "batch": f"workloads {_PODS}",
    "certificates.k8s.io": "certificates",
    "coordination.k8s.io": "cluster",
    "discovery.k8s.io": "endpoints",
    "events.k8s.io": "events",
    "flowcontrol.apiserver.k8s.io": "flow_schemas priority_levels",
    "networking.k8s.io": "ingress addresses",
    "NetworkPolicy.networking.k8s.io": "network_policy",
    "node.k8s.io": "runtime_class pods",
    "policy": "workloads",
    "rbac.authorization.k8s.io": "rbac",
    "resource.k8s.io": "device_claims resource_slices pods",
    "scheduling.k8s.io": "cluster",
    "storage.k8s.io": _PODS,
}


@lru_cache(maxsize=256)
def checks_of(group: str, kind: str) -> Checks:
    return _imported(_FAMILIES.get(f"{kind}.{group}") or _FAMILIES.get(group or kind, ""))


@cache
def _imported(names: str) -> Checks:
    modules = (import_module(f"{__package__}.{name}") for name in ("metadata", *names.split()))
    return combined([module.CHECKS for module in modules])
