"""The policies of network plugins and meshes, which can allow what the template denies."""

from collections.abc import Callable, Iterator
from itertools import product

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import selectors
from krmfn.kube.network.policy import parse_policies
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.guards.comparison import GuardDiff, counterpart
from krmfn.tenancy.isolation.boundary import Boundary, Reach
from krmfn.tenancy.tenant import Tenant

# Takes a rule, `from` or `to`, and the boundary. Says whether the rule lets nothing past that.
_StaysInside = Callable[[Field, str, Boundary], bool]

_SIDES = {"ingress": "from", "egress": "to"}
_CILIUM_NAMESPACE = "io.kubernetes.pod.namespace"
_KEEP = "keep it as the template has it"


def is_policy(item: Resource) -> bool:
    """Whether it decides on traffic, and is of another kind than Kubernetes' own."""
    is_named_so = item.kind.endswith("NetworkPolicy") and item.group != "networking.k8s.io"
    return is_named_so or _is_of_mesh(item)


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    if not is_policy(item):
        return
    tenant = boundary.tenant
    guards = list(filter(is_policy, tenant.baseline or ())) if tenant.has_template else []
    if _is_of_mesh(item):  # It cannot open what the network denies.
        yield from _istio(item.at("spec"), boundary) if any(map(_is_of_mesh, guards)) else ()
        return
    standard = parse_policies(tenant.baseline or ())
    isolated = {direction.rules for policy in standard for direction in policy.rules}
    isolated.update(direction for guard in guards for direction in _directions(guard))
    stays_inside = _PLUGINS.get((item.group, item.kind))
    for spec, (direction, side) in product(_specs(item), _SIDES.items()):
        for rule in spec[direction] if direction in isolated else ():
            if not (stays_inside and stays_inside(rule, side, boundary)):
                yield _opened(rule, f"{direction} {side}")


def changed_guards(tenant: Tenant) -> Iterator[Finding]:
    """krmfn cannot tell what such a policy of the template denies, so it must stay as it is."""
    for guard in filter(is_policy, tenant.baseline or ()):
        objects = GuardDiff(tenant)
        if guard not in objects.in_template(guard.kind, guard.group):
            continue
        in_force = objects.in_force(guard.kind, guard.group)
        if any(_content(item) == _content(guard) for item in in_force):
            continue
        if (actual := counterpart(guard, in_force)) is None:
            yield objects.removed(guard, rules.OTHER_NETWORK_POLICY)._replace(fix=_KEEP)
        elif tenant.has_template:
            message = f"the template's {guard.kind} {guard.name} is changed"
            yield actual.at("spec").breaks(rules.OTHER_NETWORK_POLICY, message, _KEEP)


def _is_of_mesh(item: Resource) -> bool:
    return item.is_a("AuthorizationPolicy", "security.istio.io")


def _specs(policy: Resource) -> list[Field]:
    """Cilium takes several."""
    return [policy.at("spec"), *policy.at("specs")]


def _content(policy: Resource) -> list[object]:
    return [spec.value for spec in _specs(policy)]


def _directions(policy: Resource) -> Iterator[str]:
    """Yields those in which it denies what no rule allows."""
    for spec, direction in product(_specs(policy), _SIDES):
        if spec[direction].is_set or direction.title() in spec["types"].texts:
            yield direction


def _opened(rule: Field, traffic: str) -> Reach:
    policy = f"{rule.resource.kind} of {rule.resource.group}"
    message = f"this rule of a {policy} can allow {traffic} outside the member's namespaces"
    return Reach(rule, rules.OTHER_NETWORK_POLICY, message)


def _cilium(rule: Field, side: str, boundary: Boundary) -> bool:
    """An empty rule allows nothing, and one with only ports allows everyone."""
    endpoints = rule[f"{side}Endpoints"]
    peers = [one for one in rule if one and one.key.startswith(side) and one.key != "toPorts"]
    if not endpoints:
        return not any(rule)
    return len(peers) == 1 and all(_is_own_endpoint(one, boundary) for one in endpoints)


def _is_own_endpoint(selector: Field, boundary: Boundary) -> bool:
    """Cilium keeps a selector within the policy's namespace unless it speaks of namespaces."""
    for term in selectors.from_field(selector).requirements:
        source, _, key = term.key.rpartition(":")
        if key == _CILIUM_NAMESPACE:
            if term.operator != "In" or any(map(boundary.is_foreign, term.values)):
                return False
        elif source not in ("", "k8s", "any") or key.startswith("io.cilium.k8s.namespace."):
            return False
    return True


def _calico(rule: Field, side: str, _: Boundary) -> bool:
    """A selector or a ServiceAccount keeps a rule within the policy's namespace."""
    peer = rule["source" if side == "from" else "destination"]
    is_own = (peer["selector"] or peer["serviceAccounts"]) and not peer["namespaceSelector"]
    return rule["action"].text in ("Deny", "Log") or bool(is_own)


def _antrea(rule: Field, side: str, _: Boundary) -> bool:
    """`Pass` leaves the decision to the NetworkPolicies."""
    is_own = rule[side] and all(list(peer.mapping) == ["podSelector"] for peer in rule[side])
    return rule["action"].text in ("Drop", "Reject", "Pass") or bool(is_own)


def _istio(spec: Field, boundary: Boundary) -> Iterator[Reach]:
    for rule in spec["rules"] if spec["action"].text in ("", "ALLOW") else ():
        sources = [_istio_namespaces(entry["source"]) for entry in rule["from"]]
        if not sources or any(not one or any(map(boundary.is_foreign, one)) for one in sources):
            yield _opened(rule, "requests from")


def _istio_namespaces(source: Field) -> list[str]:
    """A principal is DOMAIN/ns/NAMESPACE/sa/NAME."""
    principals = (
        text.partition("/ns/")[2].partition("/")[0] for text in source["principals"].texts
    )
    return source["namespaces"].texts or [name or "*" for name in principals]


_PLUGINS: dict[tuple[str, str], _StaysInside] = {
    ("cilium.io", "CiliumNetworkPolicy"): _cilium,
    ("projectcalico.org", "NetworkPolicy"): _calico,
    ("crd.projectcalico.org", "NetworkPolicy"): _calico,
    ("crd.antrea.io", "NetworkPolicy"): _antrea,
}
