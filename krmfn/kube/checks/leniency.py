"""What the server forgives in an update, so that an object stored under looser rules can change."""

from collections.abc import Callable
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import pods
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.fields import without_unset
from krmfn.kube.resource import Resource

Test = Callable[[Finding, Resource], bool]

# By kind, the parts that are not checked while they stay as they are, and from which version.
_IF_UNCHANGED: dict[str, dict[tuple[str, ...], int]] = {
    "CertificateSigningRequest": {("spec", "usages"): 0},
    "EndpointSlice": {("endpoints",): 33},
    "Endpoints": {("subsets",): 33},
    "PriorityClass": {("preemptionPolicy",): 0, ("value",): 0},
    "ServiceCIDR": {("spec",): 0},
}


class _Waiver(NamedTuple):
    """If the stored object has an error that `is_cause`, none that `is_waived` counts."""

    is_cause: Test
    is_waived: Test


def _under(*path: str) -> Test:
    return lambda finding, _: finding.field[: len(path)] == path


def _is_selector_value(finding: Finding, _: Resource) -> bool:
    return finding.rule is rules.INVALID_LABEL and finding.field[-2:-1] == ("values",)


def _is_secret_name(finding: Finding, _: Resource) -> bool:
    return finding.field[-1:] == ("secretName",)


def _is_in_wildcard_rule(finding: Finding, ingress: Resource) -> bool:
    rule, rest = finding.field[:3], finding.field[3:]
    return rest[:1] == ("http",) and "*" in ingress.at(*rule, "host").text


def _through(*steps: str, saying: str = "") -> Test:
    """Tests for a field with these steps anywhere in its path."""
    return lambda finding, _: set(steps) <= set(finding.field) and saying in finding.message


def _itself(test: Test) -> _Waiver:
    return _Waiver(test, test)


def _is_in_pod_affinity(finding: Finding, _: Resource) -> bool:
    return finding.rule is rules.INVALID_LABEL and "affinity" in finding.field


def _is_affinity_value(finding: Finding, item: Resource) -> bool:
    return _is_in_pod_affinity(finding, item) and _is_selector_value(finding, item)


def _is_in_set(finding: Finding, _: Resource) -> bool:
    """What an update of a StatefulSet never checks does not count."""
    key = finding.field[1:2]
    return finding.field[:1] == ("spec",) and key not in (
        ("serviceName",),
        ("volumeClaimTemplates",),
    )


def _is_in_set_pod(finding: Finding, _: Resource) -> bool:
    is_of_set = finding.field[3:] in (("activeDeadlineSeconds",), ("restartPolicy",))
    return finding.field[:3] == ("spec", "template", "spec") and not is_of_set


_NODE_LABEL_VALUE = _itself(_through("nodeSelectorTerms", "matchExpressions", saying="values["))
_IN_A_POD = [
    _Waiver(_is_in_pod_affinity, _is_affinity_value),
    _NODE_LABEL_VALUE,
    _itself(_through("topologySpreadConstraints", "labelSelector")),
    _itself(_through("controller.kubernetes.io/pod-deletion-cost")),
    _itself(_through(saying="is not positive integer multiple of hugepages-")),
    _itself(_through("serviceAccountToken", "path", saying="Invalid value")),
    _itself(_through("sysctls", saying="may not be specified when")),
    _itself(_through("volumeDevices", saying="when `hostUsers` is false")),
]
_IF_BROKEN = {
    "CSIStorageCapacity": [_Waiver(_under("nodeTopology"), _is_selector_value)],
    "Ingress": [_itself(_is_secret_name), _itself(_is_in_wildcard_rule)],
    "NetworkPolicy": [_Waiver(_under("spec", "podSelector"), _is_selector_value)],
    "PersistentVolume": [_NODE_LABEL_VALUE],
    "PersistentVolumeClaim": [_Waiver(_under("spec", "selector"), _is_selector_value)],
    "PodDisruptionBudget": [_Waiver(_under("spec", "selector"), _is_selector_value)],
    "StatefulSet": [_Waiver(_is_in_set, _is_in_set_pod)],
    "VolumeAttachment": [
        _itself(_through(key, saying="Invalid value"))
        for key in ("attacher", "persistentVolumeName")
    ],
}


def without_forgiven(
    findings: list[Finding], new: Resource, old: Resource, earlier: list[Finding], api: KubeAPI
) -> list[Finding]:
    """Returns the findings of `new` that stand. `earlier` are those of `old` as a new object."""
    stored = [finding for finding in earlier if finding.severity == "error"]
    tests = [
        _under(*path)
        for path, since in _IF_UNCHANGED.get(new.kind, {}).items()
        if api.minor >= since and without_unset(new.at(*path)) == without_unset(old.at(*path))
    ]
    for waiver in (*_IF_BROKEN.get(new.kind, ()), *(_IN_A_POD if pods.template(new) else ())):
        if any(waiver.is_cause(error, old) for error in stored):
            tests.append(waiver.is_waived)
    if _security_errors(findings) == _security_errors(stored):
        tests.append(lambda finding, _: finding.rule is rules.INVALID_POD_SECURITY_LABEL)
    return [
        finding
        for finding in findings
        if finding.severity != "error" or not any(test(finding, new) for test in tests)
    ]


def _security_errors(findings: list[Finding]) -> set[str]:
    return {
        finding.message
        for finding in findings
        if finding.rule is rules.INVALID_POD_SECURITY_LABEL and finding.severity == "error"
    }
