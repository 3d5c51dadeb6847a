"""The outcome of a review, which every format shows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.core.words import format_list
from krmfn.review.effects import Effect
from krmfn.review.plan import Step
from krmfn.tenancy.tenant import Tenant

Status = Literal["examined", "unrelated", "unexamined"]
Change = Literal["added", "changed", "removed"]

# As errors, these effects have a finding of their own.
_REFUSALS = (rules.NAMESPACE_DELETED.id, rules.NAMESPACE_ORPHANED.id)


class Affected(NamedTuple):
    """The members that an effect applies to, and where to look."""

    members: list[str]
    place: Place | None = None
    added: set[str] | None = None  # The same members, where `add` has to look one up.


Effects = dict[Effect, Affected]


def add(effects: Effects, effect: Effect, name: str, place: Place | None = None) -> None:
    members, place, added = effects.get(effect) or Affected([], place)
    if added is None:
        effects[effect] = Affected(members, place, added := set(members))
    if name not in added:
        added.add(name)
        members.append(name)


class Review(NamedTuple):
    findings: Sequence[Finding]
    members: dict[str, Change] = {}  # noqa: RUF012
    deletes: Sequence[str] = ()
    effects: Effects = {}  # noqa: RUF012
    changed: Sequence[tuple[Tenant, Tenant]] = ()  # Before and after.
    plan: Sequence[Step] = ()
    files: dict[str, Status] = {}  # noqa: RUF012
    orphans: Sequence[str] = ()
    assumptions: Sequence[str] = ()
    hidden: set[str] = set()  # Values of Secrets, which the plan's objects hold.  # noqa: RUF012

    @property
    def results(self) -> list[Finding]:
        """The findings, and one for each effect that needs attention."""
        results = list(self.findings)
        for effect, affected in self.effects.items():
            if (rule := effect.rule) and (rule.severity == "warning" or rule.id not in _REFUSALS):
                finding = rule.found(headline(effect, affected), affected.place)
                member = affected.members[0] if len(affected.members) == 1 else ""
                results.append(finding._replace(member=member))
        return results

    @property
    def verdict(self) -> Literal["accept", "attention", "reject"]:
        severities = {finding.severity for finding in self.results}
        if "error" in severities:
            return "reject"
        return "attention" if "warning" in severities else "accept"


def headline(effect: Effect, affected: Affected) -> str:
    if effect.section == "Platform":
        return f"{effect.text}; this affects {format_list(affected.members) or 'no member'}"
    who = format_list(affected.members) + (f" on {effect.cluster}" if effect.cluster else "")
    return f"{who}: {effect.text}" if affected.members else effect.text
