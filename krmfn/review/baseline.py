"""Which findings a change brings. A fault that was there before blocks nobody else."""

from collections.abc import Sequence
from typing import Any

from krmfn.core.data import same
from krmfn.core.findings import Finding
from krmfn.repo.folders import Folder


class Known:
    """The findings of one side, and the values that they are about."""

    def __init__(self, findings: Sequence[Finding], folders: Sequence[Folder]) -> None:
        self.findings = findings
        self._members = {one.member.name: one.member for one in folders if one.member}
        self._by_subject: dict[object, list[Finding]] = {}
        for finding in findings:
            self._by_subject.setdefault(_subject(finding), []).append(finding)

    def has(self, finding: Finding, other: "Known") -> bool:
        """Whether a finding of the `other` side is here too, with a value that is no better."""
        for own in self._by_subject.get(_subject(finding), ()):
            if own.excess and finding.excess:
                if own.excess[0] == finding.excess[0] and own.excess[1] >= finding.excess[1]:
                    return True
            elif own.message == finding.message and same(self._value(own), other._value(finding)):
                return True
        return False

    def _value(self, finding: Finding) -> Any:
        """For a finding about an object's kind or name, all of the object counts."""
        member = self._members.get(finding.member)
        for item in member.objects if member else ():
            if item.ref == finding.resource:
                is_whole = finding.field in (
                    ("kind",),
                    ("metadata", "namespace"),
                    ("roleRef", "name"),
                )
                return (
                    item.data
                    if is_whole and finding.severity == "error"
                    else item.at(*finding.field).value
                )
        return None


def _subject(finding: Finding) -> object:
    where = finding.resource or (finding.place and finding.place.file)
    return finding.rule.id, finding.severity, finding.member, where, finding.field
