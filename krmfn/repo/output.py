"""The output folder of `build --out`: one file for each member, or for each in each cluster.

Other files are not touched. Nor are those of the other layout, which a deployer may still read.
"""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence

from krmfn.core import atomic, rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding, Place
from krmfn.kube import stream
from krmfn.repo.build import Build, Passed
from krmfn.tenancy import layout, output_layout
from krmfn.tenancy.output_layout import FLAT
from krmfn.tenancy.tenant import on_cluster
from krmfn.yaml import writer

Pending = dict[str, str | None]  # The new text of each outdated file, or None for one to delete.


class Output:
    """With a `chosen` cluster, only that one's files count. Raises UsageError and InputError."""

    def __init__(self, built: Build, folder: str, chosen: str) -> None:
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
        self._built, self._folder, self._is_chosen = built, folder, bool(chosen)
        self.clusters = output_layout.cluster_folders(built.repo.platform, chosen)
        self._is_flat = self.clusters == [FLAT]
        self._present = {FLAT: _entries(folder)}
        for name in self._present[FLAT]:
            path = os.path.join(folder, name)
            if not (output_layout.why_no_folder(name) or os.path.islink(path)):
                self._present[name] = _entries(path)
        lists = [self._present[FLAT]] if self._is_flat else self._present.values()
        self._names = {name for names in lists for name in names}

    def file(self, cluster: str, member: str) -> str:
        return os.path.join(self._folder, cluster, member, layout.RENDERED_FILE)

    def changes(self, findings: Mapping[str, Sequence[Finding]]) -> Pending:
        """Takes the findings by cluster.

        Where a member has an error, it keeps its file. An error of no member keeps them all.
        """
        failing = {
            cluster: {finding.member for finding in found if finding.severity == "error"}
            for cluster, found in findings.items()
        }
        wanted: Pending = {}
        for cluster, members in failing.items():
            wanted |= dict.fromkeys(self._removable([cluster], members))
            wanted |= self._texts(cluster, members)
        if not (self._is_flat or self._is_chosen):
            gone = sorted(self._present.keys() - {FLAT, *self.clusters})
            wanted |= dict.fromkeys(self._removable(gone, set[str]().union(*failing.values())))
        pending = {
            path: text for path, text in wanted.items() if _read(path) != (text and text.encode())
        }
        for folder in () if self._is_flat else map(os.path.dirname, pending):
            for link in filter(os.path.islink, (os.path.dirname(folder), folder)):
                raise UsageError(f"nothing is written, since {link} is a link; remove it")
        return pending

    def apply(self, pending: Pending) -> None:
        atomic.write_all({path: text for path, text in pending.items() if text is not None})
        for path in (path for path, text in pending.items() if text is None):
            os.remove(path)
            with contextlib.suppress(OSError):  # A folder stays while it has other files in it.
                os.rmdir(folder := os.path.dirname(path))
                if not self._is_flat:
                    os.rmdir(os.path.dirname(folder))

    def stale_findings(self, pending: Pending) -> Iterator[Finding]:
        gone = "is gone" if self._is_flat else "is gone, or no longer goes to this cluster"
        for path, text in pending.items():
            state = "is out of date" if os.path.exists(path) else "is missing"
            message = f"this file's member {gone}" if text is None else f"this file {state}"
            yield rules.STALE_OUTPUT.found(message, Place(path))

    def of_other_layout(self) -> Iterator[Finding]:
        files = (
            self.file(cluster, member)
            for cluster, members in self._present.items()
            for member in (members if (cluster == FLAT) != self._is_flat else ())
        )
        left = list(filter(os.path.isfile, files))
        return output_layout.of_other_layout(left, self._built.repo.platform)

    def _removable(self, clusters: Sequence[str], failing: set[str]) -> list[str]:
        """Returns the clusters' files, but for those that an error keeps."""
        built = self._built
        # A broken folder with no output of its own name may be the source of any other file.
        broken = {unit.name for unit, tenants, *_ in built.units if not tenants} & failing
        if "" in failing or not broken.issubset(self._names):
            return []
        kept = failing | {one.unit.name for one in built.units if one.member in failing}
        own = {one.member for one in built.units if one.tenants}
        return [
            self.file(cluster, name)
            for cluster in clusters
            for name in self._present.get(cluster, ())
            if name not in kept and (built.is_whole_repo or name in own)
        ]

    def _texts(self, cluster: str, failing: set[str]) -> dict[str, str]:
        texts = {}
        for one in (one for one in self._built.in_order if failing.isdisjoint(("", one.member))):
            if isinstance(one, Passed):
                if cluster in one.documents:
                    texts[self.file(cluster, one.member)] = writer.join(one.documents[cluster])
            elif on_cluster(one.tenants, cluster):
                texts[self.file(cluster, one.member)] = stream.write(one.deployed(cluster))
        return texts


def _entries(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
