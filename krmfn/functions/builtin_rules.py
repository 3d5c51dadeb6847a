"""The rules that come ready to be switched on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Rule
from krmfn.kube import pods
from krmfn.kube.admission.charges import storage_class
from krmfn.kube.resource import Field, Resource

Breaches = Iterable[tuple[Field, str]]


class Check(NamedTuple):
    """What a package registers under `krmfn.rules`. The entry's name is the rule's id.

    `find` gets all objects and the rule's settings, and gives each field that breaks the rule
    with a message.
    """

    rule: Rule
    find: Callable[[Sequence[Resource], Field], Breaches]


def _containers(items: Sequence[Resource]) -> Iterator[tuple[Field, Field]]:
    """Each with its pod's spec."""
    for template in filter(None, map(pods.template, items)):
        spec = template["spec"]
        yield from (
            (each, spec) for each in (*pods.container_fields(spec), *spec["ephemeralContainers"])
        )


def _images(items: Sequence[Resource]) -> Iterator[Field]:
    yield from (container["image"] for container, _ in _containers(items))
    for template in filter(None, map(pods.template, items)):
        yield from filter(
            None, (each["image"]["reference"] for each in template["spec"]["volumes"])
        )


def _in_full(image: str) -> str:
    """As a container runtime completes it: `nginx` is `docker.io/library/nginx`."""
    host, slash, _ = image.partition("/")
    if slash and (host == "localhost" or "." in host or ":" in host or host != host.lower()):
        return image
    return f"docker.io/{image if slash else 'library/' + image}"


def _registries(items: Sequence[Resource], allowed: Field) -> Breaches:
    for image in _images(items):
        name = _in_full(image.text).partition("@")[0]
        *folders, last = name.split("/")
        steps = [*folders, last.partition(":")[0]]
        prefixes = (each.strip("/").split("/") for each in allowed.texts)
        # Step by step, so that neither a longer host nor a path can pass for the allowed host.
        if not any(
            len(one) <= len(steps) and all(map(fnmatchcase, steps, one)) for one in prefixes
        ):
            yield image, f"the image {_in_full(image.text)} is not from {_any_of(allowed)}"


def _latest(items: Sequence[Resource], _: Field) -> Breaches:
    for image in _images(items):
        tag = image.text.rpartition("/")[2].partition(":")[2]
        if tag in ("", "latest") and "@" not in image.text:
            yield image, f"the image {image.text} " + ("is `latest`" if tag else "has no tag")


def _root(items: Sequence[Resource], _: Field) -> Breaches:
    for container, spec in _containers(items):
        own, shared = container["securityContext"], spec["securityContext"]
        user, flag = (
            own[key] if own[key].is_set else shared[key] for key in ("runAsUser", "runAsNonRoot")
        )
        if user.is_set and not user:
            yield user, f"the container {container['name'].text} runs as user 0"
        elif not (user or flag):
            field = flag if flag.is_set else container
            yield field, f"the container {container['name'].text} may run as root"


def _labels(items: Sequence[Resource], wanted: Field) -> Breaches:
    for item in items:
        keys = dict.fromkeys([*wanted["*"].texts, *wanted[item.kind].texts])
        for key in (key for key in keys if not item.labels.get(key)):
            yield item.at("metadata", "labels", key), f"{item.kind} {item.name} has no label {key}"


def _claims(item: Resource) -> list[Field]:
    template = pods.template(item) or item.at("")
    inline = (each["ephemeral"]["volumeClaimTemplate"] for each in template["spec"]["volumes"])
    own = [item.at()] if item.is_a("PersistentVolumeClaim") else []
    return [*own, *item.at("spec", "volumeClaimTemplates"), *filter(None, inline)]


def _storage_classes(items: Sequence[Resource], allowed: Field) -> Breaches:
    for claim in (claim for item in items for claim in _claims(item)):
        chosen = storage_class(Resource(claim.mapping))
        if chosen.is_set and chosen.text not in allowed.texts:
            message = f"the storage class {show(chosen.value)} is not {_any_of(allowed)}"
            yield claim.resource.at(*claim.path, *chosen.path), message


def _ingresses(items: Sequence[Resource]) -> list[Resource]:
    return [item for item in items if item.is_a("Ingress", "networking.k8s.io")]


def _ingress_classes(items: Sequence[Resource], allowed: Field) -> Breaches:
    for item in _ingresses(items):
        older = item.at("metadata", "annotations", "kubernetes.io/ingress.class")
        for chosen in (item.at("spec", "ingressClassName"), older):
            if chosen.is_set and chosen.text not in allowed.texts:
                yield chosen, f"the ingress class {show(chosen.value)} is not {_any_of(allowed)}"


def _shared_hosts(items: Sequence[Resource], _: Field) -> Breaches:
    """Both sides are told, for nothing here says who came first."""
    routes = (item for item in items if item.group == "gateway.networking.k8s.io")
    claims = [
        *(rule["host"] for item in _ingresses(items) for rule in item.at("spec", "rules")),
        *(
            one
            for item in _ingresses(items)
            for tls in item.at("spec", "tls")
            for one in tls["hosts"]
        ),
        *(host for item in routes for host in item.at("spec", "hostnames")),
    ]
    exact: dict[str, set[str]] = {}
    below: dict[str, set[str]] = {}  # By the wildcard that would cover the host.
    for claim in filter(None, claims):
        exact.setdefault(claim.text.lower(), set()).add(claim.resource.namespace)
        below.setdefault(_wildcard(claim.text), set()).add(claim.resource.namespace)
    for claim in filter(None, claims):
        host = claim.text.lower()
        users = exact[host] | exact.get(_wildcard(host), set()) | below.get(host, set())
        for other in sorted(users - {claim.resource.namespace})[:3]:
            yield claim, f"the hostname {claim.text} is also used in the namespace {other}"


def _wildcard(host: str) -> str:
    return f"*.{host.lower().partition('.')[2]}"


def _any_of(allowed: Field) -> str:
    return " or ".join(allowed.texts) or "an allowed one, for none is"


BUILTIN_RULES = {
    rule.id: Check(rule, find)
    for rule, find in {
        rules.ALLOWED_REGISTRIES: _registries,
        rules.NO_LATEST_TAG: _latest,
        rules.RUN_AS_NON_ROOT: _root,
        rules.REQUIRED_LABELS: _labels,
        rules.ALLOWED_STORAGE_CLASSES: _storage_classes,
        rules.ALLOWED_INGRESS_CLASSES: _ingress_classes,
        rules.UNIQUE_HOSTNAMES: _shared_hosts,
    }.items()
}
