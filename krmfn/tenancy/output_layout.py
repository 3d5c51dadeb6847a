"""Rendered output has a folder for each of a Platform's `clusters`, and with none it is flat."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.words import pluralize
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform

FLAT = ""  # Stands for the cluster where the Platform lists none.


def cluster_folders(platform: Platform, chosen: str) -> list[str]:
    """Returns the clusters to write: the chosen one, or else all. Raises InputError."""
    seen: dict[str, str] = {}
    for name, entry in platform.clusters.items():
        # Some file systems ignore case.
        first = seen.setdefault(name.lower(), name)
        clash = f"the clusters {first} and {name} would share a folder" if first != name else ""
        if problem := why_no_folder(name) or clash:
            fix = "give it a name such as prod, and let `server` match Argo CD's destination"
            raise InputError(entry["name"].breaks(rules.INVALID_PLATFORM, problem, fix))
    return [chosen] if chosen else list(platform.clusters) or [FLAT]


def cluster_of(path: str, platform: Platform) -> str:
    """Returns the cluster that a file was written for, by `build --out` or under kpt."""
    *above, name = path.split(os.sep)
    cluster = above[-2] if len(above) > 1 and name == layout.RENDERED_FILE else FLAT
    is_known = cluster in platform.clusters or above[:-2] == [layout.RENDERED]
    return cluster if is_known else FLAT


def by_cluster(items: Iterable[Resource], platform: Platform) -> dict[str, list[Resource]]:
    found: dict[str, list[Resource]] = {}
    for item in items:
        found.setdefault(cluster_of(item.file, platform), []).append(item)
    return found


def of_other_layout(files: Sequence[str], platform: Platform) -> Iterator[Finding]:
    """Warns of the files from before the Platform listed clusters, or from when it did."""
    if files:
        listed = "no clusters" if platform.clusters else "clusters"
        message = (
            f"not updated: {pluralize(len(files), 'file')} from when the Platform listed {listed}"
        )
        yield rules.OLD_OUTPUT_LAYOUT.found(message, Place(min(files)))


def why_no_folder(cluster: str) -> str | None:
    """A name must not lead to another folder, or hide its own, or be a pattern to Argo CD."""
    if re.fullmatch(r"(?a)\w[\w.@-]{0,252}", cluster):
        return None
    return (
        f"the cluster's name {cluster!r} cannot name a folder: it must start with a letter or "
        "digit, and may also have '-', '_', '.' and '@'"
    )
