"""Checks the rules that say which requests a policy, a binding or a webhook is for."""

from krmfn.kube import names
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, duplicate, invalid, required, unmet, unsupported
from krmfn.kube.resource import Field

PREFIX = "admissionregistration.v1."

_RULES = ("RuleWithOperations", "NamedRuleWithOperations")
_LISTS = {"operations": "operations", "apiGroups": "API groups", "apiVersions": "API versions"}


def choice(field: Field, *choices: str) -> Findings:
    """Checks a field that may be left out, but not left empty."""
    if field.is_set and field.text not in choices:
        yield unsupported(field, choices)


def repeats(entries: Field) -> list[Field]:
    """Returns the entries of a list of strings that equal an earlier one, empty ones included."""
    first: dict[str, Field] = {}
    return [entry for entry in entries if first.setdefault(entry.text, entry) is not entry]


def _rule(rule: Field) -> Findings:
    for key, what in _LISTS.items():
        if "*" in (listed := rule[key].texts) and len(listed) > 1:
            yield invalid(rule[key], f"if '*' is present, must not specify other {what}", listed)
    for entry in (*rule["apiVersions"], *rule["resources"]):
        if not entry.text:
            yield required(entry)
    yield from _resources(rule["resources"])
    yield from choice(rule["scope"], "*", "Cluster", "Namespaced")
    for name in rule["resourceNames"]:
        yield from unmet(name, names.path_segment(name.text))
    yield from (duplicate(name, name.text) for name in repeats(rule["resourceNames"]))


def _resources(resources: Field) -> Findings:
    """The server notices only some overlaps, and which depends on the order."""
    earlier: set[str] = set()
    for entry in resources:
        resource, slash, subresource = entry.text.partition("/")
        for wildcard in (f"{resource}/*", f"*/{subresource}") if slash else ():
            if wildcard in earlier:
                yield invalid(entry, f"if '{wildcard}' is present, must not specify {entry.text}")
        earlier.add(entry.text)
    listed = resources.texts
    if "*/*" in listed and len(listed) > 1:
        yield invalid(resources, "if '*/*' is present, must not specify other resources", listed)
    whole = [name for name in listed if name and "/" not in name]
    if "*" in whole and whole[-1] != "*":
        detail = "if '*' is present, must not specify other resources without subresources"
        yield invalid(resources, detail, listed)


CHECKS = Checks(
    structs={PREFIX + name: _rule for name in _RULES},
    also_required=dict.fromkeys(_RULES, "operations apiGroups apiVersions resources"),
    never_empty="failurePolicy matchPolicy",
)
