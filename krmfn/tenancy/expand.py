"""Expands a Member. The result depends on the request and its template, and on nothing else."""

from collections.abc import Callable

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

Step = Callable[[list[Resource], Field], list[Resource]]


def is_member(item: Resource) -> bool:
    """True for a misspelt apiVersion too, which `expand` then reports."""
    return item.kind == "Member" and krm_annotations.is_krmfn_kind(item)


def expand(request: Resource, templates: TemplateLoader) -> tuple[Tenant | None, list[Finding]]:
    """Goes on after a fault where it can, so that one run reports them all."""
    findings = schemas.check(request)
    usable = _without_faults(request, findings)
    if usable is None:
        return None, findings
    spec = usable.at("spec")
    findings += (*access.faults(spec), *entries.of_owners(spec["owners"]))
    location = templates.locate(usable)
    if refusal := templates.refusal(location, spec["template"]):
        findings.append(refusal)
        if templates.is_outside_repo(location):
            return None, [
                *findings[:-1],
                refusal._replace(rule=refusal.rule._replace(waivable=False)),
            ]
    try:
        baseline, found = guaranteed(usable, templates.load(location, spec["template"]))
    except InputError as error:
        return None, [*findings, *error.findings]
    findings += found + templates.warnings(location, spec["template"])

    objects = baseline
    for field, step in _STEPS.items():
        try:
            objects = step(objects, spec[field]) if spec[field] else objects
        except InputError as error:
            findings += error.findings
    objects, found = engine.apply_all(objects, spec["patches"], home=usable.name)
    return Tenant(usable.name, usable.at("metadata", "name"), objects, baseline), findings + found


def guaranteed(request: Resource, template: Template) -> tuple[list[Resource], list[Finding]]:
    """The template in the member's namespace, with the choices that the Platform leaves free."""
    spec, name = request.at("spec"), request.at("metadata", "name")
    objects = namespaces.move(template.objects, request.name, name.cause())
    for patch in template.tier(spec["tier"]) if spec["tier"] else ():
        objects = engine.apply(objects, patch, request.name)
    objects = access.with_owners(objects, spec["owners"], request.name)
    objects, findings = access.with_allowed(objects, spec["allow"])
    findings += template.warnings(spec["tier"].text)
    return [labels.marked(item, request, template.name) for item in objects], findings


def with_quota(objects: list[Resource], asked: Field) -> list[Resource]:
    """A key goes to each unscoped quota that has it, or else to the first."""
    quotas = [item for item in objects if item.is_a("ResourceQuota")]
    quotas = [item for item in quotas if not quota.is_scoped(item)] or quotas
    if not quotas:
        raise InputError(
            asked.breaks(rules.TEMPLATE_LACKS_PART, "there is no ResourceQuota to set")
        )
    held = {key for item in quotas for key in item.at(*quota.HARD).mapping}
    objects = list(objects)
    for item in quotas:
        own = item.at(*quota.HARD).mapping
        values = {
            key: value
            for key, value in asked.mapping.items()
            if key in own or (item is quotas[0] and key not in held)
        }
        objects[objects.index(item)] = with_entries(
            item, quota.HARD, values, asked.cause(quota.HARD)
        )
    return objects


def _with_limits(objects: list[Resource], asked: Field) -> list[Resource]:
    ranges = [item for item in objects if item.is_a("LimitRange")]
    if not ranges:
        raise InputError(asked.breaks(rules.TEMPLATE_LACKS_PART, "the template has no LimitRange"))
    limits = (entry for item in ranges for entry in item.at("spec", "limits"))
    if entry := next((entry for entry in limits if entry["type"].text == "Container"), None):
        old, new, path = entry.resource, entry.resource, entry.path
    else:
        present = [entry.value for entry in ranges[0].at("spec", "limits")]
        old, path = ranges[0], ("spec", "limits", len(present))
        new = with_entries(old, ("spec",), {"limits": [*present, {"type": "Container"}]})
    for section in asked:
        merged = new.at(*path, section.key).mapping | section.mapping
        new = new.put((*path, section.key), merged, asked.cause(path)) if section else new
    return [new if item is old else item for item in objects]


def _on_namespace(objects: list[Resource], asked: Field) -> list[Resource]:
    path = LABELS if asked.key == "labels" else ANNOTATIONS
    return [
        with_entries(item, path, asked.mapping, asked.cause(path))
        if item.is_a("Namespace")
        else item
        for item in objects
    ]


_STEPS: dict[str, Step] = {
    "quota": with_quota,
    "limits": _with_limits,
    "labels": _on_namespace,
    "annotations": _on_namespace,
}


def _without_faults(request: Resource, findings: list[Finding]) -> Resource | None:
    """The request less its invalid fields. None if they are needed to choose the objects."""
    for path in (finding.field for finding in findings):
        if path[:1] != ("spec",) or len(path) < 2 or closest(str(path[1]), ("template", "tier")):
            return None
        in_map = path[1] in ("quota", "labels", "annotations")
        faulty = path[: 3 if in_map else 2]
        if faulty[-1] in request.at(*faulty[:-1]).mapping:
            request = request.edited(drop(request.data, faulty))
    return request
