"""The labels and annotations that krmfn puts on what it generates."""

import json
from collections.abc import Iterable
from functools import lru_cache

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data, dig_text, put
from krmfn.core.errors import InputError
from krmfn.core.limits import CopyBudget
from krmfn.kube.entries import ANNOTATIONS, LABELS, with_entries
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.request import NamespaceRequest, requests_of

PREFIX = "krmfn.dev/"
MANAGED_BY = "app.kubernetes.io/managed-by"
MEMBER = "krmfn.dev/member"
TEMPLATE = "krmfn.dev/template"
TIER = "krmfn.dev/tier"
ALLOW = "krmfn.dev/allow"
PARAMS = "krmfn.dev/params"
ADDONS = "krmfn.dev/addons"
CLUSTERS = "krmfn.dev/clusters"
OWNERS = "krmfn.dev/owners"  # Marks the binding that takes the owners, whatever its name.
DESCRIPTION = "kubernetes.io/description"
SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
DELETION_GUARDS = ("Prune", "Delete")

_IN_JSON = {"allow": ALLOW, "params": PARAMS, "addons": ADDONS}


def with_member_labels(
    objects: Iterable[Resource], request: NamespaceRequest, template: str
) -> list[Resource]:
    """Labels generated objects. A Namespace also records the Member's choices."""
    own = {MANAGED_BY: "krmfn", MEMBER: request.member.name}
    labelled = (_with_labels(item, own) for item in objects)
    return [
        _with_choices(item, request, template) if item.is_a("Namespace") else item
        for item in labelled
    ]


def _with_labels(item: Resource, labels: Data) -> Resource:
    """Objects that have no other labels share one mapping."""
    metadata = item.data.get("metadata")
    if type(metadata) is dict and "labels" not in metadata:
        return item.edited(put(item.data, LABELS, labels))
    return with_entries(item, LABELS, labels)


def _with_choices(resource: Resource, request: NamespaceRequest, template: str) -> Resource:
    spec = request.spec.mapping
    # The guards depend on these, so with them the objects can be checked without the Member.
    recorded = {
        DESCRIPTION: dig_text(spec, "description"),
        SYNC_OPTIONS: with_deletion_guards(resource),
        TEMPLATE: template,
        TIER: dig_text(spec, "tier"),
        **{key: _as_json(spec[field]) for field, key in _IN_JSON.items() if field in spec},
        CLUSTERS: _as_json(request.clusters.value),
    }
    annotations = {key: text for key, text in recorded.items() if text}
    return with_entries(resource, ANNOTATIONS, annotations)


def member_of(resource: Resource) -> str | None:
    """Returns the name of the member that an object was generated for."""
    labels = resource.labels
    member = labels.get(MEMBER) if labels.get(MANAGED_BY) == "krmfn" else None
    return member if isinstance(member, str) else None


def recorded_request(namespace: Resource) -> NamespaceRequest:
    """Rebuilds as much of the Member as one of its Namespaces records."""
    annotations, name = namespace.at(*ANNOTATIONS), member_of(namespace) or namespace.name
    spec: Data = {"tier": annotations[TIER].value} if annotations[TIER] else {}
    spec |= {
        field: _parsed(annotations[key]) for field, key in _IN_JSON.items() if annotations[key]
    }
    entry = {"clusters": _parsed(annotations[CLUSTERS])} if annotations[CLUSTERS] else {}
    if entry or name != namespace.name:
        spec["namespaces"] = [{"name": namespace.name, **entry}]
    blank = Resource({"apiVersion": API_VERSION, "kind": "Member"}, namespace.spot)
    data = {**blank.data, "metadata": {"name": name}, "spec": spec}
    return requests_of(blank.edited(data, annotations.cause()))[0]


def _as_json(value: object) -> str:
    return json.dumps(value, sort_keys=True) if value else ""


def _parsed(annotation: Field) -> object:
    """What is no JSON stays as it is, for the Member's schema to refuse."""
    try:
        value = json.loads(annotation.text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()  # No Member holds more.
        CopyBudget("an annotation's values").copy(value, 0, None)
    except (ValueError, RecursionError, InputError):
        return annotation.value
    return value


def sync_options(resource: Resource) -> list[str]:
    return _options_in(dig_text(resource.annotations, SYNC_OPTIONS))


def _options_in(text: str) -> list[str]:
    return [option.strip() for option in text.split(",") if option.strip()]


def with_deletion_guards(namespace: Resource) -> str:
    """Makes Argo CD ask before it prunes or deletes, unless the template sets that option."""
    return _guarded(dig_text(namespace.annotations, SYNC_OPTIONS))


@lru_cache(maxsize=16)  # The options are a template's.
def _guarded(text: str) -> str:
    options = _options_in(text)
    chosen = {option.partition("=")[0] for option in options}
    return ",".join(options + [f"{name}=confirm" for name in DELETION_GUARDS if name not in chosen])
