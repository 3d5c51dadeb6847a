"""Findings in the shape of the KRM specification's `results`."""

import re

from krmfn.core.data import Data, format_path
from krmfn.core.findings import Finding, Place


def as_result(finding: Finding) -> Data:
    """Returns the entry of `results` for a finding."""
    result: Data = {"message": finding.message, "severity": finding.severity}
    if resource := finding.resource:
        names = {"apiVersion": resource.api_version, "kind": resource.kind, "name": resource.name}
        if resource.namespace:
            names["namespace"] = resource.namespace
        result["resourceRef"] = names
        if finding.field:
            result["field"] = {"path": format_path(finding.field)}
    place = finding.place
    if place and file_place(finding):
        result["file"] = {"path": place.file}
        if place.document is not None:
            result["file"]["index"] = place.document
    tags = {
        "rule": finding.rule.id,
        "member": finding.member,
        "line": str(place.line) if place and place.line else "",
        "fix": finding.fix,
    }
    result["tags"] = {key: text for key, text in tags.items() if text}
    return result


def file_place(finding: Finding) -> Place | None:
    """Returns the place of a finding, or None for a stream, which has a name like `<stdin>`."""
    place = finding.place
    return place if place and not re.fullmatch("<[^/]*>", place.file) else None
