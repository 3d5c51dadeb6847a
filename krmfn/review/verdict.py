"""The outcome of a review, which every format shows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from krmfn.core.findings import Finding, Place
from krmfn.core.words import listed
from krmfn.review.effects import Effect
from krmfn.tenancy.tenant import Tenant

Change = Literal["added", "changed", "removed"]


class Reach(NamedTuple):
    """Who has an effect, and where to look."""

    members: list[str]
    place: Place | None = None


class Review(NamedTuple):
    findings: Sequence[Finding]
    members: dict[str, Change] = {}  # noqa: RUF012
    deletes: Sequence[str] = ()
    effects: dict[Effect, Reach] = {}  # noqa: RUF012
    diffs: dict[str, list[str]] = {}  # Each with the members that have it.  # noqa: RUF012
    changed: Sequence[tuple[Tenant, Tenant]] = ()  # Before and after.

    @property
    def results(self) -> list[Finding]:
        """The findings, and one for each effect that needs attention."""
        return [
            *self.findings,
            *(
                effect.rule.found(headline(effect, reach), reach.place)._replace(
                    member=reach.members[0] if len(reach.members) == 1 else ""
                )
                for effect, reach in self.effects.items()
                if effect.rule and effect.rule.severity == "warning"
            ),
        ]

    @property
    def verdict(self) -> Literal["accept", "attention", "reject"]:
        severities = {finding.severity for finding in self.results}
        return (
            "reject"
            if "error" in severities
            else "attention"
            if "warning" in severities
            else "accept"
        )


def headline(effect: Effect, reach: Reach) -> str:
    if effect.section == "Platform":
        return f"{effect.text}; this reaches {listed(reach.members) or 'no member'}"
    return f"{listed(reach.members)}: {effect.text}" if reach.members else effect.text
