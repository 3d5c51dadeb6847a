"""Member and Platform: expand the requests, then judge what they give."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from krmfn.functions import placement
from krmfn.functions.mutators import accepted, quota_faults
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.patches import engine
from krmfn.kube.resource import Resource
from krmfn.tenancy import labels
from krmfn.tenancy.expand import with_quota
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.rendering import Rendering, render

if TYPE_CHECKING:
    from krmfn.functions.policies import Policies


def member(given: ResourceList) -> ResourceList:
    request = given.spec.resource
    if given.mode == "mutate":
        return _mutated(given, request)
    # An orchestrator also lists the config among the items.
    twins = [
        item
        for item in given.items
        if item.identity[:2] == request.identity[:2] and item.name == request.name
    ]
    return placed(given, rendered(given, [request], twins, whole=False), twins)


def platform(given: ResourceList) -> ResourceList:
    given = given._replace(reach=given.reach._replace(platform=given.config))
    requests = requests_among(given.items)
    return placed(given, rendered(given, requests, requests, whole=True), requests)


def requests_among(items: Sequence[Resource]) -> list[Resource]:
    return [item for item in items if item.kind == "Member" and krm_annotations.is_ours(item)]


def rendered(
    given: ResourceList, requests: list[Resource], consumed: list[Resource], *, whole: bool
) -> Rendering:
    taken = set(consumed)
    items = [item for item in given.items if item not in taken]
    rendering = render(
        requests,
        items,
        given.reach,
        whole=whole,
        regenerate=given.mode != "validate",
        with_folders=whole,
    )
    return judged(rendering, given.definitions)


def judged(rendering: Rendering, definitions: KubeAPI) -> Rendering:
    own = policies_of(rendering.library)
    return rendering.judged(definitions, own.findings(rendering.everyone, None) if own else [])


def policies_of(library: TemplateLoader, *, fetches: bool = True) -> "Policies | None":
    """Most Platforms have none, and do not pay for the import."""
    if not (library.platform.spec["rules"] or library.platform.spec["policies"]):
        return None
    from krmfn.functions.policies import Policies

    return Policies(library, fetches=fetches)


def placed(given: ResourceList, rendering: Rendering, consumed: list[Resource]) -> ResourceList:
    if given.reach.route == "kpt":
        return given.answer(placement.in_package(given.items, rendering), rendering.findings)
    return given.answer(placement.in_stream(given.items, rendering, consumed), rendering.findings)


def _mutated(given: ResourceList, request: Resource) -> ResourceList:
    """The request's quota and patches, on the objects that are in its namespace or in none."""
    spec = request.at("spec")
    warnings = accepted(quota_faults(spec["quota"]))
    own = [
        item
        for item in filter(krm_annotations.is_deployable, given.items)
        if item.namespace in ("", request.name)
        and (labels.member_of(item) or request.name) == request.name
    ]
    changed = with_quota(own, spec["quota"]) if spec["quota"] else own
    changed, findings = engine.apply_all(changed, spec["patches"], home=request.name)
    by_origin = {item.original: item for item in changed}
    items = (by_origin.get(item.original) if item in own else item for item in given.items)
    return given.answer(filter(None, items), warnings + findings)
