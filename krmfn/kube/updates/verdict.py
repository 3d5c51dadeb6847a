"""Puts together what is found in an update and what is found in its manifest alone."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding, deduplicate, has_errors
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.checks.wording import unless
from krmfn.kube.defaults import assigned
from krmfn.kube.resource import Resource

_STAYS = "a field that neither manifest sets keeps its stored value: set it, or clear it with null"


def of_patched(found: list[Finding], alone: list[Finding]) -> list[Finding]:
    """Returns what counts in the patched object. An error that the manifest has keeps its rule."""
    by_message = {one.message: one for one in alone if one.severity == "error"}
    places = {(one.rule, one.field) for one in by_message.values()}
    errors = [
        by_message.get(one.message) or (one if (one.rule, one.field) in places else _refusal(one))
        for one in found
        if one.severity == "error"
    ]
    doubts = (rules.NEEDS_LIVE_STATE, rules.UNKNOWN_KIND)
    return errors + [one for one in found if one.rule in doubts]


def _refusal(finding: Finding) -> Finding:
    is_of_a_rule = finding.rule is rules.INVALID_CUSTOM_RESOURCE or finding.field[:1] != ("spec",)
    fix = rules.UPDATE_REFUSED.fix if is_of_a_rule else _STAYS
    message = finding.message.replace(f'"{assigned.CLUSTER_IP}"', "the allocated address")
    return finding._replace(rule=rules.UPDATE_REFUSED, message=message, fix=fix)


def findings(
    found: list[Finding], alone: list[Finding], item: Resource, before: Resource, api: KubeAPI
) -> list[Finding]:
    """Returns all that there is to say. `found` is what the server says to the update."""
    remarks = [one for one in alone if one.severity != "error"]
    remarks = [one for one in remarks if one.rule is not rules.NEEDS_LIVE_STATE]
    own = [one for one in alone if one.severity == "error"]
    if (own or has_errors(found)) and (doubt := _doubt(item, before, api)):
        refusals = (one for one in found if one.rule is rules.UPDATE_REFUSED)
        found = [*own, *(unless(doubt, one) for one in refusals)]
    elif not has_errors(found):
        found = [*found, *map(_forgiven, own)]
    return deduplicate([*found, *remarks, *_preconditions(item)])


def _doubt(item: Resource, before: Resource, api: KubeAPI) -> str:
    """Says why the stored object may not be what `before` describes."""
    if kind := api.custom_kind(item):  # An invalid one may be older than its schema.
        is_converted = kind.spec["conversion"]["strategy"].text == "Webhook"
        differs = is_converted and before.api_version != item.api_version
        return "its conversion webhook makes the two agree" if differs else ""
    was_free = not (before.at("spec", "ipFamilies") or before.at("spec", "clusterIP"))
    if was_free and item.at("spec", "ipFamilies").texts[:1] == ["IPv6"]:
        return "the cluster's first IP family is IPv6"
    if not api.schema.type_of(before):  # It was applied while its version was served.
        before = before.put(("apiVersion",), item.api_version)
    is_invalid = has_errors(objects.check(before, api))
    return "the earlier object was never applied, for it is invalid" if is_invalid else ""


def _forgiven(error: Finding) -> Finding:
    message = f"{error.message} (the update passes, but a new object would not)"
    return error._replace(severity="info", message=message)


def _preconditions(item: Resource) -> Iterator[Finding]:
    for key in ("resourceVersion", "uid"):
        if field := item.at("metadata", key):
            message = f"the update is refused unless metadata.{key} is that of the live object"
            yield field.breaks(rules.NEEDS_LIVE_STATE, message, "remove it from the manifest")
