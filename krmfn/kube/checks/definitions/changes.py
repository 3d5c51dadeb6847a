"""Checks what an update of a definition may not change."""

from krmfn.core import rules
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.resource import Field, Resource

_MIGRATE_FIRST = (
    "missing from spec.versions; {0} was previously a storage version, and must remain in "
    "spec.versions until a storage migration ensures no data remains persisted in {0} and removes "
    "{0} from status.storedVersions"
)


def check(spec: Field, old: Resource, minor: int) -> Findings:
    for field in (spec["scope"], spec["names"]["kind"], spec["group"], spec["names"]["plural"]):
        if field.text != old.at(*field.path).text:
            finding = invalid(field, "field is immutable", field.text)
            yield field.breaks(rules.UPDATE_REFUSED, finding.message)
    yield from _dropped_versions(spec["versions"], old, minor)


def _dropped_versions(versions: Field, old: Resource, minor: int) -> Findings:
    kept, earlier = {entry["name"].text for entry in versions}, list(old.at("spec", "versions"))
    stored = old.at("status", "storedVersions").texts
    stored = stored or [entry["name"].text for entry in earlier if entry["storage"]]
    for index, name in enumerate(stored):
        if name not in kept:
            detail = _MIGRATE_FIRST.format(name) if minor >= 33 else "must appear in spec.versions"
            finding = invalid(versions, detail, name, f"status.storedVersions[{index}]")
            fix = f"keep {name}, with `served: false` if it is not to be used"
            yield versions.breaks(rules.UPDATE_REFUSED, finding.message, fix)
    for name in (entry["name"].text for entry in earlier):
        if name not in kept and name not in stored:
            message = f"the server refuses to drop {name} if it is still in status.storedVersions"
            yield versions.breaks(rules.NEEDS_LIVE_STATE, message)
