"""Where generated objects go among the items."""

from collections.abc import Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.discovery.stream import Discovery
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, skip_marker
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.tenancy import layout


def in_stream(
    items: Sequence[Resource], discovery: Discovery, members: Sequence[Rendered]
) -> list[Resource]:
    """Replaces each Member with its objects, and drops the templates and the Platform."""
    pending = {
        _key(rendered.unit): [item for tenant in rendered.tenants for item in tenant.objects]
        for rendered in members
        if rendered.unit.renderer != "manifests"
    }
    replaced = {item for objects in discovery.generated.values() for item in objects}
    placed: list[Resource] = []
    for item in items:
        if unit := discovery.consumed.get(item):
            placed += pending.pop(_key(unit), ())
        elif not (item in discovery.consumed or item in replaced or kinds.is_a(item, "Platform")):
            placed.append(item)
    return placed + [item for objects in pending.values() for item in objects]


def in_package(
    items: Sequence[Resource], discovery: Discovery, members: Sequence[Rendered]
) -> list[Resource]:
    """Keeps the Members, and regenerates each one's objects in a file of their own."""
    replaced = {item for objects in discovery.generated.values() for item in objects}
    before = {(item.file, item.identity): krm_annotations.stripped(item) for item in replaced}
    placed = [item for item in items if item not in replaced]
    for rendered in (one for one in members if one.unit.renderer != "manifests"):
        file = layout.rendered_file(rendered.member)
        for index, item in enumerate(map(krm_annotations.stripped, rendered.deployed())):
            # Later functions may have changed the template too. The old text keeps its key order.
            old = before.get((file, item.identity))
            chosen = _without_skip_marker(old if old and same(old.data, item.data) else item)
            where = dict.fromkeys(krm_annotations.PATH, file)
            where |= dict.fromkeys(krm_annotations.INDEX, str(index))
            placed.append(krm_annotations.annotated(chosen, where))
    return placed


def _key(unit: Unit) -> object:
    return unit.member or unit.path


def _without_skip_marker(item: Resource) -> Resource:
    """kpt writes the file: it would keep a marker in a comment, and undo an escaped one."""
    if skip_marker.is_in(item.data):
        message = f"{item.ref} holds {skip_marker.MARKER}, so Argo CD would skip the whole member"
        raise InputError(item.at().breaks(rules.ARGOCD_SKIP_MARKER, message))
    has_marker = item.spot and skip_marker.MARKER in item.spot.document.source.text
    return Resource(item.data) if has_marker else item


def with_generated(resource_list: ResourceList, generated: Sequence[Resource]) -> list[Resource]:
    """Replaces the objects of an earlier run in place, so that a second run changes nothing."""
    pending = {item.identity: item for item in generated}
    placed = []
    for item in resource_list.items:
        if (new := pending.pop(item.identity, None)) is None:
            placed.append(item)
        else:
            annotations = krm_annotations.of(item)
            data = (krm_annotations.annotated(new, annotations) if annotations else new).data
            placed.append(item if same(item.data, data) else item.edited(data))
    return placed + [item for item in generated if item.identity in pending]
