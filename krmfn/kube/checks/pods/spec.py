"""Checks a pod's spec: what must agree between its containers, volumes and settings."""

from krmfn.kube import names, pods
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks import metadata
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.pods import (
    containers,
    mounts,
    network,
    resources,
    scheduling,
    security,
    volumes,
)
from krmfn.kube.checks.wording import Findings, duplicates, forbidden, required, unmet
from krmfn.kube.resource import Field

# The fields that a group of checks is about. Most pods set none of them.
_NETWORK = frozenset(("dnsConfig", "dnsPolicy"))
_HOST = frozenset(("hostIPC", "hostNetwork", "hostPID", "hostUsers"))
_SIZE = frozenset(("overhead", "resourceClaims", "resources"))
_SETTINGS = frozenset(
    (
        *("nodeSelector", "schedulingGates", "topologySpreadConstraints"),
        *("serviceAccount", "preemptionPolicy", "ephemeralContainers"),
    )
)


def _with_metadata(template: Field, context: Context) -> Findings:
    """Checks a Pod, or the template of one."""
    if (template.value.get("metadata") or {}).get("annotations"):
        from krmfn.kube.checks.pods import annotations

        yield from annotations.check(template, context)


def _spec(pod: Field, context: Context) -> Findings:
    keys, all_containers = pod.value.keys(), list(pod["containers"])
    if "initContainers" in keys:
        all_containers += pod["initContainers"]
    if len(all_containers) > 1:
        yield from duplicates(container["name"] for container in all_containers)
    if "volumes" in keys:
        yield from volumes.of_pod(pod)
    yield from mounts.check(pod, all_containers)
    claims = resources.declared_claims(pod) if "resourceClaims" in keys else set()
    for container in all_containers:
        yield from containers.in_pod(container, pod, claims, context)
    yield from network.host_ports(pod, all_containers)
    if not _NETWORK.isdisjoint(keys):
        yield from network.dns(pod, context)
    if not _HOST.isdisjoint(keys):
        yield from security.host_namespaces(pod, context)
    if not _SIZE.isdisjoint(keys):
        yield from resources.of_pod(pod, context)
    if "os" in keys or any(map(_has_windows_options, (pod, *all_containers))):
        from krmfn.kube.checks.pods import systems

        yield from systems.check(pod, all_containers)
    if not _SETTINGS.isdisjoint(keys):
        yield from _settings(pod, context)


def _has_windows_options(owner: Field) -> bool:
    return "windowsOptions" in (owner.mapping.get("securityContext") or ())


def _settings(pod: Field, context: Context) -> Findings:
    values = pod.value
    if "nodeSelector" in values:
        yield from metadata.labels(pod["nodeSelector"])
    if "schedulingGates" in values:
        yield from _scheduling_gates(pod, context)
    if "topologySpreadConstraints" in values:
        yield from scheduling.spread_twice(pod["topologySpreadConstraints"])
    if values.get("serviceAccount") and not values.get("serviceAccountName"):
        alias = pod["serviceAccount"]
        yield from unmet(alias, names.dns_subdomain(alias.text))
    if values.get("preemptionPolicy") == "":
        yield required(pod["preemptionPolicy"])
    if values.get("ephemeralContainers"):
        if not pods.is_of_pod(pod):
            detail = "ephemeral containers not allowed in pod template"
            yield forbidden(pod["ephemeralContainers"], detail)
        elif not context.old:
            yield forbidden(pod["ephemeralContainers"], "cannot be set on create")


def _scheduling_gates(pod: Field, context: Context) -> Findings:
    gates = pod["schedulingGates"]
    yield from duplicates(gate["name"] for gate in gates)
    if gates and pod["nodeName"] and pods.is_of_pod(pod) and not context.old:
        yield forbidden(
            pod["nodeName"], "cannot be set until all schedulingGates have been cleared"
        )


CHECKS = Checks(
    contextual={
        "core.v1.Pod": _with_metadata,
        "core.v1.PodTemplateSpec": _with_metadata,
        "core.v1.PodSpec": _spec,
    },
    constraints=[
        ("PodSpec", "activeDeadlineSeconds", must.positive),
        ("PodSpec", "hostname subdomain", names.dns_label),
        ("PodSpec", "nodeName priorityClassName runtimeClassName", names.dns_subdomain),
        ("PodSpec", "serviceAccountName", names.dns_subdomain),
        ("PodDNSConfig", "nameservers", must.ip_address),
        ("PodReadinessGate", "conditionType", names.qualified_name),
        ("PodSchedulingGate", "name", names.qualified_name),
        ("HostAlias", "ip", must.ip_address),
        ("HostAlias", "hostnames", names.dns_subdomain),
    ],
    choices=[
        ("PodSpec", "dnsPolicy", "ClusterFirstWithHostNet ClusterFirst Default None"),
        ("PodSpec", "preemptionPolicy", "PreemptLowerPriority Never"),
        ("PodSpec", "restartPolicy", "Always OnFailure Never"),
        ("PodOS", "name", "linux windows"),
    ],
    also_required={"Pod": "spec", "PodTemplate": "template", "PodTemplateSpec": "spec"},
    zero_if_missing={
        "HostAlias": "ip",
        "PodReadinessGate": "conditionType",
        "PodSchedulingGate": "name",
    },
    never_empty="runtimeClassName",
)
