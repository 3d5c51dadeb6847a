"""Where generated objects go among the items."""

from collections.abc import Iterator, Mapping, Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.discovery.stream import Discovery
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, skip_marker
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.tenancy import layout, output_layout
from krmfn.tenancy.platform import Platform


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
        elif not (item in discovery.consumed or item in replaced or _is_setting(item)):
            placed.append(item)
    return placed + [item for objects in pending.values() for item in objects]


def in_package(
    items: Sequence[Resource],
    discovery: Discovery,
    members: Sequence[Rendered],
    platform: Platform,
    chosen: str,
) -> tuple[list[Resource], list[Finding]]:
    """Keeps the Members, and regenerates their objects in the files that `build --out` writes.

    As there, the files of other clusters than a `chosen` one, and of the other layout, stay.
    """
    before, of_other_layout = dict[tuple[str, object], Resource](), set[str]()
    replaced = set[Resource]()
    for item in (item for objects in discovery.generated.values() for item in objects):
        cluster = output_layout.cluster_of(item.file, platform)
        if bool(cluster) != bool(platform.clusters):
            of_other_layout.add(item.file)
        elif chosen in ("", cluster):
            replaced.add(item)
            before[item.file, item.identity] = krm_annotations.stripped(item)
    placed = [item for item in items if item not in replaced]
    for cluster in output_layout.cluster_folders(platform, chosen):
        for rendered in (one for one in members if one.unit.renderer != "manifests"):
            file = layout.rendered_file(rendered.member, cluster)
            placed += _in_file(rendered.deployed(cluster), file, before)
    return placed, list(output_layout.of_other_layout(list(of_other_layout), platform))


def _in_file(
    objects: Sequence[Resource], file: str, before: Mapping[tuple[str, object], Resource]
) -> Iterator[Resource]:
    for index, item in enumerate(map(krm_annotations.stripped, objects)):
        # Later functions may have changed the template too. The old text keeps its key order.
        old = before.get((file, item.identity))
        chosen = _without_skip_marker(old if old and same(old.data, item.data) else item)
        where = dict.fromkeys(krm_annotations.PATH, file)
        where |= dict.fromkeys(krm_annotations.INDEX, str(index))
        yield krm_annotations.annotated(chosen, where)


def _is_setting(item: Resource) -> bool:
    return kinds.is_a(item, "Platform") or kinds.is_a(item, kinds.TEMPLATE)


def _key(unit: Unit) -> object:
    return unit.member or unit.path


def _without_skip_marker(item: Resource) -> Resource:
    """kpt writes the file: it would keep a marker in a comment, and undo an escaped one."""
    if skip_marker.is_in(item.data):
        message = f"{item.ref} holds {skip_marker.MARKER}, so Argo CD would skip the whole member"
        raise InputError(item.at().breaks(rules.ARGOCD_SKIP_MARKER, message))
    has_marker = item.spot and item.spot.document.source.contains(skip_marker.MARKER)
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
