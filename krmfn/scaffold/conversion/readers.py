"""Who deploys or includes a folder, and what must stay at its path so that they lose nothing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NoReturn

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.files.snapshot import ancestors, parent
from krmfn.files.tree import is_inside
from krmfn.kube.resource import Resource
from krmfn.render.source import Directory, Kustomize
from krmfn.render.unit import Deployer, Unit
from krmfn.scaffold.conversion.search import Search

# What leads from the old path to the Member's output. A reader of plain manifests follows a link.
# kustomize and Flux follow none, so they get a kustomization.
Forward = Literal["link", "kustomization"]


class Use(NamedTuple):
    deployers: Sequence[Deployer] = ()
    includers: Sequence[str] = ()  # The kustomizations that list the folder.
    forward: Forward | None = None


def use_of(
    folder: str, own: Sequence[str], namespace: str, unplaced: Sequence[Resource], search: Search
) -> Use:
    """`unplaced` are its objects with no namespace. Raises InputError if a reader would break."""
    label = search.files.label
    if search.is_passed_over(folder):
        message = "nothing deploys or includes it"
        raise InputError(rules.FOLDER_NOT_DEPLOYED.found(message, Place(label(folder))))
    _check_references(folder, own, search)
    for unit in search.flux_in_members.get(folder, ()):
        fix = "have it deploy the output of `krmfn build --out` first"
        _refuse(unit, "deploys the folder, and Flux cannot expand a Member", fix)
    includers = [label(file) for file in search.listers.get(folder, ())]
    units = [unit for unit in search.readers(own) if unit.deployer]
    for item in unplaced:
        is_nested = not search.is_kustomized(folder) and parent(item.file) != label(folder)
        if (
            includers
            or any(unit.namespace != namespace for unit in units)
            or (is_nested and not units)
        ):
            message = f"{item.ref} names no namespace, so it may go to another than {namespace}"
            fix = "set metadata.namespace"
            raise InputError(item.at("metadata").breaks(rules.NOT_CONVERTIBLE, message, fix))
    deployers = [unit.deployer for unit in units if unit.deployer]
    forwards: set[Forward] = {"kustomization"} if includers else set()
    for unit in units:
        forwards.add(_forward_for(unit, folder, own, namespace, search))
        if len(forwards) > 1:
            _refuse(unit, "reads it in another way than the others that use it")
    return Use(deployers, includers, next(iter(forwards), None))


def _check_references(folder: str, own: Sequence[str], search: Search) -> None:
    label = search.files.label
    parts = {*own, *(above for path in own for above in ancestors(path))}
    for path in sorted(parts):
        if path in search.inventory.context.reads:
            message, fix = (
                "a deployer takes its settings from this file",
                "give it a file of its own",
            )
            raise InputError(rules.FOLDER_IN_USE.found(message, Place(label(path)), fix))
        if link := search.link_targets.get(path):
            message, fix = (
                f"this link leads to {label(path)}",
                "replace the link with what it leads to",
            )
            raise InputError(rules.FOLDER_IN_USE.found(message, Place(label(link)), fix))
        for file in search.listers.get(path, ()) if is_inside(parent(path), folder) else ():
            if not is_inside(file, folder):
                message = f"this kustomization lists {label(path)} by itself"
                fix = f"give {label(folder)} a kustomization, and list only that folder"
                raise InputError(rules.FOLDER_IN_USE.found(message, Place(label(file)), fix))


def _forward_for(
    unit: Unit, folder: str, own: Sequence[str], namespace: str, search: Search
) -> Forward:
    jobs = (job for job in search.inventory.jobs.of(unit) if not job.reads.isdisjoint(own))
    job = next(jobs)
    source, is_kustomized = job.source, search.is_kustomized(folder)
    is_below = is_inside(search.members, source.path)
    if unit.plugins:
        _refuse(unit, "renders it with a plugin", "deploy it without the plugin first")
    if not job.reads.issuperset(own):
        _refuse(unit, "deploys only some of its files")
    if isinstance(source, Kustomize):
        if source.edits.get("namespace", namespace) != namespace:
            _refuse(unit, "moves its objects to another namespace", "write that name into them")
        if is_below and not search.is_kustomized(source.path):
            _refuse(unit, "would also deploy the Members' files", "give it a narrower path")
        return "kustomization"
    if not isinstance(source, Directory) or is_kustomized:
        _refuse(unit, "reads its files one by one")
    if source.include or source.exclude:
        _refuse(unit, "chooses its files by name", "drop `include` and `exclude`")
    if is_below:
        _refuse(unit, "would also deploy the Members' files", "give it a narrower path")
    return "link"


def _refuse(unit: Unit, how: str, fix: str = "") -> NoReturn:
    place = unit.deployer.place if unit.deployer else None
    raise InputError(rules.FOLDER_IN_USE.found(f"the {unit.deployer} {how}", place, fix))
