"""Where generated objects go among the items."""

from collections.abc import Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, skip_marker
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.rendering import Rendering


def in_stream(
    items: Sequence[Resource], rendering: Rendering, requests: Sequence[Resource]
) -> list[Resource]:
    """Each request gives way to its member's objects. Templates and the Platform go too."""
    members = dict(rendering.members)
    gone = {*requests, *rendering.replaced, *rendering.workloads, *rendering.template_parts}
    placed: list[Resource] = []
    for item in items:
        if item in members:
            placed += members.pop(item).objects
        elif item not in gone and not kinds.is_a(item, "Platform"):
            placed.append(item)
    return placed + [item for member in members.values() for item in member.objects]


def in_package(items: Sequence[Resource], rendering: Rendering) -> list[Resource]:
    """The requests stay, and each member's objects are written anew to a file of their own."""
    replaced = set(rendering.replaced)
    before = {(item.file, item.identity): krm_annotations.stripped(item) for item in replaced}
    placed = [item for item in items if item not in replaced]
    for member in rendering.members.values():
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


def _without_skip_marker(item: Resource) -> Resource:
    """kpt writes the file, and would keep the marker of a comment and undo an escape."""
    if skip_marker.is_in(item.data):
        message = f"{item.ref} holds {skip_marker.MARKER}, so Argo CD would skip the whole member"
        raise InputError(item.at().breaks(rules.ARGOCD_SKIP_MARKER, message))
    has_it = item.spot and skip_marker.MARKER in item.spot.document.source.text
    return Resource(item.data) if has_it else item


def with_generated(given: ResourceList, made: Sequence[Resource]) -> list[Resource]:
    """What an earlier run made is replaced where it stands, so a second run changes nothing."""
    waiting = {item.identity: item for item in made}
    placed = []
    for item in given.items:
        if (new := waiting.pop(item.identity, None)) is None:
            placed.append(item)
        else:
            theirs = krm_annotations.of(item)
            data = (krm_annotations.annotated(new, theirs) if theirs else new).data
            placed.append(item if same(item.data, data) else item.edited(data))
    return placed + [item for item in made if item.identity in waiting]
