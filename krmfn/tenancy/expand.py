"""Expands a Member into its objects. The result depends only on the Member and its template."""

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.data import drop
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.suggest import closest
from krmfn.kube import krm_annotations, namespaces, quota
from krmfn.kube.entries import ANNOTATIONS, LABELS, with_entries
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import access, entries, labels
from krmfn.tenancy.template import Template
from krmfn.tenancy.template_loader import TemplateLoader
from krmfn.tenancy.tenant import Tenant


def is_member(item: Resource) -> bool:
    """True for a misspelt apiVersion too, which `expand` then reports."""
    return item.kind == "Member" and krm_annotations.is_krmfn_kind(item)


def expand(member: Resource, templates: TemplateLoader) -> tuple[Tenant | None, list[Finding]]:
    """Continues after an error where it can, so that one run reports them all."""
    findings = schemas.check(member)
    usable = _without_invalid_fields(member, findings)
    if usable is None:
        return None, findings
    spec = usable.at("spec")
    findings += (*access.check_names(spec), *entries.of_owners(spec["owners"]))
    location = templates.locate(usable)
    if refusal := templates.check_allowed(location, spec["template"]):
        if templates.is_outside_repo(location):
            return None, [*findings, refusal._replace(rule=refusal.rule._replace(waivable=False))]
        findings.append(refusal)
    try:
        baseline, problems = render_baseline(usable, templates.load(location, spec["template"]))
    except InputError as error:
        return None, [*findings, *error.findings]
    findings += problems + templates.warnings(location, spec["template"])

    objects = baseline
    for field, step in _STEPS.items():
        try:
            objects = step(objects, spec[field]) if spec[field] else objects
        except InputError as error:
            findings += error.findings
    if spec["patches"]:
        objects, problems = engine.apply_all(objects, spec["patches"], usable.name)
        findings += problems
    return Tenant(usable.name, usable.at("metadata", "name"), objects, baseline), findings


def render_baseline(member: Resource, template: Template) -> tuple[list[Resource], list[Finding]]:
    """Returns the template in the member's namespace, with its tier, owners and `allow` applied."""
    spec, name = member.at("spec"), member.at("metadata", "name")
    objects = namespaces.move(template.objects, member.name, name.cause())
    for patch in template.tier(spec["tier"]) if spec["tier"] else ():
        objects = engine.apply(objects, patch, member.name)
    objects = access.with_owners(objects, spec["owners"], member.name)
    objects, findings = access.with_allowed(objects, spec["allow"])
    findings += template.warnings(spec["tier"].text)
    return [labels.with_member_labels(item, member, template.name) for item in objects], findings


def with_quota(objects: list[Resource], setting: Field) -> list[Resource]:
    """Sets each key in every unscoped quota that has it, or else in the first."""
    quotas = [item for item in objects if item.is_a("ResourceQuota")]
    quotas = [item for item in quotas if not quota.is_scoped(item)] or quotas
    if not quotas:
        message = "there is no ResourceQuota to set"
        raise InputError(setting.breaks(rules.TEMPLATE_LACKS_PART, message))
    existing = {key for item in quotas for key in item.at(*quota.HARD).mapping}
    objects = list(objects)
    for item in quotas:
        hard = item.at(*quota.HARD).mapping
        values = {
            key: value
            for key, value in setting.mapping.items()
            if key in hard or (item is quotas[0] and key not in existing)
        }
        updated = with_entries(item, quota.HARD, values, setting.cause(quota.HARD))
        objects[objects.index(item)] = updated
    return objects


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
        if path[:1] != ("spec",) or len(path) < 2 or closest(str(path[1]), ("template", "tier")):
            return None
        in_map = path[1] in ("quota", "labels", "annotations")
        invalid = path[: 3 if in_map else 2]
        if invalid[-1] in member.at(*invalid[:-1]).mapping:
            member = member.edited(drop(member.data, invalid))
    return member
