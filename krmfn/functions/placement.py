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
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.tenancy import layout


def in_stream(
    items: Sequence[Resource], discovery: Discovery, members: Sequence[Rendered]
) -> list[Resource]:
    """Each Member gives way to its objects. Templates and the Platform are dropped."""
    waiting = {
        _key(rendered.unit): rendered.tenant.objects
        for rendered in members
        if rendered.tenant and rendered.unit.renderer != "manifests"
    }
    replaced = {item for objects in discovery.generated.values() for item in objects}
    placed: list[Resource] = []
    for item in items:
        if unit := discovery.consumed.get(item):
            placed += waiting.pop(_key(unit), ())
        elif not (item in discovery.consumed or item in replaced or kinds.is_a(item, "Platform")):
            placed.append(item)
    return placed + [item for objects in waiting.values() for item in objects]


def in_package(
    items: Sequence[Resource], discovery: Discovery, members: Sequence[Rendered]
) -> list[Resource]:
    """The Members stay, and each one's objects are written anew to a file of their own."""
    replaced = {item for objects in discovery.generated.values() for item in objects}
    before = {(item.file, item.identity): krm_annotations.stripped(item) for item in replaced}
    placed = [item for item in items if item not in replaced]
    for member in tenants_of([unit for unit in members if unit.unit.renderer != "manifests"]):
        file = layout.rendered_file(member.name)
        deployed = filter(krm_annotations.is_deployable, member.objects)
        for index, item in enumerate(map(krm_annotations.stripped, deployed)):
            # Later functions may have changed the template too. The old text keeps its key order.
            old = before.get((file, item.identity))
            text = old if old and same(old.data, item.data) else item
            text = _without_skip_marker(text)
            where = dict.fromkeys(krm_annotations.PATH, file) | dict.fromkeys(
                krm_annotations.INDEX, str(index)
            )
            placed.append(krm_annotations.annotated(text, where))
    return placed


def _key(unit: Unit) -> object:
    return unit.member or unit.path


def _without_skip_marker(item: Resource) -> Resource:
    """kpt writes the file, and would keep the marker of a comment and undo an escape."""
    if skip_marker.is_in(item.data):
        message = f"{item.ref} holds {skip_marker.MARKER}, so Argo CD would skip the whole member"
        raise InputError(item.at().breaks(rules.ARGOCD_SKIP_MARKER, message))
    has_it = item.spot and skip_marker.MARKER in item.spot.document.source.text
    return Resource(item.data) if has_it else item


def with_generated(resource_list: ResourceList, made: Sequence[Resource]) -> list[Resource]:
    """What an earlier run made is replaced where it stands, so a second run changes nothing."""
    waiting = {item.identity: item for item in made}
    placed = []
    for item in resource_list.items:
        if (new := waiting.pop(item.identity, None)) is None:
            placed.append(item)
        else:
            theirs = krm_annotations.of(item)
            data = (krm_annotations.annotated(new, theirs) if theirs else new).data
            placed.append(item if same(item.data, data) else item.edited(data))
    return placed + [item for item in made if item.identity in waiting]
