"""Reads a namespace folder: what it gives now, and which of its files that comes from."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place, has_errors
from krmfn.core.words import format_list
from krmfn.discovery.inference import cluster_in, is_object_file
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, parent, relative
from krmfn.files.tree import DiskTree, is_inside
from krmfn.kube import names, skip_marker, stream
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata
from krmfn.kube.checks.types import mistyped
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.kube.resource import Resource
from krmfn.render import deployed, directory, kustomize
from krmfn.render.job import Output
from krmfn.render.kustomize_scan import Scan
from krmfn.render.unit import Unit
from krmfn.repo.working_tree import git
from krmfn.scaffold.conversion import readers
from krmfn.scaffold.conversion.readers import Use
from krmfn.scaffold.conversion.search import Search

_NOTE = re.compile(r"(?i).*\.(?:md|rst|adoc|txt)|(?:.*/)?(?:README|OWNERS)")


class Folder(NamedTuple):
    """Paths are as findings name them, from the working directory."""

    path: str
    namespace: Resource
    objects: list[Resource]  # What it gives now.
    sources: list[Resource]  # The objects as they are written, here or in a shared base.
    files: dict[str, bytes]  # Those of its own that make the objects.
    notes: dict[str, bytes]  # Such as a README. Empty if other files stay, which they may describe.
    others: list[str]  # The files that stay where they are.
    clusters: tuple[str, ...]  # Empty where the repo does not say.
    is_kustomized: bool
    use: Use

    @property
    def name(self) -> str:
        return self.namespace.name


def without_bases(paths: Sequence[str], search: Search) -> list[str]:
    """Leaves out the folders that another of them builds on, and those that are Members' output."""
    jobs = {path: search.job(path) for path in paths if search.is_kustomized(path)}
    search.inventory.jobs.run_all(job for job in jobs.values() if not job.omissions)
    taken = set()
    for path, job in jobs.items():
        objects = () if job.omissions else search.inventory.jobs.output(job).objects
        made = [item for item in objects if item.is_a("Namespace")]
        if len(made) < 2:  # With more, it gathers namespace folders.
            taken |= {parent(file) for file in job.reads} - {path}
        if len(made) == 1 and search.is_output(job.reads):
            taken.add(path)
    return [path for path in paths if path not in taken]


def filtered_by_git(search: Search) -> set[str]:
    """Returns the manifests that Git changes as it commits them, as git-crypt has it do."""
    files = search.files
    attributes = (path for path in files.blobs if path.endswith(".gitattributes"))
    if not any(b"filter=" in files.read(path) for path in attributes):
        return set()
    manifests = "\0".join(search.inventory.context.manifests)
    fields = git(files.label("."), "check-attr", "-z", "--stdin", "filter", stdin=manifests).split(
        "\0"
    )
    values = zip(fields[::3], fields[2::3], strict=False)
    return {path for path, value in values if value not in ("unspecified", "unset")}


def read(path: str, search: Search, filtered: set[str]) -> Folder:
    """`filtered` are the files that Git changes as it commits them. Raises InputError."""
    files, is_kustomized = search.files, search.is_kustomized(path)
    if path == search.inventory.root:
        message = "its manifests are at the top of the repo"
        raise InputError(rules.NOT_ONE_NAMESPACE.found(message, Place(files.label(path))))
    if is_kustomized:
        job = search.job(path)
        inputs, written = sorted(job.reads), list(dict.fromkeys(search.resource_files(job)))
    else:
        inputs = written = _manifests(path, search)
    own = [file for file in inputs if is_inside(file, path)]
    _check_files(inputs, own, files, filtered)
    sources = [item for file in written for item in stream.read(files.source(file))]
    for item in sources:
        _check_source(item)
    output = _built(path, search) if is_kustomized else Output(sources)
    namespace = _the_namespace(output.objects, files.label(path))
    objects = deployed.deployed(Unit("", path, "directory"), [output], KubeAPI()).objects
    use = readers.use_of(path, own, namespace.name, _unplaced(output, objects), search)
    rest = [file for file in files.below(path) if file not in own]
    notes = rest if all(_is_note(file, files) for file in rest) else []
    clusters = {unit.cluster for unit in search.readers(own) if is_inside(unit.path, path)}
    clusters = clusters or {unit.cluster for unit in search.readers(own)} or {cluster_in(path)}
    return Folder(
        files.label(path),
        namespace,
        objects,
        sources,
        {files.label(file): files.read(file) for file in own},
        {files.label(file): files.read(file) for file in notes},
        [files.label(file) for file in rest if not notes],
        () if None in clusters else tuple(sorted(filter(None, clusters))),
        is_kustomized,
        use,
    )


def _manifests(folder: str, search: Search) -> list[str]:
    """A subfolder counts if it has only manifests and notes. Terraform's, say, does not."""
    files = search.files
    parts: dict[str, list[str]] = {}
    for path in files.below(folder):
        name, slash, _ = relative(path, folder).partition("/")
        parts.setdefault(name if slash else "", []).append(path)
    found = [path for path in parts.pop("", ()) if _is_objects(path, files)]
    for paths in parts.values():
        manifests = [path for path in paths if _is_objects(path, files)]
        is_pure = all(path in manifests or _is_note(path, files) for path in paths)
        found += manifests if is_pure and not any(map(search.is_a_root, manifests)) else ()
    # What a deployer leaves out of the folder is not deployed.
    units = [unit for unit in search.readers(found) if unit.deployer]
    read = search.inventory.reads(units)
    if any(unit.deployer and unit.deployer.is_argo for unit in units):
        read -= {path for path in found if skip_marker.MARKER in files.text(path)}
    return [path for path in found if path in read or not units]


def _is_objects(path: str, files: Snapshot) -> bool:
    if path.endswith(KUSTOMIZATION_FILES):
        return True
    return is_manifest(path) and (not files.is_file(path) or files.parse(path, is_object_file))


def _is_note(path: str, files: Snapshot) -> bool:
    """A manifest that is all commented out is one too."""
    if not files.is_file(path):
        return False
    is_blank = is_manifest(path) and not re.search(r"(?m)^[-. \t]*[^-.#\s]", files.text(path))
    return is_blank or bool(_NOTE.fullmatch(path))


def _check_files(inputs: list[str], own: list[str], files: Snapshot, filtered: set[str]) -> None:
    for path in inputs:
        place = Place(files.label(path))
        if not files.is_file(path):
            if path in own:
                message, fix = "this is a link, which would not survive a move", "copy the file in"
                raise InputError(rules.NOT_CONVERTIBLE.found(message, place, fix))
        elif directory.is_encrypted(files.read(path)) or path in filtered:
            message = "Git passes this file through a filter, such as git-crypt"
            raise InputError(rules.FOLDER_ENCRYPTED.found(message, place))


def _check_source(item: Resource) -> None:
    if deployed.is_encrypted(item):
        raise InputError(item.at("sops").breaks(rules.FOLDER_ENCRYPTED, "SOPS has encrypted it"))
    # It would be taken for blank, and filled in.
    if not isinstance((namespace := item.at("metadata", "namespace")).value, str | None):
        raise InputError(namespace.breaks(rules.FIELD_TYPE, *mistyped(namespace, "a string")))


def _built(folder: str, search: Search) -> Output:
    job = search.job(folder)
    if job.omissions and parent(folder) == search.members:
        # As `krmfn build` renders it, which runs krmfn's own functions and refuses any other.
        tree, label = DiskTree(), search.files.label
        scan = Scan(tree, label(folder), label(search.inventory.root))
        return Output(kustomize.build(tree, label(folder), scan))
    if job.omissions:
        message = f"it needs {job.omissions[0].what}, which a Member cannot have"
        fix = "put its objects into the folder as plain manifests, or deploy them apart"
        raise InputError(rules.NOT_CONVERTIBLE.found(message, job.omissions[0].place, fix))
    output = search.inventory.jobs.output(job)
    if has_errors(output.findings):
        raise InputError(*(found for found in output.findings if found.severity == "error"))
    return output


def _the_namespace(objects: Sequence[Resource], folder: str) -> Resource:
    found = [item for item in objects if item.is_a("Namespace")]
    if len(found) != 1:
        what = f"the Namespaces {format_list([item.name for item in found])}"
        message = f"it makes {what if found else 'no Namespace'}"
        raise InputError(rules.NOT_ONE_NAMESPACE.found(message, Place(folder)))
    name = found[0].at("metadata", "name")
    if errors := list(metadata.name(name, names.dns_label, "the namespace")):
        raise InputError(*errors)
    return found[0]


def _unplaced(output: Output, objects: list[Resource]) -> list[Resource]:
    """Returns the objects that leave their namespace to whoever applies them."""
    placed = {(item.kind, item.name) for item in objects if item.namespace}
    return [one for one in output.objects if not one.namespace and (one.kind, one.name) in placed]
