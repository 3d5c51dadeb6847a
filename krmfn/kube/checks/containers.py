"""Checks a container and its parts."""

import re
from functools import partial

from krmfn.core.data import format_path
from krmfn.kube import names, pods, quota
from krmfn.kube.checks import amounts, wording
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.wording import Findings, duplicates, forbidden, invalid, one_of, required
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")

_ACTIONS = ("exec", "httpGet", "tcpSocket")
_IDENTITY_PATHS = ("metadata.name", "metadata.namespace", "metadata.uid")
_VOLUME_FIELD_PATHS = (*_IDENTITY_PATHS, "metadata.labels", "metadata.annotations")
_BYTE_DIVISORS = ("1", *(f"1{unit}" for unit in "kMGTPE"), *(f"1{unit}i" for unit in "KMGTPE"))
_STATUS_PATHS = ("status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
_ENV_FIELD_PATHS = (*_IDENTITY_PATHS, "spec.nodeName", "spec.serviceAccountName", *_STATUS_PATHS)


def container(field: Field) -> Findings:
    yield from duplicates(port["name"] for port in field["ports"])
    yield from duplicates(policy["resourceName"] for policy in field["resizePolicy"])
    for name in ("livenessProbe", "startupProbe"):
        if field[name]["successThreshold"].number > 1:
            yield invalid(field[name]["successThreshold"], "must be 1")
    if (grace := field["readinessProbe"]["terminationGracePeriodSeconds"]).is_set:
        yield invalid(grace, "must not be set for readinessProbes")
    paths = set()
    for mount in field["volumeMounts"]:
        if mount["mountPath"].text in paths:
            yield invalid(mount["mountPath"], "must be unique")
        paths.add(mount["mountPath"].text)
        if mount["subPath"] and mount["subPathExpr"]:
            yield invalid(mount["subPathExpr"], "subPathExpr and subPath are mutually exclusive")
        propagation, recursive = mount["mountPropagation"], mount["recursiveReadOnly"]
        if propagation.text == "Bidirectional" and not field["securityContext"]["privileged"]:
            detail = "Bidirectional mount propagation is available only to privileged containers"
            yield forbidden(propagation, detail)
        if recursive.text in ("Enabled", "IfPossible") and not mount["readOnly"]:
            yield forbidden(recursive, "may only be specified when readOnly is true")
    for duplicate in duplicates(variable["name"] for variable in field["env"]):
        last = field.resource.at(*duplicate.field)
        message = f"the variable {last.text} is set twice; the last one counts"
        yield wording.mistake(last, message, "keep one")


def variable(field: Field) -> Findings:
    source = field["valueFrom"]
    if source.is_set:
        if field["value"]:
            yield invalid(source, "may not be specified when `value` is not empty", "")
        keys = ("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef")
        yield from one_of(source, keys, "source")
    yield from _field_path(source["fieldRef"]["fieldPath"], _ENV_FIELD_PATHS)


def downward_file(field: Field) -> Findings:
    yield from one_of(field, ("fieldRef", "resourceFieldRef"), "source")
    yield from _field_path(field["fieldRef"]["fieldPath"], _VOLUME_FIELD_PATHS)
    if field["resourceFieldRef"].is_set and not field["resourceFieldRef"]["containerName"]:
        yield required(field["resourceFieldRef"]["containerName"])


def _field_path(path: Field, allowed: tuple[str, ...]) -> Findings:
    if match := re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", path.text):
        if error := names.qualified_name(match[2] if match[1] == "labels" else match[2].lower()):
            yield invalid(path, f"the key {error}")
    elif path.text and path.text.replace("spec.host", "spec.nodeName") not in allowed:
        yield wording.unsupported(path, allowed)


def resource_reference(field: Field) -> Findings:
    resource, known = field["resource"], quota.STANDARD[:6]
    is_huge_pages = re.match(r"(limits|requests)\.hugepages-", resource.text)
    if resource.text and resource.text not in known and not is_huge_pages:
        yield wording.unsupported(resource, sorted(known))
    divisor = Quantity.parse(field["divisor"].value)
    units = ("1m", "1") if resource.text.endswith(".cpu") else _BYTE_DIVISORS
    if divisor and divisor.nanos and str(divisor) not in units:
        yield invalid(field["divisor"], f"only the divisors {', '.join(units)} are supported")


variables_source = partial(one_of, keys=("configMapRef", "secretRef"), what="source")
probe = partial(one_of, keys=(*_ACTIONS, "grpc"), what="handler type")
lifecycle_handler = partial(one_of, keys=(*_ACTIONS, "sleep"), what="handler type")


def security_context(field: Field) -> Findings:
    if field["allowPrivilegeEscalation"].value is False:
        head = "cannot set `allowPrivilegeEscalation` to false and"
        if field["privileged"]:
            yield invalid(field, f"{head} `privileged` to true")
        if "CAP_SYS_ADMIN" in field["capabilities"]["add"].texts:
            yield invalid(field, f"{head} `capabilities.Add` CAP_SYS_ADMIN")


def profile(field: Field) -> Findings:
    """Checks a seccomp or an AppArmor profile."""
    name, is_local = field["localhostProfile"], field["type"].text == "Localhost"
    if is_local and not (name.is_set if field.key == "seccompProfile" else name.text.strip()):
        yield required(name, "must be set when the type is Localhost")
    elif name.is_set and not is_local:
        yield invalid(name, "can only be set when the type is Localhost")
    elif field.key == "seccompProfile" and (error := must.relative_path(name.text)):
        yield invalid(name, error)


def resources(field: Field) -> Findings:
    """Checks limits and then requests, in the API server's order."""
    limits, requests = pods.amounts(field["limits"]), pods.amounts(field["requests"])
    for side, stated in (("limits", limits), ("requests", requests)):
        for name, amount in stated.items():
            entry = field[side][name]
            yield from _resource(entry, amount, of_pod=field.path[-2] == "spec")
            if side == "requests":
                yield from _request(entry, amount, limits.get(name))
    named = {*limits, *requests}
    if any(name.startswith("hugepages-") for name in named) and not named & {"cpu", "memory"}:
        yield forbidden(field, "HugePages require cpu or memory")


def _resource(entry: Field, amount: Quantity, *, of_pod: bool) -> Findings:
    name, path = entry.key, f"{format_path(entry.path[:-1])}[{entry.key}]"
    if of_pod and not pods.is_pod_level(name):
        yield invalid(entry, "supported values: cpu, hugepages-, memory", name, path)
    elif not quota.is_container_resource(name):
        finding = invalid(entry, "must be a standard resource for containers", name, path)
        yield wording.with_closest(finding, name, quota.COMPUTE)
    if quota.is_extended(name) and not amount.is_whole:
        yield invalid(entry, "must be an integer", str(amount), path)
    if name.startswith("hugepages-"):
        page = Quantity.parse(name.removeprefix("hugepages-"))
        if page is None or page.nanos <= 0 or amount.nanos % page.nanos:
            detail = f"{amount} is not positive integer multiple of {name}"
            yield invalid(entry, detail, str(amount), path)
    yield from amounts.amount(entry)


def _request(entry: Field, request: Quantity, limit: Quantity | None) -> Findings:
    name, requests = entry.key, format_path(entry.path[:-1])
    if limit is None:
        if not pods.may_overcommit(name):
            limits = format_path((*entry.path[:-2], "limits"))
            yield required(entry, "Limit must be set for non overcommitable resources", limits)
    elif request != limit and not pods.may_overcommit(name):
        yield invalid(entry, f"must be equal to {name} limit of {limit}", str(request), requests)
    elif request > limit:
        detail = f"must be less than or equal to {name} limit of {limit}"
        yield invalid(entry, detail, str(request), requests)
