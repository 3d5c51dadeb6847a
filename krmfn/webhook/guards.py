"""Keeps a member from removing or loosening its own guards.

The namespace as it stands takes the place of the template, and the rules are those of a request.
"""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import pods, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.live.client import Client
from krmfn.tenancy import guards, labels
from krmfn.tenancy.tenant import Tenant
from krmfn.webhook.review import Request

KINDS = {
    ("", "ResourceQuota"): rules.QUOTA_WEAKENED,
    ("", "LimitRange"): rules.LIMIT_RANGE_WEAKENED,
    ("networking.k8s.io", "NetworkPolicy"): rules.ISOLATION_REMOVED,
    ("rbac.authorization.k8s.io", "Role"): rules.RBAC_REACHES_GUARDS,
    ("rbac.authorization.k8s.io", "RoleBinding"): rules.RBAC_REACHES_GUARDS,
    ("", "Namespace"): rules.NAMESPACE_WEAKENED,
}

_POLICY = ("networking.k8s.io/v1", "NetworkPolicy")  # A label of a Namespace can open one.
_FIX = "ask for it in the Member"


def breaches(request: Request, home: Resource, client: Client) -> Iterator[Finding]:
    """For a request about one of KINDS in a member's namespace."""
    item, old, new = request.item, request.old, request.new
    rule = KINDS[item.group, item.kind]
    if new and not (old and labels.member_of(old)) and labels.MEMBER in new.labels:
        yield new.at("metadata", "labels", labels.MEMBER).breaks(
            rule, f"{labels.MEMBER} is krmfn's own"
        )
    if old and labels.member_of(old):
        if new is None:
            yield old.at().breaks(
                rule, f"{old.ref} is a guard of the platform, and cannot be deleted", _FIX
            )
            return
        yield from (field.breaks(rule, message, _FIX) for field, message in _loosened(old, new))
    if new is None or request.subresource:
        return
    # Only what the platform made is a guarantee. What a member made is its own to change.
    version, kind = _POLICY if item.is_a("Namespace") else (item.api_version, item.kind)
    made = client.all_of(version, kind, home.name, labels.MEMBER)
    guarded = [one for one in made if one.identity != item.identity]
    before = guarded + ([old] if old and labels.member_of(old) else [])
    member = Tenant(home.name, home.at("metadata", "name"), [*guarded, new], before)
    yield from guards.breaches(member, KubeAPI())


def _loosened(old: Resource, new: Resource) -> Iterator[tuple[Field, str]]:
    """What a request may ask for, and nobody may simply take."""
    for key in (labels.MEMBER, labels.MANAGED_BY):
        if old.labels.get(key) != new.labels.get(key):
            yield new.at("metadata", "labels", key), f"{key} is krmfn's own"
    if old.at("metadata", "ownerReferences").value != new.at("metadata", "ownerReferences").value:
        yield (
            new.at("metadata", "ownerReferences"),
            "with other owners, it could be collected as garbage",
        )
    if old.is_a("ResourceQuota"):
        if old.at("status").value != new.at("status").value:
            yield new.at("status"), "the status is what the quota is enforced by"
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
