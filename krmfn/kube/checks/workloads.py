"""Checks workloads, autoscalers and disruption budgets."""

import re

from krmfn.core.findings import Finding
from krmfn.kube import names, pods, selectors
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, forbidden, invalid, one_of, required, unsupported
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

# For each type of metric, the field that describes it and the target values that it takes.
_METRIC_SOURCES = {
    "Object": ("object", ("value", "averageValue")),
    "Pods": ("pods", ("averageValue",)),
    "Resource": ("resource", ("averageUtilization", "averageValue")),
    "ContainerResource": ("containerResource", ("averageUtilization", "averageValue")),
    "External": ("external", ("value", "averageValue")),
}


def long_running(spec: Field) -> Findings:
    """Checks what Deployments, ReplicaSets, StatefulSets and DaemonSets have in common."""
    selector, labels = spec["selector"], spec["template"]["metadata"]["labels"]
    wanted = selectors.from_field(selector)
    if selector.is_set and not wanted.requirements:
        yield invalid(selector, f"empty selector is invalid for {spec.resource.kind.lower()}")
    elif spec["template"].is_set and not wanted.selects(labels.mapping):
        yield _mismatch(labels)
    yield from _runs_forever(spec["template"]["spec"])


def deployment(spec: Field) -> Findings:
    yield from long_running(spec)
    strategy = spec["strategy"]
    rolling = strategy["rollingUpdate"]
    if strategy["type"].text == "Recreate" and rolling.is_set:
        yield forbidden(rolling, "may not be specified when strategy `type` is 'Recreate'")
    elif _is_zero(rolling["maxSurge"]) and _is_zero(rolling["maxUnavailable"]):
        yield invalid(rolling["maxUnavailable"], "may not be 0 when `maxSurge` is 0")
    deadline = spec["progressDeadlineSeconds"]
    if (seconds := deadline.number_or(600)) <= spec["minReadySeconds"].number:
        yield invalid(deadline, "must be greater than minReadySeconds", seconds)


def stateful_set(spec: Field) -> Findings:
    yield from long_running(spec)
    strategy = spec["updateStrategy"]
    if strategy["type"].text == "OnDelete" and strategy["rollingUpdate"].is_set:
        yield invalid(strategy["rollingUpdate"], "only allowed for updateStrategy 'RollingUpdate'")


def daemon_set(spec: Field) -> Findings:
    yield from long_running(spec)
    if spec["updateStrategy"]["type"].text == "OnDelete":
        return
    rolling = spec["updateStrategy"]["rollingUpdate"]
    surge, unavailable = rolling["maxSurge"], rolling["maxUnavailable"]
    for field in (surge, unavailable):
        if field.is_set and (error := must.count_or_share(field.value)):
            yield invalid(field, error)
    if (surge.is_set and not _is_zero(surge)) != _is_zero(unavailable):
        yield invalid(rolling, "exactly one of maxSurge and maxUnavailable must be 0")


def replication_controller(spec: Field) -> Findings:
    selector, labels = spec["selector"], spec["template"]["metadata"]["labels"]
    present = {(label.key, label.text) for label in labels}
    if not (selector or labels):
        yield required(selector)
    elif any((entry.key, entry.text) not in present for entry in selector):
        yield _mismatch(labels)
    yield from _runs_forever(spec["template"]["spec"])


def job(spec: Field) -> Findings:
    pod = spec["template"]["spec"]
    restart = pod["restartPolicy"]
    if pod.is_set and restart.text in ("", "Always"):
        yield required(restart, 'valid values: "OnFailure", "Never"')
    elif spec["podFailurePolicy"].is_set and restart.text != "Never":
        yield invalid(restart, 'only "Never" is supported when podFailurePolicy is specified')
    is_indexed, is_job = spec["completionMode"].text == "Indexed", spec.resource.kind == "Job"
    completions, name_field = spec["completions"], spec.resource.at("metadata", "name")
    if is_indexed and not completions.is_set and (spec["parallelism"].is_set or not is_job):
        yield required(completions, "when completion mode is Indexed")
    host_name = f"{name_field.text}-{completions.number - 1}"
    if is_indexed and is_job and name_field.text and completions and names.dns_label(host_name):
        detail = f"will not able to create pod with invalid DNS label: {host_name}"
        yield invalid(name_field, detail)
    for name in ("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"):
        if spec[name].is_set and not is_indexed:
            yield invalid(spec[name], "requires indexed completion mode")
    if spec["maxFailedIndexes"].is_set and not spec["backoffLimitPerIndex"].is_set:
        yield required(spec["backoffLimitPerIndex"], "when maxFailedIndexes is specified")
    yield from _job_selector(spec)
    for rule in spec["podFailurePolicy"]["rules"]:
        yield from _failure_rule(rule, pod)


def _failure_rule(rule: Field, pod: Field) -> Findings:
    codes = rule["onExitCodes"]
    if codes.is_set == bool(rule["onPodConditions"]):
        yield required(rule, "exactly one of onExitCodes and onPodConditions")
    name, values = codes["containerName"], [value.number for value in codes["values"]]
    container_names = [container["name"].text for container in pods.container_fields(pod)]
    if name.is_set and name.text not in container_names:
        detail = "must be one of the container or initContainer names in the pod template"
        yield invalid(name, detail)
    if values != sorted(set(values)):
        yield invalid(codes["values"], "must be ordered, each value once")
    if 0 in values and codes["operator"].text == "In":
        yield invalid(codes["values"], "must not be 0 for the In operator")


def _job_selector(spec: Field) -> Findings:
    selector, labels = spec["selector"], spec["template"]["metadata"]["labels"]
    wanted = selectors.from_field(selector)
    if spec.resource.kind != "Job":
        if selector.is_set or spec["manualSelector"]:
            field = selector if selector.is_set else spec["manualSelector"]
            yield invalid(field, "`selector` will be auto-generated")
    elif not spec["manualSelector"]:
        generated = dict.fromkeys(("job-name", "batch.kubernetes.io/job-name"), spec.resource.name)
        if not wanted.selects(generated):
            yield invalid(selector, "`selector` not auto-generated")
    elif not selector.is_set:
        yield required(selector)
    elif not wanted.selects(labels.mapping):
        yield _mismatch(labels)


def cron_job(spec: Field) -> Findings:
    schedule, zone = spec["schedule"], spec["timeZone"]
    if schedule and (error := must.cron_schedule(schedule.text)):
        yield invalid(schedule, error)._replace(fix='write five fields, like "30 2 * * 1-5"')
    if zone.is_set and (error := must.time_zone(zone.text)):
        yield invalid(zone, error)._replace(fix="write it like Europe/Zurich")


def autoscaler(spec: Field) -> Findings:
    if 0 < spec["maxReplicas"].number < spec["minReplicas"].number:
        yield invalid(spec["maxReplicas"], "must be greater than or equal to `minReplicas`")
    for policies in (direction["policies"] for direction in spec["behavior"]):
        if policies.value == []:
            yield required(policies, "must specify at least one Policy")
    target, version = spec["scaleTargetRef"], spec["scaleTargetRef"]["apiVersion"]
    needs_group = target.is_set and target["kind"].text != "ReplicationController"
    if needs_group and not re.fullmatch("[^/]+/[^/]*", version.text):
        yield invalid(version, "apiVersion must specify API group", version.text)


def metric(field: Field) -> Findings:
    kind = field["type"]
    keys = {name: key for name, (key, _) in _METRIC_SOURCES.items()}
    if kind.text and kind.text not in keys:
        yield unsupported(kind, sorted(keys))
    elif kind.text and not (source := field[keys[kind.text]]).is_set:
        yield required(source, "must populate information for the given metric source")
    yield from one_of(field, keys.values(), "metric source", optional=True)
    for key, values in _METRIC_SOURCES.values():
        target = field[key]["target"]
        for finding in one_of(target, values, "target value") if target.is_set else ():
            if key != "object" or finding.field == target.path:
                yield finding
        for name in ("value", "averageValue"):
            if (amount := Quantity.parse(target[name].value)) and amount.nanos <= 0:
                yield invalid(target[name], "must be positive")


def disruption_budget(spec: Field) -> Findings:
    if spec["minAvailable"].is_set and spec["maxUnavailable"].is_set:
        yield invalid(spec["maxUnavailable"], "minAvailable and maxUnavailable cannot be both set")


def _runs_forever(pod: Field) -> Findings:
    if pod["restartPolicy"].text in ("OnFailure", "Never"):
        yield unsupported(pod["restartPolicy"], ["Always"])
    if (deadline := pod["activeDeadlineSeconds"]).is_set:
        kind = "ReplicaSet" if pod.resource.kind == "Deployment" else pod.resource.kind
        yield forbidden(deadline, f"activeDeadlineSeconds in {kind} is not Supported")


def _mismatch(labels: Field) -> Finding:
    finding = invalid(labels, "`selector` does not match template `labels`")
    return finding._replace(fix="give the pod template the labels that the selector names")


def _is_zero(field: Field) -> bool:
    return field.is_set and not str(field.value).strip("0%")


CHECKS = Checks(
    structs={
        "core.v1.ReplicationControllerSpec": replication_controller,
        "apps.v1.DeploymentSpec": deployment,
        "apps.v1.ReplicaSetSpec": long_running,
        "apps.v1.StatefulSetSpec": stateful_set,
        "apps.v1.DaemonSetSpec": daemon_set,
        "batch.v1.JobSpec": job,
        "batch.v1.CronJobSpec": cron_job,
        "autoscaling.v1.HorizontalPodAutoscalerSpec": autoscaler,
        "autoscaling.v2.HorizontalPodAutoscalerSpec": autoscaler,
        "autoscaling.v2.MetricSpec": metric,
        "policy.v1.PodDisruptionBudgetSpec": disruption_budget,
    },
    constraints=[
        ("DeploymentSpec StatefulSetSpec", "replicas minReadySeconds", must.not_negative),
        ("ReplicaSetSpec ReplicationControllerSpec", "replicas minReadySeconds", must.not_negative),
        ("DeploymentSpec", "revisionHistoryLimit progressDeadlineSeconds", must.not_negative),
        ("RollingUpdateDeployment", "maxSurge", must.count_or_percent),
        ("RollingUpdateDeployment", "maxUnavailable", must.count_or_share),
        ("DaemonSetSpec", "minReadySeconds revisionHistoryLimit", must.not_negative),
        ("StatefulSetSpec", "serviceName", names.dns_label),
        ("StatefulSetOrdinals", "start", must.not_negative),
        ("RollingUpdateStatefulSetStrategy", "partition", must.not_negative),
        (
            "StatefulSetPersistentVolumeClaimRetentionPolicy",
            "whenDeleted whenScaled",
            must.among("Retain", "Delete"),
        ),
        (
            "JobSpec",
            "parallelism completions activeDeadlineSeconds backoffLimit",
            must.not_negative,
        ),
        (
            "JobSpec",
            "backoffLimitPerIndex maxFailedIndexes ttlSecondsAfterFinished",
            must.not_negative,
        ),
        ("CronJobSpec", "startingDeadlineSeconds", must.not_negative),
        ("CronJobSpec", "successfulJobsHistoryLimit failedJobsHistoryLimit", must.not_negative),
        ("HorizontalPodAutoscalerSpec", "minReplicas maxReplicas", must.positive),
        ("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage", must.positive),
        ("CrossVersionObjectReference", "kind name", names.path_segment),
        ("MetricIdentifier", "name", names.path_segment),
        ("MetricTarget", "type", must.among("Utilization", "Value", "AverageValue")),
        ("MetricTarget", "averageUtilization", must.positive),
        ("HPAScalingRules", "selectPolicy", must.among("Max", "Min", "Disabled")),
        ("HPAScalingRules", "stabilizationWindowSeconds", must.between(0, 3600)),
        ("HPAScalingPolicy", "type", must.among("Pods", "Percent")),
        ("HPAScalingPolicy", "value", must.positive),
        ("HPAScalingPolicy", "periodSeconds", must.between(1, 1800)),
        ("PodDisruptionBudgetSpec", "minAvailable maxUnavailable", must.count_or_share),
    ],
    also_required={
        **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), "spec"),
        **dict.fromkeys(("ReplicationController", "Job", "CronJob", "JobTemplateSpec"), "spec"),
        "HorizontalPodAutoscaler": "spec",
        **dict.fromkeys(("ReplicaSetSpec", "ReplicationControllerSpec"), "template"),
    },
    not_required={
        "PodFailurePolicy": "rules",
        "PodFailurePolicyOnPodConditionsPattern": "status",
    },
    never_empty="completionMode podReplacementPolicy selectPolicy maxSurge maxUnavailable "
    "minAvailable unhealthyPodEvictionPolicy",
)
