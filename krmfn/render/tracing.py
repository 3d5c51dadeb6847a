"""A program's output has no file or line. This finds a finding's value in the program's input."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import combinations_with_replacement

from krmfn.core.findings import Finding
from krmfn.files.manifests import is_manifest
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.directory import read_objects
from krmfn.render.jobs import Jobs


def tracer(
    state: Deployed, jobs: Jobs, changed: Collection[str] = ()
) -> Callable[[Finding], Finding]:
    """The `changed` files are searched first. It builds an index, so keep it for the unit."""
    return _Tracer(state, jobs, changed).trace


class _Tracer:
    def __init__(self, state: Deployed, jobs: Jobs, changed: Collection[str]) -> None:
        self._state, self._jobs, self._changed = state, jobs, changed
        self._written: dict[str, dict[str, list[tuple[int, Resource]]]] = {}

    def trace(self, finding: Finding) -> Finding:
        has_line = finding.place and finding.place.line
        if has_line or (built := self._built.get(finding.resource)) is None:
            return finding
        value, by_name = built.at(*finding.field).value, self._of_kind(built.kind)
        # kustomize may have added to an object's name.
        names: Iterable[str] = filter(built.name.__contains__, by_name)
        if len(by_name) > len(built.name) ** 2:
            ends = combinations_with_replacement(range(len(built.name) + 1), 2)
            names = {built.name[start:end] for start, end in ends}
        for _, item in sorted(one for name in names for one in by_name.get(name, ())):
            if item.at(*finding.field).value == value:
                return finding._replace(place=item.place(*finding.field) or finding.place)
        return finding

    @cached_property
    def _built(self) -> dict[object, Resource]:
        return {item.ref: item for item in reversed(self._state.objects)}

    def _of_kind(self, kind: str) -> dict[str, list[tuple[int, Resource]]]:
        """Returns the objects in the unit's files by name, each with its rank in the search."""
        if kind not in self._written:
            files, by_name = self._jobs.snapshot, self._written.setdefault(kind, {})
            paths = filter(is_manifest, self._jobs.reads([self._state.unit]))
            items = (
                item
                for path in sorted(paths, key=lambda path: (path not in self._changed, path))
                if files.is_file(path) and kind.encode() in files.read(path)
                for item in files.parse(path, read_objects)[0]
            )
            for rank, item in enumerate(item for item in items if item.kind == kind):
                by_name.setdefault(item.name, []).append((rank, item))
        return self._written[kind]
