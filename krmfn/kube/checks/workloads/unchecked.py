"""The parts of a workload that the API server stores without checking them."""

from functools import lru_cache

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.checks.fields import Context
from krmfn.kube.resource import Field, Resource

_POD = ("spec", "template", "spec")
_CLAIMS = ("spec", "volumeClaimTemplates")
_OVERWRITTEN = ((*_POD, "hostname"), (*_POD, "subdomain"))  # In each pod of a StatefulSet.


def excuse(finding: Finding, part: Field, context: Context) -> Finding | None:
    """Makes a warning of an error in such a part, as it will still stop the workload."""
    if finding.severity != "error":
        return finding
    if part.resource.kind == "StatefulSet":
        if _is_replaced_volume(part) or finding.field in _OVERWRITTEN:
            return None
        victims = _refused_later(part, context)
    else:
        is_of_metric = "metric" in part.path and "selector" in part.path
        victims = "cannot read its metric" if is_of_metric else ""
    if not victims:
        return finding
    head = f"Kubernetes {context.api.version} stores the {part.resource.kind}, but {victims}"
    message = f"{head}: {finding.message}"
    return finding._replace(rule=rules.LIKELY_MISTAKE, severity="warning", message=message)


def _refused_later(part: Field, context: Context) -> str:
    is_older = context.api.minor < 34
    if part.path[:3] == _POD and is_older:
        return "refuses its pods"
    if part.path[:2] == _CLAIMS and (is_older or context.old or part.path[3:4] == ("metadata",)):
        return "refuses its claims"
    return ""


def _is_replaced_volume(part: Field) -> bool:
    """A claim template takes the place of the volume that has its name."""
    if part.path[:4] != (*_POD, "volumes"):
        return False
    return part.resource.at(*part.path[:5], "name").text in _claim_names(part.resource)


@lru_cache(maxsize=1)  # Each of its findings asks.
def _claim_names(stateful_set: Resource) -> set[str]:
    return {claim["metadata"]["name"].text for claim in stateful_set.at(*_CLAIMS)}
