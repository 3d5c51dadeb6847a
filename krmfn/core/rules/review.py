"""Rules about a change. The warnings among them ask a person to look."""

from krmfn.core.findings import Rule

MERGE_CONFLICT = Rule(
    "merge-conflict",
    "What a merge with conflicts gives depends on how they are resolved, so it cannot be judged.",
    "merge the base into the branch, or rebase, and resolve the conflicts",
)
NAMESPACE_DELETED = Rule(
    "namespace-deleted",
    "When a member's folder goes, is renamed or is no longer deployed, its namespace is deleted "
    "with every volume in it.",
    "if that is meant, first merge the name into the Platform's `retire`, or pass --allow-delete",
)
MEMBER_NOT_DEPLOYED = Rule(
    "member-not-deployed",
    "No ApplicationSet of the repo selects the member's folder, so no namespace will appear.",
    "widen the ApplicationSet's directories",
    "warning",
)
DELETION_AGREED = Rule(
    "deletion-agreed",
    "The namespace may go, and takes its volumes with it.",
    "make sure that its data is saved",
    "warning",
)
DATA_LOST = Rule(
    "data-lost",
    "A deleted claim takes its volume with it, and reverting the merge brings nothing back.",
    "save the data first; or keep the claim, its name and what owns it",
    "warning",
)
TEMPLATE_CHANGED = Rule(
    "template-changed",
    "A template holds the guards of all its members, and the guarantees are those after the merge.",
    "have the platform team approve",
    "warning",
)
PLATFORM_CHANGED = Rule(
    "platform-changed",
    "The request is judged by the old rules, and every later one by the new.",
    "have the platform team approve",
    "warning",
)
APPLICATIONSET_CHANGED = Rule(
    "applicationset-changed",
    "The ApplicationSet decides what is deployed, from where, and what is pruned.",
    "have the platform team approve",
    "warning",
)
QUOTA_LOWERED = Rule(
    "quota-lowered",
    "Running pods stay, but their replacements may be refused.",
    "compare the new value with what the namespace uses",
    "warning",
)
CONTAINER_MAXIMUM_RAISED = Rule(
    "container-maximum-raised",
    "A larger container takes more of one node, or fits on none.",
    "compare it with the size of the nodes",
    "warning",
)
ACCESS_CHANGED = Rule(
    "access-changed",
    "Whoever is bound in a namespace can act there, and an owner can read its Secrets.",
    "confirm it with the member",
    "warning",
)
NETWORK_WIDENED = Rule(
    "network-widened",
    "Connections that were denied are now allowed.",
    "confirm it with the member",
    "warning",
)
QUOTA_BELOW_USAGE = Rule(
    "quota-below-usage",
    "The namespace already uses more. Its pods stay, but none can be replaced until it uses less.",
    "have the member scale down first",
    "warning",
)
CHANGE_NOT_BUILT = Rule(
    "change-not-built",
    "An error that the base already has does not reject a change. But `krmfn build` still refuses "
    "the member, so `build --out` keeps its last output and the change is not deployed.",
    "correct the old error too, or ask the platform team for an exception",
    "warning",
)
