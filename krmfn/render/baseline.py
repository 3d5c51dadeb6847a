"""Members that arrive already rendered. Their Namespace records how to rebuild the template."""

from collections.abc import Sequence

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, deduplicate
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.tenancy import kept, labels
from krmfn.tenancy.expand import render_baseline
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.request import NamespaceRequest, check_clusters
from krmfn.tenancy.templates.loader import TemplateLoader
from krmfn.tenancy.templates.template import Template
from krmfn.tenancy.tenant import Tenant


def render(unit: Unit, repo: PlatformRepo) -> Rendered:
    namespaces = [item for item in unit.objects if item.is_a("Namespace")]
    return Rendered(unit, *split(namespaces, unit.objects, repo.templates))


def split(
    namespaces: Sequence[Resource], objects: Sequence[Resource], templates: TemplateLoader
) -> tuple[list[Tenant], list[Finding]]:
    """Returns a Tenant for each of one member's Namespaces, with its share of the objects."""
    first: dict[str, Resource] = {}
    for namespace in namespaces:
        first.setdefault(namespace.name, namespace)
    tenants, findings = [], list[Finding]()
    for namespace in first.values():
        name, request = namespace.at("metadata", "name"), labels.recorded_request(namespace)
        baseline, problems = rebuild(namespace, templates)
        tenants.append(Tenant(name.text, name, [], baseline, request=request))
        findings += (*problems, *check_clusters(request, templates.platform))
        findings += kept.removed(tenants[-1], objects)
    return kept.shared_out(objects, tenants), deduplicate(findings)


def rebuild(
    namespace: Resource, templates: TemplateLoader
) -> tuple[list[Resource] | None, list[Finding]]:
    """Returns what the template guarantees, or None and the reason.

    Forging the annotations gains nothing: they hold only choices that a member is free to make.
    """
    recorded = namespace.at(*ANNOTATIONS, labels.TEMPLATE)
    location = templates.named(recorded.text)
    if location is None:
        why = f"{recorded.text} is not available" if recorded else "is unknown"
        message = f"cannot check the guards and locked keys of {namespace.name}: its template {why}"
        return None, [recorded.breaks(rules.CANNOT_JUDGE, message, "run `krmfn build` in the repo")]
    try:
        template = templates.load(location, recorded)
        if not recorded:
            return _by_default(namespace, template)
        request = labels.recorded_request(namespace)
        if errors := schemas.check(request.member):
            return None, errors
        refusal = templates.check_allowed(location, recorded)
        baseline = render_baseline(request, template)[0]
        findings = template.warnings(request.spec["tier"].text, request.spec["addons"].texts)
        return baseline, [refusal, *findings] if refusal else findings
    except InputError as error:
        return None, list(error.findings)


def _by_default(
    namespace: Resource, template: Template
) -> tuple[list[Resource] | None, list[Finding]]:
    """For a Namespace that records no template, in a repo that has only one."""
    name = namespace.at("metadata", "name")
    member = Resource({"metadata": {"name": labels.member_of(namespace) or name.text}})
    try:
        return template.for_request(
            NamespaceRequest(member, name, member.at("clusters"))
        ), template.warnings()
    except InputError as error:
        if any(finding.rule is not rules.INVALID_PARAMETER for finding in error.findings):
            raise
    message = f"cannot check the guards of {name.text}: the template {template.name} needs `params`"
    return None, [name.breaks(rules.CANNOT_JUDGE, message, "run `krmfn build` in the repo")]
