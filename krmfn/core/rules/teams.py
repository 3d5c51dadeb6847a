"""Rules about a member's several namespaces and clusters."""

from krmfn.core.findings import Rule

MEMBER_DEFINED_TWICE = Rule(
    "member-defined-twice",
    "A member's name stands for its budget, its exceptions and its output, so two Members cannot "
    "share one.",
    "list all its namespaces in one Member, or rename the other",
)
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
WRONG_CLUSTER = Rule(
    "wrong-cluster",
    "A deployer, or a command that writes to a cluster, would put a namespace on a cluster that "
    "its Member does not name. In a review this is a warning where the destination is none of the "
    "Platform's `clusters`.",
    "deploy rendered/CLUSTER/MEMBER to that cluster, or set KRMFN_CLUSTER in the plugin's `env`",
)
