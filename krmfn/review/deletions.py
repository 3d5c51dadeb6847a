"""Which namespaces a merge would delete, and which folders would not be deployed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.repo.applications import ApplicationSet
from krmfn.repo.folders import Folder


class Deletion(NamedTuple):
    namespace: str
    why: str
    place: Place


def deletions(
    before: Sequence[Folder],
    after: Sequence[Folder],
    old_sets: Sequence[ApplicationSet],
    new_sets: Sequence[ApplicationSet],
) -> Iterator[Deletion]:
    """Each folder is an Application, so a namespace goes with its folder even if another has it."""
    remaining = {folder.name: folder for folder in after}
    is_argo = any(one.deploys(folder.name) for folder in before for one in old_sets)
    for old in before:
        deploying = [one for one in old_sets if one.deploys(old.name)]
        if _is_empty(old) or (is_argo and not deploying):
            continue
        namespace, new = old.member.name if old.member else old.name, remaining.get(old.name)
        still = [one for one in new_sets if one.deploys(old.name)]
        if new is None:
            yield Deletion(namespace, f"{old.path} is removed or renamed", Place(old.path))
        elif new.member and new.member.name != namespace and old.member:
            place = new.member.name_field.resource.place(*new.member.name_field.path) or Place(
                new.path
            )
            yield Deletion(
                namespace, f"{new.path} now makes the namespace {new.member.name}", place
            )
        elif _is_empty(new):
            yield Deletion(namespace, f"{new.path} no longer makes its Namespace", Place(new.path))
        elif deploying and not still:
            yield Deletion(
                namespace,
                "no ApplicationSet deploys it any more",
                Place(deploying[0].resource.file),
            )
        elif deploying and not any(
            one.keeps_resources or one.identity == other.identity
            for one in deploying
            for other in still
        ):
            why = (
                "its Application is replaced, for the ApplicationSet or its Applications are "
                "renamed"
            )
            yield Deletion(namespace, why, Place(still[0].resource.file))


def undeployable(folders: Sequence[Folder], sets: Sequence[ApplicationSet]) -> Iterator[Finding]:
    is_argo = any(one.deploys(folder.name) for folder in folders for one in sets)
    for folder in folders:
        if folder.member is None:
            continue
        name_field, name = folder.member.name_field, folder.member.name
        if is_argo and not any(one.deploys(folder.name) for one in sets):
            yield name_field.breaks(
                rules.MEMBER_NOT_DEPLOYED, f"no ApplicationSet deploys {folder.path}"
            )._replace(member=name)
        for one in sets if name_field.resource.kind == "Member" else ():
            if found := one.cannot_expand(folder.name, name_field.resource.at("kind")):
                yield found._replace(member=name)


def _is_empty(folder: Folder) -> bool:
    """A folder that fails to build is not empty: Argo CD leaves what it has deployed."""
    if folder.member:
        return not any(item.is_a("Namespace") for item in folder.member.deployed)
    return any(found.rule is rules.NO_MEMBER_IN_FOLDER for found in folder.findings)
