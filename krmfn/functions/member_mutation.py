"""A Member under `krmfn mutate`: its quota and patches, for objects that are rendered already."""

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.functions.mutators import check_quota, raise_on_errors
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.patches import engine
from krmfn.kube.resource import Resource
from krmfn.tenancy import labels
from krmfn.tenancy.expand import with_quota
from krmfn.tenancy.request import NamespaceRequest, requests_of


def mutate(resource_list: ResourceList, config: Resource) -> ResourceList:
    """Applies each entry to the objects in its namespace, and an only one to those in none too."""
    asked, cluster = requests_of(config), resource_list.context.cluster.name
    own = [
        item
        for item in filter(krm_annotations.is_deployable, resource_list.items)
        if (labels.member_of(item) or config.name) == config.name
    ]
    shares: dict[str, tuple[NamespaceRequest, list[Resource]]] = {}
    for request in (one for one in asked if one.goes_to(cluster)):
        if (name := request.namespace.text) in shares:
            message = f"two entries are for the namespace {name}"
            raise InputError(request.namespace.breaks(rules.CLUSTER_NOT_CHOSEN, message))
        if len(asked) == 1:
            shares[name] = request, [item for item in own if item.namespace in ("", name)]
        else:
            shares[name] = request, [item for item in own if namespace_of(item) == name]
    # The input may be one cluster's. If it has none of the namespaces, each entry says so.
    present = [share for share in shares.values() if share[1]] or shares.values()
    for request, objects in present:
        resource_list = _applied(request, objects, resource_list)
    return resource_list


def _applied(
    request: NamespaceRequest, objects: list[Resource], given: ResourceList
) -> ResourceList:
    changed, warnings = objects, []
    for quota in request.layers("quota"):
        warnings += raise_on_errors(check_quota(quota, given.context.api))
        changed = with_quota(changed, quota)
    changed, findings = engine.apply_all(changed, request.spec["patches"], request.namespace.text)
    by_origin, chosen = {item.original: item for item in changed}, set(objects)
    items = (by_origin.get(item.original) if item in chosen else item for item in given.items)
    return given.answer(filter(None, items), warnings + findings)
