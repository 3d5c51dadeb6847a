"""Checks a container, its ports, its probes and its hooks."""

from functools import partial

from krmfn.kube import names, pods
from krmfn.kube.checks import amounts
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.pods import environment, resources
from krmfn.kube.checks.wording import (
    Findings,
    duplicate,
    duplicates,
    forbidden,
    invalid,
    one_of,
    required,
    unsupported,
)
from krmfn.kube.resource import Field

_ACTIONS = ("exec", "httpGet", "tcpSocket")


def _container(container: Field) -> Findings:
    values = container.value
    if len(values.get("ports") or ()) > 1:
        yield from duplicates(port["name"] for port in container["ports"])
    for name in ("livenessProbe", "startupProbe"):
        if name in values and container[name]["successThreshold"].number not in (0, 1):
            yield invalid(container[name]["successThreshold"], "must be 1")
    if (values.get("readinessProbe") or {}).get("terminationGracePeriodSeconds") is not None:
        grace = container["readinessProbe"]["terminationGracePeriodSeconds"]
        yield invalid(grace, "must not be set for readinessProbes")
    if len(values.get("env") or ()) > 1:
        yield from environment.overridden(container["env"])


def in_pod(container: Field, pod: Field, claims: set[str], context: Context) -> Findings:
    """Checks what depends on the pod, or on whether this is an init container.

    `claims` are the names of the pod's resource claims.
    """
    values = container.mapping
    if values.get("restartPolicy") is not None:
        yield from _restart_policy(container["restartPolicy"], context)
    if _is_init(container) and not _is_sidecar(container):
        for name in ("lifecycle", *pods.PROBES):
            if values.get(name) is not None:
                detail = "may not be set for init containers without restartPolicy=Always"
                yield forbidden(container[name], detail)
    elif "lifecycle" in values:
        yield from _sleeps(container["lifecycle"], pod, context)
    if (image := values.get("image")) and image != image.strip() and pods.is_of_pod(pod):
        yield invalid(container["image"], "must not have leading or trailing whitespace")
    is_unmasked = (values.get("securityContext") or {}).get("procMount") == "Unmasked"
    if is_unmasked and pod["hostUsers"].value is not False:
        proc_mount = container["securityContext"]["procMount"]
        yield invalid(proc_mount, "`hostUsers` must be false to use `Unmasked`")
    if "resizePolicy" in values:
        yield from _resize_policies(container, pod)
    if "claims" in (values.get("resources") or ()):
        yield from resources.claims_in_use(container["resources"]["claims"], claims)


def _is_init(container: Field) -> bool:
    return container.path[-2] == "initContainers"


def _is_sidecar(container: Field) -> bool:
    return _is_init(container) and container["restartPolicy"].text == "Always"


def _restart_policy(policy: Field, context: Context) -> Findings:
    is_init = policy.path[-3] == "initContainers"
    if is_init and policy.text == "Always":
        return
    if context.api.minor < 34:
        detail = "may not be set for non-init containers"
        yield unsupported(policy, ["Always"]) if is_init else forbidden(policy, detail)
    elif policy.text not in (choices := ("Always", "Never", "OnFailure")):
        yield unsupported(policy, choices)


def _sleeps(lifecycle: Field, pod: Field, context: Context) -> Findings:
    grace = pod["terminationGracePeriodSeconds"].number_or(30)
    if grace < 0 and pods.is_of_pod(pod):
        grace = 1  # What the server stores instead.
    limit = f"less than terminationGracePeriodSeconds ({grace})"
    for sleep in (hook["sleep"] for hook in lifecycle if hook["sleep"].is_set):
        seconds = sleep["seconds"].number
        if context.api.has("PodLifecycleSleepActionAllowZero") or context.is_unchanged(sleep):
            if not 0 <= seconds <= grace:
                yield invalid(sleep, f"must be non-negative and {limit}", seconds)
        elif not 0 < seconds <= grace:
            yield invalid(sleep, f"must be greater than 0 and {limit}", seconds)


def _resize_policies(container: Field, pod: Field) -> Findings:
    seen = set()
    for policy in container["resizePolicy"]:
        name, restart = policy["resourceName"].text, policy["restartPolicy"]
        if name in seen:
            yield duplicate(policy, name)
        seen.add(name)
        if pod["restartPolicy"].text == "Never" and restart.text != "NotRequired":
            detail = "must be 'NotRequired' when `restartPolicy` is 'Never'"
            yield invalid(restart, detail, restart.text)


def _port(port: Field) -> Findings:
    if not port.value.get("containerPort"):
        yield required(port["containerPort"])


def _handler(handler: Field, keys: tuple[str, ...]) -> Findings:
    if sum(handler.value.get(key) is not None for key in keys) != 1:
        yield from one_of(handler, keys, "handler type")


def _port_if_set(number: int) -> str | None:
    return must.port_number(number) if number else None


CHECKS = Checks(
    structs={
        "core.v1.Container": _container,
        "core.v1.ContainerPort": _port,
        "core.v1.Probe": partial(_handler, keys=(*_ACTIONS, "grpc")),
        "core.v1.LifecycleHandler": partial(_handler, keys=(*_ACTIONS, "sleep")),
    },
    constraints=[
        ("Container", "name", names.dns_label),
        ("ContainerPort", "containerPort hostPort", _port_if_set),
        ("ContainerPort", "name", names.port_name),
        ("Probe", "initialDelaySeconds timeoutSeconds periodSeconds", must.not_negative),
        ("Probe", "successThreshold failureThreshold", must.not_negative),
        ("Probe", "terminationGracePeriodSeconds", amounts.above_0),
        ("HTTPGetAction TCPSocketAction GRPCAction", "port", must.port),
        ("HTTPHeader", "name", must.header_name),
    ],
    choices=[
        ("Container", "terminationMessagePolicy", "File FallbackToLogsOnError"),
        ("ContainerResizePolicy", "resourceName", "cpu memory"),
        ("ContainerResizePolicy", "restartPolicy", "NotRequired RestartContainer"),
    ],
    also_required={"Container": "image", "ExecAction": "command"},
    not_required={"HTTPHeader": "value"},
    zero_if_missing={
        **dict.fromkeys(("HTTPGetAction", "TCPSocketAction", "GRPCAction"), "port"),
        "HTTPHeader": "name",
    },
)
