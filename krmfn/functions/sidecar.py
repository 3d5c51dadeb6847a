"""InjectSidecar. A container or a volume of the same name is replaced, so it can run again."""

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data, type_name
from krmfn.core.errors import InputError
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
            known = {(finding.rule, finding.field) for finding in objects.check(before, api)}
            findings = objects.check(after, api)
            raise_on_errors(
                finding for finding in findings if (finding.rule, finding.field) not in known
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
    present = [existing.value for existing in entries]
    names = [existing["name"].text for existing in entries]
    index = names.index(entry["name"]) if entry["name"] in names else len(names)
    changed = [*present[:index], entry, *present[index + 1 :]]
    return item.put(entries.path, changed, setting.cause((*entries.path, index)))
