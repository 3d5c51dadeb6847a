"""The defaults of a HorizontalPodAutoscaler, and the annotations of its first version."""

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults.edits import patched, without_annotations

_PREFIX = "autoscaling.alpha.kubernetes.io/"
_ANNOTATIONS = {_PREFIX + name for name in ("behavior", "conditions", "current-metrics", "metrics")}
_CPU = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}
_DOUBLING = {"type": "Percent", "value": 100, "periodSeconds": 15}
_BEHAVIOR = {
    "scaleUp": {
        "stabilizationWindowSeconds": 0,
        "selectPolicy": "Max",
        "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, _DOUBLING],
    },
    "scaleDown": {"selectPolicy": "Max", "policies": [_DOUBLING]},
}


def version_2(autoscaler: Data, _: KubeAPI) -> Data:
    spec = {"metrics": [{"type": "Resource", "resource": _CPU}]} | autoscaler["spec"]
    if "behavior" in spec:
        spec = patched({"behavior": _BEHAVIOR}, spec)
    return without_annotations(autoscaler, _ANNOTATIONS) | {"spec": spec}


def version_1(autoscaler: Data, _: KubeAPI) -> Data:
    return autoscaler
