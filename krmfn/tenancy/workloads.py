"""Which of the other objects are a member's own."""

import os
from collections.abc import Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, namespaces
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import home_of
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout


def own_folder(request: Resource) -> str | None:
    """members/NAME, or a folder that is named after the member. All below it is the member's."""
    if request.file.startswith("<"):
        return None
    folder = os.path.dirname(request.file)
    above, name = os.path.split(
        folder or (os.getcwd() if request.spot and not request.spot.file else "")
    )
    return folder if name == request.name or os.path.basename(above) == layout.MEMBERS else None


def claims(
    requests: Sequence[Resource], others: Sequence[Resource], *, fill_blanks: bool
) -> tuple[dict[Resource, list[Resource]], list[Finding]]:
    """For each request its workloads: by their folder where they have one, else by namespace."""
    claimed: dict[Resource, list[Resource]] = {request: [] for request in requests}
    by_name = {request.name: request for request in requests}
    below = {folder: request for request in requests if (folder := own_folder(request)) is not None}
    beside = {
        os.path.dirname(request.file): request
        for request in requests
        if os.path.basename(request.file) in layout.MEMBER_FILES
    }
    scopes, findings = KubeAPI(others), []
    for item in others:
        if krm_annotations.is_kustomization(item):
            continue
        owner = _by_folder(item, below)
        if owner is None and krm_annotations.is_deployable(item) and item.kind:
            owner = beside.get(os.path.dirname(item.file)) if item.file[:1] != "<" else None
            owner = owner or by_name.get(home_of(item))
            if owner is None and fill_blanks and _is_homeless(item, scopes):
                nearby = [one for one in requests if _are_together(one, item)]
                if len(nearby) == 1:
                    owner = nearby[0]
                elif nearby:
                    message = f"{item.ref} has no namespace, so it is judged as no member's"
                    findings.append(
                        item.at().breaks(rules.CANNOT_JUDGE, message, "set its namespace")
                    )
        if owner:
            claimed[owner].append(item)
    return claimed, findings


def moved_in(workloads: Sequence[Resource], request: Resource) -> list[Resource]:
    """Only a blank namespace is filled. Another one stays, for the rules to refuse."""
    cause = request.at("metadata", "name").cause()
    return namespaces.move(workloads, request.name, cause, keep_explicit=True) if workloads else []


def _by_folder(item: Resource, owners: dict[str, Resource]) -> Resource | None:
    if item.file.startswith("<") or item.is_a("Kptfile", "kpt.dev"):
        return None
    folder = os.path.dirname(item.file)
    while folder not in owners and folder not in ("", os.sep):
        folder = os.path.dirname(folder)
    return owners.get(folder)


def _are_together(one: Resource, other: Resource) -> bool:
    """In a stream, or in one folder."""
    is_stream = "<" in (one.file[:1], other.file[:1])
    return is_stream or os.path.dirname(one.file) == os.path.dirname(other.file)


def _is_homeless(item: Resource, scopes: KubeAPI) -> bool:
    """A ClusterRoleBinding counts, because beside a request it is one for rights."""
    if item.is_a("ClusterRoleBinding", namespaces.RBAC):
        return True
    return not item.namespace and scopes.is_namespaced(item) is not False
