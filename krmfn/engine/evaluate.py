"""From rendered units to findings: validation, admission, the Platform, policies, exceptions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.engine import exceptions, severities, tenants
from krmfn.engine.cluster import ANY_CLUSTER, Cluster
from krmfn.engine.validation import validate
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, tenants_of
from krmfn.tenancy import expiry
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant, by_member, defined_twice, on_cluster

# Takes the members to check, and their cluster.
Policy = Callable[[Sequence[Tenant], Cluster], Iterable[Finding]]


def evaluate(
    units: Sequence[Rendered],
    platform: Platform,
    policies: Sequence[Policy],
    cluster: Cluster,
    repo_findings: Sequence[Finding] = (),
) -> list[Finding]:
    """Returns all findings, those of rendering included. It reads no file and changes nothing.

    `repo_findings` are about no single unit, such as a template's empty file.
    """
    written = [one.tenants for one in units if one.unit.renderer != "manifests"]
    twice = list(defined_twice(written, cluster.tenants))
    members, platform = on_cluster(tenants_of(units), cluster.name), platform.on(cluster.name)
    cluster = cluster._replace(tenants=on_cluster(cluster.tenants, cluster.name))
    others = [rendered.unit for rendered in units if not rendered.unit.is_member]
    if cluster.find_crds:
        deployed = (*(member.objects for member in members), *(unit.objects for unit in others))
        cluster = cluster._replace(api=cluster.api_for(list(chain(*deployed))))
    findings = [*_past_dates(members, platform), *render_findings(units, repo_findings)]
    findings += (*twice, *tenants.check(members, platform, cluster))
    findings += (finding for policy in policies for finding in policy(members, cluster))
    findings = severities.apply(findings, platform)  # What follows is about no member.
    for unit in others:
        findings += validate(unit.objects, cluster.api.with_crds(unit.objects), cluster.before)
    if cluster.api.state and cluster.before and cluster.before.removed:
        from krmfn.engine import admission

        findings += admission.deletions(cluster.before.removed, cluster.api)
    return deduplicate(exceptions.apply(trace(units, findings), platform))


def _past_dates(members: Sequence[Tenant], platform: Platform) -> Iterator[Finding]:
    namespaces = by_member(members)
    yield from exceptions.expired(platform, namespaces)
    for name, own in namespaces.items():
        yield from (finding._replace(member=name) for finding in expiry.findings(own))


def evaluate_live(
    tenant: Tenant,
    subjects: Sequence[Resource],
    platform: Platform,
    policies: Sequence[Policy],
    findings: Iterable[Finding],
) -> list[Finding]:
    """Evaluates `subjects`, which an API server has validated, among the rest of a namespace.

    The result has `findings` too, and only those of the policies that are about a subject. A
    policy that cannot run counts in full; one that names no object can only warn.
    """

    def weighed(found: Iterable[Finding]) -> list[Finding]:
        return severities.apply((one._replace(member=tenant.member) for one in found), platform)

    findings, refs = weighed(findings), {item.ref for item in subjects}
    for finding in weighed(one for policy in policies for one in policy([tenant], ANY_CLUSTER)):
        if finding.resource in refs or finding.rule is rules.POLICY_NOT_EVALUATED:
            findings.append(finding)
        elif finding.resource is None and finding.severity == "error":
            findings.append(finding._replace(severity="warning"))
    return deduplicate(exceptions.apply(findings, platform))


def render_findings(units: Sequence[Rendered], repo_findings: Sequence[Finding]) -> list[Finding]:
    """A warning about a template comes with each of its members, and is kept once."""
    of_units = (finding for rendered in units for finding in rendered.findings)
    unshared = [finding for finding in of_units if finding._replace(member="") not in repo_findings]
    return [*repo_findings, *unshared]


def require_rendered(findings: Iterable[Finding]) -> None:
    """Raises InputError for errors of rendering: an answer about half the objects is wrong."""
    if errors := render_errors(findings):
        raise InputError(*errors)


def render_errors(findings: Iterable[Finding]) -> list[Finding]:
    """A template that is not allowed is rendered all the same."""
    errors = (finding for finding in findings if finding.severity == "error")
    return [finding for finding in errors if finding.rule is not rules.TEMPLATE_NOT_ALLOWED]


def trace(units: Sequence[Rendered], findings: Iterable[Finding]) -> list[Finding]:
    """Gives the findings about kustomize's output the file and line of its input."""
    built = (
        (tenants[0].objects if tenants else unit.objects, tracer)
        for unit, tenants, _, tracer in units
    )
    tracers = {Place(objects[0].file): tracer for objects, tracer in built if objects and tracer}
    return [
        tracers[finding.place](finding) if finding.place in tracers else finding
        for finding in findings
    ]
