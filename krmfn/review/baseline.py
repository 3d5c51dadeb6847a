"""Tells new findings from those that the base already has. An old one blocks no change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from krmfn.core import rules
from krmfn.core.data import dig, dig_map, same
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.tenancy.isolation.boundary import canonical
from krmfn.tenancy.tenant import Tenant

# Left out or empty, these fields allow everything.
_RESTRICTIONS = ("ports", "from", "to", "resourceNames", "podSelector")
# In these lists, each further entry allows less.
_EXCLUSIONS = ("except", "matchExpressions")
_WHOLE_OBJECT = (rules.CLUSTER_SCOPED, rules.FOREIGN_NAMESPACE, rules.FUNCTION_IN_MEMBER)
_OF_REACH = (
    *(rules.HOST_ACCESS, rules.NODE_PLACEMENT, rules.ANY_HOSTNAME, rules.FOREIGN_VOLUME),
    *(rules.OTHER_NETWORK_POLICY, rules.CONTROLLER_RIGHTS, rules.FOREIGN_REFERENCE),
)


class FindingBaseline:
    """The findings of one revision.

    A finding is identified by its rule, its object and its field. A list entry counts by its
    name, never by its position. What else must agree depends on the finding: the amount by which
    it is too much, the access that it grants, its value, or failing those, its message.
    """

    def __init__(self, findings: Sequence[Finding], tenants: Iterable[Tenant]) -> None:
        self.findings = findings
        names = {finding.member for finding in findings}
        named = {finding.resource for finding in findings}
        self._objects: dict[object, Resource] = {
            (tenant.member, item.ref): item
            for tenant in tenants
            if tenant.member in names
            for item in tenant.objects
            if item.ref in named
        }

    def new_since(self, base: "FindingBaseline") -> list[Finding]:
        """Returns the findings that `base` lacks, or has only in a milder form."""
        by_identity: dict[object, list[Finding]] = {}
        for finding in base.findings:
            by_identity.setdefault(base._identity(finding), []).append(finding)
        unmatched = Counter(map(base._fingerprint, base.findings))
        new = []
        for finding in self.findings:
            earlier = by_identity.get(self._identity(finding), ())
            if excess := finding.excess:
                amounts = (old.excess for old in earlier if old.excess)
                is_old = any(what == excess[0] and amount >= excess[1] for what, amount in amounts)
            elif (grant := self._grant(finding)) is not None:
                is_old = any(_is_within(grant, base._grant(old)) for old in earlier)
            else:
                unmatched[fingerprint := self._fingerprint(finding)] -= 1
                is_old = unmatched[fingerprint] >= 0
            if not is_old:
                new.append(finding)
        return new

    def _object(self, finding: Finding) -> Resource:
        return self._objects.get((finding.member, finding.resource)) or Resource({})

    def _identity(self, finding: Finding) -> object:
        where = finding.resource or (finding.place and finding.place.file)
        path = tuple(_named_steps(self._object(finding), finding))
        if _is_network_rule(finding):
            path = path[:3]  # A rule that gains its first peer gets narrower.
        return finding.rule.id, finding.severity, finding.member, where, path

    def _fingerprint(self, finding: Finding) -> object:
        value = self._object(finding).at(*finding.field).value
        is_scalar = isinstance(value, str | int | float) and finding.rule.id in rules.BY_ID
        detail = finding.cause or re.sub(r"\[\d+\]", "[]", finding.message)
        if finding.rule in _OF_REACH:  # Its field has all that says how far the object reaches.
            return self._identity(finding), canonical(value)
        return self._identity(finding), repr(value) if is_scalar else detail

    def _grant(self, finding: Finding) -> Any:
        """Returns the part of the object that says how much access the finding is about."""
        item, path = self._object(finding), finding.field
        if not item.data:
            return None
        if finding.rule in _WHOLE_OBJECT:
            return item.data
        if finding.rule is rules.RBAC_REACHES_GUARDS:
            binding = {key: item.data.get(key) for key in ("roleRef", "subjects")}
            return binding if path[:1] == ("roleRef",) else item.at(*path).value
        if _is_network_rule(finding):
            return {
                "podSelector": item.at("spec", "podSelector").value or None,
                "ports": item.at(*path[:3], "ports").value or None,
                "from": item.at(*path).value if path[3:] else None,
            }
        return None


def as_old(finding: Finding) -> Finding:
    if finding.severity == "info":
        return finding
    return finding._replace(severity="info", message=f"{finding.message} (already in the base)")


def _is_network_rule(finding: Finding) -> bool:
    is_opened = finding.rule in (rules.INGRESS_OPENED, rules.EGRESS_OPENED)
    return is_opened and finding.field[:1] == ("spec",)


def _named_steps(item: Resource, finding: Finding) -> Iterator[str]:
    for depth, step in enumerate(finding.field, 1):
        yield step if isinstance(step, str) else str(dig(item.data, *finding.field[:depth], "name"))


def _is_within(new: Any, old: Any, key: str = "") -> bool:
    """Tells whether `new` grants nothing that `old` does not, in whatever order."""
    if key in _RESTRICTIONS and not (old and new):
        return not old
    if key == "matchLabels":
        return dig_map(old).items() <= dig_map(new).items()
    if isinstance(new, dict) and isinstance(old, dict):
        return all(_is_within(new.get(name), old.get(name), name) for name in new | old)
    if isinstance(new, list | None) and isinstance(old, list | None):
        if key in _EXCLUSIONS:
            return all(entry in (new or ()) for entry in old or ())
        covered = (any(_is_within(entry, other) for other in old or ()) for entry in new or ())
        return "*" in (old or ()) or all(covered)
    return same(new, old)
