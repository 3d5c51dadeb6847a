"""Tells helm the version and the APIs of the cluster, as Argo CD and Flux do."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from krmfn.files.snapshot import Blob
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.render.job import Job
from krmfn.render.source import Capabilities, Helm, Kustomize

APIFinder = Callable[[str | None], KubeAPI]  # Takes a unit's cluster.

# As in `.Capabilities.APIVersions.Has "example.com/v1"`, or a call of a chart's helper for that.
_ASKED_GROUP = re.compile(rb'(?i)APIVersions.{1,80}?["`]([a-z0-9-]+\.[a-z0-9.-]+)/v\d')


def of_api(api: KubeAPI) -> Capabilities:
    """Argo CD leaves out a vendor's suffix, which charts would take for a pre-release."""
    version = re.split("[-+]", api.schema.release)[0]
    return Capabilities(f"v{version}", _names([*api.served, *_custom_kinds(api.crds)]))


class Served:
    """`written` takes an API group, and returns the CRDs that the repo's files have for it."""

    def __init__(self, api_of: APIFinder, written: Callable[[str], Sequence[Resource]]) -> None:
        self._api_of, self._written = api_of, written
        self.on = cache(lambda cluster: of_api(api_of(cluster)))

    def flags(self, job: Job, source: Helm | Kustomize) -> list[str]:
        own, served = source.capabilities, self.on(job.cluster)
        prefix = "--" if isinstance(source, Helm) else "--helm-"
        apis = own.apis or (*served.apis, *self._from_the_repo(job))
        return [
            f"{prefix}kube-version={own.version or served.version}",
            *(f"{prefix}api-versions={name}" for name in dict.fromkeys(apis)),
        ]

    def _from_the_repo(self, job: Job) -> tuple[str, ...]:
        """CRDs are long, so only the groups that the charts ask about are read."""
        if self._api_of(job.cluster).state:  # A snapshot has all that there are.
            return ()
        store, contents = job.snapshot.store, job.files.values()
        store.preload(one for one in contents if isinstance(one, Blob))
        texts = (store.read(one) if isinstance(one, Blob) else one for one in contents)
        groups = {group.decode() for text in texts for group in _ASKED_GROUP.findall(text)}
        return _names(_custom_kinds(crd for group in groups for crd in self._written(group)))


def _custom_kinds(crds: Iterable[Resource]) -> Iterator[tuple[str, str]]:
    for spec in (crd.at("spec") for crd in crds):
        for version in (version for version in spec["versions"] if version["served"]):
            yield f"{spec['group'].text}/{version['name'].text}", spec["names"]["kind"].text


def _names(kinds: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    return tuple(
        sorted({name for version, kind in kinds for name in (version, f"{version}/{kind}")})
    )
