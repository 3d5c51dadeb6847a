"""The built-in optional rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Rule
from krmfn.kube import hostnames, pod_specs, pods, routes, services
from krmfn.kube.admission.charges import storage_class
from krmfn.kube.images import qualified
from krmfn.kube.resource import Field, Resource

Violations = Iterable[tuple[Field, str]]

_NETWORKING = "networking.k8s.io"


class Check(NamedTuple):
    """What a package registers under `krmfn.rules`. The entry's name is the rule's id.

    `find` gets all objects and the rule's settings, and yields each field that breaks the rule
    with a message.
    """

    rule: Rule
    find: Callable[[Sequence[Resource], Field], Violations]


def only_warns(rule: Rule, field: Field) -> bool:
    """The older rules for pods once passed over custom kinds, and what passed then still does."""
    is_of_pods = rule in (rules.ALLOWED_REGISTRIES, rules.NO_LATEST_TAG, rules.RUN_AS_NON_ROOT)
    is_of_pods |= rule is rules.ALLOWED_STORAGE_CLASSES and "ephemeral" in field.path
    return is_of_pods and pods.template(field.resource) is None


def _pod_specs(items: Sequence[Resource]) -> list[Field]:
    return [spec for item in items for spec in pod_specs.of(item)]


def _images(items: Sequence[Resource]) -> list[Field]:
    return [image for spec in _pod_specs(items) for image in pod_specs.images(spec)]


def _containers(items: Sequence[Resource]) -> Iterator[tuple[Field, Field]]:
    """Yields each container with its pod's spec. An operator may complete a part of one."""
    for spec in _pod_specs(items):
        if pods.template(spec.resource) is not None or pod_specs.is_whole(spec):
            yield from ((container, spec) for container in pod_specs.containers(spec))


def _registries(items: Sequence[Resource], allowed: Field) -> Violations:
    prefixes = [text.strip("/").split("/") for text in allowed.texts]
    for image in _images(items):
        *folders, last = qualified(image.text).partition("@")[0].split("/")
        segments = [*folders, last.partition(":")[0]]
        # By segment, so that neither a longer host nor a path can pass for the allowed host.
        candidates = (prefix for prefix in prefixes if len(prefix) <= len(segments))
        if not any(all(map(fnmatchcase, segments, prefix)) for prefix in candidates):
            yield image, f"the image {qualified(image.text)} is not from {_any_of(allowed)}"


def _latest_tags(items: Sequence[Resource], _: Field) -> Violations:
    for image in _images(items):
        tag = image.text.rpartition("/")[2].partition(":")[2]
        if tag in ("", "latest") and "@" not in image.text:
            yield image, f"the image {image.text} " + ("is `latest`" if tag else "has no tag")


def _root_users(items: Sequence[Resource], _: Field) -> Violations:
    for container, spec in _containers(items):
        inner, outer = container["securityContext"], spec["securityContext"]
        user, flag = (
            inner[key] if inner[key].is_set else outer[key] for key in ("runAsUser", "runAsNonRoot")
        )
        if user.is_set and not user:
            yield user, f"the container {container['name'].text} runs as user 0"
        elif not (user or flag):
            field = flag if flag.is_set else container
            yield field, f"the container {container['name'].text} may run as root"


def _missing_labels(items: Sequence[Resource], wanted: Field) -> Violations:
    for item in items:
        keys = dict.fromkeys([*wanted["*"].texts, *wanted[item.kind].texts])
        for key in (key for key in keys if not item.labels.get(key)):
            yield item.at("metadata", "labels", key), f"{item.kind} {item.name} has no label {key}"


def _storage_classes(items: Sequence[Resource], allowed: Field) -> Violations:
    for claim in (claim for item in items for claim in pod_specs.claims(item)):
        chosen = storage_class(Resource(claim.mapping))
        if chosen.is_set and chosen.text not in allowed.texts:
            message = f"the storage class {show(chosen.value)} is not {_any_of(allowed)}"
            yield claim.resource.at(*claim.path, *chosen.path), message


def _ingress_classes(items: Sequence[Resource], allowed: Field) -> Violations:
    for item in items:
        for chosen in routes.ingress_classes(item) if item.is_a("Ingress", _NETWORKING) else ():
            if chosen.text not in allowed.texts:
                yield chosen, f"the ingress class {show(chosen.value)} is not {_any_of(allowed)}"


def _pod_classes(what: str, items: Sequence[Resource], allowed: Field) -> Violations:
    for chosen in (spec[f"{what}ClassName"] for spec in _pod_specs(items)):
        if chosen.text and chosen.text not in allowed.texts:
            yield chosen, f"the {what} class {show(chosen.value)} is not {_any_of(allowed)}"


def _external_ips(items: Sequence[Resource], allowed: Field) -> Violations:
    for field, address in (one for item in items for one in services.chosen_addresses(item)):
        if not services.is_in(address, allowed.texts):
            yield field, f"the address {address} is not in {_any_of(allowed)}"


def _hostnames(items: Sequence[Resource], allowed: Field) -> Violations:
    patterns = [text.lower().rstrip(".") for text in allowed.texts]
    for claim in (claim for item in items for claim in hostnames.claims(item)):
        if not any(fnmatchcase(claim.host, pattern) for pattern in patterns):
            yield claim.field, f"the hostname {claim.host} does not match {_any_of(allowed)}"


def _shared_hosts(items: Sequence[Resource], _: Field) -> Violations:
    """Reports both namespaces, because nothing here says which had the hostname first."""
    owned = [
        (item.namespace, claim._replace(is_deep=False))
        for item in items
        for claim in filter(hostnames.is_standard, hostnames.claims(item))
    ]
    index = hostnames.Index(owned)
    for namespace, claim in owned:
        for other in sorted(index.rivals(claim, namespace, 3)):
            message = f"the hostname {claim.field.text} is also used in the namespace {other}"
            yield claim.field, message


def _any_of(allowed: Field) -> str:
    return " or ".join(allowed.texts) or "an allowed one: the list is empty"


_FINDERS: dict[Rule, Callable[[Sequence[Resource], Field], Violations]] = {
    rules.ALLOWED_REGISTRIES: _registries,
    rules.NO_LATEST_TAG: _latest_tags,
    rules.RUN_AS_NON_ROOT: _root_users,
    rules.REQUIRED_LABELS: _missing_labels,
    rules.ALLOWED_STORAGE_CLASSES: _storage_classes,
    rules.ALLOWED_INGRESS_CLASSES: _ingress_classes,
    rules.UNIQUE_HOSTNAMES: _shared_hosts,
    rules.ALLOWED_HOSTNAMES: _hostnames,
    rules.ALLOWED_PRIORITY_CLASSES: partial(_pod_classes, "priority"),
    rules.ALLOWED_RUNTIME_CLASSES: partial(_pod_classes, "runtime"),
    rules.ALLOWED_EXTERNAL_IPS: _external_ips,
}
BUILTIN_RULES = {rule.id: Check(rule, find) for rule, find in _FINDERS.items()}
