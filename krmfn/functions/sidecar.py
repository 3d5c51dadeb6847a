"""InjectSidecar. A container or a volume of the same name is replaced, so it can run again."""

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data, same, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions.mutators import raise_on_errors
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import pods
from krmfn.kube.checks import objects
from krmfn.kube.resource import Field, Resource
from krmfn.kube.target import Target


def inject_sidecar(resource_list: ResourceList) -> ResourceList:
    spec, target = resource_list.spec, Target(resource_list.spec["target"])
    workloads = [item for item in resource_list.items if pods.template(item)]
    chosen = set(filter(target.selects, workloads))
    if spec["target"] and not chosen:
        raise InputError(target.no_match(workloads, "workload"))
    items = [_injected(item, spec) if item in chosen else item for item in resource_list.items]
    api = resource_list.context.api
    for before, after in zip(resource_list.items, items, strict=True):
        if after is not before:
            known = {_subject(finding, before) for finding in objects.check(before, api)}
            findings = objects.check(after, api)
            raise_on_errors(
                finding for finding in findings if _subject(finding, after) not in known
            )
    return resource_list.answer(items)


def is_missing(resource_list: ResourceList, item: Resource) -> bool:
    """Tells whether this is an InjectSidecar, and a Pod that lacks the sidecar and is no target."""
    spec = resource_list.spec
    if not (item.is_a("Pod") and kinds.is_a(spec.resource, "InjectSidecar")):
        return False
    names = [container["name"].text for container in pods.container_fields(item.at("spec"))]
    return spec["container"]["name"].text not in names and not Target(spec["target"]).selects(item)


def untargeted(resource_list: ResourceList) -> ResourceList:
    return resource_list._replace(config=resource_list.spec.resource.put(("spec", "target"), {}))


def _subject(finding: Finding, item: Resource) -> tuple[object, ...]:
    """What a finding is about. An entry of a list goes by its name, since it may have moved."""
    names = (
        item.at(*finding.field[:depth], "name").text if type(step) is int else ""
        for depth, step in enumerate(finding.field, 1)
    )
    return (finding.rule, *(name or step for name, step in zip(names, finding.field, strict=True)))


def _injected(item: Resource, spec: Field) -> Resource:
    template = pods.template(item)
    assert template is not None
    path = (*template.path, "spec")
    is_native = bool(spec["native"])
    container = spec["container"].mapping | ({"restartPolicy": "Always"} if is_native else {})
    # The sidecar may be in the other list, from a run with the opposite value of `native`.
    other = item.at(*path, "containers" if is_native else "initContainers")
    rest = [
        entry.value
        for entry in other
        if entry["name"].text != container["name"] or not (is_native or entry["restartPolicy"])
    ]
    if isinstance(other.value, list) and len(rest) < len(other.value):
        item = item.put(other.path, rest, spec["native"].cause())
    containers = item.at(*path, "initContainers" if is_native else "containers")
    item = _with_entry(containers, container, spec["container"])
    for volume in spec["volumes"]:
        item = _with_entry(item.at(*path, "volumes"), volume.mapping, volume)
    return item


def _with_entry(entries: Field, entry: Data, setting: Field) -> Resource:
    item = entries.resource
    if not (isinstance(entries.value, list | None) and item.at(*entries.path[:-1]).mapping):
        message = f"{entries.key} must be a list in a pod's spec, not {type_name(entries.value)}"
        raise InputError(entries.breaks(rules.FIELD_TYPE, message))
    others = [existing for existing in entries if existing["name"].text != entry["name"]]
    names = [existing["name"].text for existing in entries]
    index = names.index(entry["name"]) if entry["name"] in names else None
    if entries.key == "initContainers":
        # They start in order, and any ordinary one may need the sidecar.
        is_late = index is None or not all(other["restartPolicy"] for other in others[:index])
        index = 0 if is_late else index
    origins = others.copy()
    origins.insert(len(others) if index is None else index, setting)
    values = [entry if origin is setting else origin.value for origin in origins]
    if same(values, entries.value):
        return item
    # One by one, so that a finding in an entry that has moved still names its own line.
    item = item.put(entries.path, [{}] * len(values))
    for position, (origin, value) in enumerate(zip(origins, values, strict=True)):
        path = (*entries.path, position)
        item = item.put(path, value, origin.cause(path))
    return item
