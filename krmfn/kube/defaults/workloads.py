"""The defaults of the kinds that make pods."""

from krmfn.core.data import Data, dig_map
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import assigned
from krmfn.kube.defaults.edits import patched
from krmfn.kube.pods import JOB_UID_LABEL, TEMPLATE_GENERATION, job_labels


def deployment_strategy(strategy: Data, _: KubeAPI) -> Data:
    return _rolling(strategy, {"maxSurge": "25%", "maxUnavailable": "25%"})


def daemon_set_strategy(strategy: Data, _: KubeAPI) -> Data:
    strategy = _rolling(strategy, {"maxSurge": 0, "maxUnavailable": 1})
    zeros = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}}  # The internal type has both.
    return patched(zeros, strategy) if "rollingUpdate" in strategy else strategy


def stateful_set_strategy(strategy: Data, api: KubeAPI) -> Data:
    """One that names its type gets no `rollingUpdate`."""
    if "type" in strategy and "rollingUpdate" not in strategy:
        return strategy
    gated = {"maxUnavailable": 1} if api.has("MaxUnavailableStatefulSet") else {}
    return _rolling({"type": "RollingUpdate"} | strategy, {"partition": 0} | gated)


def _rolling(strategy: Data, defaults: Data) -> Data:
    is_rolling = strategy["type"] == "RollingUpdate"
    return patched({"rollingUpdate": defaults}, strategy) if is_rolling else strategy


def daemon_set(given: Data, _: KubeAPI) -> Data:
    """An annotation carries a field of the internal type."""
    return patched({"metadata": {"annotations": {TEMPLATE_GENERATION: "0"}}}, given)


def stateful_set_spec(spec: Data, _: KubeAPI) -> Data:
    kind = {"apiVersion": "v1", "kind": "PersistentVolumeClaim"}
    claims = [claim | kind for claim in spec.get("volumeClaimTemplates", ())]
    return spec | {"volumeClaimTemplates": claims} if claims else spec


def replication_controller(given: Data, _: KubeAPI) -> Data:
    if labels := _pod_labels(given):
        given = given | {"spec": {"selector": labels} | given["spec"]}
    return _with_pod_labels(given)


def job(given: Data, api: KubeAPI) -> Data:
    """A Job has defaults that a CronJob's template has not."""
    spec = given["spec"]
    defaults = {
        "backoffLimit": 2**31 - 1 if "backoffLimitPerIndex" in spec else 6,
        "completionMode": "NonIndexed",
        "manualSelector": False,
        "parallelism": 1,
        "suspend": False,
    }
    if "parallelism" not in spec:
        defaults["completions"] = 1
    if api.has("JobPodReplacementPolicy"):
        has_policy = "podFailurePolicy" in spec
        defaults["podReplacementPolicy"] = "Failed" if has_policy else "TerminatingOrFailed"
    return _with_pod_labels(given | {"spec": defaults | spec})


def with_generated_selector(given: Data, *, shares_labels: bool) -> Data:
    """Returns a new Job with the selector and the labels that tie its pods to it.

    A Job that got its labels from its template shares them with it, and so gains these too.
    """
    if given["spec"]["manualSelector"]:
        return given
    generated = job_labels(given["metadata"].get("name", ""), assigned.UID)
    labels = {"metadata": {"labels": generated}}
    selector = {"matchLabels": {JOB_UID_LABEL: assigned.UID}}
    added = {"spec": {"selector": selector, "template": labels}}
    return patched(added | labels if shares_labels else added, given)


def _pod_labels(workload: Data) -> Data:
    return dig_map(workload, "spec", "template", "metadata", "labels")


def _with_pod_labels(workload: Data) -> Data:
    labels = _pod_labels(workload)
    return (
        workload | {"metadata": {"labels": labels} | workload["metadata"]} if labels else workload
    )
