"""Checks the workloads whose pods run for ever, and their disruption budgets."""

from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.kube import names, pods, selectors
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import (
    NULL,
    Findings,
    forbidden,
    invalid,
    required,
    unmet,
    unsupported,
    with_closest,
)
from krmfn.kube.resource import Field

_FINITE = frozenset(("restartPolicy", "activeDeadlineSeconds"))


def mismatch(labels: Field) -> Finding:
    value = dict(sorted(_stored(labels).items())) if labels.is_set else NULL
    finding = invalid(labels, "`selector` does not match template `labels`", value)
    return finding._replace(fix="give the pod template the labels that the selector names")


def _long_running(spec: Field) -> Findings:
    """Checks what Deployments, ReplicaSets, StatefulSets and DaemonSets have in common."""
    template = spec.value.get("template") or {}
    if not _has_labels(template, spec.value.get("selector") or {}):
        yield from _selector(spec)
    if not _FINITE.isdisjoint(template.get("spec") or ()):
        yield from _runs_forever(spec["template"]["spec"])


def _has_labels(template: Data, selector: Data) -> bool:
    """The usual case: a selector of labels alone, which the template has."""
    wanted, labels = selector.get("matchLabels"), (template.get("metadata") or {}).get("labels")
    return bool(len(selector) == 1 and wanted and labels and wanted.items() <= labels.items())


def _selector(spec: Field) -> Findings:
    selector, template = spec["selector"], spec["template"]
    labels, wanted = template["metadata"]["labels"], selectors.from_field(selector)
    if selector.is_set and not wanted.requirements:
        kind = spec.resource.kind.replace("ReplicaSet", "Deployment").lower()
        yield invalid(selector, f"empty selector is invalid for {kind}", {})
    elif template.is_set and not (selector.is_set and wanted.selects(_stored(labels))):
        yield mismatch(labels)


def _stored(labels: Field) -> Data:
    values = labels.mapping
    return (
        {key: value or "" for key, value in values.items()} if None in values.values() else values
    )


def _runs_forever(pod: Field) -> Findings:
    if pod.mapping.get("restartPolicy") not in (None, "", "Always"):
        yield unsupported(pod["restartPolicy"], ["Always"])
    if pod.mapping.get("activeDeadlineSeconds") is not None:
        kind = pod.resource.kind.replace("Deployment", "ReplicaSet")
        detail = f"activeDeadlineSeconds in {kind} is not Supported"
        yield forbidden(pod["activeDeadlineSeconds"], detail)


def _deployment(spec: Field) -> Findings:
    yield from _long_running(spec)
    seconds = spec["progressDeadlineSeconds"].number_or(600)
    if seconds <= (spec.value.get("minReadySeconds") or 0):
        detail = "must be greater than minReadySeconds"
        yield invalid(spec["progressDeadlineSeconds"], detail, seconds)


def _deployment_strategy(strategy: Field) -> Findings:
    rolling = strategy["rollingUpdate"]
    if strategy["type"].text == "Recreate" and rolling.is_set:
        yield forbidden(rolling, "may not be specified when strategy `type` is 'Recreate'")
    elif _is_zero(rolling["maxSurge"]) and _is_zero(rolling["maxUnavailable"]):
        yield invalid(rolling["maxUnavailable"], "may not be 0 when `maxSurge` is 0")


def _stateful_set(spec: Field, context: Context) -> Findings:
    yield from _long_running(spec)
    if (name := spec["serviceName"]) and context.api.minor >= 33 and not context.old:
        yield from unmet(name, names.dns_label(name.text))
    for claim in spec["volumeClaimTemplates"] if context.api.minor >= 34 else ():
        name = claim["metadata"]["name"]  # It becomes the name of a volume.
        if not (name or context.old):
            yield required(name)
        elif not context.old:
            yield from unmet(name, names.dns_label(name.text))


def _stateful_set_strategy(strategy: Field) -> Findings:
    kind, rolling = strategy["type"], strategy["rollingUpdate"]
    shown = {
        "Partition": rolling["partition"].number,
        "MaxUnavailable": rolling["maxUnavailable"].value,
    }
    if kind.text == "OnDelete" and rolling.is_set:
        yield invalid(rolling, "only allowed for updateStrategy 'RollingUpdate'", shown)
    elif kind.text not in ("", "OnDelete", "RollingUpdate"):
        whole = {"Type": kind.text, "RollingUpdate": shown if rolling.is_set else None}
        finding = invalid(strategy, "must be 'RollingUpdate' or 'OnDelete'", whole)
        yield with_closest(finding, kind.text, ("OnDelete", "RollingUpdate"))


def _daemon_set(spec: Field) -> Findings:
    yield from _long_running(spec)
    generation = spec.resource.at("metadata", "annotations")[pods.TEMPLATE_GENERATION]
    if generation.key in spec.resource.annotations and not _is_integer(generation.text):
        yield invalid(generation, "must be a whole number", generation.text)
    if spec["updateStrategy"]["type"].text not in ("", "RollingUpdate"):
        return
    rolling = spec["updateStrategy"]["rollingUpdate"]
    surge, unavailable = rolling["maxSurge"], rolling["maxUnavailable"]
    for field in (surge, unavailable):
        if field.is_set:
            yield from unmet(field, must.count_or_share(field.value))
    surges = surge.is_set and not _is_zero(surge)
    if surges and not _is_zero(unavailable):
        yield invalid(surge, "may not be set when maxUnavailable is non-zero")
    elif _is_zero(unavailable) and not surges:
        yield required(unavailable, "cannot be 0 when maxSurge is 0")


def _is_integer(text: str) -> bool:
    digits = text[1:] if text.startswith(("+", "-")) else text
    return digits.isascii() and digits.isdigit() and len(digits) < 20


def _replication_controller(spec: Field) -> Findings:
    selector, labels = spec["selector"], spec["template"]["metadata"]["labels"]
    if not (selector or labels):
        yield required(selector)
    elif spec["template"].is_set and not _stored(selector).items() <= _stored(labels).items():
        yield mismatch(labels)
    yield from _runs_forever(spec["template"]["spec"])


def _revision(revision: Field, context: Context) -> Findings:
    if not (data := revision["data"]).is_set:
        yield required(data, "data is mandatory")
    elif type(data.value) is not dict and context.api.minor >= 31 and not context.old:
        yield required(data, "data must be a valid JSON object")


def _disruption_budget(spec: Field) -> Findings:
    if spec["minAvailable"].is_set and spec["maxUnavailable"].is_set:
        yield invalid(spec["maxUnavailable"], "minAvailable and maxUnavailable cannot be both set")


def _is_zero(field: Field) -> bool:
    return field.value == 0 or field.text.lstrip("0") == "%" != field.text


def _management_policy(policy: str) -> str | None:
    is_valid = policy in ("OrderedReady", "Parallel")
    return None if is_valid else "must be 'OrderedReady' or 'Parallel'"


_REPLICATED = "DeploymentSpec ReplicaSetSpec ReplicationControllerSpec StatefulSetSpec"

CHECKS = Checks(
    structs={
        "core.v1.ReplicationControllerSpec": _replication_controller,
        "apps.v1.DaemonSetSpec": _daemon_set,
        "apps.v1.DeploymentSpec": _deployment,
        "apps.v1.DeploymentStrategy": _deployment_strategy,
        "apps.v1.ReplicaSetSpec": _long_running,
        "apps.v1.StatefulSetUpdateStrategy": _stateful_set_strategy,
        "policy.v1.PodDisruptionBudgetSpec": _disruption_budget,
    },
    contextual={"apps.v1.ControllerRevision": _revision, "apps.v1.StatefulSetSpec": _stateful_set},
    constraints=[
        (_REPLICATED, "replicas minReadySeconds", must.not_negative),
        ("ControllerRevision", "revision", must.not_negative),
        ("DaemonSetSpec", "minReadySeconds revisionHistoryLimit", must.not_negative),
        ("DeploymentSpec", "revisionHistoryLimit progressDeadlineSeconds", must.not_negative),
        ("RollingUpdateDeployment", "maxSurge", must.count_or_percent),
        ("RollingUpdateDeployment", "maxUnavailable", must.count_or_share),
        ("StatefulSetSpec", "podManagementPolicy", _management_policy),
        ("StatefulSetOrdinals", "start", must.not_negative),
        ("RollingUpdateStatefulSetStrategy", "partition", must.not_negative),
        ("PodDisruptionBudgetSpec", "minAvailable maxUnavailable", must.count_or_share),
    ],
    choices=[
        ("DaemonSetUpdateStrategy", "type", "RollingUpdate OnDelete"),
        ("StatefulSetUpdateStrategy", "type", ""),
        (
            "StatefulSetPersistentVolumeClaimRetentionPolicy",
            "whenDeleted whenScaled",
            "Retain Delete",
        ),
    ],
    also_required={
        **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), "spec"),
        **dict.fromkeys(("ReplicaSetSpec", "ReplicationControllerSpec"), "template"),
        "ReplicationController": "spec",
    },
    not_required={"StatefulSetSpec": "serviceName"},
    never_empty="maxSurge maxUnavailable minAvailable unhealthyPodEvictionPolicy",
)
