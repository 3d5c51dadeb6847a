"""Makes Members of fitted folders. One namespace on several clusters is one, if it can be."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, same
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.scaffold import member_file
from krmfn.scaffold.conversion import comments
from krmfn.scaffold.conversion.fitting import Fit
from krmfn.scaffold.conversion.folders import Folder
from krmfn.tenancy import layout

_ORDER = (
    "description template tier addons params owners quota limits allow labels annotations patches"
)


class NewMember(NamedTuple):
    name: str
    path: str  # Its folder.
    fits: Sequence[Fit]
    changes: dict[str, bytes | None]

    @property
    def folders(self) -> list[Folder]:
        return [fit.folder for fit in self.fits]

    @property
    def file(self) -> str:
        return os.path.join(self.path, layout.MEMBER_FILES[0])

    @property
    def staying(self) -> list[str]:
        """The files that are left behind in the old folders."""
        return [path for one in self.folders if one.path != self.path for path in one.others]

    def paths(self) -> list[str]:
        return [folder.path for folder in self.folders]


def members_of(fits: Sequence[Fit], root: str) -> list[NewMember]:
    """The folders all make one namespace. Raises InputError."""
    first, name = fits[0], fits[0].folder.name
    _check_apart([fit.folder for fit in fits])
    home = layout.members_path(root, name)
    is_free = not os.path.lexists(home) or any(fit.folder.path == home for fit in fits)
    # A manifest beside a Member goes to each of its clusters.
    if not first.folder.clusters or (is_free and all(fit.files == first.files for fit in fits)):
        return [_member(name, fits, root)]
    clusters = [fit.folder.clusters[0].lower() for fit in fits]
    hosts = [cluster.partition(".")[0] for cluster in clusters]
    suffixes = hosts if len(set(hosts)) == len(hosts) else clusters
    names = (re.sub("[^a-z0-9]+", "-", f"{name}-{suffix}")[:63].strip("-") for suffix in suffixes)
    return [_member(name, [fit], root) for name, fit in zip(names, fits, strict=True)]


def _changes(member: NewMember, root: str) -> dict[str, bytes | None]:
    gone = {path: None for one in member.folders for path in (*one.files, *one.notes)}
    files = {os.path.join(member.path, name): raw for name, raw in member.fits[0].files.items()}
    spec = _spec(member)
    remarks = list(dict.fromkeys(comment for fit in member.fits for comment in fit.comments))
    text = comments.placed(member_file.text(member.name, spec), remarks)
    return {**gone, **files, member.file: (member_file.schema_line(root) + text).encode()}


def _member(name: str, fits: Sequence[Fit], root: str) -> NewMember:
    """A folder that is among the members already stays where it is."""
    paths = [fit.folder.path for fit in fits]
    inside = (path for path in paths if os.path.dirname(path) == layout.members_path(root))
    path = next(inside, layout.members_path(root, name))
    if path not in paths and os.path.lexists(path):
        message = f"{path} exists already"
        raise InputError(rules.MEMBER_NAME_TAKEN.found(message, Place(paths[0])))
    member = NewMember(name, path, fits, {})
    return member._replace(changes=_changes(member, root))


def _check_apart(folders: Sequence[Folder]) -> None:
    clusters = [cluster for folder in folders for cluster in folder.clusters]
    is_apart = all(folder.clusters for folder in folders) and len(set(clusters)) == len(clusters)
    if len(folders) > 1 and not is_apart:
        paths = " and ".join(folder.path for folder in folders)
        message = f"{paths} make the same namespace, and are not known to be for other clusters"
        fix = "give each its `cluster` in the Platform's `units`, or remove one"
        raise InputError(rules.MEMBER_NAME_TAKEN.found(message, folders[0].namespace.place(), fix))


def _spec(member: NewMember) -> Data:
    specs = [dict(_fields(fit.spec, member.path)) for fit in member.fits]
    shared = _shared(specs)
    entries: list[tuple[Data, list[str]]] = []
    for fit, spec in zip(member.fits, specs, strict=True):
        own = _without(spec, shared)
        if alike := next((clusters for other, clusters in entries if same(own, other)), None):
            alike += fit.folder.clusters
        else:
            entries.append((own, list(fit.folder.clusters)))
    name = member.folders[0].name
    pins = [{"name": name, "clusters": clusters, **own} for own, clusters in entries if clusters]
    return shared | {"namespaces": pins}


def _fields(spec: Data, folder: str) -> Iterator[tuple[str, object]]:
    spec = spec | {"template": member_file.template_from(folder, spec["template"])}
    return ((key, spec[key]) for key in _ORDER.split() if spec.get(key))


def _shared(maps: Sequence[Data]) -> Data:
    """Returns what all have alike. An entry of `namespaces` merges its maps into these."""
    shared = {}
    for key, value in maps[0].items():
        values = [one.get(key) for one in maps]
        if all(same(value, other) for other in values):
            shared[key] = value
        elif all(isinstance(other, dict) for other in values):
            shared |= {key: inner} if (inner := _shared([one[key] for one in maps])) else {}
    return shared


def _without(whole: Data, shared: Data) -> Data:
    return {
        key: _without(value, shared[key]) if key in shared else value
        for key, value in whole.items()
        if not (key in shared and same(value, shared[key]))
    }
