"""Checks a pod's spec: what must agree between its containers, volumes and settings."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata
from krmfn.kube.checks.containers import PROBES
from krmfn.kube.checks.wording import (
    Findings,
    duplicates,
    forbidden,
    invalid,
    mistake,
    not_found,
    one_of,
    required,
)
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_IPC_SYSCTLS = ("kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue.")
_LINUX_ONLY = [
    "appArmorProfile",
    "seLinuxOptions",
    "seccompProfile",
    "fsGroup",
    "fsGroupChangePolicy",
    "sysctls",
    "runAsUser",
    "runAsGroup",
    "supplementalGroups",
    "capabilities",
    "readOnlyRootFilesystem",
    "privileged",
    "allowPrivilegeEscalation",
    "procMount",
]


def spec(field: Field) -> Findings:
    all_containers = [*field["containers"], *field["initContainers"]]
    yield from duplicates(volume["name"] for volume in field["volumes"])
    yield from duplicates(container["name"] for container in all_containers)
    yield from duplicates(gate["name"] for gate in field["schedulingGates"])
    yield from duplicates(sysctl["name"] for sysctl in field["securityContext"]["sysctls"])
    yield from metadata.labels(field["nodeSelector"])
    for container in all_containers:
        yield from _mounts(container, field)
        yield from _in_pod(container, field)
    yield from _host_ports(field)
    yield from _pod_level_resources(field)
    yield from _settings(field)
    yield from _operating_system(field, all_containers)


def _mounts(container: Field, pod: Field) -> Findings:
    volumes = {volume["name"].text for volume in pod["volumes"]}
    if pod.resource.kind == "StatefulSet":
        claims = pod.resource.at("spec", "volumeClaimTemplates")
        volumes |= {claim["metadata"]["name"].text for claim in claims}
    for use in (*container["volumeMounts"], *container["volumeDevices"]):
        if use["name"] and use["name"].text not in volumes:
            yield not_found(use["name"])._replace(fix="name one of the pod's volumes")


def _in_pod(container: Field, pod: Field) -> Findings:
    is_init, restart = container.path[-2] == "initContainers", container["restartPolicy"]
    if restart.is_set and not (is_init and restart.text == "Always"):
        message = "a container's restartPolicy is dropped, except for Always on an init container"
        yield mistake(restart, message, "remove it, or make the container a sidecar")
    for name in ("lifecycle", *PROBES) if is_init and restart.text != "Always" else ():
        if container[name].is_set:
            yield forbidden(
                container[name], "may not be set for init containers without restartPolicy=Always"
            )
    image = container["image"]
    if pod.resource.kind == "Pod" and image.text != image.text.strip():
        yield invalid(image, "must not have leading or trailing whitespace")
    proc_mount = container["securityContext"]["procMount"]
    if proc_mount.text == "Unmasked" and pod["hostUsers"].value is not False:
        yield invalid(proc_mount, "`hostUsers` must be false to use `Unmasked`")
    grace = pod["terminationGracePeriodSeconds"]
    for hook in container["lifecycle"]:
        if hook["sleep"]["seconds"].number > (
            grace_seconds := grace.number if grace.is_set else 30
        ):
            yield invalid(
                hook["sleep"]["seconds"],
                f"must be less than terminationGracePeriodSeconds ({grace_seconds})",
            )
    claims = {claim["name"].text for claim in pod["resourceClaims"]}
    for claim in container["resources"]["claims"]:
        if claim["name"].text not in claims:
            yield not_found(claim["name"])


def _host_ports(pod: Field) -> Findings:
    for together in (
        list(pod["containers"]),
        *([init_container] for init_container in pod["initContainers"]),
    ):
        taken = set()
        for port in (port for container in together for port in container["ports"]):
            number, container_port = port["hostPort"].number, port["containerPort"].number
            if (
                pod["hostNetwork"]
                and number
                and number != container_port
                and port.path[-4] == "containers"
            ):
                yield invalid(
                    port["hostPort"], "must match `containerPort` when `hostNetwork` is true"
                )
            if pod["hostNetwork"] and pod.resource.kind == "Pod":
                number = number or container_port
            key = f"{port['protocol'].text or 'TCP'}/{port['hostIP'].text}/{number}"
            if number and key in taken:
                yield invalid(port["hostPort"], "is used twice", key)
            taken.add(key)


def _pod_level_resources(pod: Field) -> Findings:
    pod_resources = pod["resources"]
    if not pod_resources:
        return
    path, containers = format_path(pod_resources.path), pods.containers(pod)
    requests, limits = (
        pods.amounts(pod_resources["requests"]),
        pods.amounts(pod_resources["limits"]),
    )
    for name, total in pods.at_once(containers, "requests").items():
        if name in requests and total > requests[name]:
            detail = f"must be greater than or equal to aggregate container requests of {total}"
            yield invalid(
                pod_resources["requests"][name],
                detail,
                str(requests[name]),
                f"{path}.requests[{name}]",
            )
    for index, container in enumerate(entry for entry in containers if not entry.is_init):
        for name, limit in container.limits.items():
            if name in limits and limit > limits[name]:
                detail = f"must be less than or equal to pod limits of {limits[name]}"
                yield invalid(
                    pod_resources["limits"][name],
                    detail,
                    str(limit),
                    f"{path}.containers[{index}][{name}].limits",
                )


def _settings(pod: Field) -> Findings:
    if pod["ephemeralContainers"]:
        yield forbidden(pod["ephemeralContainers"], "cannot be set on create")
    if pod["shareProcessNamespace"] and pod["hostPID"]:
        yield invalid(
            pod["shareProcessNamespace"], "ShareProcessNamespace and HostPID cannot both be enabled"
        )
    for name in ("hostNetwork", "hostPID", "hostIPC"):
        if pod[name] and pod["hostUsers"].value is False:
            yield forbidden(pod[name], "when `hostUsers` is false")
    yield from _sysctls(pod)
    servers = pod["dnsConfig"]["nameservers"]
    if pod["dnsPolicy"].text == "None" and not servers:
        yield required(servers, "must provide at least one DNS nameserver when `dnsPolicy` is None")
    if len(servers.texts) > 3:
        yield invalid(servers, "must not have more than 3 nameservers")
    for search in pod["dnsConfig"]["searches"]:
        if search.text != "." and (
            error := names.dns_subdomain(
                re.sub(r"(?<![^.])_|_(?=[^.])", "x", search.text).removesuffix(".")
            )
        ):
            yield invalid(search, error)
    pairs = [
        (constraint["topologyKey"].text, constraint["whenUnsatisfiable"].text)
        for constraint in pod["topologySpreadConstraints"]
    ]
    if len(set(pairs)) < len(pairs):
        yield invalid(
            pod["topologySpreadConstraints"],
            "each pair of topologyKey and whenUnsatisfiable must be unique",
            "",
        )


def _sysctls(pod: Field) -> Findings:
    for name in (sysctl["name"] for sysctl in pod["securityContext"]["sysctls"]):
        for setting, prefixes in (("hostNetwork", ("net.",)), ("hostIPC", _IPC_SYSCTLS)):
            if pod[setting] and name.text.replace("/", ".").startswith(prefixes):
                yield invalid(name, f"may not be specified when '{setting}' is true")


def _operating_system(pod: Field, all_containers: list[Field]) -> Findings:
    system = pod["os"]["name"].text
    unsupported_fields = {"linux": ["windowsOptions"], "windows": _LINUX_ONLY}.get(system, [])
    for context in (
        (owner["securityContext"] for owner in (pod, *all_containers)) if unsupported_fields else ()
    ):
        for name in unsupported_fields:
            if context[name].value not in (None, []):
                yield forbidden(context[name], f"cannot be set for a {system} pod")


def volume(field: Field, api: KubeAPI) -> Findings:
    """Checks a volume. One with no source is an emptyDir, which is valid."""
    sources = (key for key in api.schema.structs["core.v1.Volume"] if key != "name")
    yield from one_of(field, sources, "volume type", optional=True)
    size = Quantity.parse(field["emptyDir"]["sizeLimit"].value)
    if size and size.nanos < 0:
        yield forbidden(
            field["emptyDir"]["sizeLimit"], "SizeLimit field must be a valid resource quantity"
        )
    if field["ephemeral"].is_set and not field["ephemeral"]["volumeClaimTemplate"].is_set:
        yield required(field["ephemeral"]["volumeClaimTemplate"])
    for entry in field["ephemeral"]["volumeClaimTemplate"]["metadata"]:
        if entry and entry.key not in ("labels", "annotations"):
            yield forbidden(entry, "cannot be set")
    paths = []
    for source in field["projected"]["sources"]:
        yield from one_of(source, source.mapping, "volume type per source", optional=True)
        paths += [item["path"] for part in source for item in part["items"]]
    yield from duplicates(paths)


def toleration(field: Field) -> Findings:
    operator, value = field["operator"], field["value"]
    if not field["key"] and operator.text != "Exists":
        yield invalid(operator, "operator must be Exists when `key` is empty", operator.text)
    if field["tolerationSeconds"].is_set and field["effect"].text != "NoExecute":
        yield invalid(
            field["effect"],
            "effect must be 'NoExecute' when `tolerationSeconds` is set",
            field["effect"].text,
        )
    if operator.text == "Exists" and value:
        yield invalid(value, "value must be empty when `operator` is 'Exists'")
    elif error := names.label_value(value.text):
        yield invalid(value, error)


def node_requirement(field: Field) -> Findings:
    operator, values = field["operator"].text, field["values"]
    if operator in ("In", "NotIn") and not values:
        yield required(values, "must be specified when `operator` is 'In' or 'NotIn'")
    elif operator in ("Exists", "DoesNotExist") and values:
        yield forbidden(
            values, "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
        )
    elif operator in ("Gt", "Lt") and len(values.texts) != 1:
        yield required(values, "must be specified single value when `operator` is 'Lt' or 'Gt'")
    for value in values if "preference" not in field.path else ():
        if error := names.label_value(value.text):
            yield invalid(value, error)


def spread_constraint(field: Field) -> Findings:
    if field["minDomains"].is_set and field["whenUnsatisfiable"].text != "DoNotSchedule":
        yield invalid(
            field["minDomains"], "can only use minDomains if whenUnsatisfiable=DoNotSchedule"
        )
