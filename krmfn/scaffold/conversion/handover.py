"""What people must know before they merge a conversion, or to convert a folder that is left."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.core.words import format_list, pluralize
from krmfn.discovery.members import cannot_expand, platform_file, stock_deployers
from krmfn.files.snapshot import parent
from krmfn.files.tree import is_inside
from krmfn.scaffold.conversion.comparison import Addition
from krmfn.scaffold.conversion.forwarding import is_forwarded
from krmfn.scaffold.conversion.members import NewMember
from krmfn.scaffold.conversion.platform_file import NOT_A_TEAMS, can_lower
from krmfn.scaffold.conversion.search import Search


def as_reason(finding: Finding, member: NewMember, *, may_lower: bool) -> Finding:
    """Points a finding about the draft at a file that exists, with a fix that suits a folder."""
    fix = finding.fix
    if finding.rule in NOT_A_TEAMS:
        fix = "move what is the platform's out of the folder, or leave the folder to the platform"
    elif can_lower(finding.rule) and not may_lower:
        fix = "mend the folder, or pass --allow-breaches to make this a warning for it"
    elif finding.rule.waivable:
        fix = f"mend the folder, or allow it for {member.name} in the Platform's `exceptions`"
    message = finding.message.replace(f"{member.path}/", f"{member.folders[0].path}/")
    return finding._replace(place=_old_place(finding, member), message=message, fix=fix)


def _old_place(finding: Finding, member: NewMember) -> Place:
    folder, place, ref = member.folders[0].path, finding.place, finding.resource
    for item in (item for one in member.folders for item in one.sources):
        if ref and (item.kind, item.name) == (ref.kind, ref.name):
            place = item.place(*finding.field)
    if place and is_inside(place.file, member.path):
        place = place._replace(file=folder + place.file.removeprefix(member.path))
    return place if place and os.path.lexists(place.file) else Place(folder)


def warnings(
    members: Sequence[NewMember], additions: Counter[Addition], search: Search
) -> Iterator[Finding]:
    yield from _stock_argo(members, search)
    yield from _unknown_deployer(members, search)
    moved = [path for member in members for path in member.paths() if path != member.path]
    yield from _code_owners(moved, search)
    for addition, count in additions.items():
        if addition.replaces:
            message = f"krmfn replaces the value of {addition.key} on {pluralize(count, 'object')}"
            yield rules.LABEL_REPLACED.found(message)


def _unknown_deployer(members: Sequence[NewMember], search: Search) -> Iterator[Finding]:
    """A platform repo is taken to have a way to deploy what is among its members."""
    found = search.inventory
    is_platform = found.deploys_members or platform_file(search.files, found.root)
    paths = [
        folder.path
        for member in members
        for folder in member.folders
        if not is_forwarded(folder, member)
        if folder.path != member.path or not (is_platform or folder.use.deployers)
    ]
    if paths:
        more = f" and {len(paths) - 1} more" if paths[1:] else ""
        message = (
            f"the repo does not say what deploys {paths[0]}{more}; that will find no manifests "
            "there, and if it prunes, it deletes the namespaces"
        )
        yield rules.DEPLOYER_MUST_CHANGE.found(message)


def _stock_argo(members: Sequence[NewMember], search: Search) -> Iterator[Finding]:
    """An ApplicationSet that takes one member's folder is taken to select the new ones too."""
    stock, found = stock_deployers(search.inventory), dict[object, list[Finding]]()
    beside = (ones for path, ones in stock.items() if parent(path) == search.members)
    sets = {one.place: one for ones in beside for one in ones if one.generator}
    for member in members:
        path = f"{search.members}/{os.path.basename(member.path)}"
        is_new = not search.files.is_folder(path)
        for deployer in sets.values() if is_new else stock.get(path, ()):
            finding = cannot_expand(deployer, path, member.folders[0].namespace.at())
            found.setdefault(deployer.place, []).append(finding._replace(place=deployer.place))
    for first, *more in found.values():
        message = first.message + (f", and likewise {len(more)} more" if more else "")
        yield first._replace(severity="warning", message=message, resource=None)


def _code_owners(moved: Sequence[str], search: Search) -> Iterator[Finding]:
    files, root = search.files, search.files.label(".")
    homes = {os.path.relpath(os.path.dirname(path) or path, root) for path in moved} - {"."}
    for path in (path for path in files.blobs if f"/{path}".endswith("/CODEOWNERS")):
        text = files.text(path) if files.is_file(path) else ""
        if named := sorted(home for home in homes if f"{home}/" in text):
            message = f"this file names owners for {format_list(named, 3)}, whose manifests move"
            yield rules.CODE_OWNERS_LEFT_BEHIND.found(message, Place(files.label(path)))
