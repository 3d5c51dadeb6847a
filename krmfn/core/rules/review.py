"""Rules about a change. The warnings among them ask for a human review."""

from krmfn.core.findings import Rule

MERGE_CONFLICT = Rule(
    "merge-conflict",
    "The result of a merge with conflicts depends on how they are resolved, so it cannot be "
    "checked.",
    "merge the base into the branch, or rebase, and resolve the conflicts",
)
NAMESPACE_DELETED = Rule(
    "namespace-deleted",
    "When a member's folder is removed, renamed or no longer deployed, its namespace is deleted "
    "with all its volumes.",
    "if that is intended, first merge the name into the Platform's `retire`, or pass "
    "--allow-delete",
)
MEMBER_NOT_DEPLOYED = Rule(
    "member-not-deployed",
    "No ApplicationSet in the repo selects the member's folder, so its namespace will not be "
    "created.",
    "add the folder to the ApplicationSet's directories",
    "warning",
)
DELETION_AGREED = Rule(
    "deletion-agreed",
    "Deleting the namespace has been approved. Its volumes are deleted with it.",
    "make sure that its data is backed up",
    "warning",
)
DATA_LOST = Rule(
    "data-lost",
    "Deleting a PersistentVolumeClaim deletes its volume, and reverting the merge does not "
    "restore the data.",
    "back up the data first; or keep the claim, its name and its owner",
    "warning",
)
TEMPLATE_CHANGED = Rule(
    "template-changed",
    "A template defines the guards of all its members. The review checks them against the "
    "template as it will be after the merge.",
    "have the platform team approve",
    "warning",
)
PLATFORM_CHANGED = Rule(
    "platform-changed",
    "This pull request is validated against the old Platform, and every later one against the new.",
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
    "Running pods stay, but their replacements may be rejected.",
    "compare the new value with what the namespace uses",
    "warning",
)
CONTAINER_MAXIMUM_RAISED = Rule(
    "container-maximum-raised",
    "A larger container takes more of a node, or may not fit on any.",
    "compare it with the size of the nodes",
    "warning",
)
ACCESS_CHANGED = Rule(
    "access-changed",
    "Anyone with a RoleBinding in a namespace can act there, and an owner can read its Secrets.",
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
    "The namespace already uses more than the new quota. Its pods stay, but none can be replaced "
    "until usage drops.",
    "have the member scale down first",
    "warning",
)
CHANGE_NOT_BUILT = Rule(
    "change-not-built",
    "An error that already exists on the base branch does not reject a change. But `krmfn build` "
    "still rejects the member, so `build --out` keeps its last output and the change is not "
    "deployed.",
    "correct the old error too, or ask the platform team for an exception",
    "warning",
)
