"""Checks HorizontalPodAutoscalers."""

from krmfn.core import rules
from krmfn.kube import names
from krmfn.kube.checks import amounts
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, forbidden, invalid, required
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource

_ANNOTATIONS = [f"autoscaling.alpha.kubernetes.io/{name}" for name in ("behavior", "metrics")]
# For each type of metric, the field that describes it.
_SOURCES = {
    "ContainerResource": "containerResource",
    "External": "external",
    "Object": "object",
    "Pods": "pods",
    "Resource": "resource",
}
_OF_RESOURCE = ("averageUtilization", "averageValue", "a target raw value", "a target utilization")
# For a source that takes exactly one of two targets: their fields, and what the server calls them.
_EITHER = {
    "containerResource": _OF_RESOURCE,
    "external": ("averageValue", "value", "a target value for metric", "a per-pod target"),
    "resource": _OF_RESOURCE,
}


def _autoscaler(spec: Field, context: Context) -> Findings:
    least, most = spec["minReplicas"], spec["maxReplicas"]
    was_zero = context.old is not None and context.old.at(*least.path).value == 0
    lowest = 0 if was_zero or context.api.has("HPAScaleToZero") else 1
    if least.number_or(1) < lowest:
        yield invalid(least, f"must be greater than or equal to {lowest}")
    if most.number < least.number_or(1):
        yield invalid(most, "must be greater than or equal to `minReplicas`", most.number)
    types = {metric["type"].text for metric in spec["metrics"]}
    if least.value == 0 and types.isdisjoint(("External", "Object")):
        detail = "must specify at least one Object or External metric to support scaling to zero"
        yield forbidden(spec["metrics"], f"{detail} replicas")
    for policies in (direction["policies"] for direction in spec["behavior"]):
        if policies.value == []:
            yield required(policies, "must specify at least one Policy")


def _version_1(autoscaler: Field, context: Context) -> Findings:
    """The server reads the metrics and the behavior of version 2 from annotations."""
    notes = [autoscaler["metadata"]["annotations"][key] for key in _ANNOTATIONS]
    if not (any(notes) and autoscaler["spec"].is_set):
        return
    from krmfn.kube.checks import objects
    from krmfn.kube.defaults import autoscalers

    converted = Resource(autoscalers.to_version_2(autoscaler.value))
    for side in converted.at("spec", "behavior"):  # It gets no default policies.
        if side.mapping and not side["policies"].is_set:
            converted = converted.put(side["policies"].path, [])
    findings = objects.check(converted, context.api)
    for note in filter(None, notes):
        part = ("spec", note.key.rpartition("/")[2])
        errors = [one for one in findings if one.field[:2] == part and one.severity == "error"]
        if not any(one.rule is rules.FIELD_TYPE for one in errors):  # Else it ignores the note.
            worded = (one for one in errors if one.rule is not rules.UNKNOWN_FIELD)
            yield from (note.breaks(one.rule, one.message, one.fix) for one in worded)


def _reference(reference: Field, context: Context) -> Findings:
    version, kind = reference["apiVersion"], reference["kind"]
    if context.api.minor < 34 or (context.is_unchanged(version) and context.is_unchanged(kind)):
        return
    needs_group = reference.key == "scaleTargetRef" and kind.text != "ReplicationController"
    if version.text.count("/") > 1:
        yield invalid(version, f"unexpected GroupVersion string: {version.text}")
    elif needs_group and not version.text.rpartition("/")[0]:
        yield invalid(version, "apiVersion must specify API group", version.text)


def _metric(metric: Field) -> Findings:
    chosen = _SOURCES.get(metric["type"].text)
    if chosen and not metric[chosen].is_set:
        yield required(metric[chosen], "must populate information for the given metric source")
    sources = [metric[key] for key in _SOURCES.values() if metric[key].is_set]
    for source in sources:
        if len(sources) > 1 and source.key != chosen:
            yield forbidden(source, "must populate the given metric source only")
        elif source["target"].is_set:
            yield from _target(source["target"], source.key)


def _target(target: Field, source: str) -> Findings:
    average = target["averageValue"]
    if source in _EITHER:
        first, second, first_name, second_name = _EITHER[source]
        if not (target[first].is_set or target[second].is_set):
            yield required(target[first], f"must set either {first_name} or {second_name}")
        elif target[first].is_set and target[second].is_set:
            yield forbidden(target[second], f"may not set both {first_name} and {second_name}")
    elif source == "pods" and not average.is_set:
        yield required(average, "must specify a positive target averageValue")
    elif not (average.is_set or target["value"].is_set):
        yield required(average, "must set either a target value or averageValue")
    for field in (target["value"], average):
        if (amount := Quantity.parse(field.value)) and amount.nanos <= 0:
            yield invalid(field, "must be positive", str(amount))


def _container_resource(source: Field) -> Findings:
    if name := source["name"]:
        yield from amounts.resource_name(name, name.text)


def _target_type(name: str) -> str | None:
    is_valid = name in ("Utilization", "Value", "AverageValue")
    return None if is_valid else "must be either Utilization, Value, or AverageValue"


def _at_most(limit: int, lower_bound: must.Constraint) -> must.Constraint:
    return lambda n: f"must be less than or equal to {limit}" if n > limit else lower_bound(n)


CHECKS = Checks(
    structs={
        "autoscaling.v2.ContainerResourceMetricSource": _container_resource,
        "autoscaling.v2.MetricSpec": _metric,
    },
    contextual={
        "autoscaling.v1.HorizontalPodAutoscaler": _version_1,
        "autoscaling.v1.CrossVersionObjectReference": _reference,
        "autoscaling.v2.CrossVersionObjectReference": _reference,
        "autoscaling.v1.HorizontalPodAutoscalerSpec": _autoscaler,
        "autoscaling.v2.HorizontalPodAutoscalerSpec": _autoscaler,
    },
    constraints=[
        (
            "HorizontalPodAutoscalerSpec",
            "maxReplicas targetCPUUtilizationPercentage",
            amounts.above_0,
        ),
        ("CrossVersionObjectReference", "kind name", names.path_segment),
        ("ContainerResourceMetricSource", "container", names.dns_label),
        ("MetricIdentifier", "name", names.path_segment),
        ("MetricTarget", "type", _target_type),
        ("MetricTarget", "averageUtilization", amounts.above_0),
        ("HPAScalingRules", "stabilizationWindowSeconds", _at_most(3600, must.not_negative)),
        ("HPAScalingPolicy", "value", amounts.above_zero),
        ("HPAScalingPolicy", "periodSeconds", _at_most(1800, amounts.above_zero)),
    ],
    choices=[
        ("MetricSpec", "type", " ".join(_SOURCES)),
        ("HPAScalingRules", "selectPolicy", "Disabled Max Min"),
        ("HPAScalingPolicy", "type", "Percent Pods"),
    ],
    also_required={"HorizontalPodAutoscaler": "spec"},
    zero_if_missing={
        "HorizontalPodAutoscalerSpec": "maxReplicas",
        "HPAScalingPolicy": "type value periodSeconds",
    },
    why_required={
        "ContainerResourceMetricSource.container": "must specify a container",
        "ContainerResourceMetricSource.name": "must specify a resource name",
        "MetricIdentifier.name": "must specify a metric name",
        "MetricSpec.type": "must specify a metric source type",
        "MetricTarget.type": "must specify a metric target type",
        "ResourceMetricSource.name": "must specify a resource name",
    },
    never_empty="selectPolicy",
)
