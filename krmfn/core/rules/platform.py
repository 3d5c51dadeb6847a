"""Rules about a Platform's capacity, and about members that end."""

from krmfn.core.findings import waivable_warning_rule, warning_rule

MEMBER_EXPIRED = waivable_warning_rule(
    "member-expired",
    "The Member or one of its namespaces was meant to end on its `expires` date. krmfn deletes "
    "nothing for that.",
    "set a later date, or remove what is no longer needed",
)
CAPACITY_NOT_GUARDED = warning_rule(
    "capacity-not-guarded",
    "Where no quota limits a resource that has a capacity, what the manifests ask for counts "
    "instead. If that does not fit, pods or claims stay Pending, maybe another member's.",
    "ask for less, and add the key to the template's ResourceQuota",
)
