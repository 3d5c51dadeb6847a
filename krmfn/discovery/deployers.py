"""Follows Argo CD and Flux down from what is applied by hand, through apps of apps."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.discovery import applicationset, argocd, flux, inference
from krmfn.discovery.context import Context
from krmfn.files.snapshot import ancestors, parent
from krmfn.kube.resource import Resource
from krmfn.render import kustomization
from krmfn.render.jobs import Jobs
from krmfn.render.source import Directory, Source
from krmfn.render.unit import IN_CLUSTER, Deployer, Unit

ARGO_GROUP = "argoproj.io"

_ARGO_KIND = re.compile(r"kind\W+Application(?:Set)?\b")
_URL = re.compile(r"""\b(?:repoURL|url)["']? *: *["']?([^\s"',}]+)""")
_MAX_UNITS = 20_000


class Root(NamedTuple):
    """Deployers that nothing in the repo deploys."""

    file: str  # Where they start: a manifest, a kustomization or a Chart.yaml.
    unit: Unit | None  # Has them. None if one of them takes that over.
    objects: Sequence[Resource]
    cluster: str = IN_CLUSTER


class Deployers:
    def __init__(self, context: Context, jobs: Jobs) -> None:
        self._context, self._jobs = context, jobs
        self._last: tuple[object, list[Unit]] | None = None
        self._fetches = jobs.options.fetcher is not None
        files = context.snapshot
        argo = context.mentioning(f"{ARGO_GROUP}/v1alpha1")
        releases = context.mentioning(f"{flux.HELM_GROUP}/v")
        # Only a unit that reads one of these files is rendered to find deployers.
        self.files = {
            *(path for path in argo if _ARGO_KIND.search(files.text(path))),
            *context.mentioning(f"{flux.KUSTOMIZE_GROUP}/v"),
            *(path for path in releases if self._fetches or "GitRepository" in files.text(path)),
        }
        sources = {*self.files, *context.mentioning("GitRepository")}
        context.origin.expect({url for path in sources for url in _URL.findall(files.text(path))})

    def roots(self, candidates: Sequence[Source], known: Mapping[str, Root]) -> list[Root]:
        """Returns those that no other leads to. `known` are the base's, by their files."""
        seeds = list(self._seeds(candidates, known))
        assumed = -1
        while assumed < (assumed := len(self._context.origin.assumed)):
            reached = {seed.file: self.follow([seed]) for seed in seeds}
        reads = {file: self._jobs.reads(units) for file, units in reached.items()}
        claimed = Counter(path for paths in reads.values() for path in paths & reads.keys())
        roots: list[Root] = []
        for seed in seeds:
            file = seed.file
            others = (other for other in reads if file in reads[other]) if claimed[file] else ()
            is_below = any(other not in reads[file] for other in others if other != file)
            if not (is_below or any(file in reads[root.file] for root in roots)):
                roots.append(self._self_managed(seed) if file in reads[file] else seed)
        return _named(self._without_unlisted(roots, reached), reached, known)

    def follow(self, roots: Sequence[Root]) -> list[Unit]:
        """Returns the units of the roots' deployers, and of all that those deploy in turn.

        The context then has the findings of this call alone. Most repos have one root, which
        `roots` has just followed.
        """
        question = (list(roots), len(self._context.origin.assumed))
        if self._last is None or self._last[0] != question:
            self._context.forget_findings()
            self._last = question, self._follow(roots)
        return self._last[1]

    def _follow(self, roots: Sequence[Root]) -> list[Unit]:
        found: dict[object, Unit] = {}
        level = [
            unit
            for root in roots
            for unit in self._units(root.objects, root.unit, root.cluster, root.file)
        ]
        while level:
            fresh = [unit for unit in level if found.setdefault(key_of(unit), unit) is unit]
            if len(found) > _MAX_UNITS:
                message = f"the deployers make more than {_MAX_UNITS:,} units"
                raise InputError(rules.RENDER_FAILED.found(message, Place(roots[0].file)))
            holders = [
                unit for unit in fresh if not self.files.isdisjoint(self._jobs.reads([unit]))
            ]
            self._jobs.run_all(job for unit in holders for job in self._jobs.of(unit))
            level = [
                child
                for unit in holders
                for child in self._units(self._jobs.objects(unit), unit, unit.cluster or "", "")
            ]
        return list(found.values())

    def _seeds(self, candidates: Sequence[Source], known: Mapping[str, Root]) -> Iterator[Root]:
        jobs, units = self._jobs, {}
        for source in candidates if self.files or known else ():
            is_file = isinstance(source, Directory)
            file = source.files[0] if isinstance(source, Directory) else jobs.main_file(source)
            path = file if is_file else source.path
            unit = inference.units([source])[0]._replace(name=path, path=path, cluster=IN_CLUSTER)
            if file in known or not self.files.isdisjoint(jobs.reads([unit])):
                units[file] = unit
        jobs.run_all(job for unit in units.values() for job in jobs.of(unit))
        for file, unit in units.items():
            output = jobs.output(jobs.of(unit)[0])
            if output.has_failed and file in known:  # The cluster keeps the deployers that it has.
                yield Root(file, unit, known[file].objects)
            elif any(map(is_deployer, output.objects)):
                yield Root(file, unit, output.objects)
        for file, first in flux.bootstraps(self._context):
            yield Root(file, None, [first])

    def _self_managed(self, seed: Root) -> Root:
        """Starts from the deployer that leads back to the seed, so the others have a parent."""
        deployers = [item for item in seed.objects if is_deployer(item)]
        others = [item for item in seed.objects if not is_deployer(item)]
        for item in deployers:
            start = seed._replace(unit=None, objects=[item, *others])
            if seed.file in self._jobs.reads(self.follow([start])):
                return start
        return seed

    def _without_unlisted(self, roots: list[Root], reached: dict[str, list[Unit]]) -> list[Root]:
        """A file that a deployed folder leaves out is switched off, and not applied by hand."""
        deployed = {
            unit.path: root.file
            for root in roots
            for unit in reached[root.file]
            if unit.path != "." and not self.files.isdisjoint(self._jobs.reads([unit]))
        }
        listing = {
            parent(file): root.file
            for root in roots
            for file in self.files
            & self._jobs.reads([*reached[root.file], *filter(None, [root.unit])])
            if file != root.file and kustomization.file_in(self._context.snapshot, parent(file))
        }

        def is_unlisted(root: Root) -> bool:
            owners = {listing.get(parent(root.file)), *map(deployed.get, ancestors(root.file))}
            return root.unit is not None and bool(owners - {None, root.file})

        return [root for root in roots if not is_unlisted(root)]

    def _units(
        self, objects: Sequence[Resource], holder: Unit | None, cluster: str, file: str
    ) -> Iterator[Unit]:
        context = self._context
        for item in filter(is_deployer, objects):
            place = item.place() or Place(context.snapshot.label(file))
            made: list[tuple[Resource, Resource | None]] = [(item, None)]
            context.assumptions = {}
            if item.kind == "ApplicationSet":
                context.sets[cluster, item.identity] = item
                made = [(one, item) for one in applicationset.applications(item, place, context)]
            shared = context.assumptions
            for resource, generator in made:
                context.assumptions = dict(shared)
                deployer = Deployer(resource, place, cluster, holder, generator)
                if unit := (
                    argocd.unit(deployer, context)
                    if deployer.is_argo
                    else flux.unit(deployer, objects, context, self._fetches)
                ):
                    yield unit._replace(assumptions=list(context.assumptions))


def is_deployer(item: Resource) -> bool:
    return (item.group, item.kind) in (
        (ARGO_GROUP, "Application"),
        (ARGO_GROUP, "ApplicationSet"),
        (flux.KUSTOMIZE_GROUP, "Kustomization"),
        (flux.HELM_GROUP, "HelmRelease"),
    )


def key_of(unit: Unit) -> tuple[str, ...]:
    """Identifies a unit across revisions."""
    if (deployer := unit.deployer) is None:
        return (unit.path, unit.name if unit.member else "", unit.built_for)
    item = deployer.resource
    # A file for `kubectl apply` or `argocd app create` may leave out the usual namespace.
    namespace = item.namespace or ("argocd" if deployer.is_argo else "")
    return (deployer.cluster, item.kind, namespace, item.name)


def _named(
    roots: list[Root], reached: dict[str, list[Unit]], known: Mapping[str, Root]
) -> list[Root]:
    """Roots that make the same deployer cannot be in one cluster, so each is named for its path."""
    counts = Counter(key_of(unit) for root in roots for unit in reached[root.file])
    named = []
    for root in roots:
        name = inference.cluster_in(parent(root.file))
        is_flux = any(item.group == flux.KUSTOMIZE_GROUP for item in root.objects)
        if any(counts[key_of(unit)] > 1 for unit in reached[root.file]):
            name = name or parent(root.file).removesuffix(f"/{flux.SYSTEM}")
        elif not is_flux:
            name = None
        cluster = known[root.file].cluster if root.file in known else name or IN_CLUSTER
        unit = root.unit and root.unit._replace(cluster=cluster)
        # The units that were followed have the root's own as their parent.
        named.append(root if cluster == root.cluster else root._replace(cluster=cluster, unit=unit))
    return named
