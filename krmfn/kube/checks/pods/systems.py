"""Checks what depends on the operating system: Windows' options, and the fields of only one."""

import re
from collections.abc import Iterator

from krmfn.kube.checks.wording import Findings, forbidden, invalid
from krmfn.kube.resource import Field

_LINUX_ONLY_IN_POD = ("hostUsers", "hostPID", "hostIPC", "shareProcessNamespace")
_LINUX_ONLY = (
    "allowPrivilegeEscalation appArmorProfile capabilities fsGroup fsGroupChangePolicy privileged "
    "procMount readOnlyRootFilesystem runAsGroup runAsUser seLinuxChangePolicy seLinuxOptions "
    "seccompProfile supplementalGroups supplementalGroupsPolicy sysctls"
)
_NETBIOS_DOMAIN = r'[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}'
_DNS_LABEL = "[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?"
_NOT_IN_USER = r'"/\:;|=,+*?<>@[]'


def check(pod: Field, all_containers: list[Field]) -> Findings:
    system = pod["os"]["name"].text
    if system == "windows":
        yield from _on_windows(pod, all_containers)
    for owner in (pod, *all_containers):
        if (options := owner["securityContext"]["windowsOptions"]).is_set:
            yield from _options(options)
            if system == "linux":
                yield forbidden(options, "windows options cannot be set for a linux pod")
    yield from _host_processes(pod, all_containers)


def _on_windows(pod: Field, all_containers: list[Field]) -> Findings:
    detail = "cannot be set for a windows pod"
    for field in (pod[name] for name in _LINUX_ONLY_IN_POD):
        if field or (field.is_set and field.key not in ("hostPID", "hostIPC")):
            yield forbidden(field, detail)
    if pod["resources"].is_set:
        yield forbidden(pod["resources"], "may not be set for a windows pod")
    for owner in (pod, *all_containers):
        for field in (owner["securityContext"][name] for name in _LINUX_ONLY.split()):
            if field.is_set and (field or field.key != "sysctls"):
                yield forbidden(field, detail)


def _options(options: Field) -> Findings:
    credentials, user = options["gmsaCredentialSpec"], options["runAsUserName"]
    if credentials.value == "":
        yield invalid(credentials, "gmsaCredentialSpec cannot be an empty string")
    elif len(credentials.text) > 64 * 1024:
        yield invalid(credentials, "gmsaCredentialSpec size must be under 64 KiB")
    if user.is_set:
        yield from (invalid(user, f"runAsUserName{fault}") for fault in _user_faults(user.text))


def _user_faults(name: str) -> Iterator[str]:
    domain, backslash, user = name.rpartition("\\")
    if not name:
        yield " cannot be an empty string"
    elif re.search(r"[\x00-\x1f\x7f]", name):
        yield " cannot contain control characters"
    elif "\\" in domain:
        yield " cannot contain more than one backslash"
    else:
        if len(domain.encode(errors="replace")) >= 256:
            yield "'s Domain length must be under 256 characters"
        is_dns = all(re.fullmatch(_DNS_LABEL, label) for label in domain.split("."))
        if backslash and not (is_dns or re.fullmatch(_NETBIOS_DOMAIN, domain)):
            yield "'s Domain doesn't match the NetBios nor the DNS format"
        if not user:
            yield "'s User cannot be empty"
        elif len(user.encode(errors="replace")) > 104:
            yield "'s User length must not be longer than 104 characters"
        if user and not user.strip(". "):
            yield "'s User cannot contain only periods or spaces"
        if set(user) & set(_NOT_IN_USER):
            yield f"'s User cannot contain the following characters: {_NOT_IN_USER}"


def _host_processes(pod: Field, all_containers: list[Field]) -> Findings:
    of_pod, *of_containers = (
        owner["securityContext"]["windowsOptions"]["hostProcess"]
        for owner in (pod, *all_containers)
    )
    for own in of_containers:
        if own.is_set and of_pod.is_set and own.value != of_pod.value:
            was = str(of_pod.value).lower()
            detail = f"pod hostProcess value must be identical if both are specified, was {was}"
            yield invalid(own, detail)
    on_host = [bool(own if own.is_set else of_pod) for own in of_containers]
    if any(on_host) and not all(on_host):
        detail = "If pod contains any hostProcess containers then all containers must be "
        yield invalid(pod, f"{detail}HostProcess containers", "")
    if any(on_host) and not pod["hostNetwork"]:
        detail = "hostNetwork must be true if pod contains any hostProcess containers"
        yield invalid(pod["hostNetwork"], detail, value=False)
