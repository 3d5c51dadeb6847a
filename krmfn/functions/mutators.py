"""Patch and the Set functions. A Set function gives the same result when it runs again."""

from collections.abc import Callable, Iterable, Iterator

from krmfn.core import rules
from krmfn.core.data import Path
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, has_errors
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, names, namespaces, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata, resource_quota
from krmfn.kube.checks.types import not_a_quantity
from krmfn.kube.entries import ANNOTATIONS, LABELS, with_entries
from krmfn.kube.patches import engine
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.kube.target import Target


def patch(resource_list: ResourceList) -> ResourceList:
    items, findings = engine.apply_all(resource_list.items, resource_list.spec["patches"])
    return resource_list.answer(items, findings)


def set_quota(resource_list: ResourceList) -> ResourceList:
    hard, target = resource_list.spec["hard"], Target(resource_list.spec["target"])
    warnings = raise_on_errors(check_quota(hard, resource_list.context.api))
    quotas = [item for item in resource_list.items if item.is_a("ResourceQuota")]
    chosen = set(filter(target.selects, quotas))
    if not chosen:
        raise InputError(target.no_match(quotas, "ResourceQuota"))
    return resource_list.answer(_set(resource_list.items, chosen, quota.HARD, hard), warnings)


def set_labels(resource_list: ResourceList) -> ResourceList:
    return _set_metadata(resource_list, LABELS, metadata.labels)


def set_annotations(resource_list: ResourceList) -> ResourceList:
    return _set_metadata(resource_list, ANNOTATIONS, metadata.annotations)


def set_namespace(resource_list: ResourceList) -> ResourceList:
    namespace, api = resource_list.spec["namespace"], resource_list.api
    raise_on_errors(metadata.name(namespace, names.dns_label, "the namespace"))
    warnings = []
    for item in filter(krm_annotations.is_deployable, resource_list.items):
        if not item.namespace and api.is_namespaced(item) is None:
            message = f"cannot tell whether {item.kind} is namespaced; assuming that it is"
            fix = "add its CustomResourceDefinition to the input, or give the object a namespace"
            warnings.append(item.at("kind").breaks(rules.UNKNOWN_KIND, message, fix))
    keep = bool(resource_list.spec["keepExplicit"])
    items, cause = resource_list.items, namespace.cause()
    moved = namespaces.move(items, namespace.text, cause, api=api, keep_explicit=keep)
    if not keep:
        from krmfn.kube import references

        moved = references.updated(items, moved, namespace.text, cause)
    return resource_list.answer(moved, warnings)


def check_quota(hard: Field, api: KubeAPI) -> Iterator[Finding]:
    yield from (not_a_quantity(entry) for entry in hard if Quantity.parse(entry.value) is None)
    yield from resource_quota.entries(hard, api)


def raise_on_errors(checks: Iterable[Finding]) -> list[Finding]:
    """Returns the warnings about a config. Raises InputError if there is an error."""
    findings = list(checks)
    if has_errors(findings):
        raise InputError(*findings)
    return findings


def _set_metadata(
    resource_list: ResourceList, path: Path, check: Callable[[Field], Iterable[Finding]]
) -> ResourceList:
    entries, target = resource_list.spec[str(path[-1])], Target(resource_list.spec["target"])
    raise_on_errors(check(entries))
    chosen = set(filter(target.selects, resource_list.items))
    if resource_list.spec["target"] and not chosen:
        raise InputError(target.no_match(resource_list.items))
    return resource_list.answer(_set(resource_list.items, chosen, path, entries))


def _set(items: list[Resource], chosen: set[Resource], path: Path, new: Field) -> list[Resource]:
    values, cause = new.mapping, new.cause(path)
    return [with_entries(item, path, values, cause) if item in chosen else item for item in items]
