"""Which rules a Platform's `severities` may change."""

from krmfn.core import rules
from krmfn.core.findings import Rule

# The review weighs these, in any namespace. The engine weighs the others, for members.
OF_A_CHANGE = {
    rule
    for topic in ("Reviews", "The order of a sync", "After the merge")
    for rule in rules.BY_TOPIC[topic]
    if rule.severity != "error"
} - {
    rules.NAMESPACE_ORPHANED,  # `retire` says which namespace may go.
    rules.QUOTA_BELOW_USAGE,  # The cluster would refuse the next pod.
}

# They are about the sum of all members.
OF_NO_MEMBER = (rules.OVER_CAPACITY, rules.CAPACITY_NOT_GUARDED, rules.LIMITS_OVERCOMMITTED)

# These can become errors, but never information. Either the cluster would refuse the result, or a
# change could hide from the review that it is unexamined, or that it loosens the next review.
ONLY_RAISED = (
    rules.PODS_DENIED,
    rules.EMPTY_TEMPLATE_FILE,
    rules.FILE_UNEXAMINED,
    rules.CHANGE_NOT_BUILT,
    rules.REVIEW_CHANGED,
    rules.PLATFORM_CHANGED,
    rules.TEMPLATE_CHANGED,
    rules.APPLICATIONSET_CHANGED,
)

# An exception can say that one member's cluster differs from the model. A severity cannot.
_REFUSALS = (rules.NOT_ADMITTED, rules.UNSERVED_KIND)
_WITHOUT_EXCEPTIONS = {
    *OF_A_CHANGE,
    *OF_NO_MEMBER,
    *ONLY_RAISED,
    rules.EXCEPTION_EXPIRED,
    rules.SOURCE_NOT_PINNED,
    rules.YAML_AMBIGUOUS,
}


def severities_of(rule: Rule) -> tuple[str, ...]:
    """Returns the severities that a Platform may give the rule. For a fixed one, there are none."""
    if rule in ONLY_RAISED:
        return ("error", "warning")
    is_adjustable = rule not in _REFUSALS if rule.waivable else rule in _WITHOUT_EXCEPTIONS
    is_added = rule.id not in rules.BY_ID  # By a package, or as a policy.
    return ("error", "warning", "info") if is_adjustable or is_added else ()
