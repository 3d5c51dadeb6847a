"""The defaults of a HorizontalPodAutoscaler, and conversion between its versions.

Version 1 has a field only for a target of CPU. It keeps the rest of version 2 in annotations.
"""

import json
from typing import Any

from krmfn.core.data import Data, dig, dig_list, dig_map, put
from krmfn.kube import quantity
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults.edits import patched, without, without_annotations

_PREFIX = "autoscaling.alpha.kubernetes.io/"
_ANNOTATIONS = {_PREFIX + name for name in ("behavior", "conditions", "current-metrics", "metrics")}
_CPU_TARGET = "targetCPUUtilizationPercentage"
_DOUBLING = {"type": "Percent", "value": 100, "periodSeconds": 15}
_BEHAVIOR = {
    "scaleUp": {
        "stabilizationWindowSeconds": 0,
        "selectPolicy": "Max",
        "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, _DOUBLING],
    },
    "scaleDown": {"selectPolicy": "Max", "policies": [_DOUBLING]},
}
_NAME, _SELECTOR = ("metric", "name"), ("metric", "selector")
_VALUE, _AVERAGE = ("target", "value"), ("target", "averageValue")
_RESOURCE = {
    "name": ("name",),
    "targetAverageUtilization": ("target", "averageUtilization"),
    "targetAverageValue": _AVERAGE,
}
# For each source of a metric, its fields in version 1, in order, and their places in version 2.
_SOURCES: dict[str, dict[str, tuple[str, ...]]] = {
    "object": {
        "target": ("describedObject",),
        "metricName": _NAME,
        "targetValue": _VALUE,
        "selector": _SELECTOR,
        "averageValue": _AVERAGE,
    },
    "pods": {"metricName": _NAME, "targetAverageValue": _AVERAGE, "selector": _SELECTOR},
    "resource": _RESOURCE,
    "containerResource": _RESOURCE | {"container": ("container",)},
    "external": {
        "metricName": _NAME,
        "metricSelector": _SELECTOR,
        "targetValue": _VALUE,
        "targetAverageValue": _AVERAGE,
    },
}
# Version 1 has no way to leave these out.
_ZEROS = {"object": {"targetValue": "0"}, "pods": {"targetAverageValue": "0"}}
# The order of the fields of the structs that an annotation holds as they are.
_ORDER = ("kind", "name", "apiVersion", "matchLabels", "matchExpressions", "key", "operator")


def version_2(autoscaler: Data, _: KubeAPI) -> Data:
    spec = {"metrics": [_cpu_metric(80)]} | autoscaler["spec"]
    if "behavior" in spec:
        spec = patched({"behavior": _BEHAVIOR}, spec)
    return without_annotations(autoscaler, _ANNOTATIONS) | {"spec": spec}


def version_1(autoscaler: Data, api: KubeAPI) -> Data:
    return to_version_1(to_version_2(autoscaler), api) | {"status": autoscaler["status"]}


def to_version_2(autoscaler: Data) -> Data:
    """Converts a defaulted autoscaler, but not its status. An unreadable annotation is ignored."""
    spec = autoscaler["spec"]
    metrics = [_metric_2(entry) for entry in dig_list(_annotation(autoscaler, "metrics"))]
    if _CPU_TARGET in spec or not metrics:
        metrics.append(_cpu_metric(spec.get(_CPU_TARGET, 80)))
    spec = without(spec, (_CPU_TARGET,)) | {"metrics": metrics}
    if behavior := dig_map(_lowered(_annotation(autoscaler, "behavior"))):
        spec["behavior"] = behavior
    status = {"currentMetrics": None, "desiredReplicas": 0}
    changed = {"apiVersion": "autoscaling/v2", "spec": spec, "status": status}
    return without_annotations(autoscaler, _ANNOTATIONS) | changed


def to_version_1(autoscaler: Data, api: KubeAPI) -> Data:
    """Converts a defaulted autoscaler, but not its status."""
    spec = without(autoscaler["spec"], ("behavior", "metrics"))
    notes: Data = {}
    metrics = autoscaler["spec"]["metrics"]
    if targets := [target for metric in metrics if (target := _cpu_target(metric)) is not None]:
        spec[_CPU_TARGET] = targets[0]
    if others := [_metric_1(metric) for metric in metrics if _cpu_target(metric) is None]:
        notes["metrics"] = others
    if (behavior := autoscaler["spec"].get("behavior")) is not None:
        sides = {"ScaleUp": behavior.get("scaleUp"), "ScaleDown": behavior.get("scaleDown")}
        notes["behavior"] = {name: _rules_1(rules, api) for name, rules in sides.items()}
    texts = {_PREFIX + key: json.dumps(note, separators=(",", ":")) for key, note in notes.items()}
    annotated = patched(autoscaler, {"metadata": {"annotations": texts}}) if texts else autoscaler
    status = {"currentReplicas": 0, "desiredReplicas": 0}
    return annotated | {"apiVersion": "autoscaling/v1", "spec": spec, "status": status}


def _annotation(autoscaler: Data, name: str) -> Any:
    text = dig(autoscaler, "metadata", "annotations", _PREFIX + name)
    try:
        return json.loads(text) if text and text.count("[") + text.count("{") < 200 else None
    except ValueError:
        return None


def _cpu_metric(percentage: int) -> Data:
    target = {"type": "Utilization", "averageUtilization": percentage}
    return {"type": "Resource", "resource": {"name": "cpu", "target": target}}


def _cpu_target(metric: Data) -> Any:
    is_cpu = metric["type"] == "Resource" and dig(metric, "resource", "name") == "cpu"
    return dig(metric, "resource", "target", "averageUtilization") if is_cpu else None


def _metric_2(given: Any) -> Data:
    metric = {"type": dig(given, "type")}
    for name, places in _SOURCES.items():
        if stated := dig_map(given, name):
            source: Data = {"target": {}}
            for key, path in places.items():
                value = stated.get(key, _ZEROS.get(name, {}).get(key))
                value = quantity.canonical(value) if path in (_VALUE, _AVERAGE) else value
                source = source if value is None else put(source, path, value)
            metric[name] = put(source, ("target", "type"), _target_type(name, source["target"]))
    return metric


def _target_type(source: str, target: Data) -> str:
    if "averageUtilization" in target:
        return "Utilization"
    is_total = "averageValue" not in target if source == "object" else "value" in target
    return "Value" if is_total else "AverageValue"


def _metric_1(given: Data) -> Data:
    metric = {"type": given["type"]}
    for name, places in _SOURCES.items():
        if name in given:
            source = {key: dig(given[name], *path) for key, path in places.items()}
            source |= {key: zero for key, zero in _ZEROS.get(name, {}).items() if not source[key]}
            metric[name] = {key: _ordered(v) for key, v in source.items() if v is not None}
    return metric


def _ordered(value: Any) -> Any:
    if type(value) is list:
        return [_ordered(entry) for entry in value]
    if type(value) is not dict:
        return value
    keys = [*(key for key in _ORDER if key in value), *sorted(value.keys() - _ORDER)]
    return {
        key: dict(sorted(dig_map(value, key).items()))
        if key == "matchLabels"
        else _ordered(value[key])
        for key in keys
    }


def _lowered(value: Any) -> Any:
    """The annotation for behavior has the names of the internal type, and null for none."""
    if type(value) is list:
        return [_lowered(entry) for entry in value]
    if type(value) is not dict:
        return value
    stated = ((key, entry) for key, entry in value.items() if entry is not None)
    return {key[:1].lower() + key[1:]: _lowered(entry) for key, entry in stated}


def _rules_1(rules: Any, api: KubeAPI) -> Data | None:
    if rules is None:
        return None
    policies = [
        {key[0].upper() + key[1:]: dig(policy, key) for key in _DOUBLING}
        for policy in dig_list(rules, "policies")
    ]
    return {
        "StabilizationWindowSeconds": dig(rules, "stabilizationWindowSeconds"),
        "SelectPolicy": dig(rules, "selectPolicy"),
        "Policies": policies or None,
    } | ({"Tolerance": dig(rules, "tolerance")} if api.minor >= 33 else {})
