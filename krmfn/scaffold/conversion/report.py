"""Tells what a conversion does. A dry run gets the same words."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import format_list, pluralize
from krmfn.files.tree import is_inside
from krmfn.report.model import Report
from krmfn.scaffold.conversion.forwarding import is_forwarded
from krmfn.scaffold.conversion.plan import Conversion
from krmfn.scaffold.conversion.platform_file import can_lower
from krmfn.tenancy import layout


def report(done: Conversion) -> Report:
    reasons = [_reason(path, findings) for path, findings in done.skipped.items()]
    return Report([*reasons, *done.warnings], _data(done), list(_lines(done)), _summary(done))


def _reason(path: str, findings: Sequence[Finding]) -> Finding:
    more = f" (and {pluralize(len(findings) - 1, 'other finding')})" if findings[1:] else ""
    place = findings[0].place
    folder = "the folder" if place and is_inside(place.file, path) else path
    message = f"{folder} is left as it is: {findings[0].message}{more}"
    return findings[0]._replace(severity="warning", message=message)


def _summary(done: Conversion) -> str:
    count = sum(len(member.fits) for member in done.members)
    if not (total := count + len(done.skipped)):
        return "there is no namespace folder to convert"
    members = pluralize(len(done.members), "Member")
    return f"converts {count} of {pluralize(total, 'folder')}, into {members}"


def _lines(done: Conversion) -> Iterator[str]:
    yield _summary(done)
    if done.members:
        yield from _converted(done)
    by_rule: dict[str, list[str]] = {}
    for path, findings in done.skipped.items():
        by_rule.setdefault(findings[0].rule.id, []).append(path)
    yield from ("", "left as they are, by reason:") if by_rule else ()
    for rule, paths in sorted(by_rule.items(), key=lambda entry: -len(entry[1])):
        yield f"  {rule} ({len(paths)}): {format_list(list(map(os.path.basename, paths)))}"
    breaches = sum(can_lower(findings[0].rule) for findings in done.skipped.values())
    if done.is_first and breaches > len(done.members) and not done.template:
        yield "most break a rule; in a repo with no template, one that fits them is proposed"
    if steps := list(_next_steps(done)):
        yield from ("", "before you merge:", *(f"  - {step}" for step in steps))


def _converted(done: Conversion) -> Iterator[str]:
    fits = [fit for member in done.members for fit in member.fits]
    uses = Counter(fit.spec["template"] for fit in fits)
    for template, count in uses.most_common():
        origin = ", proposed from what most share" if template == done.template else ""
        yield f"  template {template}{origin}: {pluralize(count, 'folder')}"
    for addon, count in Counter(name for fit in fits for name in fit.spec["addons"]).most_common():
        yield f"  add-on {addon}: {pluralize(count, 'folder')}"
    if patched := sum(bool(fit.spec["patches"]) for fit in fits):
        yield f"  with patches: {pluralize(patched, 'folder')}"
    if done.platform.clusters:
        yield f"  clusters added to the Platform: {format_list(done.platform.clusters)}"
    for rule, members in sorted(done.platform.lowered.items()):
        yield f"  {rule} becomes a warning for {pluralize(len(members), 'Member')}"
    if bases := done.platform.unused_bases:
        yield f"  bases left unused, and added to the Platform's `ignore`: {format_list(bases)}"
    if staying := [path for member in done.members for path in member.staying]:
        endings = Counter(os.path.splitext(path)[1] or os.path.basename(path) for path in staying)
        kinds = format_list([ending for ending, _ in endings.most_common()], 5)
        yield f"  staying in the old folders: {pluralize(len(staying), 'other file')} ({kinds})"
    objects = pluralize(sum(len(fit.folder.objects) for fit in fits), "object")
    yield from ("", f"rendered again, the {objects} are the same, apart from krmfn's own")
    for section, keys in _additions(done).items():
        yield f"  {section}: {', '.join(keys)}"


def _additions(done: Conversion) -> dict[str, list[str]]:
    return {
        section: sorted({one.key for one in done.additions if one.section == section})
        for section in ("labels", "annotations")
    }


def _next_steps(done: Conversion) -> Iterator[str]:
    for warning in done.warnings:
        yield f"{warning.fix} [{warning.rule.id}]"
    folders = [(one, member) for member in done.members for one in member.folders]
    if forwarded := sum(is_forwarded(*pair) for pair in folders):
        yield (
            f"have CI run `krmfn build --out {layout.RENDERED} --check`: what deploys "
            f"{pluralize(forwarded, 'folder')} now gets the objects from {layout.RENDERED}/, "
            "so commit that with each change to a Member"
        )
    if done.had_rules and (done.platform.lowered or done.platform.clusters):
        yield f"merge {layout.PLATFORM_FILES[0]} first, as a review applies the base's Platform"
    unpinned = [one.path for one, _ in folders if not (one.clusters or one.use.forward)]
    homes = {os.path.dirname(path) for path in unpinned}
    if unpinned and done.has_clusters:
        yield f"name the clusters of {format_list(unpinned, 3)}, whose Members now go to all"
    elif len(homes) > 1 and len(set(map(os.path.dirname, homes))) == 1:
        names = format_list(sorted(map(os.path.basename, homes)))
        yield f"if {names} are clusters, undo this, and list them in a Platform's `clusters` first"
    home = layout.members_path(done.root)
    if done.members and (left := sum(os.path.dirname(path) == home for path in done.skipped)):
        yield f"mend or move the {pluralize(left, 'folder')} left in {home}/, which `build` reads"
    if done.members:
        yield "check the result with `krmfn review --base HEAD`"


def _data(done: Conversion) -> Data:
    converted = [
        {
            "path": folder.path,
            "member": member.name,
            "file": member.file,
            "namespace": folder.name,
            "clusters": list(folder.clusters),
            "forwarded": is_forwarded(folder, member),
        }
        for member in done.members
        for folder in member.folders
    ]
    skipped = [
        {"path": path, "rule": first.rule.id, "reason": first.message, "fix": first.fix}
        for path, (first, *_) in done.skipped.items()
    ]
    return {
        "converted": converted,
        "skipped": skipped,
        "proposedTemplate": done.template or None,
        "lowered": dict(sorted(done.platform.lowered.items())),
        "added": _additions(done),
        "written": sorted(path for path, content in done.changes.items() if content is not None),
        "removed": sorted(path for path, content in done.changes.items() if content is None),
        "next": list(_next_steps(done)),
    }
