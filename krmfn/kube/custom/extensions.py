"""Checks what Kubernetes adds to OpenAPI: sets, map lists and embedded resources."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata, ownership
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import OMITTED, unmet
from krmfn.kube.custom.faults import Fault, Faults, Site, print_json
from krmfn.kube.custom.node import Node, entries
from krmfn.kube.resource import Resource
from krmfn.kube.schema import OBJECT_META


def list_faults(value: Any, root: Node) -> Faults:
    for items, node, site in _containers(value, root, Site()):
        if type(items) is list and node.list_type == "set":
            yield from _repeats(items, site)
        elif type(items) is list and node.list_type == "map":
            yield from _map_list(items, node.list_keys, site)


def embedded_faults(value: Any, root: Node, api: KubeAPI) -> Faults:
    for item, node, site in _containers(value, root, Site()):
        if node.is_embedded and type(item) is dict:
            yield from (fault.under(site) for fault in resource_faults(item, api))


def resource_faults(item: Data, api: KubeAPI) -> Faults:
    """Checks the apiVersion, kind and metadata of an object that is inside another."""
    for key in ("apiVersion", "kind"):
        site, value = Site().child(key), item.get(key)
        if key not in item:
            yield site.required("must not be empty" if api.minor < 34 else "")
        elif type(value) is not str:
            yield site.invalid(value, "must be a string")
        elif not value:
            yield site.invalid(value, "must not be empty")
        elif key == "kind":
            yield from kind_faults(value, site)
        elif value.count("/") > 1:
            yield site.invalid(value, f"unexpected GroupVersion string: {value}")
    for finding in _metadata(Resource(item), api):
        name, _, said = finding.message.partition(": ")
        if not (said and name.startswith("metadata")):
            name, said = "metadata", finding.message
        yield Fault(Site(finding.field, name), said, OMITTED)


def kind_faults(kind: str, site: Site) -> Faults:
    if problem := names.dns_1035_label(kind.lower()):
        causes = ",".join(problem.causes)
        yield site.invalid(kind, f"may have mixed case, but should otherwise match: {causes}")


def _metadata(item: Resource, api: KubeAPI) -> Iterator[Finding]:
    field, decoder = item.at("metadata"), Decoder(item, api.schema)
    decoder.visit(field.value, OBJECT_META, field.path)
    if decoder.undecodable:
        yield from (found for found in decoder.findings if found.rule != rules.UNKNOWN_FIELD)
        return
    prefix = field["generateName"]
    yield from unmet(prefix, names.path_segment(f"{prefix.text}x"))
    yield from unmet(field["name"], names.path_segment(item.name))
    if item.namespace:
        yield from unmet(field["namespace"], names.dns_label(item.namespace))
    if field["generation"].number < 0:
        yield from unmet(field["generation"], "must be greater than or equal to 0")
    yield from metadata.object_meta(field)
    yield from ownership.check(item, built_in=False)


def _containers(value: Any, node: Node, site: Site) -> Iterator[tuple[Any, Node, Site]]:
    yield value, node, site
    for step, item in entries(value):
        if type(item) in (dict, list) and (child := node.child(step)):
            yield from _containers(item, child, node.step(site, step))


def _map_list(items: list[Any], keys: list[str], site: Site) -> Faults:
    for index, item in enumerate(items):
        if item is not None and type(item) is not dict:
            yield site.entry(index).invalid(item, "must be an object for an array of list-type map")
            return
    identities = [{key: item[key] for key in keys if key in (item or ())} for item in items]
    yield from _repeats(identities, site)


def _repeats(items: list[Any], site: Site) -> Faults:
    """Reports the second of each value."""
    seen: Counter[str] = Counter()
    for index, item in enumerate(items):
        seen[text := print_json(item)] += 1
        if seen[text] == 2:
            yield site.entry(index).duplicate(item)
