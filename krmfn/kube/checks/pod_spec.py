"""Checks a pod's spec: what must agree between its containers, volumes and settings."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import metadata, wording
from krmfn.kube.checks.containers import PROBES
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import Findings, duplicates, forbidden, invalid, one_of, required
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_IPC_SYSCTLS = ("kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue.")
_LINUX_ONLY = [
    *("appArmorProfile", "seLinuxOptions", "seccompProfile", "fsGroup", "fsGroupChangePolicy"),
    *("sysctls", "runAsUser", "runAsGroup", "supplementalGroups", "capabilities"),
    *("readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount"),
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
            yield wording.not_found(use["name"])._replace(fix="name one of the pod's volumes")


def _in_pod(container: Field, pod: Field) -> Findings:
    is_init, restart = container.path[-2] == "initContainers", container["restartPolicy"]
    if restart.is_set and not (is_init and restart.text == "Always"):
        message = "a container's restartPolicy is dropped, except for Always on an init container"
        yield wording.mistake(restart, message, "remove it, or make the container a sidecar")
    for name in ("lifecycle", *PROBES) if is_init and restart.text != "Always" else ():
        if container[name].is_set:
            detail = "may not be set for init containers without restartPolicy=Always"
            yield forbidden(container[name], detail)
    image = container["image"]
    if pod.resource.kind == "Pod" and image.text != image.text.strip():
        yield invalid(image, "must not have leading or trailing whitespace")
    proc_mount = container["securityContext"]["procMount"]
    if proc_mount.text == "Unmasked" and pod["hostUsers"].value is not False:
        yield invalid(proc_mount, "`hostUsers` must be false to use `Unmasked`")
    grace = pod["terminationGracePeriodSeconds"].number_or(30)
    for seconds in (hook["sleep"]["seconds"] for hook in container["lifecycle"]):
        if seconds.number > grace:
            yield invalid(seconds, f"must be less than terminationGracePeriodSeconds ({grace})")
    claims = {claim["name"].text for claim in pod["resourceClaims"]}
    for claim in container["resources"]["claims"]:
        if claim["name"].text not in claims:
            yield wording.not_found(claim["name"])


def _host_ports(pod: Field) -> Findings:
    one_at_a_time = ([container] for container in pod["initContainers"])
    for together in (list(pod["containers"]), *one_at_a_time):
        taken = set()
        for port in (port for container in together for port in container["ports"]):
            number, container_port = port["hostPort"].number, port["containerPort"].number
            must_match = pod["hostNetwork"] and port.path[-4] == "containers"
            if must_match and number not in (0, container_port):
                detail = "must match `containerPort` when `hostNetwork` is true"
                yield invalid(port["hostPort"], detail)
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
    requests = pods.amounts(pod_resources["requests"])
    limits = pods.amounts(pod_resources["limits"])
    for name, total in pods.at_once(containers, "requests").items():
        if name in requests and total > requests[name]:
            detail = f"must be greater than or equal to aggregate container requests of {total}"
            shown_path = f"{path}.requests[{name}]"
            yield invalid(pod_resources["requests"][name], detail, str(requests[name]), shown_path)
    for index, container in enumerate(entry for entry in containers if not entry.is_init):
        for name, limit in container.limits.items():
            if name in limits and limit > limits[name]:
                detail = f"must be less than or equal to pod limits of {limits[name]}"
                shown_path = f"{path}.containers[{index}][{name}].limits"
                yield invalid(pod_resources["limits"][name], detail, str(limit), shown_path)


def _settings(pod: Field) -> Findings:
    if pod["ephemeralContainers"]:
        yield forbidden(pod["ephemeralContainers"], "cannot be set on create")
    if (shared := pod["shareProcessNamespace"]) and pod["hostPID"]:
        yield invalid(shared, "ShareProcessNamespace and HostPID cannot both be enabled")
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
        domain = re.sub(r"(?<![^.])_|_(?=[^.])", "x", search.text).removesuffix(".")
        if search.text != "." and (error := names.dns_subdomain(domain)):
            yield invalid(search, error)
    spread = pod["topologySpreadConstraints"]
    pairs = [(entry["topologyKey"].text, entry["whenUnsatisfiable"].text) for entry in spread]
    if len(set(pairs)) < len(pairs):
        yield invalid(spread, "each pair of topologyKey and whenUnsatisfiable must be unique", "")


def _sysctls(pod: Field) -> Findings:
    for name in (sysctl["name"] for sysctl in pod["securityContext"]["sysctls"]):
        for setting, prefixes in (("hostNetwork", ("net.",)), ("hostIPC", _IPC_SYSCTLS)):
            if pod[setting] and name.text.replace("/", ".").startswith(prefixes):
                yield invalid(name, f"may not be specified when '{setting}' is true")


def _operating_system(pod: Field, all_containers: list[Field]) -> Findings:
    system = pod["os"]["name"].text
    unsupported_fields = {"linux": ["windowsOptions"], "windows": _LINUX_ONLY}.get(system, [])
    for owner in (pod, *all_containers):
        for name in unsupported_fields:
            if (field := owner["securityContext"][name]).value not in (None, []):
                yield forbidden(field, f"cannot be set for a {system} pod")


def volume(field: Field, context: Context) -> Findings:
    """Checks a volume. One with no source is an emptyDir, which is valid."""
    sources = (key for key in context.api.schema.structs["core.v1.Volume"] if key != "name")
    yield from one_of(field, sources, "volume type", optional=True)
    size_limit = field["emptyDir"]["sizeLimit"]
    if (size := Quantity.parse(size_limit.value)) and size.nanos < 0:
        yield forbidden(size_limit, "SizeLimit field must be a valid resource quantity")
    claim = field["ephemeral"]["volumeClaimTemplate"]
    if field["ephemeral"].is_set and not claim.is_set:
        yield required(claim)
    for entry in claim["metadata"]:
        if entry and entry.key not in ("labels", "annotations"):
            yield forbidden(entry, "cannot be set")
    paths = []
    for source in field["projected"]["sources"]:
        yield from one_of(source, source.mapping, "volume type per source", optional=True)
        paths += [item["path"] for part in source for item in part["items"]]
    yield from duplicates(paths)


def toleration(field: Field) -> Findings:
    operator, value, effect = field["operator"], field["value"], field["effect"]
    if not field["key"] and operator.text != "Exists":
        yield invalid(operator, "operator must be Exists when `key` is empty", operator.text)
    if field["tolerationSeconds"].is_set and effect.text != "NoExecute":
        detail = "effect must be 'NoExecute' when `tolerationSeconds` is set"
        yield invalid(effect, detail, effect.text)
    if operator.text == "Exists" and value:
        yield invalid(value, "value must be empty when `operator` is 'Exists'")
    elif error := names.label_value(value.text):
        yield invalid(value, error)


def node_requirement(field: Field) -> Findings:
    operator, values = field["operator"].text, field["values"]
    if operator in ("In", "NotIn") and not values:
        yield required(values, "must be specified when `operator` is 'In' or 'NotIn'")
    elif operator in ("Exists", "DoesNotExist") and values:
        detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
        yield forbidden(values, detail)
    elif operator in ("Gt", "Lt") and len(values.texts) != 1:
        yield required(values, "must be specified single value when `operator` is 'Lt' or 'Gt'")
    for value in values if "preference" not in field.path else ():
        if error := names.label_value(value.text):
            yield invalid(value, error)


def spread_constraint(field: Field) -> Findings:
    if field["minDomains"].is_set and field["whenUnsatisfiable"].text != "DoNotSchedule":
        detail = "can only use minDomains if whenUnsatisfiable=DoNotSchedule"
        yield invalid(field["minDomains"], detail)
