"""Members that arrive already rendered. Their Namespace records how to rebuild the template."""

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.kube import namespaces
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.tenancy import labels
from krmfn.tenancy.expand import render_baseline
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.template_loader import TemplateLoader
from krmfn.tenancy.tenant import Tenant


def render(unit: Unit, repo: PlatformRepo) -> Rendered:
    namespace = next(item for item in unit.objects if item.is_a("Namespace"))
    baseline, findings = rebuild(namespace, repo.templates)
    name = namespace.at("metadata", "name")
    return Rendered(unit, Tenant(unit.name, name, list(unit.objects), baseline), findings)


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
            return namespaces.move(template.objects, namespace.name), template.warnings("")
        member = labels.recorded_member(namespace)
        if errors := schemas.check(member):
            return None, errors
        refusal = templates.check_allowed(location, recorded)
        baseline = render_baseline(member, template)[0]
        findings = template.warnings(member.at("spec", "tier").text)
        return baseline, [refusal, *findings] if refusal else findings
    except InputError as error:
        return None, list(error.findings)
