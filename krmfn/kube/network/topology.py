"""The namespaces, NetworkPolicies and workloads of one cluster."""

from collections.abc import Sequence

from krmfn.core.data import Data
from krmfn.kube import pods
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.network import policy as netpol
from krmfn.kube.network.policy import NetworkPolicy, Pod
from krmfn.kube.resource import Resource


class Network:
    """A namespace that is not among the resources has no policies, and only its name as a label."""

    def __init__(self, resources: Sequence[Resource]) -> None:
        self.labels = {item.name: item.labels for item in resources if item.is_a("Namespace")}
        self.policies: dict[str, list[NetworkPolicy]] = {}
        for policy in netpol.parse_policies(resources):
            self.policies.setdefault(policy.resource.namespace, []).append(policy)
        self.workloads = [item for item in resources if pods.template(item) is not None]

    def namespace_labels(self, name: str) -> Data:
        return self.labels.get(name, {}) | {NAMESPACE_NAME: name}

    def pod_of(self, workload: Resource) -> Pod:
        template = pods.any_template(workload) or workload.at()
        named = {
            (port["protocol"].text or "TCP", port["name"].text): port["containerPort"].number
            for container in pods.container_fields(template["spec"])
            for port in container["ports"]
            if port["name"]
        }
        labels = template["metadata"]["labels"].mapping
        if workload.kind == "Job":
            generated = dict.fromkeys(("job-name", "batch.kubernetes.io/job-name"), workload.name)
            labels = generated | labels
        return Pod(workload.namespace, self.namespace_labels(workload.namespace), labels, named)
