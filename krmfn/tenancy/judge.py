"""Judges members by a Platform. It looks at rendered objects, never at requests."""

from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.findings import Finding, refused
from krmfn.kube import krm_annotations, names
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata, objects
from krmfn.kube.resource import Resource
from krmfn.tenancy import budget, guards
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

# Validate only warns of these, since the API server stores them. A platform refuses them.
_REFUSED_HERE = (
    rules.DUPLICATE_OBJECT,
    rules.QUOTA_KEY_LIMITS_NOTHING,
    rules.NEGATIVE_AMOUNT,
    rules.TAKEN_FOR_A_LIST,
    rules.UNLIKELY_UNIT,
)
_INERT = ("Namespace", "ResourceQuota", "LimitRange", "NetworkPolicy", "Role", "RoleBinding")


def judge(
    members: Sequence[Tenant],
    platform: Platform,
    definitions: KubeAPI,
    only: Container[str] | None = None,
) -> list[Finding]:
    """The findings before any exception is applied. `only` names those to judge one by one."""
    findings: list[Finding] = []
    first_with: dict[str, Tenant] = {}
    sound: dict[Resource, Resource] = {}
    for member in members:
        first = first_with.setdefault(member.name, member)
        own: list[Finding] = []
        if only is None or member.name in only:
            own += _validity(member, definitions, sound)
            own += () if refused(own) else _fit(member, definitions)
            own += _rules(member, platform, definitions)
        if first is not member:
            other = first.name_field.resource.place(*first.name_field.path)
            message = f"the namespace {member.name} is also asked for at {other}"
            own.append(member.name_field.breaks(rules.SHARED_NAMESPACE, message))
        findings += (finding._replace(member=member.name) for finding in own)
    distinct = list(first_with.values())
    deployed = (
        item for member in distinct for item in member.objects if not krm_annotations.is_local(item)
    )
    findings += objects.duplicates(deployed)
    findings += budget.capacity(distinct, platform)
    return [
        finding._replace(severity="error") if finding.rule in _REFUSED_HERE else finding
        for finding in findings
    ]


def in_own_namespace(request: Resource, home: str) -> list[Finding]:
    """For the controller and the webhook, which run in `home`. No exception lifts this."""
    message = f"the namespace {home} is reserved: krmfn runs there"
    name = request.at("metadata", "name")
    return [name.breaks(rules.RESERVED_NAMESPACE, message)] if request.name == home else []


def _validity(
    member: Tenant, definitions: KubeAPI, sound: dict[Resource, Resource]
) -> Iterator[Finding]:
    """`sound` has, for each object of a template, a member's copy in which nothing was found."""
    bad_name = list(metadata.name(member.name_field, names.dns_label, "the namespace"))
    yield from bad_name
    for item in filter(krm_annotations.is_deployable, member.objects):
        original = item.original
        findings = objects.check(item, definitions, sound.get(original))
        if not findings and item.data.get("spec") is original.data.get("spec"):
            sound[original] = item
        for finding in findings:
            # A bad name is on every object, and is reported once.
            if not bad_name or (item.at(*finding.field).value or "") != member.name:
                yield finding


def _fit(member: Tenant, definitions: KubeAPI) -> Iterator[Finding]:
    """Most members are only guards, and need neither the models nor their imports."""
    if any(item.kind not in _INERT for item in member.objects):
        from krmfn.tenancy import fit

        yield from fit.admission(member, definitions)
    specs = (item.at("spec") for item in member.objects if item.kind == "NetworkPolicy")
    if any(spec["egress"] or "Egress" in spec["policyTypes"].texts for spec in specs):
        from krmfn.tenancy import dns

        yield from dns.cut_off(member)


def _rules(member: Tenant, platform: Platform, definitions: KubeAPI) -> Iterator[Finding]:
    for pattern in platform.reserved:
        if fnmatchcase(member.name, pattern):
            why = "" if pattern == member.name else f", like all of {pattern}"
            message = f"the namespace {member.name} is reserved{why}"
            yield member.name_field.breaks(rules.RESERVED_NAMESPACE, message)
    yield from budget.ceilings(member, platform)
    yield from budget.locked_keys(member, platform)
    yield from guards.breaches(member, definitions)
