"""Members that arrive as objects, with no request: kustomize's output, or krmfn's own."""

from collections.abc import Sequence

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.kube import namespaces
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.resource import Resource
from krmfn.tenancy import labels
from krmfn.tenancy.expand import guaranteed
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.tenant import Tenant


def members_among(
    items: Sequence[Resource], library: TemplateLoader
) -> tuple[list[Tenant], list[Finding]]:
    """A Namespace is a member's if krmfn made it or, for a given Platform, if it has a quota."""
    inside: dict[str, list[Resource]] = {}
    for item in items:
        home = item.name if item.is_a("Namespace") else labels.member_of(item) or item.namespace
        inside.setdefault(home, []).append(item)
    members: list[Tenant] = []
    findings: list[Finding] = []
    for name, objects in inside.items():
        namespace = next((item for item in objects if item.is_a("Namespace")), None)
        has_quota = library.platform.is_given and any(
            item.is_a("ResourceQuota") for item in objects
        )
        if namespace and (labels.member_of(namespace) or has_quota):
            baseline, found = baseline_of(namespace, library)
            members.append(Tenant(name, namespace.at("metadata", "name"), objects, baseline))
            findings += (finding._replace(member=name) for finding in found)
    return members, findings


def baseline_of(
    namespace: Resource, library: TemplateLoader
) -> tuple[list[Resource] | None, list[Finding]]:
    """Rebuilt from what the Namespace records.

    Forging those annotations gains nothing: they hold only choices that a member is free to make.
    """
    recorded = namespace.at(*ANNOTATIONS, labels.TEMPLATE)
    location = library.named(recorded.text)
    if location is None:
        why = f"{recorded.text} is out of reach" if recorded else "is unknown"
        message = f"cannot judge the guards and locked keys of {namespace.name}: its template {why}"
        return None, [recorded.breaks(rules.CANNOT_JUDGE, message, "run `krmfn build` in the repo")]
    try:
        template = library.load(location, recorded)
        if not recorded:
            return namespaces.move(template.objects, namespace.name), template.warnings("")
        request = labels.recorded_request(namespace)
        if faults := schemas.check(request):
            return None, faults
        refusal = library.refusal(location, recorded)
        baseline = guaranteed(request, template)[0]
        findings = template.warnings(request.at("spec", "tier").text)
        return baseline, [refusal, *findings] if refusal else findings
    except InputError as error:
        return None, list(error.findings)
