"""The annotations that kustomize and kpt put on objects, and which objects are only config."""

import os
from collections.abc import Iterable
from functools import lru_cache

from krmfn.core.data import Data, drop, put
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.resource import Resource

PATH = ("internal.config.kubernetes.io/path", "config.kubernetes.io/path")
INDEX = ("internal.config.kubernetes.io/index", "config.kubernetes.io/index")
PACKAGE_PATH = "internal.config.kubernetes.io/package-path"
KUSTOMIZE_ID = "kustomize.config.k8s.io/id"
FUNCTION = ("config.kubernetes.io/function", "config.k8s.io/function")
LOCAL_CONFIG = "config.kubernetes.io/local-config"
KUSTOMIZATION_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")

_INTERNAL = "internal.config.kubernetes.io/"
_LEGACY = frozenset((PATH[1], INDEX[1], KUSTOMIZE_ID, "config.k8s.io/id"))
_OF_CONFIGS = frozenset((LOCAL_CONFIG, *FUNCTION))
_KUSTOMIZE_GROUP = "kustomize.config.k8s.io"
_FUNCTION_GROUPS = ("krm.kcl.dev", "kpt.dev", "fn.kpt.dev")


def of(resource: Resource) -> Data:
    """Returns the annotations by which kustomize or kpt tracks this object."""
    entries = resource.annotations.items()
    return {key: value for key, value in entries if key in _LEGACY or key.startswith(_INTERNAL)}


def annotation(resource: Resource, names: tuple[str, ...]) -> str:
    """Returns the value of the first of these annotations that is set."""
    annotations = resource.annotations
    return next((str(annotations[name]) for name in names if annotations.get(name) is not None), "")


def stripped(resource: Resource) -> Resource:
    """Removes the tracking annotations, so that a copy is not mistaken for the original."""
    tracking = of(resource)
    if not tracking:
        return resource
    others = {key: value for key, value in resource.annotations.items() if key not in tracking}
    data = put(resource.data, ANNOTATIONS, others) if others else drop(resource.data, ANNOTATIONS)
    return resource.edited(data if data["metadata"] else drop(data, ("metadata",)))


def annotated(resource: Resource, annotations: Data) -> Resource:
    return resource.put(ANNOTATIONS, resource.annotations | annotations)


def is_krmfn_kind(resource: Resource) -> bool:
    """Returns whether it is a krmfn kind, even with a misspelt apiVersion, which is an error."""
    return "krmfn" in resource.api_version.lower()


def is_kustomization(resource: Resource) -> bool:
    if not resource.api_version:
        # What kustomize prints has its kustomization for a file too.
        return _is_named_so(resource.file) and resource.kind in ("", "Kustomization", "Component")
    return resource.group == _KUSTOMIZE_GROUP


@lru_cache(maxsize=16)
def _is_named_so(file: str) -> bool:
    return os.path.basename(file) in KUSTOMIZATION_FILES


def is_local(resource: Resource) -> bool:
    """Returns whether it is local config. To kustomize, any value but "false" means so."""
    return resource.annotations.get(LOCAL_CONFIG, "false") not in ("false", False)


def is_function_config(resource: Resource) -> bool:
    runs_function = resource.annotations and not resource.annotations.keys().isdisjoint(FUNCTION)
    return bool(runs_function) or resource.group in _FUNCTION_GROUPS or is_krmfn_kind(resource)


def is_deployable(resource: Resource) -> bool:
    """Returns whether the object is meant for a cluster, and not for a tool."""
    if _is_for_clusters(resource.api_version) and _OF_CONFIGS.isdisjoint(resource.annotations):
        return True  # The common case, quickly.
    return not (is_local(resource) or is_function_config(resource) or is_kustomization(resource))


@lru_cache(maxsize=256)
def _is_for_clusters(api_version: str) -> bool:
    bare = Resource({"apiVersion": api_version})
    return bool(api_version) and not (is_function_config(bare) or is_kustomization(bare))


def patch_files(resources: Iterable[Resource]) -> set[str]:
    """Returns the files that kustomizations list as patches. They hold partial objects."""
    return {
        os.path.normpath(os.path.join(os.path.dirname(item.file), (entry["path"] or entry).text))
        for item in filter(is_kustomization, resources)
        for key in ("patches", "patchesStrategicMerge", "patchesJson6902")
        for entry in item.at(key)
    }
