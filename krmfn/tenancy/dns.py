"""Whether a member's pods can look up names."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.network import samples
from krmfn.kube.network.policy import EGRESS, Pod, Port, decide, rules_of
from krmfn.kube.network.topology import Network
from krmfn.tenancy.tenant import Tenant

_PORT = Port("UDP", 53, frozenset(["dns"]))


def check_dns(tenant: Tenant) -> Iterator[Finding]:
    """Reports the workloads that cannot reach DNS. With no workloads, it checks sample pods."""
    network = Network(tenant.objects)
    policies = [item for item in network.policies.get(tenant.name, ()) if EGRESS in item.rules]
    server = Pod("kube-system", network.namespace_labels("kube-system"), {"k8s-app": "kube-dns"})
    clients = {f"{item.kind} {item.name}": network.pod_of(item) for item in network.workloads}
    label_sets = samples.label_sets(item.pods for item in policies)
    sampled = [("the pods that it selects", Pod(tenant.name, {}, labels)) for labels in label_sets]
    for who, pod in clients.items() or sampled:
        decision = decide(policies, EGRESS, pod, server, _PORT)
        # An ipBlock may be the cluster's DNS or a node-local cache, so assume that it is.
        by_address = any(
            rule.opens(_PORT) and any(peer.is_block for peer in rule.peers)
            for rule in rules_of(decision.isolating, EGRESS)
        )
        if not (decision.allows or by_address):
            policy = decision.isolating[0].resource
            message = f"NetworkPolicy {policy.name} cuts off DNS for {who}"
            yield policy.at("spec", "egress").breaks(rules.DNS_CUT_OFF, message)
