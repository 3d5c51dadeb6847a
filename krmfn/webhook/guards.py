"""Keeps a member from removing or loosening its own guards.

The live guards take the place of the template, and the rules are the same as for a Member.
"""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import pods, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import LABELS
from krmfn.kube.namespaces import RBAC
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.live.client import Client
from krmfn.tenancy import guards, labels
from krmfn.tenancy.templates.template import GUARDS
from krmfn.tenancy.tenant import Tenant
from krmfn.webhook.review import Request

KINDS = {
    ("", "ResourceQuota"): rules.QUOTA_WEAKENED,
    ("", "LimitRange"): rules.LIMIT_RANGE_WEAKENED,
    ("networking.k8s.io", "NetworkPolicy"): rules.ISOLATION_REMOVED,
    (RBAC, "Role"): rules.RBAC_REACHES_GUARDS,
    (RBAC, "RoleBinding"): rules.RBAC_REACHES_GUARDS,
    ("", "Namespace"): rules.NAMESPACE_WEAKENED,
}

_FIX = "ask for it in the Member"


def breaches(request: Request, namespace: Resource, client: Client) -> Iterator[Finding]:
    """Checks a request for one of KINDS in a member's namespace."""
    item, old, new = request.item, request.old, request.new
    rule = KINDS[item.group, item.kind]
    guard = old if old and labels.member_of(old) else None
    if new and not guard and labels.MEMBER in new.labels:
        message = f"{labels.MEMBER} is reserved for krmfn"
        yield new.at(*LABELS, labels.MEMBER).breaks(rule, message)
    if guard and new is None:
        message = f"{guard.ref} is a guard of the platform, and cannot be deleted"
        yield guard.at().breaks(rule, message, _FIX)
    if guard and new:
        yield from (field.breaks(rule, message, _FIX) for field, message in _loosened(guard, new))
    if new is None or request.subresource:
        return
    version, kind = item.api_version, item.kind
    if item.is_a("Namespace"):  # Its labels can open a NetworkPolicy.
        version, kind = GUARDS["NetworkPolicy"], "NetworkPolicy"
    # Only what the platform created is protected. A member may change its own objects.
    managed = client.all_of(version, kind, namespace.name, labels.MEMBER)
    others = [other for other in managed if other.identity != item.identity]
    baseline = [*others, guard] if guard else others
    tenant = Tenant(namespace.name, namespace.at("metadata", "name"), [*others, new], baseline)
    yield from guards.breaches(tenant, KubeAPI())


def joining(request: Request) -> Iterator[Finding]:
    """A namespace with a member's label gets its exceptions, and counts against its ceilings."""
    new = request.new
    if new and new.is_a("Namespace") and labels.member_of(new):
        message = f"{labels.MEMBER} is reserved for krmfn"
        yield new.at(*LABELS, labels.MEMBER).breaks(rules.NAMESPACE_WEAKENED, message, _FIX)


def _loosened(old: Resource, new: Resource) -> Iterator[tuple[Field, str]]:
    """Yields the changes that must go through the Member, and not straight to the cluster."""
    for key in (labels.MEMBER, labels.MANAGED_BY):
        if old.labels.get(key) != new.labels.get(key):
            yield new.at(*LABELS, key), f"{key} is reserved for krmfn"
    owners = new.at("metadata", "ownerReferences")
    if old.at(*owners.path).value != owners.value:
        yield owners, "with other owners, it could be garbage-collected"
    if old.is_a("ResourceQuota"):
        if old.at("status").value != new.at("status").value:
            yield new.at("status"), "the status cannot be changed: it is used to enforce the quota"
        then = quota.effective_limits([old])
        for key, (amount, entry) in quota.effective_limits([new]).items():
            if key in then and amount > then[key][0]:
                yield entry, f"{entry.key} cannot be raised from {then[key][0]} to {amount}"
    if old.is_a("LimitRange"):
        yield from _widened(old, new)


def _widened(old: Resource, new: Resource) -> Iterator[tuple[Field, str]]:
    then = {key: amount for key, amount, _ in _bounds(old)}
    for key, amount, entry in _bounds(new):
        if key in then and (amount < then[key] if key[1] == "min" else amount > then[key]):
            yield entry, f"{key[1]}.{key[2]} cannot go from {then[key]} to {amount}"


def _bounds(item: Resource) -> Iterator[tuple[tuple[str, str, str], Quantity, Field]]:
    for entry in item.at("spec", "limits"):
        for section in ("min", "max", "maxLimitRequestRatio"):
            for name, amount in pods.amounts(entry[section]).items():
                yield (entry["type"].text, section, name), amount, entry[section][name]
