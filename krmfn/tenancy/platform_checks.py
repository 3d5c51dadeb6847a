"""What a Platform must meet besides its schema."""

from collections.abc import Iterator

from krmfn.config import extensions
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Finding, Rule
from krmfn.core.suggest import did_you_mean
from krmfn.kube import quota, versions
from krmfn.kube.checks import amounts, resource_quota
from krmfn.kube.checks.types import not_a_quantity
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field
from krmfn.tenancy import dates


def errors(spec: Field) -> Iterator[Finding]:
    for entry in (entry for layer in layers(spec) for entry in layer["ceilings"]):
        yield from _check_amount(entry, entry.key)
    for entry in (entry for holder in (spec, *spec["clusters"]) for entry in holder["capacity"]):
        yield from _check_amount(entry, capacity_key(entry.key))
    for key in spec["locked"]:
        yield from resource_quota.key(key, key.text)
    for exception in spec["exceptions"]:
        yield from _check_exception(exception)
    for entry in (entry for layer in layers(spec) for entry in layer["severities"]):
        yield from _check_severity(entry)
    yield from _check_clusters(spec["clusters"])


def layers(spec: Field) -> list[Field]:
    """Returns all that can have `ceilings`, `severities` and `rules`."""
    return [spec, *spec["overrides"]]


def capacity_key(name: str) -> str:
    """Returns the quota key that consumes a resource of the cluster."""
    is_extended = quota.is_extended(name) and not quota.limits_something(name)
    return f"requests.{name}" if name == "storage" or is_extended else quota.canonical(name)


def _check_amount(entry: Field, key: str) -> Iterator[Finding]:
    if Quantity.parse(entry.value) is None:
        yield not_a_quantity(entry)
    yield from amounts.amount(entry)
    yield from resource_quota.key(entry, key)


def _check_clusters(clusters: Field) -> Iterator[Finding]:
    for key in ("name", "server"):
        seen = set()
        for field in filter(None, (entry[key] for entry in clusters)):
            if field.text in seen:
                message = f"two clusters have the {key} {field.text}"
                yield field.breaks(rules.INVALID_PLATFORM, message, "keep one")
            seen.add(field.text)
    for entry in clusters:
        version = entry["kubernetes"]
        if version and not entry["snapshot"] and (error := versions.why_unknown(version.text)):
            fix = "choose one of those, or give the cluster a `snapshot`"
            yield version.breaks(rules.INVALID_PLATFORM, error, fix)


def _check_exception(exception: Field) -> Iterator[Finding]:
    name = exception["rule"]
    if (rule := rules.BY_ID.get(name.text)) is None:
        yield from _check_added_rule(name, name.text)
    elif not rule.waivable:
        message = f"the rule {rule.id} allows no exception"
        yield name.breaks(rules.INVALID_PLATFORM, message, f"see `krmfn explain {rule.id}`")
    yield from dates.check(exception["until"], rules.INVALID_PLATFORM)


def _check_severity(entry: Field) -> Iterator[Finding]:
    if rule := rules.BY_ID.get(entry.key):
        yield from _check_adjustable(entry, rule)
    elif entry.key.startswith(rules.POLICY_PREFIX) and not entry.resource.at("spec", "policies"):
        message = f"there is no {entry.key}, as the Platform has no `policies`"
        yield entry.breaks(rules.INVALID_PLATFORM, message, "list the policy there")
    else:
        yield from _check_added_rule(entry, entry.key)


def _check_adjustable(entry: Field, rule: Rule) -> Iterator[Finding]:
    from krmfn.core import adjustable

    if not (allowed := adjustable.severities_of(rule)):
        message = f"the severity of {rule.id} cannot be changed: it reports a fact, not a policy"
        fix = "remove it" + (", and grant one member an exception" if rule.waivable else "")
        yield entry.breaks(rules.INVALID_PLATFORM, message, fix)
    elif entry.text not in allowed:
        message = f"{rule.id} always needs attention, so it cannot be {entry.text}"
        yield entry.breaks(rules.INVALID_PLATFORM, message, f"write {' or '.join(allowed)}")
    elif rule in adjustable.OF_NO_MEMBER and "overrides" in entry.path:
        message = f"{rule.id} is about all members together, so no override can change it"
        yield entry.breaks(rules.INVALID_PLATFORM, message, "move it to spec.severities")


def _check_added_rule(field: Field, name: str) -> Iterator[Finding]:
    """It must be a package's or a policy's. A policy's name is checked once that is loaded."""
    if name.startswith(rules.POLICY_PREFIX):
        return
    if name not in (added := extensions.names(extensions.RULES)):
        message = f"there is no rule {show(name)}{did_you_mean(name, [*rules.BY_ID, *added])}"
        yield field.breaks(rules.INVALID_PLATFORM, message, "`krmfn explain` lists the rules")
