"""Checks security contexts, and the host's namespaces that a pod shares."""

from krmfn.kube import names, pods
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import (
    Findings,
    duplicates,
    forbidden,
    invalid,
    required,
    too_long,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_IPC_SYSCTLS = "msg msgmax msgmnb msgmni sem shm shm_rmid_forced shmall shmmax shmmni"


def host_namespaces(pod: Field, context: Context) -> Findings:
    if (shared := pod["shareProcessNamespace"]) and pod["hostPID"]:
        yield invalid(shared, "ShareProcessNamespace and HostPID cannot both be enabled")
    yield from _shared_sysctls(pod)
    if pod["hostUsers"].value is not False:
        return
    for name in ("hostNetwork", "hostPID", "hostIPC"):
        if pod[name]:
            yield forbidden(pod[name], "when `hostUsers` is false")
    for container in pods.container_fields(pod) if context.api.minor >= 34 else ():
        if container["volumeDevices"]:
            yield forbidden(container["volumeDevices"], "when `hostUsers` is false")


def _shared_sysctls(pod: Field) -> Findings:
    """A sysctl of a namespace that the pod shares would change the host."""
    for name in (sysctl["name"] for sysctl in pod["securityContext"]["sysctls"]):
        dotted = name.text
        if "/" in dotted.partition(".")[0]:
            dotted = dotted.translate(str.maketrans("./", "/."))
        group, _, rest = dotted.partition(".")
        is_ipc = dotted.startswith("fs.mqueue.") or (
            group == "kernel" and rest in _IPC_SYSCTLS.split()
        )
        setting = "hostIPC" if is_ipc else "hostNetwork" if dotted.startswith("net.") else ""
        if setting and pod[setting]:
            yield invalid(name, f"may not be specified when '{setting}' is true")


def _of_pod(security: Field, context: Context) -> Findings:
    if "sysctls" in security.value:
        yield from duplicates(sysctl["name"] for sysctl in security["sysctls"])
    if security.value.get("seLinuxChangePolicy") is not None:
        policy = security["seLinuxChangePolicy"]
        may_mount = context.api.has("SELinuxMount")
        may_mount = may_mount or (policy.text == "MountOption" and context.is_unchanged(policy))
        choices = ["MountOption", "Recursive"] if may_mount else ["Recursive"]
        if policy.text not in choices:
            yield unsupported(policy, choices)


def _of_container(security: Field) -> Findings:
    values = security.value
    if values.get("allowPrivilegeEscalation") is False:
        head = "cannot set `allowPrivilegeEscalation` to false and"
        if values.get("privileged"):
            yield invalid(security, f"{head} `privileged` to true")
        if "capabilities" in values and "CAP_SYS_ADMIN" in security["capabilities"]["add"].texts:
            yield invalid(security, f"{head} `capabilities.Add` CAP_SYS_ADMIN")


def _seccomp_profile(profile: Field) -> Findings:
    name, kind = profile["localhostProfile"], profile["type"].text
    if kind != "Localhost":
        if name.is_set:
            shown = {"Type": kind, "LocalhostProfile": name.text}
            yield invalid(name, "can only be set when seccomp type is Localhost", shown)
    elif name.is_set:
        yield from unmet(name, must.relative_path(name.text))
    else:
        yield required(name, "must be set when seccomp type is Localhost")


def _app_armor_profile(profile: Field) -> Findings:
    name = profile["localhostProfile"]
    if profile["type"].text in ("RuntimeDefault", "Unconfined") and name.is_set:
        yield invalid(name, "can only be set when AppArmor type is Localhost")
    elif profile["type"].text == "Localhost":
        if name.text != name.text.strip():
            yield invalid(name, "must not be padded with whitespace")
        elif not name:
            yield required(name, "must be set when AppArmor type is Localhost")
        if len(name.text) > 4095:
            yield too_long(name, 4095)


CHECKS = Checks(
    structs={
        "core.v1.SecurityContext": _of_container,
        "core.v1.SeccompProfile": _seccomp_profile,
        "core.v1.AppArmorProfile": _app_armor_profile,
    },
    contextual={"core.v1.PodSecurityContext": _of_pod},
    constraints=[
        ("PodSecurityContext SecurityContext", "runAsGroup runAsUser", must.user_id),
        ("PodSecurityContext", "fsGroup supplementalGroups", must.user_id),
        ("Sysctl", "name", must.sysctl_name),
        ("WindowsSecurityContextOptions", "gmsaCredentialSpecName", names.dns_subdomain),
    ],
    not_required={"Sysctl": "value"},
    why_required={
        "AppArmorProfile.type": "type is required when appArmorProfile is set",
        "SeccompProfile.type": "type is required when seccompProfile is set",
    },
    never_empty="fsGroupChangePolicy gmsaCredentialSpecName procMount supplementalGroupsPolicy",
)
