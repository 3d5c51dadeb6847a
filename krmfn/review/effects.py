"""Describes what a change does to one member. Members affected alike get the same text."""

from collections.abc import Container, Iterator
from typing import Literal, NamedTuple, get_args

from krmfn.core import rules
from krmfn.core.findings import Rule
from krmfn.kube import pods, selectors, volumes
from krmfn.kube.admission.headroom import Room
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.kube.network import policy, widening
from krmfn.kube.network.policy import EGRESS, INGRESS, Direction, NetworkPolicy, Peer, TrafficRule
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Resource
from krmfn.review import data_loss
from krmfn.tenancy import access, budget, fit, labels
from krmfn.tenancy.tenant import Tenant

Section = Literal["Deletions", "Platform", "Access", "Network", "Quota", "Capacity"]
SECTIONS: tuple[Section, ...] = get_args(Section)

_OPERATORS = {
    "In": "{key} in ({values})",
    "NotIn": "{key} notin ({values})",
    "Exists": "{key}",
    "DoesNotExist": "!{key}",
}
_SHOWN_FOR_NEW = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory")


class Effect(NamedTuple):
    """One line of the summary. An effect with a `rule` counts towards the verdict."""

    section: Section
    text: str
    rule: Rule | None = None
    cluster: str = ""  # Where the same text could be about another too.

    @property
    def subject(self) -> tuple[str, ...]:
        """An effect on one object starts with its kind and name."""
        return tuple(self.text.split(" ", 2)[:2])


def between(before: Tenant | None, after: Tenant, orphans: Container[object]) -> Iterator[Effect]:
    """`orphans` are the identities of the objects that leave Git and stay in the cluster."""
    if before:
        kept = {item.identity for item in after.deployed}
        for item in before.deployed:
            if item.identity not in kept and item.kind != "Namespace":
                yield from _removal(item, is_orphan=item.identity in orphans)
    yield from _access(before, after)
    yield from _network(before, after) if before else _allowed(after)
    yield from _quota(before, after) if before else _first_quota(after)
    template = Tenant(after.name, after.name_field, after.baseline or [], None)
    yield from _maximums(before or template, after)


def on_namespace(before: Tenant, after: Tenant) -> Iterator[Effect]:
    """For a namespace that is no member's. Only wider access and wider traffic need attention."""
    for effect in (*_access(before, after), *_network(before, after), *_quota(before, after)):
        yield effect._replace(rule=None) if effect.rule is rules.QUOTA_LOWERED else effect


def _removal(item: Resource, *, is_orphan: bool) -> Iterator[Effect]:
    """A removal that loses data is reported by `data_loss` instead."""
    if data_loss.is_never_pruned(item):
        yield Effect("Deletions", f"{item.kind} {item.name} stays in the cluster, by Prune=false")
    elif is_orphan:
        yield Effect("Deletions", f"{item.kind} {item.name} stays in the cluster")
    elif not volumes.data_lost_with(item):
        has_claims = volumes.has_claims(item) and volumes.ordinals(item)
        claims = ", and its claims stay" if has_claims else ""
        yield Effect("Deletions", f"{item.kind} {item.name} is deleted{claims}")


def _access(before: Tenant | None, after: Tenant) -> Iterator[Effect]:
    # A binding may become the owners' with no change to whom it binds.
    objects = (*(before.objects if before else ()), *after.objects)
    bindings = (item for item in objects if item.is_a("RoleBinding", RBAC))
    of_owners = {item.name for item in bindings if access.is_for_owners(item)}
    old, new = (
        _grants(before.objects if before else [], of_owners),
        _grants(after.objects, of_owners),
    )
    expected = _grants(after.baseline or [], of_owners) if before is None else {}
    for grant, (_, rights) in new.items():
        subject, role = grant
        if grant not in old:
            # A new namespace needs owners, and what its template grants is already approved.
            rule = None if grant in expected else rules.ACCESS_CHANGED
            yield Effect("Access", f"{subject} gets the {role}", rule)
        elif any(right not in old[grant][1] for right in rights):
            text = f"{subject} gets more rights through the {role}"
            yield Effect("Access", text, rules.ACCESS_CHANGED)
    for (subject, role), (binding, _) in old.items():
        if (subject, role) not in new:
            rule = rules.ACCESS_CHANGED if access.is_for_owners(binding) else None
            yield Effect("Access", f"{subject} loses the {role}", rule)


def _grants(
    objects: list[Resource], of_owners: Container[str]
) -> dict[tuple[str, str], tuple[Resource, list[object]]]:
    """Maps (subject, role) to the binding and the rules. Skips a workload's ServiceAccount."""
    roles = {item.name: item.at("rules") for item in objects if item.is_a("Role", RBAC)}
    grants = {}
    for binding in (item for item in objects if item.is_a("RoleBinding", RBAC)):
        kind, name = (binding.at("roleRef", key).text for key in ("kind", "name"))
        rights = [rule.value for rule in roles.get(name, ())] if kind == "Role" else []
        for subject in binding.at("subjects"):
            who, namespace = subject["name"].text, subject["namespace"].text
            if subject["kind"].text == "ServiceAccount":
                if namespace not in ("", binding.namespace):
                    who = f"{namespace}/{who}"
                elif binding.name not in of_owners:
                    continue
            grants[f"{subject['kind'].text} {who}", f"{kind} {name}"] = (binding, rights)
    return grants


def _specs(objects: list[Resource], kind: str) -> list[object]:
    return [item.data.get("spec") for item in objects if item.kind == kind]


def _network(before: Tenant, after: Tenant) -> Iterator[Effect]:
    old, new = before.deployed, after.deployed
    if _specs(old, "NetworkPolicy") == _specs(new, "NetworkPolicy"):
        return
    for direction in (INGRESS, EGRESS):
        earlier = [item for item in policy.parse_policies(old) if direction in item.rules]
        later = [item for item in policy.parse_policies(new) if direction in item.rules]
        if later and not earlier:
            yield Effect("Network", f"{direction.rules} is now denied unless a rule allows it")
        elif earlier and not later:
            text = f"{direction.rules} is no longer restricted"
            yield Effect("Network", text, rules.NETWORK_WIDENED)
        else:
            for traffic in _extra_traffic(later, earlier, direction):
                yield Effect("Network", f"opens {traffic}", rules.NETWORK_WIDENED)
            for traffic in _extra_traffic(earlier, later, direction):
                yield Effect("Network", f"closes {traffic}")


def _extra_traffic(
    policies: list[NetworkPolicy], others: list[NetworkPolicy], direction: Direction
) -> Iterator[str]:
    """Describes the traffic that `policies` allow and `others` do not."""
    guards = widening.Guards(others, direction)
    for item in policies:
        for rule in item.rules[direction]:
            for peer in guards.peers_beyond(item, rule):
                yield f"{direction.rules} {direction.peers} {_peer(peer)} on {_ports(rule)}"


def _allowed(tenant: Tenant) -> Iterator[Effect]:
    for namespace in (item for item in tenant.objects if item.is_a("Namespace")):
        for entry in labels.recorded_request(namespace).spec["allow"]:
            ports = (port.mapping or {"port": port.value} for port in entry["ports"])
            names = (f"{port.get('port')}/{port.get('protocol', 'TCP')}" for port in ports)
            listed = ", ".join(names) or "every port"
            text = f"opens ingress from the namespace {entry['from'].text} on {listed}"
            is_own = entry["from"].text in tenant.listed
            if entry["from"].text != tenant.name:
                yield Effect("Network", text, None if is_own else rules.NETWORK_WIDENED)


def _peer(peer: Peer | None) -> str:
    if peer is None:
        return "anywhere"
    if peer.is_block:
        block = peer.field["ipBlock"]
        return " except ".join([block["cidr"].text, *block["except"].texts])
    terms = peer.namespaces.requirements
    if [(term.key, term.operator) for term in terms] == [(NAMESPACE_NAME, "In")]:
        where = f"the namespace {' or '.join(sorted(terms[0].values))}"
    else:
        where = f"namespaces with {_selector(peer.namespaces)}" if terms else "every namespace"
    return f"pods with {_selector(peer.pods)} in {where}" if peer.pods.requirements else where


def _selector(selector: selectors.Selector) -> str:
    texts = []
    for term in selector.requirements:
        values = ", ".join(sorted(term.values))
        texts.append(_OPERATORS.get(term.operator, "{key}").format(key=term.key, values=values))
    return ", ".join(texts)


def _ports(rule: TrafficRule) -> str:
    spans = (
        f"{first or 'any'}{f'-{last}' if last else ''}/{protocol}"
        for protocol, first, last in rule.ports
    )
    return ", ".join(spans) or "every port"


def _quota(before: Tenant, after: Tenant) -> Iterator[Effect]:
    limits = (item.at("spec", "hard") for item in after.objects if item.is_a("ResourceQuota"))
    if any(len(pods.amounts(hard)) < len(hard.mapping) for hard in limits):
        return  # A limit that cannot be read is refused, and not lifted.
    old, new = budget.hard_limits(before), budget.hard_limits(after)
    changes = [
        f"{key} {old.get(key, 'no limit')} → {new.get(key, 'no limit')}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    is_lowered = any(new[key] < old[key] for key in old.keys() & new.keys())
    if not changes and _specs(before.objects, "LimitRange") == _specs(after.objects, "LimitRange"):
        return
    then, now = fit.default_pods(before), fit.default_pods(after)
    if changes or then.pods != now.pods:
        start = "still" if then.pods == now.pods else f"{_count(then)} →"
        text = f"{', '.join(changes) or 'the defaults change'}; default pods: {start} {_room(now)}"
        yield Effect("Quota", text, rules.QUOTA_LOWERED if is_lowered else None)


def _first_quota(tenant: Tenant) -> Iterator[Effect]:
    default = budget.hard_limits(tenant._replace(objects=tenant.baseline or []))
    shown = ", ".join(
        f"{key} {amount}"
        for key, amount in budget.hard_limits(tenant).items()
        if key in _SHOWN_FOR_NEW or default.get(key) != amount
    )
    room = _room(fit.default_pods(tenant))
    yield Effect("Quota", f"starts with {shown or 'no quota'}; default pods: {room}")


def _count(room: Room) -> str:
    return "unlimited" if room.pods is None else str(room.pods)


def _room(room: Room) -> str:
    keys = " and ".join(key for _, key in room.binding)
    return f"{_count(room)} (bound by {keys})" if room.binding else _count(room)


def _maximums(before: Tenant, after: Tenant) -> Iterator[Effect]:
    old = _lowest_maximums(before)
    for (kind, name), amount in _lowest_maximums(after).items():
        if (earlier := old.get((kind, name))) is not None and earlier != amount:
            rule = rules.CONTAINER_MAXIMUM_RAISED if amount > earlier else None
            yield Effect("Quota", f"max {name} of a {kind} {earlier} → {amount}", rule)


def _lowest_maximums(tenant: Tenant) -> dict[tuple[str, str], Quantity]:
    """Returns the lowest `max` of the LimitRanges for each type and resource."""
    ranges = (item for item in tenant.objects if item.is_a("LimitRange"))
    bounds = [
        ((entry["type"].text, name), amount)
        for item in ranges
        for entry in item.at("spec", "limits")
        for name, amount in pods.amounts(entry["max"]).items()
    ]
    return dict(sorted(bounds, key=lambda bound: bound[1], reverse=True))
