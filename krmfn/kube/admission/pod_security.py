"""The Pod Security Standards, in the order and the words of the admission plugin."""

import json
from collections.abc import Callable, Iterable, Iterator

from krmfn.core.data import Data, dig, dig_map, dig_text
from krmfn.kube import pods
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.pods import APPARMOR_ANNOTATION, PROBES
from krmfn.kube.resource import Field, Resource

_NEVER = 10**6
_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD"),
    *("NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
}
_VOLUMES = {
    *("configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image"),
    *("persistentVolumeClaim", "projected", "secret"),
}
_SECCOMP_TYPE = "securityContext.seccompProfile.type"
# What is allowed, with the minor version that first allowed it.
_SELINUX_TYPES = {
    **dict.fromkeys(("", "container_t", "container_init_t", "container_kvm_t"), 0),
    "container_engine_t": 31,
}
_SYSCTLS = {
    "kernel.shm_rmid_forced": 0,
    **{f"net.ipv4.{name}": 0 for name in ("ip_local_port_range", "ip_unprivileged_port_start")},
    **{f"net.ipv4.{name}": 0 for name in ("ping_group_range", "tcp_syncookies")},
    "net.ipv4.ip_local_reserved_ports": 27,
    "net.ipv4.tcp_fin_timeout": 29,
    **{f"net.ipv4.tcp_keepalive_{name}": 29 for name in ("time", "intvl", "probes")},
    **{f"net.ipv4.tcp_{name}": 32 for name in ("rmem", "wmem")},
    **{f"net.ipv4.tcp_{name}": 37 for name in ("notsent_lowat", "slow_start_after_idle")},
}

# In a securityContext. `baseline` allows the first three only with some values.
_FREE_SETTINGS = {
    *("capabilities", "privileged", "seccompProfile", "allowPrivilegeEscalation"),
    *("readOnlyRootFilesystem", "runAsGroup", "runAsNonRoot", "runAsUser"),
    *("fsGroup", "fsGroupChangePolicy", "supplementalGroups"),
}

Violations = Iterator[tuple[str, str]]


def violation(
    pod: Resource, namespace: Resource, api: KubeAPI, mode: str = "enforce"
) -> str | None:
    """Returns why the pod violates its namespace's level, or None if it does not.

    For example, `PodSecurity "baseline:latest": host namespaces (hostPID=true)`.
    """
    if not (name := level(namespace, mode)):
        return None
    version = namespace.labels.get(f"{POD_SECURITY}{mode}-version") or "latest"
    # A server knows no standard that is newer than itself.
    minor = min(api.minor, _NEVER if version == "latest" else int(version.removeprefix("v1.")[:6]))
    if name == "baseline" and is_plainly_baseline(dig_map(pod.data, "spec"), pod.annotations):
        return None
    violations = list(_Standard(pod, minor, api, is_restricted=name == "restricted").violations())
    reasons = ", ".join(f"{reason} ({detail})" for reason, detail in violations)
    return f'PodSecurity "{name}:{version}": {reasons}' if violations else None


def level(namespace: Resource, mode: str) -> str:
    """Returns the namespace's level, or nothing if that allows any pod."""
    name = dig_text(namespace.labels, POD_SECURITY + mode)
    return name if name in ("baseline", "restricted") else ""


def is_plainly_baseline(spec: Data, annotations: Data) -> bool:
    """Returns quickly whether a pod has none of the settings that `baseline` could refuse."""
    if spec.get("hostNetwork") or spec.get("hostPID") or spec.get("hostIPC"):
        return False
    if annotations and any(key.startswith(pods.PROFILE_ANNOTATIONS) for key in annotations):
        return False
    if "volumes" in spec and any("hostPath" in one for one in pods.entries_in(spec["volumes"])):
        return False
    containers = pods.entries_in(spec.get("containers"))
    if "initContainers" in spec:
        containers += pods.entries_in(spec["initContainers"])
    return _is_plain_context(spec) and all(map(_is_plain_container, containers))


def _is_plain_container(container: Data) -> bool:
    if "lifecycle" in container or not _is_plain_context(container):
        return False
    for port in pods.entries_in(container.get("ports")):
        if "hostPort" in port:
            return False
    for name in PROBES:
        if name in container and any("host" in one for one in pods.entries_in(container[name])):
            return False
    return True


def _is_plain_context(owner: Data) -> bool:
    if "securityContext" not in owner:
        return True
    context = dig_map(owner, "securityContext")
    return (
        context.keys() <= _FREE_SETTINGS
        and not context.get("privileged")
        and not dig(context, "capabilities", "add")
        and context.get("seccompProfile") in (None, {"type": "RuntimeDefault"})
    )


class _Standard:
    """A restricted check replaces the baseline one about the same thing."""

    def __init__(self, pod: Resource, minor: int, api: KubeAPI, *, is_restricted: bool) -> None:
        self._annotations = pod.annotations
        self._spec = pod.at("spec")
        self._containers = pods.container_fields(self._spec)
        owners = (self._spec, *self._containers)
        self._settings = {key for owner in owners for key in owner["securityContext"].mapping}
        self._minor = minor
        self._api = api
        self._is_restricted = is_restricted
        # Root in a user namespace is not root on the node. Before 1.35 that took a feature gate.
        self._is_isolated = self._spec["hostUsers"].value is False and (
            minor >= 35 or (api.minor < 35 and api.has("UserNamespacesPodSecurityStandards"))
        )

    def violations(self) -> Violations:
        is_linux = self._minor < 25 or self._spec["os"]["name"].text != "windows"
        yield from self._apparmor()
        if not self._restricts(since=22) and (detail := self._added_capabilities(_CAPABILITIES)):
            yield "non-default capabilities", detail
        yield from self._host_access()
        yield from self._privileged()
        if not (self._restricts(since=35) or (self._is_isolated and self._api.minor >= 31)):
            yield from self._proc_mount()
        yield from self._selinux()
        if not self._restricts(since=19):
            yield from self._seccomp() if self._minor >= 19 else self._seccomp_annotations()
        yield from self._sysctls_and_host_process()
        if self._restricts(since=8) and is_linux:
            yield from self._escalation()
        if self._restricts(since=22) and is_linux:
            yield from self._no_capabilities()
        if self._restricts(since=35):
            yield from self._proc_mount()
        if self._is_restricted:
            yield from self._volume_types()
        if self._is_restricted and not self._is_isolated:
            yield from self._not_root()
        if self._restricts(since=19) and is_linux:
            yield from list(self._seccomp()) or self._seccomp_is_set()

    def _restricts(self, since: int) -> bool:
        return self._is_restricted and self._minor >= since

    def _apparmor(self) -> Violations:
        setters, types = self._setters("appArmorProfile", _is_unconfined)
        annotations = sorted(
            f"{key}={json.dumps(value)}"
            for key, value in self._annotations.items()
            if key.startswith(APPARMOR_ANNOTATION)
            and value not in (None, "", "runtime/default")
            and not value.startswith("localhost/")
        )
        values = sorted({profile["type"].text for profile in types}) + annotations
        if annotations:
            setters = " and ".join(filter(None, (setters, _plural("annotation", annotations))))
        if setters:
            detail = f"{setters} must not set AppArmor profile type to {_quoted(values)}"
            yield _plural("forbidden AppArmor profile", values), detail

    def _no_capabilities(self) -> Violations:
        keeping = self._where(lambda context: "ALL" not in context["capabilities"]["drop"].texts)
        details = [
            keeping and f'{keeping} must set securityContext.capabilities.drop=["ALL"]',
            self._added_capabilities({"NET_BIND_SERVICE"}),
        ]
        if any(details):
            yield "unrestricted capabilities", "; ".join(filter(None, details))

    def _added_capabilities(self, allowed: set[str]) -> str:
        def added_by(container: Field) -> set[str]:
            return set(container["securityContext"]["capabilities"]["add"].texts) - allowed

        names, added = self._using(added_by)
        detail = f"must not include {_quoted(added)} in securityContext.capabilities.add"
        return f"{_listed('container', names)} {detail}" if names else ""

    def _host_access(self) -> Violations:
        if shared := [key for key in ("hostNetwork", "hostPID", "hostIPC") if self._spec[key]]:
            yield "host namespaces", ", ".join(f"{key}=true" for key in shared)
        volumes = self._spec["volumes"]
        paths = [volume["name"].text for volume in volumes if volume["hostPath"].is_set]
        if paths and not self._is_restricted:
            yield "hostPath volumes", _listed("volume", paths)
        names, ports = self._using(_host_ports)
        if names:
            listed = f"{_plural('hostPort', ports)} {', '.join(ports)}"
            yield "hostPort", f"{_use('container', names)} {listed}"
        names, hosts = self._using(_probed_hosts)
        if names and self._minor >= 34 and self._api.has("ProbeHostPodSecurityStandards"):
            what = "probe or lifecycle host"
            yield what, f"{_use('container', sorted(names))} {_listed(what, hosts)}"

    def _privileged(self) -> Violations:
        if names := self._where(lambda context: bool(context["privileged"])):
            yield "privileged", f"{names} must not set securityContext.privileged=true"

    def _proc_mount(self) -> Violations:
        if names := self._where(lambda context: context["procMount"].text == "Unmasked"):
            yield "procMount", f'{names} must not set securityContext.procMount to "Unmasked"'

    def _selinux(self) -> Violations:
        def is_allowed(options: Field) -> bool:
            return _SELINUX_TYPES.get(options["type"].text, _NEVER) <= self._minor

        setters, all_options = self._setters(
            "seLinuxOptions",
            lambda options: bool(options["user"] or options["role"]) or not is_allowed(options),
        )
        types = sorted({options["type"].text for options in all_options if not is_allowed(options)})
        details = [_listed("type", types)] if types else []
        for key in ("user", "role"):
            if any(options[key] for options in all_options):
                details.append(f"{key} may not be set")
        if setters:
            head = f"{setters} set forbidden securityContext.seLinuxOptions"
            yield "seLinuxOptions", f"{head}: {'; '.join(details)}"

    def _seccomp(self) -> Violations:
        setters, _ = self._setters("seccompProfile", _is_unconfined)
        if setters:
            yield "seccompProfile", f'{setters} must not set {_SECCOMP_TYPE} to "Unconfined"'

    def _seccomp_is_set(self) -> Violations:
        names = self._where(lambda context: not context["seccompProfile"].is_set)
        if names and not self._spec["securityContext"]["seccompProfile"].is_set:
            detail = f'pod or {names} must set {_SECCOMP_TYPE} to "RuntimeDefault" or "Localhost"'
            yield "seccompProfile", detail

    def _seccomp_annotations(self) -> Violations:
        domain = "seccomp.security.alpha.kubernetes.io"
        names = (container["name"].text for container in self._containers)
        keys = [f"{domain}/pod", *(f"container.{domain}/{name}" for name in names)]
        unconfined = sorted(
            f'{key}="unconfined"' for key in keys if self._annotations.get(key) == "unconfined"
        )
        if unconfined:
            detail = f"forbidden {_plural('annotation', unconfined)} {', '.join(unconfined)}"
            yield "seccompProfile", detail

    def _sysctls_and_host_process(self) -> Violations:
        names = [sysctl["name"].text for sysctl in self._spec["securityContext"]["sysctls"]]
        if unsafe := [name for name in names if _SYSCTLS.get(name, _NEVER) > self._minor]:
            yield "forbidden sysctls", ", ".join(unsafe)
        setters, _ = self._setters("windowsOptions", lambda options: bool(options["hostProcess"]))
        if setters:
            detail = f"{setters} must not set securityContext.windowsOptions.hostProcess=true"
            yield "hostProcess", detail

    def _escalation(self) -> Violations:
        key = "allowPrivilegeEscalation"
        if names := self._where(lambda context: context[key].value is not False):
            yield f"{key} != false", f"{names} must set securityContext.{key}=false"

    def _volume_types(self) -> Violations:
        sources = {
            volume["name"].text: source.key
            for volume in self._spec["volumes"]
            for source in volume
            if source.is_set and source.key not in ("name", *_VOLUMES)
        }
        if sources:
            types = _listed("restricted volume type", sorted(set(sources.values())))
            yield "restricted volume types", f"{_use('volume', list(sources))} {types}"

    def _not_root(self) -> Violations:
        setters, _ = self._setters("runAsNonRoot", lambda flag: not flag)
        unset = self._where(lambda context: not context["runAsNonRoot"].is_set)
        reason = "runAsNonRoot != true"
        if setters:
            yield reason, f"{setters} must not set securityContext.runAsNonRoot=false"
        elif unset and not self._spec["securityContext"]["runAsNonRoot"]:
            yield reason, f"pod or {unset} must set securityContext.runAsNonRoot=true"
        setters, _ = self._setters("runAsUser", lambda user: not user)
        if setters and self._minor >= 23:
            yield "runAsUser=0", f"{setters} must not set runAsUser=0"

    def _where(self, is_bad: Callable[[Field], bool]) -> str:
        """The containers with such a securityContext, as `containers "a", "b"`; or nothing."""
        bad = (container for container in self._containers if is_bad(container["securityContext"]))
        names = [container["name"].text for container in bad]
        return _listed("container", names) if names else ""

    def _setters(self, key: str, is_bad: Callable[[Field], bool]) -> tuple[str, list[Field]]:
        """Returns who sets a forbidden field, as `pod and container "a"`, and those fields."""
        if key not in self._settings:
            return "", []
        fields = [owner["securityContext"][key] for owner in (self._spec, *self._containers)]
        bad = [field for field in fields if field.is_set and is_bad(field)]
        setters = ["pod"] if fields[0] in bad else []
        if names := self._where(lambda context: context[key].is_set and is_bad(context[key])):
            setters.append(names)
        return " and ".join(setters), bad

    def _using(self, values_of: Callable[[Field], Iterable[str]]) -> tuple[list[str], list[str]]:
        """The containers that have such values, and the values, sorted as text."""
        by_container = {
            container["name"].text: set(values_of(container)) for container in self._containers
        }
        names = [name for name, values in by_container.items() if values]
        return names, sorted(set().union(*by_container.values()))


def _is_unconfined(profile: Field) -> bool:
    return profile["type"].text not in ("RuntimeDefault", "Localhost")


def _host_ports(container: Field) -> list[str]:
    return [str(port["hostPort"].value) for port in container["ports"] if port["hostPort"]]


def _probed_hosts(container: Field) -> list[str]:
    handlers = [*(container[probe] for probe in PROBES), *container["lifecycle"]]
    actions = (handler[action] for handler in handlers for action in ("httpGet", "tcpSocket"))
    return [action["host"].text for action in actions if action["host"].text]


def _plural(noun: str, items: list[str]) -> str:
    return noun if len(items) == 1 else f"{noun}s"


def _quoted(items: list[str]) -> str:
    return ", ".join(f'"{thing}"' for thing in items)


def _listed(noun: str, items: list[str]) -> str:
    return f"{_plural(noun, items)} {_quoted(items)}"


def _use(noun: str, items: list[str]) -> str:
    return f"{_listed(noun, items)} {'uses' if len(items) == 1 else 'use'}"
