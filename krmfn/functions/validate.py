"""Validate: what the API server would say of each object."""

from collections.abc import Sequence

from krmfn.config import schemas
from krmfn.core.findings import Finding, strictly
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource


def validate(given: ResourceList) -> ResourceList:
    findings = faults(given.items, given.definitions)
    return given.answer(given.items, strictly(findings) if given.spec["strict"] else findings)


def faults(items: Sequence[Resource], definitions: KubeAPI) -> list[Finding]:
    partial = krm_annotations.patch_files(items)
    deployed = [
        item for item in items if krm_annotations.is_deployable(item) and item.file not in partial
    ]
    return [
        *(found for item in items if _has_schema(item) for found in schemas.check(item)),
        *(found for item in deployed for found in objects.check(item, definitions)),
        *objects.duplicates(deployed, by_folder=True),
    ]


def _has_schema(item: Resource) -> bool:
    return krm_annotations.is_ours(item) or item.is_a("KCLRun", "krm.kcl.dev")
