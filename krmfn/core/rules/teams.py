"""Rules about a member's several namespaces and clusters."""

from krmfn.core.findings import Rule

UNKNOWN_CLUSTER = Rule(
    "unknown-cluster",
    "A namespace can go only to the clusters that the Platform lists. A review takes them from "
    "the base.",
    "correct the name, or add the cluster to the Platform's `clusters` and merge that first",
)
UNKNOWN_NAMESPACE_FOLDER = Rule(
    "unknown-namespace-folder",
    "Where a Member lists `namespaces`, a subfolder says which of them its manifests go to. One "
    "that is misspelt, or left from a namespace that is gone, must not send them to the others.",
    "name it after a namespace, or move its manifests beside member.yaml to put them in all",
)
CLUSTER_NOT_CHOSEN = Rule(
    "cluster-not-chosen",
    "With no cluster chosen, the output has the namespaces of all clusters. That is an error if "
    "two of them have the same name, and otherwise information.",
    "choose one with --cluster or KRMFN_CLUSTER",
)
