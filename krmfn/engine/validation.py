"""Validates objects that are no member's: as the API server would, and configs by their schema."""

from collections.abc import Sequence

from krmfn.config import schemas
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource


def validate(items: Sequence[Resource], api: KubeAPI) -> list[Finding]:
    deployed = deployable(items)
    return [
        *(finding for item in items if _has_schema(item) for finding in schemas.check(item)),
        *(finding for item in deployed for finding in objects.check(item, api)),
        *objects.duplicates(deployed, by_folder=True),
    ]


def deployable(items: Sequence[Resource]) -> list[Resource]:
    """Leaves out configs, kustomizations, and the patches that those list."""
    patches = krm_annotations.patch_files(items)
    return [
        item for item in items if krm_annotations.is_deployable(item) and item.file not in patches
    ]


def _has_schema(item: Resource) -> bool:
    return krm_annotations.is_krmfn_kind(item) or item.is_a("KCLRun", "krm.kcl.dev")
