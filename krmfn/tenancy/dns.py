"""Whether a member's pods can look up names."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.network import samples
from krmfn.kube.network.policy import EGRESS, Pod, Port, decide, rules_of
from krmfn.kube.network.reach import Network
from krmfn.tenancy.tenant import Tenant

_PORT = Port("UDP", 53, frozenset(["dns"]))


def cut_off(member: Tenant) -> Iterator[Finding]:
    """For the member's workloads; with none, for any pod."""
    network = Network(member.objects)
    policies = [one for one in network.policies.get(member.name, ()) if EGRESS in one.rules]
    server = Pod("kube-system", network.namespace_labels("kube-system"), {"k8s-app": "kube-dns"})
    clients = {f"{item.kind} {item.name}": network.pod_of(item) for item in network.workloads}
    anyone = [
        Pod(member.name, {}, labels) for labels in samples.label_sets(one.pods for one in policies)
    ]
    for who, pod in list(clients.items()) or [("the pods that it selects", pod) for pod in anyone]:
        decision = decide(policies, EGRESS, pod, server, _PORT)
        # An address may be the cluster's DNS or a cache on the node, so it gets the benefit.
        by_address = any(
            rule.opens(_PORT) and any(peer.is_block for peer in rule.peers)
            for rule in rules_of(decision.isolating, EGRESS)
        )
        if not (decision.allows or by_address):
            policy = decision.isolating[0].resource
            message = f"NetworkPolicy {policy.name} cuts off DNS for {who}"
            yield policy.at("spec", "egress").breaks(rules.DNS_CUT_OFF, message)
