"""Checks a custom resource against its CustomResourceDefinition."""

import re

from krmfn.core import rules
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.kube.api import CustomKind, KubeAPI
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import Findings
from krmfn.kube.custom.decoding import Pruner
from krmfn.kube.custom.validation import validate
from krmfn.kube.custom.version import Version, version_of
from krmfn.kube.defaults.creation import prepared
from krmfn.kube.resource import Resource
from krmfn.kube.schema import OBJECT_META


def check(resource: Resource, kind: CustomKind, context: Context) -> list[Finding]:
    api, version = context.api, version_of(resource.api_version, kind)
    if version is None or not version.entry["served"]:
        return [_unserved(resource, kind)]
    pruner = Pruner(api)
    new, old = pruner.resource(resource.data, version.root), None
    findings = [*_deprecation(resource, version, kind), *_undecodable(resource, pruner, api)]
    if context.old is None:
        new = prepared(Resource(new), api)
    else:
        old = Pruner(api).resource(context.old.data, version.root)
    for fault in validate(new, old, version, api):
        findings.append(fault.finding(resource, rules.INVALID_CUSTOM_RESOURCE, api.minor))
    return deduplicate(findings)


def _undecodable(resource: Resource, pruner: Pruner, api: KubeAPI) -> Findings:
    for path, node in pruner.unknown:
        field = resource.at(*path)
        message = f'unknown field "{field.key}"{did_you_mean(field.key, node.properties)}'
        yield field.breaks(rules.UNKNOWN_FIELD, message)
    decoder = Decoder(resource, api.schema)
    for path in pruner.embedded_metadata:
        decoder.visit(resource.at(*path).value, OBJECT_META, path)
    yield from decoder.findings


def _unserved(resource: Resource, kind: CustomKind) -> Finding:
    served = (entry["name"].text for entry in kind.spec["versions"] if entry["served"])
    others = " or ".join(f"{kind.group}/{name}" for name in served)
    message = f"the CustomResourceDefinition does not serve {resource.api_version}"
    fix = f"use {others}" if others else "mark one of the definition's versions as served"
    return resource.at("apiVersion").breaks(rules.UNSERVED_KIND, message, fix)


def _deprecation(resource: Resource, version: Version, kind: CustomKind) -> Findings:
    if not version.entry["deprecated"]:
        return
    entries = kind.spec["versions"]
    current = [one["name"].text for one in entries if one["served"] and not one["deprecated"]]
    own = version.entry["name"].text
    latest = max([own, *sorted(current)], key=_maturity)
    advice = "" if latest == own else f"; use {kind.group}/{latest} {kind.kind}"
    message = f"{resource.api_version} {kind.kind} is deprecated{advice}"
    message = version.entry["deprecationWarning"].text or message
    yield resource.at("apiVersion").breaks(rules.DEPRECATED_API, message)


def _maturity(version: str) -> tuple[int, ...]:
    """Any stable version is above any beta, and that above any alpha."""
    if not (match := re.fullmatch(r"v([0-9]{1,9})(?:(alpha|beta)([0-9]{1,9}))?", version)):
        return ()
    return ("alpha", "beta", None).index(match[2]), int(match[1]), int(match[3] or 0)
