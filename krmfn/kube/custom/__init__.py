"""Custom resources, as the API server decodes and validates them against their definitions."""

from krmfn.core.data import Data
from krmfn.kube.api import CustomKind, KubeAPI
from krmfn.kube.custom.decoding import Pruner
from krmfn.kube.custom.version import version_of
from krmfn.kube.resource import Resource


def stored(item: Resource, kind: CustomKind, api: KubeAPI) -> Data:
    """Returns the object pruned and defaulted, with its status.

    It stays as it is if the definition does not have its version.
    """
    if (version := version_of(item.api_version, kind)) is None:
        return item.data
    return Pruner(api).resource(item.data, version.root)
