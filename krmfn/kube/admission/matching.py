"""Whether a policy or a binding applies to a request."""

from typing import NamedTuple

from krmfn.core.data import Data, dig_map
from krmfn.kube import selectors
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource


class NeedsClusterError(Exception):
    """The answer depends on something that only the cluster knows."""


class AdmissionRequest(NamedTuple):
    """What a webhook is told about a request. The defaults describe an offline CREATE."""

    operation: str = "CREATE"
    old: Data | None = None
    user: Data | None = None
    namespace_object: Resource | None = None


class AdmissionAttributes(NamedTuple):
    """Everything that a policy can see of a request."""

    item: Resource
    api: KubeAPI
    plural: str
    namespace_object: Resource | None  # None if the Namespace is not known.
    is_namespaced: bool
    operation: str = "CREATE"
    old: Data | None = None
    user: Data | None = None


def guess_plural(kind: str) -> str:
    """Guesses the plural of a kind whose CRD is not available."""
    name = kind.lower()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def matches(criteria: Field, request: AdmissionAttributes) -> bool:
    """Returns whether `matchConstraints` or `matchResources` select the request."""
    exact = criteria["matchPolicy"].text == "Exact"
    if any(_covers(rule, request, exact) for rule in criteria["excludeResourceRules"]):
        return False
    rules = criteria["resourceRules"]
    if rules and not any(_covers(rule, request, exact) for rule in rules):
        return False
    label_sets = [request.item.labels]
    if request.old:
        label_sets.append(dig_map(request.old, "metadata", "labels"))
    if not any(map(selectors.from_field(criteria["objectSelector"]).selects, label_sets)):
        return False
    return _selects_namespace(selectors.from_field(criteria["namespaceSelector"]), request)


def _covers(rule: Field, request: AdmissionAttributes, exact: bool) -> bool:
    item = request.item
    scope = "Namespaced" if request.is_namespaced else "Cluster"
    resources = [name.removesuffix("/*") for name in rule["resources"].texts]
    if not (
        _is_listed(request.operation, rule["operations"].texts)
        and _is_listed(item.group, rule["apiGroups"].texts)
        and _is_listed(request.plural, resources)
        and rule["scope"].text in ("", "*", scope)
        and item.name in (rule["resourceNames"].texts or [item.name])
    ):
        return False
    versions = rule["apiVersions"].texts
    if _is_listed(item.api_version.rpartition("/")[2], versions):
        return True
    api_versions = [f"{item.group}/{version}".lstrip("/") for version in versions]
    is_custom = item.group not in request.api.schema.groups
    is_served = any((api_version, item.kind) in request.api.served for api_version in api_versions)
    if not exact and (is_custom or is_served):
        raise NeedsClusterError(f"the server would first convert it to {' or '.join(api_versions)}")
    return False


def _is_listed(name: str, names: list[str]) -> bool:
    return name in names or "*" in names


def _selects_namespace(selector: selectors.Selector, request: AdmissionAttributes) -> bool:
    item = request.item
    if item.is_a("Namespace"):
        return selector.selects({**item.labels, NAMESPACE_NAME: item.name})
    if not request.is_namespaced:
        return True
    name = {NAMESPACE_NAME: item.namespace}
    if request.namespace_object:
        return selector.selects(request.namespace_object.labels | name)
    by_name = tuple(term for term in selector.requirements if term.key == NAMESPACE_NAME)
    if not selectors.Selector(by_name).selects(name):
        return False
    if len(by_name) < len(selector.requirements):
        reason = f"the labels of the Namespace {item.namespace} are not in the input"
        raise NeedsClusterError(reason)
    return True
