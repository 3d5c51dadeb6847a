"""Checks RuntimeClasses. Their tolerations are checked as a pod's are."""

from krmfn.kube import names, quota
from krmfn.kube.checks import metadata
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.nodes import resource_amounts
from krmfn.kube.checks.wording import Findings, duplicate, forbidden, invalid, unmet
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field


def runtime_class(item: Field) -> Findings:
    handler, scheduling = item["handler"], item["scheduling"]
    yield from unmet(handler, names.dns_label(handler.text), handler.text)
    yield from _overhead(item["overhead"]["podFixed"])
    yield from metadata.labels(scheduling["nodeSelector"])
    seen = set()
    for toleration in scheduling["tolerations"]:
        key = tuple(toleration[name].text for name in ("key", "operator", "value", "effect"))
        if key in seen:
            yield duplicate(toleration)
        seen.add(key)


def _overhead(amounts: Field) -> Findings:
    """The server checks these as a container's limits."""
    yield from resource_amounts(amounts, lambda name: f"overhead.limits[{name}]")
    pages = [entry for entry in amounts if entry.key.startswith("hugepages-")]
    for entry in amounts:
        if not quota.is_container_resource(entry.key):
            detail = "must be a standard resource for containers"
            if "/" in entry.key:
                detail = "doesn't follow extended resource name standard"
            detail = names.qualified_name(entry.key) or detail
            yield invalid(entry, detail, entry.key, f"overhead.limits[{entry.key}]")
    for entry in pages:
        size, amount = Quantity.parse(entry.key[10:]), Quantity.parse(entry.value or 0)
        if not (size and amount and size.nanos > 0 and size.is_whole) or amount.nanos % size.nanos:
            detail = f"{amount} is not positive integer multiple of {entry.key}"
            yield invalid(entry, detail, str(amount), f"overhead.limits[{entry.key}]")
    if pages and amounts.mapping.keys().isdisjoint(("cpu", "memory")):
        yield forbidden(amounts, "HugePages require cpu or memory", "overhead")


CHECKS = Checks(structs={"node.v1.RuntimeClass": runtime_class}, by_hand=("RuntimeClass",))
