"""Checks tolerations, affinity and the spread of pods."""

from collections.abc import Sequence

from krmfn.core.data import format_path
from krmfn.kube import names, pods
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import (
    Findings,
    duplicate,
    forbidden,
    invalid,
    required,
    unmet,
    unsupported,
    with_closest,
)
from krmfn.kube.resource import Field

_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
_IN_BOTH = "exists in both matchLabelKeys and"


def toleration(field: Field) -> Findings:
    key, operator, value, effect = field["key"], field["operator"], field["value"], field["effect"]
    if key:
        yield from unmet(key, names.qualified_name(key.text))
    elif operator.text != "Exists":
        detail = 'operator must be Exists when `key` is empty, which means "match all values and '
        yield invalid(operator, f'{detail}all keys"', operator.text)
    if field["tolerationSeconds"].is_set and effect.text != "NoExecute":
        detail = "effect must be 'NoExecute' when `tolerationSeconds` is set"
        yield invalid(effect, detail, effect.text)
    if operator.text not in ("", "Equal", "Exists"):
        yield unsupported(operator, ("Equal", "Exists"))
    elif operator.text == "Exists" and value:
        detail = "value must be empty when `operator` is 'Exists'"
        yield invalid(value, detail, path=format_path(operator.path))
    elif problem := names.label_value(value.text):
        yield invalid(value, ";".join(problem.causes), path=format_path(operator.path))
    if effect and effect.text not in pods.TAINT_EFFECTS:
        yield unsupported(effect, pods.TAINT_EFFECTS)


def _node_requirement(requirement: Field) -> Findings:
    if requirement.path[-2] == "matchFields":
        yield from _field_requirement(requirement)
        return
    key, operator, values = requirement["key"], requirement["operator"].text, requirement["values"]
    if operator in ("In", "NotIn") and not values:
        yield required(values, "must be specified when `operator` is 'In' or 'NotIn'")
    elif operator in ("Exists", "DoesNotExist") and values:
        detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
        yield forbidden(values, detail)
    elif operator in ("Gt", "Lt") and len(values.texts) != 1:
        yield required(values, "must be specified single value when `operator` is 'Lt' or 'Gt'")
    yield from _operator(requirement["operator"], _OPERATORS)
    yield from unmet(key, names.qualified_name(key.text), key.text)


def _field_requirement(requirement: Field) -> Findings:
    key, operator, values = requirement["key"], requirement["operator"], requirement["values"]
    yield from _operator(operator, _OPERATORS[:2])
    if operator.text in _OPERATORS[:2] and len(values.texts) != 1:
        detail = "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"
        yield required(values, detail)
    if key.text != "metadata.name":
        finding = invalid(key, "not a valid field selector key", key.text)
        yield finding._replace(fix="write metadata.name, or move it to matchExpressions")
        return
    for value in values:
        yield from unmet(value, names.dns_subdomain(value.text), value.text)


def _operator(operator: Field, choices: Sequence[str]) -> Findings:
    if operator.text not in choices:
        finding = invalid(operator, "not a valid selector operator", operator.text)
        yield with_closest(finding, operator.text, choices)


def _node_selector(selector: Field, context: Context) -> Findings:
    for term in selector["nodeSelectorTerms"] if context.api.minor >= 33 else ():
        for value in (value for part in term["matchExpressions"] for value in part["values"]):
            yield from unmet(value, names.label_value(value.text))


def _affinity_term(term: Field, context: Context) -> Findings:
    matching, mismatching = term["matchLabelKeys"], term["mismatchLabelKeys"]
    if not (matching or mismatching):
        return
    yield from _label_keys(matching, term)
    yield from _label_keys(mismatching, term)
    yield from _selected_twice(term, [*matching.texts, *mismatching.texts], context)
    for key in matching:
        if key.text in mismatching.texts:
            yield invalid(key, f"{_IN_BOTH} mismatchLabelKeys")


def _label_keys(keys: Field, term: Field) -> Findings:
    if keys and not term["labelSelector"].is_set:
        yield forbidden(keys, "must not be specified when labelSelector is not set")
    else:
        for key in keys:
            yield from unmet(key, names.qualified_name(key.text), key.text)


def _selected_twice(term: Field, merged: list[str], context: Context) -> Findings:
    """A new Pod's selector gains an expression for each of `merged` that it has as a label."""
    selector = term["labelSelector"]
    keys = [expression["key"].text for expression in selector["matchExpressions"]]
    if selector.is_set and pods.is_of_pod(term) and not context.old:
        keys += [key for key in merged if key in term.resource.labels]
    listed = {key.text: key for key in term["matchLabelKeys"]}
    seen = set(selector["matchLabels"].mapping)
    for key in keys:
        if key in listed and key in seen:
            path = format_path((*term.path, listed[key].path[-1]))
            yield invalid(listed[key], f"{_IN_BOTH} labelSelector", path=path)
        seen.add(key)


def _spread_constraint(spread: Field, context: Context) -> Findings:
    action = spread["whenUnsatisfiable"].text
    if spread["minDomains"].is_set and action != "DoNotSchedule":
        detail = f"can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"
        yield invalid(spread["minDomains"], detail)
    keys, selector = spread["matchLabelKeys"], spread["labelSelector"]
    yield from _label_keys(keys, spread)
    if context.api.has("MatchLabelKeysInPodTopologySpreadSelectorMerge"):
        yield from _selected_twice(spread, keys.texts, context)
    else:
        selected = [part["key"].text for part in selector["matchExpressions"]]
        for listed in keys:
            if listed.text in selected or listed.text in selector["matchLabels"].mapping:
                yield invalid(listed, f"{_IN_BOTH} labelSelector")


def spread_twice(constraints: Field) -> Findings:
    """Reports each constraint that a later one repeats."""
    later = set()
    for spread in reversed(list(constraints)):
        pair = f"{{{spread['topologyKey'].text}, {spread['whenUnsatisfiable'].text}}}"
        if pair in later:
            path = f"{format_path(spread.path)}.{{topologyKey, whenUnsatisfiable}}"
            yield duplicate(spread, pair, path)
        later.add(pair)


def _weight(weight: int) -> str | None:
    return None if 1 <= weight <= 100 else "must be in the range 1-100"


CHECKS = Checks(
    structs={
        "core.v1.Toleration": toleration,
        "core.v1.NodeSelectorRequirement": _node_requirement,
    },
    contextual={
        "core.v1.NodeSelector": _node_selector,
        "core.v1.PodAffinityTerm": _affinity_term,
        "core.v1.TopologySpreadConstraint": _spread_constraint,
    },
    constraints=[
        ("TopologySpreadConstraint", "maxSkew minDomains", amounts.above_zero),
        ("PreferredSchedulingTerm WeightedPodAffinityTerm", "weight", _weight),
        ("PodAffinityTerm", "topologyKey", names.qualified_name),
        ("PodAffinityTerm", "namespaces", names.dns_label),
    ],
    not_required={"PreferredSchedulingTerm": "preference"},
    zero_if_missing={
        **dict.fromkeys(("PreferredSchedulingTerm", "WeightedPodAffinityTerm"), "weight"),
        "TopologySpreadConstraint": "maxSkew whenUnsatisfiable",
    },
    why_required={
        "NodeSelector.nodeSelectorTerms": "must have at least one node selector term",
        "PodAffinityTerm.topologyKey": "can not be empty",
        "TopologySpreadConstraint.topologyKey": "can not be empty",
    },
    by_hand=("NodeSelectorRequirement", "Toleration"),
    never_empty="nodeAffinityPolicy nodeTaintsPolicy",
)
