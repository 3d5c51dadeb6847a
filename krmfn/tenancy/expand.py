"""Expands a Member into its objects. The result depends only on the Member and its template."""

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.data import Data, dig_map, drop
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.suggest import closest
from krmfn.kube import krm_annotations, names, quota
from krmfn.kube.checks import metadata
from krmfn.kube.entries import ANNOTATIONS, LABELS, with_entries
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import access, entries, kept, labels
from krmfn.tenancy.request import NamespaceRequest, check_clusters, requests_of
from krmfn.tenancy.templates.loader import TemplateLoader
from krmfn.tenancy.templates.template import Template
from krmfn.tenancy.tenant import Tenant

# Without one of these fields, there would be other objects or other namespaces.
_CHOICES = ("template", "tier", "params", "addons", "namespaces", "name", "clusters")


def is_member(item: Resource) -> bool:
    """True for a misspelt apiVersion too, which `expand` then reports."""
    return item.kind == "Member" and krm_annotations.is_krmfn_kind(item)


def expand(member: Resource, templates: TemplateLoader) -> tuple[list[Tenant], list[Finding]]:
    """Continues after an error where it can, so that one run reports them all.

    It returns all namespaces or none: one that is missing would be taken for deleted.
    """
    findings = schemas.check(member)
    usable = _without_invalid_fields(member, findings)
    if usable is None:
        return [], findings
    requests, tenants = requests_of(usable), []
    if usable.at("spec", "namespaces"):
        findings += metadata.name(usable.at("metadata", "name"), names.dns_label, "the member")
    for request in requests:
        tenant, problems = _expand_one(request, templates)
        tenants += [tenant] if tenant else []
        findings += (*map(request.traced, problems), *check_clusters(request, templates.platform))
    collisions = list(kept.collisions(tenants)) if len(tenants) > 1 else []
    is_whole = len(tenants) == len(requests) and not collisions
    return tenants if is_whole else [], deduplicate(findings + collisions)


def _expand_one(
    request: NamespaceRequest, templates: TemplateLoader
) -> tuple[Tenant | None, list[Finding]]:
    spec, name = request.spec, request.namespace
    given, choice = spec.mapping, spec["template"]
    findings: list[Finding] = []
    if "owners" in given or "allow" in given:
        findings += (*access.check_names(spec), *entries.of_owners(spec["owners"]))
    location = templates.locate(request.member)
    if refusal := templates.check_allowed(location, choice):
        if templates.is_outside_repo(location):
            return None, [*findings, refusal._replace(rule=refusal.rule._replace(waivable=False))]
        findings.append(refusal)
    try:
        baseline, problems = render_baseline(request, templates.load(location, choice))
    except InputError as error:
        return None, [*findings, *error.findings]
    findings += problems + templates.warnings(location, choice)

    objects, outside = kept.split(baseline, name.text)
    for field, step in _STEPS.items():
        try:
            for setting in request.layers(field) if field in given else ():
                objects = step(objects, setting)
        except InputError as error:
            findings += error.findings
    objects = objects + outside
    if spec["patches"]:
        objects, problems = engine.apply_all(objects, spec["patches"], name.text)
        findings += problems
    tenant = Tenant(name.text, name, objects, baseline, request=request)
    return tenant, [*findings, *kept.removed(tenant, objects)]


def render_baseline(
    request: NamespaceRequest, template: Template
) -> tuple[list[Resource], list[Finding]]:
    """Returns the template in the namespace, with the choices that are a member's to make."""
    spec, name = request.spec, request.namespace
    objects, outside = kept.split(template.for_request(request), name.text)
    objects = access.with_owners(objects, spec["owners"], name.text)
    objects, findings = access.with_allowed(objects, spec["allow"])
    findings += template.warnings(spec["tier"].text, spec["addons"].texts)
    return labels.with_member_labels(objects + outside, request, template.name), findings


def with_quota(objects: list[Resource], setting: Field) -> list[Resource]:
    """Sets each key in every unscoped quota that has it, or else in the first."""
    quotas = [item for item in objects if item.kind == "ResourceQuota" and not item.group]
    if len(quotas) > 1:
        quotas = [item for item in quotas if not quota.is_scoped(item)] or quotas
    if not quotas:
        message = "there is no ResourceQuota to set"
        raise InputError(setting.breaks(rules.TEMPLATE_LACKS_PART, message))
    wanted, cause = setting.mapping, setting.cause(quota.HARD)
    shares = {quotas[0]: wanted} if len(quotas) == 1 else _shared_out(wanted, quotas)
    return [
        with_entries(item, quota.HARD, shares[item], cause) if item in shares else item
        for item in objects
    ]


def _shared_out(wanted: Data, quotas: list[Resource]) -> dict[Resource, Data]:
    keys = {item: set(dig_map(item.data, *quota.HARD)) for item in quotas}
    keys[quotas[0]] |= set(wanted).difference(*keys.values())
    return {item: {key: wanted[key] for key in wanted if key in own} for item, own in keys.items()}


def _with_limits(objects: list[Resource], setting: Field) -> list[Resource]:
    ranges = [item for item in objects if item.is_a("LimitRange")]
    if not ranges:
        message = "the template has no LimitRange"
        raise InputError(setting.breaks(rules.TEMPLATE_LACKS_PART, message))
    limits = (entry for item in ranges for entry in item.at("spec", "limits"))
    if entry := next((entry for entry in limits if entry["type"].text == "Container"), None):
        old, new, path = entry.resource, entry.resource, entry.path
    else:
        present = [entry.value for entry in ranges[0].at("spec", "limits")]
        old, path = ranges[0], ("spec", "limits", len(present))
        new = with_entries(old, ("spec",), {"limits": [*present, {"type": "Container"}]})
    for section in setting:
        merged = new.at(*path, section.key).mapping | section.mapping
        new = new.put((*path, section.key), merged, setting.cause(path)) if section else new
    return [new if item is old else item for item in objects]


def _on_namespace(objects: list[Resource], setting: Field) -> list[Resource]:
    path = LABELS if setting.key == "labels" else ANNOTATIONS
    cause = setting.cause(path)
    return [
        with_entries(item, path, setting.mapping, cause) if item.is_a("Namespace") else item
        for item in objects
    ]


_STEPS = {
    "quota": with_quota,
    "limits": _with_limits,
    "labels": _on_namespace,
    "annotations": _on_namespace,
}


def _without_invalid_fields(member: Resource, findings: list[Finding]) -> Resource | None:
    """Drops the invalid fields. Returns None if one of them is needed to choose the objects."""
    for path in (finding.field for finding in findings):
        depth = 3 if path[:2] == ("spec", "namespaces") else 1
        if path[:1] != ("spec",) or len(path) <= depth or closest(str(path[depth]), _CHOICES):
            return None
        in_map = path[depth] in ("quota", "labels", "annotations")
        invalid = path[: depth + (2 if in_map else 1)]
        if invalid[-1] in member.at(*invalid[:-1]).mapping:
            member = member.edited(drop(member.data, invalid))
    return member
