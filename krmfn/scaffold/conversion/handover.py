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
    folders = [(folder, member) for member in members for folder in member.folders]
    left = [folder.path for folder, member in folders if folder.path != member.path]
    has_deployer = search.inventory.deploys_members or platform_file(
        search.files, search.inventory.root
    )
    if orphans := [
        folder.path
        for folder, member in folders
        if not is_forwarded(folder, member)
        and not (folder.path == member.path and (has_deployer or folder.use.deployers))
    ]:
        what = (
            orphans[0]
            if len(orphans) == 1
            else f"{pluralize(len(orphans), 'folder')}, such as {orphans[0]}"
        )
        message = (
            f"the repo does not say what deploys {what}; it will not find the manifests there, "
            "and if it prunes, it deletes the namespaces"
        )
        yield rules.DEPLOYER_MUST_CHANGE.found(message)
    yield from _code_owners(left, search)
    for addition, count in additions.items():
        if addition.replaces:
            message = f"krmfn replaces the value of {addition.key} on {pluralize(count, 'object')}"
            yield rules.LABEL_REPLACED.found(message)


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


def _code_owners(left: Sequence[str], search: Search) -> Iterator[Finding]:
    """`left` are the folders whose manifests move."""
    files, root = search.files, search.files.label(".")
    homes = {os.path.relpath(os.path.dirname(path) or path, root) for path in left} - {"."}
    for path in (path for path in files.blobs if f"/{path}".endswith("/CODEOWNERS")):
        text = files.text(path) if files.is_file(path) else ""
        if named := sorted(home for home in homes if f"{home}/" in text):
            message = f"this file names owners for {format_list(named, 3)}, whose manifests move"
            yield rules.CODE_OWNERS_LEFT_BEHIND.found(message, Place(files.label(path)))
