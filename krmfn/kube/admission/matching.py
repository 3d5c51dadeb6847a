"""Whether a policy or a binding applies to a request."""

from collections.abc import Iterator
from typing import NamedTuple

from krmfn.kube import selectors
from krmfn.kube.admission.request import AdmissionAttributes
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource

GROUP = "admissionregistration.k8s.io"

# No policy can prevent its own repair, nor see the questions that the server answers.
_EXEMPT = {
    GROUP: "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
    "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding",
    "authentication.k8s.io": "SelfSubjectReview TokenReview",
    "authorization.k8s.io": "LocalSubjectAccessReview SelfSubjectAccessReview "
    "SelfSubjectRulesReview SubjectAccessReview",
}


class Match(NamedTuple):
    """The version in which the policy sees the object, and why it may not apply after all."""

    api_version: str
    doubt: str = ""


def guess_plural(kind: str) -> str:
    """Guesses the plural of a kind whose CRD is not available."""
    name = kind.lower()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def is_exempt(item: Resource) -> bool:
    return item.kind in _EXEMPT.get(item.group, "").split()


def match(criteria: Field, request: AdmissionAttributes) -> Match | None:
    """Returns how `matchConstraints` or `matchResources` select the request, or None."""
    is_exact, rules = criteria["matchPolicy"].text == "Exact", criteria["resourceRules"]
    found = _first_match(rules, request, is_exact) if rules else Match(request.item.api_version)
    if found is None:
        return None
    excluded = _first_match(criteria["excludeResourceRules"], request, is_exact)
    if excluded and not excluded.doubt:
        return None
    selector = selectors.from_field(criteria["objectSelector"])
    sides = (side.resource.labels for side in (request.new, request.old) if side)
    if selector.requirements and not any(map(selector.selects, sides)):
        return None
    doubt = found.doubt or (excluded.doubt if excluded else "")
    is_selected = _selects_namespace(selectors.from_field(criteria["namespaceSelector"]), request)
    if is_selected is None:
        doubt = f"the labels of the Namespace {request.namespace} are not in the input"
    return None if is_selected is False else found._replace(doubt=doubt)


def _first_match(rules: Field, request: AdmissionAttributes, is_exact: bool) -> Match | None:
    """A rule for the request's own version comes before any for an equivalent one."""
    fitting, own = [rule for rule in rules if _fits(rule, request)], request.item.api_version
    if any(_lists_version(rule, own) for rule in fitting):
        return Match(own)
    for rule in () if is_exact else fitting:
        for other in _equivalents(request, rule):
            if _lists_version(rule, other.api_version):
                return other
    return None


def _fits(rule: Field, request: AdmissionAttributes) -> bool:
    """Compares all but the group and the version."""
    scope, name = "Namespaced" if request.is_namespaced else "Cluster", request.item.name
    patterns = (pattern.partition("/") for pattern in rule["resources"].texts)
    # The webhook holds a debug container to the policies for pods too, where the server does not.
    subresources = ("", "*", request.subresource)
    resources = [resource for resource, _, subresource in patterns if subresource in subresources]
    return (
        _is_listed(request.plural, resources)
        and _is_listed(request.operation, rule["operations"].texts)
        and rule["scope"].text in ("", "*", scope)
        and name in (rule["resourceNames"].texts or [name])
    )


def _lists_version(rule: Field, api_version: str) -> bool:
    group, _, version = api_version.rpartition("/")
    return _is_listed(group, rule["apiGroups"].texts) and _is_listed(
        version, rule["apiVersions"].texts
    )


def _is_listed(name: str, names: list[str]) -> bool:
    return name in names or "*" in names


def _equivalents(request: AdmissionAttributes, rule: Field) -> Iterator[Match]:
    """Yields the versions in which the server has the same objects."""
    item, api = request.item, request.api
    if api.schema.type_of(item):
        yield from (Match(version) for version, kind in api.served if kind == item.kind)
    elif custom := api.custom_kind(item):
        names = (entry["name"].text for entry in custom.spec["versions"])
        yield from (Match(f"{item.group}/{name}") for name in names)
    elif item.group not in api.schema.groups:
        for name in rule["apiVersions"].texts:
            doubt = f"only the definition of {item.kind} says whether it has a version {name}"
            yield Match(f"{item.group}/{name}", doubt)


def _selects_namespace(selector: selectors.Selector, request: AdmissionAttributes) -> bool | None:
    """Returns None if that depends on labels that are not known."""
    is_namespace = request.item.is_a("Namespace")
    if not (selector.requirements and (request.is_namespaced or is_namespace)):
        return True
    name = {NAMESPACE_NAME: request.item.name if is_namespace else request.namespace}
    if namespace := (request.new or request.old) if is_namespace else request.namespace_object:
        return selector.selects(namespace.resource.labels | name)
    by_name = tuple(term for term in selector.requirements if term.key == NAMESPACE_NAME)
    if not selectors.Selector(by_name).selects(name):
        return False
    return True if len(by_name) == len(selector.requirements) else None
