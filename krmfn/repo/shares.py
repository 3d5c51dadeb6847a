"""Builds many members on all cores, with the result that one process would give.

Each process renders, evaluates and writes a share, and returns the members that have no finding.
The others, and those that may conflict across shares, then take the usual way together. So all
findings come from one evaluation, in its order.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from krmfn.core import processes
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.engine import footprints
from krmfn.engine.cluster import Cluster
from krmfn.engine.footprints import Measure
from krmfn.files.tree import DiskTree
from krmfn.kube import skip_marker, stream
from krmfn.render.renderers import render, render_all
from krmfn.render.unit import Progress, Rendered, Unit
from krmfn.repo.build import Build, Passed
from krmfn.tenancy.tenant import on_cluster

LEAST = 100  # Members for one process. With fewer, it takes longer to start than it saves.
_PATIENCE = 20  # So many more members may have findings than have none.


def build(
    empty: Build,
    units: Sequence[Unit],
    clusters: Mapping[str, Cluster],
    progress: Progress | None = None,
) -> Build:
    """Renders the units into `empty`. `clusters` are those to evaluate for and to write for."""
    repo = empty.repo
    requests = [index for index, unit in enumerate(units) if unit.renderer == "member"]
    passed: dict[int, Passed] = {}
    if processes.count(requests, LEAST) > 1 and footprints.are_enough(repo.platform):
        builder = _Builder(empty, units, clusters)
        for share in processes.map_shares(builder.share, requests, LEAST):
            passed |= share

    def rendered(indexes: Sequence[int]) -> dict[int, Rendered]:
        chosen = render_all([units[index] for index in indexes], repo, progress)
        return dict(zip(indexes, chosen, strict=True))

    rest = rendered([index for index in range(len(units)) if index not in passed])
    if passed:
        measure, known = Measure(repo.platform), {at: one.footprint for at, one in passed.items()}
        others = (measure.footprint(one.tenants) for one in rest.values())
        rest |= rendered(sorted(footprints.rivals(known, others) | footprints.leaders(known)))
    return empty._replace(
        units=[rest[index] for index in sorted(rest)],
        passed={index: one for index, one in passed.items() if index not in rest},
    )


class _Builder:
    def __init__(
        self, empty: Build, units: Sequence[Unit], clusters: Mapping[str, Cluster]
    ) -> None:
        self._empty, self._units, self._measure = empty, units, Measure(empty.repo.platform)
        self._evaluators: dict[str, Callable[[Build], list[Finding]]] = {
            name: empty.evaluator(cluster) for name, cluster in clusters.items()
        }
        self._without_members = self._findings(empty)
        self._lead = 0  # How many more members have passed in this process than have not.

    def share(self, indexes: Sequence[int]) -> dict[int, Passed]:
        """Gives up once most members have findings, since each of those is built twice."""
        if self._lead < -_PATIENCE:
            return {}
        passed = self._passed(indexes)
        if isinstance(tree := self._empty.repo.tree, DiskTree):
            tree.forget_documents()
        self._lead += 2 * len(passed) - len(indexes)
        return passed

    def _passed(self, indexes: Sequence[int]) -> dict[int, Passed]:
        members = [render(self._units[index], self._empty.repo) for index in indexes]
        findings = self._findings(self._empty._replace(units=members)) - self._without_members
        faulty = {finding.member for finding in findings}
        passed = {}
        if faulty.issubset(one.member for one in members):  # Or any of them may be the cause.
            for index, one in zip(indexes, members, strict=True):
                texts = None if one.findings or one.member in faulty else self._texts(one)
                if texts is not None:
                    passed[index] = Passed(one.member, texts, self._measure.footprint(one.tenants))
        return passed

    def _findings(self, built: Build) -> set[Finding]:
        return {finding for evaluate in self._evaluators.values() for finding in evaluate(built)}

    def _texts(self, member: Rendered) -> dict[str, list[str]] | None:
        """Returns None if what is printed for it may depend on the other members."""
        if "" in self._evaluators and any(tenant.clusters for tenant in member.tenants):
            return None
        names = [name for name in self._evaluators if on_cluster(member.tenants, name)]
        with suppress(InputError):
            texts = {name: stream.documents(member.deployed(name)) for name in names}
            if not any(skip_marker.MARKER in text for own in texts.values() for text in own):
                return texts
        return None
