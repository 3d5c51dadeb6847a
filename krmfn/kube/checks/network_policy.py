"""Checks NetworkPolicies."""

from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, forbidden, invalid, mistake, required, unsupported
from krmfn.kube.resource import Field

_TYPES = ("Ingress", "Egress")
_PROTOCOLS = ("TCP", "UDP", "SCTP")


def policy(spec: Field) -> Findings:
    types = spec["policyTypes"]
    listed = types.texts
    if len(listed) > 2:
        yield invalid(types, "may not specify more than two policyTypes")
    else:
        yield from (unsupported(entry, _TYPES) for entry in types if entry.text not in _TYPES)
    for name in _TYPES:
        if listed and name not in listed and spec[name.lower()]:
            message = f"the {name.lower()} rules have no effect, because policyTypes lacks {name}"
            yield mistake(spec[name.lower()], message, f"add {name} to policyTypes")


def policy_port(field: Field) -> Findings:
    port, end = field["port"], field["endPort"]
    if field.value.get("protocol") not in (None, *_PROTOCOLS):
        yield unsupported(field["protocol"], _PROTOCOLS)
    if port.is_set and (error := must.port(port.value)):
        yield invalid(port, error)
    if not end.is_set:
        return
    if type(port.value) is not int:
        state = "non-numeric" if port.is_set else "not specified"
        yield invalid(end, f"may not be specified when `port` is {state}")
    elif error := must.port_number(end.number):
        yield invalid(end, error)
    elif end.number < port.number:
        yield invalid(end, "must be greater than or equal to `port`", port.number)


def policy_peer(field: Field) -> Findings:
    block = field["ipBlock"]
    has_selector = field["podSelector"].is_set or field["namespaceSelector"].is_set
    if not (has_selector or block.is_set):
        yield required(field, "must specify a peer")
    elif has_selector and block.is_set:
        yield forbidden(field, "may not specify both ipBlock and another peer")
    if not block["except"] or must.cidr(block["cidr"].text):
        return
    for excluded in block["except"]:
        if not (must.cidr(excluded.text) or _is_strict_subset(excluded.text, block["cidr"].text)):
            yield invalid(excluded, "must be a strict subset of `cidr`")


def _is_strict_subset(inner: str, outer: str) -> bool:
    """Like Go, it takes `::ffff:1.2.3.4` for IPv4, but compares the lengths as they are written."""
    part, whole = must.network(inner), must.network(outer)
    first, start, end = (
        getattr(address, "ipv4_mapped", None) or address
        for address in (part[0], whole[0], whole[-1])
    )
    is_inside = first.version == start.version == end.version and start <= first <= end
    return bool(is_inside and part.prefixlen > whole.prefixlen)


CHECKS = Checks(
    structs={
        "networking.v1.NetworkPolicySpec": policy,
        "networking.v1.NetworkPolicyPort": policy_port,
        "networking.v1.NetworkPolicyPeer": policy_peer,
    },
    constraints=[("IPBlock", "cidr except", must.cidr)],
    by_hand=("NetworkPolicySpec", "NetworkPolicyPort"),
)
