"""What a change does to one member, in words that are the same for members that fare alike."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Rule
from krmfn.kube import pods, selectors, volumes
from krmfn.kube.admission.headroom import Room
from krmfn.kube.namespaces import RBAC
from krmfn.kube.network import policy, widening
from krmfn.kube.network.policy import EGRESS, INGRESS, NAMESPACE_NAME, Peer, parse_policies
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Resource
from krmfn.review import data_loss
from krmfn.tenancy import access, budget, fit, labels
from krmfn.tenancy.tenant import Tenant

Section = Literal["Deletions", "Platform", "Access", "Network", "Quota", "Capacity"]
SECTIONS: tuple[Section, ...] = ("Deletions", "Platform", "Access", "Network", "Quota", "Capacity")

_OPERATORS = {
    "In": "{key} in ({values})",
    "NotIn": "{key} notin ({values})",
    "Exists": "{key}",
    "DoesNotExist": "!{key}",
}
_SHOWN_FOR_NEW = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory")


class Effect(NamedTuple):
    """With a `rule`, it decides the verdict."""

    section: Section
    text: str
    rule: Rule | None = None


def between(before: Tenant | None, after: Tenant) -> Iterator[Effect]:
    if before:
        kept = {item.identity for item in after.deployed}
        for item in before.deployed:
            if item.identity not in kept and item.kind != "Namespace":
                yield from _removal(item)
    yield from _access(before, after)
    yield from _network(before, after) if before else _allowed(after)
    yield from _quota(before, after) if before else _first_quota(after)
    yield from _maximums(
        before or Tenant(after.name, after.name_field, after.baseline or [], None), after
    )


def _removal(item: Resource) -> Iterator[Effect]:
    """One that loses data is reported by `data_loss`."""
    if data_loss.is_never_pruned(item):
        yield Effect("Deletions", f"{item.kind} {item.name} stays in the cluster, by Prune=false")
    elif not volumes.data_lost_with(item):
        claims = (
            ", and its claims stay" if volumes.has_claims(item) and volumes.ordinals(item) else ""
        )
        yield Effect("Deletions", f"{item.kind} {item.name} is deleted{claims}")


def _access(before: Tenant | None, after: Tenant) -> Iterator[Effect]:
    old, new = _grants(before.objects) if before else {}, _grants(after.objects)
    expected = _grants(after.baseline or []) if before is None else {}
    for grant, (_, rights) in new.items():
        if grant not in old:
            # A new namespace has to get owners, and what its template grants was agreed on.
            yield Effect(
                "Access",
                "{} gets the {}".format(*grant),
                None if grant in expected else rules.ACCESS_CHANGED,
            )
        elif any(right not in old[grant][1] for right in rights):
            yield Effect(
                "Access", "{} gets more rights through the {}".format(*grant), rules.ACCESS_CHANGED
            )
    for grant, (binding, _) in old.items():
        if grant not in new:
            yield Effect(
                "Access",
                "{} loses the {}".format(*grant),
                rules.ACCESS_CHANGED if access.is_for_owners(binding) else None,
            )


def _grants(objects: list[Resource]) -> dict[tuple[str, str], tuple[Resource, list[object]]]:
    """By subject and role, the binding and the role's rules. A workload's account is left out."""
    roles = {
        item.name: [rule.value for rule in item.at("rules")]
        for item in objects
        if item.is_a("Role", RBAC)
    }
    grants = {}
    for binding in (item for item in objects if item.is_a("RoleBinding", RBAC)):
        kind, name = (binding.at("roleRef", key).text for key in ("kind", "name"))
        for subject in binding.at("subjects"):
            who, home = subject["name"].text, subject["namespace"].text or binding.namespace
            if subject["kind"].text == "ServiceAccount":
                if home == binding.namespace and not access.is_for_owners(binding):
                    continue
                who = who if home == binding.namespace else f"{home}/{who}"
            grants[f"{subject['kind'].text} {who}", f"{kind} {name}"] = (
                binding,
                roles.get(name, []) if kind == "Role" else [],
            )
    return grants


def _network(before: Tenant, after: Tenant) -> Iterator[Effect]:
    old, new = (
        [item for item in one.deployed if item.kind == "NetworkPolicy"] for one in (before, after)
    )
    if [item.data.get("spec") for item in old] == [item.data.get("spec") for item in new]:
        return
    for direction in (INGRESS, EGRESS):
        earlier, later = (
            [one for one in parse_policies(items) if direction in one.rules] for items in (old, new)
        )
        if bool(earlier) != bool(later):
            state = "is now denied unless a rule allows it" if later else "is no longer restricted"
            yield Effect(
                "Network", f"{direction.rules} {state}", None if later else rules.NETWORK_WIDENED
            )
            continue
        for own, other, verb, needs in (
            (later, earlier, "opens", rules.NETWORK_WIDENED),
            (earlier, later, "closes", None),
        ):
            for one in own:
                for rule in one.rules[direction]:
                    for peer in widening.peers_beyond_guards(one, rule, direction, other):
                        yield Effect(
                            "Network",
                            (
                                f"{verb} {direction.rules} {direction.peers} {_peer(peer)} on "
                                f"{_ports(rule)}"
                            ),
                            needs,
                        )


def _allowed(member: Tenant) -> Iterator[Effect]:
    for namespace in (item for item in member.objects if item.is_a("Namespace")):
        for entry in labels.recorded_member(namespace).at("spec", "allow"):
            ports = (port.mapping or {"port": port.value} for port in entry["ports"])
            listed = ", ".join(
                f"{port.get('port')}/{port.get('protocol', 'TCP')}" for port in ports
            )
            yield Effect(
                "Network",
                (
                    f"opens ingress from the namespace {entry['from'].text} on "
                    f"{listed or 'every port'}"
                ),
                rules.NETWORK_WIDENED,
            )


def _peer(peer: Peer | None) -> str:
    if peer is None:
        return "anywhere"
    if peer.is_block:
        return " except ".join(
            [peer.field["ipBlock"]["cidr"].text, *peer.field["ipBlock"]["except"].texts]
        )
    wanted = peer.namespaces.requirements
    if [(one.key, one.operator) for one in wanted] == [(NAMESPACE_NAME, "In")]:
        where = f"the namespace {' or '.join(sorted(wanted[0].values))}"
    else:
        where = f"namespaces with {_selector(peer.namespaces)}" if wanted else "every namespace"
    return f"pods with {_selector(peer.pods)} in {where}" if peer.pods.requirements else where


def _selector(selector: selectors.Selector) -> str:
    return ", ".join(
        _OPERATORS.get(one.operator, "{key}").format(
            key=one.key, values=", ".join(sorted(one.values))
        )
        for one in selector.requirements
    )


def _ports(rule: policy.TrafficRule) -> str:
    spans = (
        f"{first or 'any'}{f'-{last}' if last else ''}/{protocol}"
        for protocol, first, last in rule.ports
    )
    return ", ".join(spans) or "every port"


def _quota(before: Tenant, after: Tenant) -> Iterator[Effect]:
    old, new = budget.granted(before), budget.granted(after)
    changes = [
        f"{key} {old.get(key, 'no limit')} → {new.get(key, 'no limit')}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    is_lowered = any(new[key] < old[key] for key in old.keys() & new.keys())
    guards = [
        [item.data.get("spec") for item in one.objects if item.kind == "LimitRange"]
        for one in (before, after)
    ]
    if changes or guards[0] != guards[1]:
        then, now = fit.default_pods(before), fit.default_pods(after)
        if changes or then.pods != now.pods:
            buys = (
                f"still {_count(now)}"
                if then.pods == now.pods
                else f"{_count(then)} → {_count(now)}"
            )
            text = (
                f"{', '.join(changes) or 'the defaults change'}; default pods: "
                f"{buys}{_binding(now)}"
            )
            yield Effect("Quota", text, rules.QUOTA_LOWERED if is_lowered else None)


def _first_quota(member: Tenant) -> Iterator[Effect]:
    granted, room = budget.granted(member), fit.default_pods(member)
    usual = budget.granted(member._replace(objects=member.baseline or []))
    shown = [
        f"{key} {amount}"
        for key, amount in granted.items()
        if key in _SHOWN_FOR_NEW or usual.get(key) != amount
    ]
    yield Effect(
        "Quota",
        (
            f"starts with {', '.join(shown) or 'no quota'}; default pods: "
            f"{_count(room)}{_binding(room)}"
        ),
    )


def _count(room: Room) -> str:
    return "unlimited" if room.pods is None else str(room.pods)


def _binding(room: Room) -> str:
    return f" (bound by {' and '.join(key for _, key in room.binding)})" if room.binding else ""


def _maximums(before: Tenant, after: Tenant) -> Iterator[Effect]:
    old, new = (dict(_bounds(one)) for one in (before, after))
    for (kind, name), amount in new.items():
        if (earlier := old.get((kind, name))) is not None and earlier != amount:
            yield Effect(
                "Quota",
                f"max {name} of a {kind} {earlier} → {amount}",
                rules.CONTAINER_MAXIMUM_RAISED if amount > earlier else None,
            )


def _bounds(member: Tenant) -> list[tuple[tuple[str, str], Quantity]]:
    """Highest first, so that in a dict the lowest, which binds, is left."""
    entries = (
        entry
        for item in member.objects
        if item.is_a("LimitRange")
        for entry in item.at("spec", "limits")
    )
    bounds = [
        ((entry["type"].text, name), amount)
        for entry in entries
        for name, amount in pods.amounts(entry["max"]).items()
    ]
    return sorted(bounds, key=lambda bound: bound[1], reverse=True)
