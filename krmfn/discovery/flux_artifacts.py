"""Where the files of an ExternalArtifact come from, if an ArtifactGenerator copies them."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from krmfn.discovery.context import Context
from krmfn.files.snapshot import join
from krmfn.files.tree import is_inside
from krmfn.kube.resource import Field, Resource

_KIND = "ArtifactGenerator"
# As with `cp -r`, `a/` copies the folder and `a/**` what is in it.
_FROM = re.compile(r"@([^/]+)/((?:[^*?\[{/]+/)*)(\*\*)?")
_TO = re.compile(r"@artifact/((?:[^{/]+/)*)")


class _Copy(NamedTuple):
    alias: str
    top: str  # The source's folder that the top of the artifact stands for.
    target: str  # The folder in the artifact.


def definitions(
    name: str, siblings: Sequence[Resource], context: Context
) -> list[tuple[str, Field, Field]]:
    """Returns each generator of the artifact: its file, its sources, and the artifact's entry."""
    beside = [("", item) for item in siblings if item.kind == _KIND]
    return [
        (file, item.at("spec", "sources"), artifact)
        for file, item in beside or context.written(_KIND, _KIND)
        for artifact in item.at("spec", "artifacts")
        if artifact["name"].text == name
    ]


def original(
    name: str, path: str, siblings: Sequence[Resource], context: Context
) -> tuple[Field, str] | None:
    """Returns the source and its folder that `path` in the artifact is a copy of.

    That is known if the copies are whole folders of one source, laid out as they were there.
    """
    if len(found := definitions(name, siblings, context)) != 1:
        return None
    file, sources, artifact = found[0]
    context.reads.update(filter(None, [file]))
    copies = [_whole_folder(entry) for entry in artifact["copy"]]
    tops = {(copy.alias, copy.top) for copy in copies if copy}
    is_copied = any(is_inside(path, copy.target) for copy in copies if copy)
    if not (all(copies) and len(tops) == 1 and is_copied):
        return None
    alias, top = tops.pop()
    named = (source for source in sources if source["alias"].text == alias)
    return next(((source, join(top, path)) for source in named), None)


def _whole_folder(entry: Field) -> _Copy | None:
    """Returns None for a copy that picks, merges or renames files."""
    old, new = _FROM.fullmatch(entry["from"].text), _TO.fullmatch(entry["to"].text)
    if not (old and new) or entry["exclude"] or entry["strategy"].text not in ("", "Overwrite"):
        return None
    folder = PurePosixPath(old[2])
    target = PurePosixPath(new[1], "" if old[3] else folder.name)
    depth = len(folder.parts) - len(target.parts)
    if folder.parts[depth:] != target.parts:
        return None
    return _Copy(old[1], join(".", *folder.parts[:depth]), str(target))
