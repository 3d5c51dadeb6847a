"""What would be deployed from a set of paths, whatever their form."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions import default, placement
from krmfn.functions import members as members_function
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.repo import inputs
from krmfn.repo.build import build, is_repo_or_member
from krmfn.tenancy import fit, omissions
from krmfn.tenancy.context import Reach
from krmfn.tenancy.files import kustomization_in
from krmfn.tenancy.rendering import render
from krmfn.tenancy.tenant import Tenant


class Contents(NamedTuple):
    objects: list[Resource]
    members: list[Tenant]
    findings: list[Finding]  # What was left out, and the Platform's verdict if that was asked for.


def contents(
    paths: Sequence[str],
    piped: Sequence[Resource] = (),
    judged_with: Reach | None = None,
    *,
    trusts_kcl: bool | None = None,
) -> Contents:
    """Folders that are built come first, then the files in their order. Raises InputError."""
    objects: list[Resource] = []
    members: list[Tenant] = []
    findings: list[Finding] = []
    files, reach = [], judged_with or Reach("files")
    for path in paths:
        if is_repo_or_member(path):
            built = build(path, reach.platform)
            require_rendered(built.faults)
            members += built.members
            findings += (
                built.judged(KubeAPI(reach.crds)) if judged_with else omissions.among(built.faults)
            )
            objects += (
                item for member in built.members for item in fit.in_apply_order(member.objects)
            )
        elif os.path.isdir(path) and kustomization_in(inputs.DISK, path):
            from krmfn.repo.kustomize import Kustomized

            objects += Kustomized(path, None, inputs.DISK).objects
        else:
            files.append(path)

    reach = reach._replace(route="files" if files else "pipe", trusts_kcl=trusts_kcl)
    given = ResourceList([*inputs.read_paths(files, with_workloads=True), *piped], reach=reach)
    given = default.with_configs_run(given)
    items, requests = given.items, list(filter(inputs.is_request, given.items))
    others = [item for item in items if not inputs.is_request(item)]
    rendering = render(requests, others, reach, whole=False)
    if judged_with:
        findings += members_function.judged(rendering, given.definitions).findings
        findings += default.not_run(rendering.others, given)
    else:
        findings += omissions.among(rendering.findings)
    findings += inputs.left_out(files, findings)
    require_rendered(
        [
            *given.results,
            *rendering.findings,
            *(
                found
                for item in others
                if krm_annotations.is_ours(item)
                for found in schemas.check(item)
            ),
        ]
    )
    partial = krm_annotations.patch_files(items)
    placed = placement.in_stream(items, rendering, requests)
    objects += (
        item for item in placed if krm_annotations.is_deployable(item) and item.file not in partial
    )
    return Contents(objects, [*members, *rendering.members.values()], [*given.results, *findings])


def require_rendered(findings: Iterable[Finding]) -> None:
    """An answer about objects that are only half rendered would be wrong."""
    errors = (found for found in findings if found.severity == "error")
    if faults := [found for found in errors if found.rule is not rules.TEMPLATE_NOT_ALLOWED]:
        raise InputError(*faults)
