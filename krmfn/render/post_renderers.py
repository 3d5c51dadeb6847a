"""Does to helm's output what a Flux HelmRelease asks for, with the real kustomize."""

import re
from collections.abc import Callable

from krmfn.core.cache import Results
from krmfn.core.findings import Place
from krmfn.kube import stream
from krmfn.kube.hooks import HELM_HOOK
from krmfn.kube.resource import Resource
from krmfn.render import programs
from krmfn.render.flux_kustomization import with_metadata
from krmfn.render.job import Job, as_text
from krmfn.render.source import PostRenderers

Reader = Callable[[bytes, Place], list[Resource]]

_FIRST_TEMPLATE = re.compile(rb"(?m)^---\n# Source: \S+/templates/|\Z")


def apply(
    renderers: PostRenderers, raw: bytes, job: Job, place: Place, read: Reader, cache: Results
) -> list[Resource]:
    """helm prints the files of crds/ first, and no post-renderer sees those."""
    end = next(_FIRST_TEMPLATE.finditer(raw)).start()
    crds, objects, hooks = read(raw[:end], place), read(raw[end:], place), []
    if not renderers.takes_hooks:
        hooks = [item for item in objects if HELM_HOOK in item.annotations]
        objects = [item for item in objects if HELM_HOOK not in item.annotations]
    for fields in renderers.kustomizations:
        step = Job(job.source, job.place, job.snapshot)
        step.files = {
            "chart.yaml": stream.write(objects).encode(),
            "kustomization.yaml": as_text(fields | {"resources": ["chart.yaml"]}).encode(),
        }
        command = [*programs.kustomize("a HelmRelease with postRenderers"), "."]
        objects = read(programs.run_once("kustomize", command, step, place, cache), place)
    return [*crds, *(with_metadata(item, renderers.metadata) for item in objects), *hooks]
