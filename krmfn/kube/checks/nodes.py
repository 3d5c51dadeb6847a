"""Checks Nodes, and the Bindings of pods to them."""

import json
from collections.abc import Callable

from krmfn.core import rules
from krmfn.kube import names, pods, quota
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.addresses import family
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, duplicate, invalid, required, unmet, unsupported
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_TAINTS = "scheduler.alpha.kubernetes.io/taints"


def node(item: Field) -> Findings:
    """Unlike other kinds, a new Node keeps its status."""
    yield from _taints(item["spec"]["taints"], "metadata.taints")
    yield from _annotated_taints(item["metadata"]["annotations"][_TAINTS])
    yield from _ranges(item["spec"])
    for key in ("capacity", "allocatable"):
        path = f"status.{key}.{{}}"
        yield from resource_amounts(item["status"][key], path.format)


def resource_amounts(amounts: Field, path_of: Callable[[str], str]) -> Findings:
    for entry in amounts:
        if amount := Quantity.parse(entry.value):
            amount, path = amount.stored(), path_of(entry.key)
            if amount.nanos < 0:
                yield invalid(entry, "must be greater than or equal to 0", str(amount), path)
            if (entry.key in quota.COUNTED or quota.is_extended(entry.key)) and not amount.is_whole:
                yield invalid(entry, "must be an integer", str(amount), path)


def _taints(taints: Field, path: str) -> Findings:
    seen = set()
    for taint in taints:
        key, value, effect = taint["key"], taint["value"], taint["effect"]
        here = f"{path}[{taint.key}]"
        yield from unmet(key, names.qualified_name(key.text), key.text, f"{here}.key")
        yield from unmet(value, names.label_value(value.text), path=f"{here}.value")
        if not effect:
            yield required(effect, path=f"{here}.effect")
        elif effect.text not in pods.TAINT_EFFECTS:
            yield unsupported(effect, pods.TAINT_EFFECTS, path=f"{here}.effect")
        if (key.text, effect.text) in seen:
            yield duplicate(taint, path=here, detail="taints must be unique by key and effect pair")
        seen.add((key.text, effect.text))


def _annotated_taints(annotation: Field) -> Findings:
    try:
        taints = json.loads(annotation.text or "null")
    except (ValueError, RecursionError):
        taints = False
    if isinstance(taints, list | None):
        path = f"metadata.annotations.{_TAINTS}"
        yield from _taints(Field(annotation.resource, annotation.path, taints), path)
    else:
        yield invalid(annotation, "must be a JSON list of taints")


def pod_cidrs(spec: Field) -> list[Field]:
    """Where the two fields disagree, the older one wins."""
    first, both = spec["podCIDR"], spec["podCIDRs"]
    return [first] if first and both.texts[:1] != [first.text] else list(both)


def _ranges(spec: Field) -> Findings:
    cidrs, both = pod_cidrs(spec), spec["podCIDRs"]
    for index, cidr in enumerate(cidrs):
        yield from unmet(cidr, must.cidr(cidr.text), cidr.text, f"spec.podCIDRs[{index}]")
    if len(cidrs) > 1 and sorted(map(family, both.texts)) != ["IPv4", "IPv6"]:
        yield invalid(both, "may specify no more than one CIDR for each IP family")


def binding(item: Field) -> Findings:
    target = item["target"]
    if target["kind"].text not in ("", "Node"):
        yield unsupported(target["kind"], ("Node", "<empty>"))
    if not target["name"]:
        yield required(target["name"])
    if not item["metadata"]["name"] and item["metadata"]["generateName"]:
        yield required(item["metadata"]["name"], "the name of the pod")
    message = "a Binding is refused unless its pod exists and has no node yet"
    yield item["metadata"]["name"].breaks(rules.NEEDS_LIVE_STATE, message)


CHECKS = Checks(
    structs={"core.v1.Node": node, "core.v1.Binding": binding},
    by_hand=("Binding", "Taint", "ConfigMapNodeConfigSource"),  # The server drops the last.
)
