"""Whether a policy or a binding applies to a request."""

from typing import NamedTuple

from krmfn.core.data import Data, dig_map
from krmfn.kube import selectors
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource


class UnknowableError(Exception):
    """The answer depends on something that only the cluster knows."""


class AdmissionRequest(NamedTuple):
    """What a webhook is told. Offline, each object is being created, by nobody in particular."""

    operation: str = "CREATE"
    old: Data | None = None
    user: Data | None = None
    home: Resource | None = None


class Request(NamedTuple):
    item: Resource
    api: KubeAPI
    plural: str
    home: Resource | None  # Its Namespace, if that is known.
    is_namespaced: bool
    operation: str = "CREATE"
    old: Data | None = None
    user: Data | None = None


def guessed_plural(kind: str) -> str:
    """For a kind whose definition is not at hand."""
    name = kind.lower()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def matches(criteria: Field, request: Request) -> bool:
    exact = criteria["matchPolicy"].text == "Exact"
    if any(_covers(rule, request, exact) for rule in criteria["excludeResourceRules"]):
        return False
    rules = criteria["resourceRules"]
    if rules and not any(_covers(rule, request, exact) for rule in rules):
        return False
    states = [request.item.labels] + [dig_map(request.old, "metadata", "labels")] * bool(
        request.old
    )
    return any(
        map(selectors.from_field(criteria["objectSelector"]).selects, states)
    ) and _selects_namespace(selectors.from_field(criteria["namespaceSelector"]), request)


def _covers(rule: Field, request: Request, exact: bool) -> bool:
    item = request.item
    scope = "Namespaced" if request.is_namespaced else "Cluster"
    whole = [name.removesuffix("/*") for name in rule["resources"].texts]
    if not (
        _among(request.operation, rule["operations"].texts)
        and _among(item.group, rule["apiGroups"].texts)
        and _among(request.plural, whole)
        and rule["scope"].text in ("", "*", scope)
        and item.name in (rule["resourceNames"].texts or [item.name])
    ):
        return False
    versions = rule["apiVersions"].texts
    if _among(item.api_version.rpartition("/")[2], versions):
        return True
    others = [f"{item.group}/{version}".lstrip("/") for version in versions]
    is_custom = item.group not in request.api.schema.groups
    if not exact and (is_custom or any((one, item.kind) in request.api.served for one in others)):
        raise UnknowableError(f"the server would first convert it to {' or '.join(others)}")
    return False


def _among(name: str, names: list[str]) -> bool:
    return name in names or "*" in names


def _selects_namespace(selector: selectors.Selector, request: Request) -> bool:
    item = request.item
    if item.is_a("Namespace"):
        return selector.selects({**item.labels, NAMESPACE_NAME: item.name})
    if not request.is_namespaced:
        return True
    name = {NAMESPACE_NAME: item.namespace}
    if request.home:
        return selector.selects(request.home.labels | name)
    by_name = [each for each in selector.requirements if each.key == NAMESPACE_NAME]
    if not selectors.Selector(tuple(by_name)).selects(name):
        return False
    if len(by_name) < len(selector.requirements):
        raise UnknowableError(f"the labels of the Namespace {item.namespace} are not in the input")
    return True
