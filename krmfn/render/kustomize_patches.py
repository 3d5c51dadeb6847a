"""Finds the patches of a member that kustomize skips or misapplies without a word."""

import os

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.files.tree import Tree, is_inside
from krmfn.kube.patches.failure import REPLACES_NOTHING
from krmfn.kube.resource import Resource
from krmfn.kube.target import Target
from krmfn.render.kustomize_scan import Scan
from krmfn.tenancy.templates.kustomization import MEMBER_FIELDS, KustomizationReader

# kustomize applies these after a kustomization's `patches`, so they do not change their input.
_AFTER_PATCHES = (
    "namePrefix",
    "nameSuffix",
    "labels",
    "commonLabels",
    "commonAnnotations",
    "images",
    "replicas",
    "replacements",
    "transformers",
    "validators",
    "sortOptions",
    "buildMetadata",
)
_UNREADABLE = (*rules.BY_TOPIC["YAML"], rules.INPUT_LIMIT)


def check_patches(tree: Tree, folder: str, scan: Scan, output: list[Resource]) -> list[Finding]:
    """Checks only the member's own: a shared template may patch objects that few members have."""

    def is_own(file: str) -> bool:
        return is_inside(tree.real(os.path.dirname(file)), tree.real(folder))

    reader, errors = KustomizationReader(tree, MEMBER_FIELDS, _AFTER_PATCHES), []
    try:
        reader.read(folder)
    except InputError as error:
        errors = [
            finding
            for finding in error.findings
            if finding.cause == REPLACES_NOTHING or finding.rule in _UNREADABLE
        ]
    findings = [*reader.unmatched, *errors]
    findings = [finding for finding in findings if finding.place and is_own(finding.place.file)]

    # Where the reader stopped, a patch's input is unknown. Its target must still match something.
    applied = {(entry.resource.file, entry.path) for entry in reader.applied}
    objects = [*scan.sources, *output]
    for kustomization in (item for item in scan.kustomizations if is_own(item.file)):
        for entry in (*kustomization.at("patches"), *kustomization.at("patchesJson6902")):
            if entry["target"].is_set and (kustomization.file, entry.path) not in applied:
                target = Target(entry["target"])
                if not any(map(target.selects, objects)):
                    findings.append(target.no_match(objects))
    return findings
