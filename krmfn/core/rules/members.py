"""Rules about members. A Platform can grant an exception to those that are `waivable`."""

from krmfn.core.findings import Rule, info_rule, waivable_rule, waivable_warning_rule, warning_rule

TEMPLATE_NOT_FOUND = Rule(
    "template-not-found",
    "krmfn never falls back to another template, because that would give the namespace different "
    "guards.",
    "correct the path, or make the template available there",
)
INVALID_TEMPLATE = Rule(
    "invalid-template",
    "A template is a folder of manifests with one Namespace. From a kustomization, krmfn reads "
    "only resources, components and patches. Ignoring any other field would produce different "
    "objects than kustomize does.",
    "remove the field, and make its changes in the manifests",
)
TEMPLATE_LACKS_PART = Rule(
    "template-lacks-part",
    "The Member selects or changes something that its template does not have.",
    "remove the field, or add the part to the template",
)
TEMPLATE_NOT_ALLOWED = waivable_rule(
    "template-not-allowed",
    "The template defines the guards, so a member must use one that the Platform lists.",
    "use one of the Platform's templates",
)
CANNOT_JUDGE = waivable_warning_rule(
    "cannot-judge",
    "krmfn reports anything that it cannot check, instead of letting it pass silently.",
    "check it by hand",
)
INVALID_PLATFORM = Rule(
    "invalid-platform",
    "A Platform rule that cannot be read would let every member pass.",
    "correct the Platform; see `krmfn explain Platform`",
)
RESERVED_NAMESPACE = waivable_rule(
    "reserved-namespace",
    "The namespace belongs to the cluster or the platform. A member's guards could break its "
    "workloads, and the member's owners could use its service accounts.",
    "choose another name",
)
SHARED_NAMESPACE = Rule(
    "shared-namespace",
    "Two members with the same namespace overwrite each other, and removing either deletes both.",
    "give each member a unique name",
)
QUOTA_ABOVE_CEILING = waivable_rule(
    "quota-above-ceiling",
    "The Platform's ceilings are the highest quota that one member may have.",
    "ask for less, or ask the platform team for an exception",
)
CEILING_WITHOUT_QUOTA = waivable_warning_rule(
    "ceiling-without-quota",
    "A ceiling caps the value of a quota key. If no quota has that key, the member's usage is "
    "unlimited.",
    "add the key to the template's ResourceQuota",
)
QUOTA_KEY_LOCKED = waivable_rule(
    "quota-key-locked",
    "The Platform locks quota keys that expose the cluster or cost money, such as NodePorts.",
    "leave the key as the template has it, or ask the platform team for an exception",
)
OVER_CAPACITY = Rule(
    "over-capacity",
    "If the quotas add up to more than the cluster's capacity, pods can stay Pending even within "
    "their quota.",
    "lower a member's quota, or raise the Platform's capacity or overcommit",
)
QUOTA_WEAKENED = waivable_rule(
    "quota-weakened",
    "Without the template's ResourceQuota and each of its keys, a member can starve the others.",
    "keep the quota, its keys and its scopes; to get more, raise a value",
)
LIMIT_RANGE_WEAKENED = waivable_rule(
    "limit-range-weakened",
    "The template's LimitRange keeps one container from taking a whole node.",
    "keep the LimitRange and its bounds; to get more, raise max",
)
ISOLATION_REMOVED = waivable_rule(
    "isolation-removed",
    "A pod that no NetworkPolicy selects can accept and open any connection.",
    "keep the template's NetworkPolicy, its podSelector and its policyTypes",
)
INGRESS_OPENED = waivable_rule(
    "ingress-opened",
    "NetworkPolicies are additive, so a single rule in any policy can open the namespace.",
    "list the namespace in the Member's `allow`, or keep the rule within your own namespace",
)
EGRESS_OPENED = waivable_rule(
    "egress-opened",
    "The template restricts egress, and a single rule in any policy can open it again.",
    "keep the rule within your own namespace, or ask the platform team for an exception",
)
NAMESPACE_WEAKENED = waivable_rule(
    "namespace-weakened",
    "The Namespace's labels and annotations set its Pod Security level, protect it from deletion, "
    "and identify it as managed by krmfn.",
    "leave these labels and annotations as they are generated",
)
RBAC_REACHES_GUARDS = waivable_rule(
    "rbac-reaches-guards",
    "Anyone who can modify the guards, or has the escalate or bind verb, can bypass every other "
    "rule.",
    "use the Member's `owners`, or a Role that covers only workload resources",
)
FOREIGN_NAMESPACE = waivable_rule(
    "foreign-namespace",
    "A member's files are deployed with the platform's permissions, so they must stay in the "
    "member's namespace.",
    "remove metadata.namespace, or set it to the member's name",
)
CLUSTER_SCOPED = waivable_rule(
    "cluster-scoped",
    "A cluster-scoped object affects every member.",
    "use a namespaced kind, or ask the platform team to add the object",
)
FUNCTION_IN_MEMBER = Rule(
    "function-in-member",
    "A function config in a member's folder could run code in CI, or change the rules that the "
    "member is validated against.",
    "remove it; a Member's `patches` can change its objects",
)
EXCEPTION_EXPIRED = warning_rule(
    "exception-expired",
    "An exception expires after its `until` date, and the rule then applies again.",
    "renew the exception or remove it",
)
MEMBER_FOLDER = Rule(
    "member-folder",
    "Each folder under members/ holds one Member or one kustomization, and is named after that "
    "Member, or the kustomization's namespace.",
    "keep one member in each folder, and name the folder after it",
)
DNS_CUT_OFF = waivable_warning_rule(
    "dns-cut-off",
    "A NetworkPolicy that restricts egress also blocks DNS, so every name lookup from its pods "
    "times out.",
    "allow egress to port 53, UDP and TCP, of the kube-dns pods in kube-system",
)
LIMITS_OVERCOMMITTED = info_rule(
    "limits-overcommitted",
    "Limits may add up to more than the cluster's capacity, as long as the members do not all use "
    "them at once.",
    "to cap the sum, set the Platform's overcommit.limits",
)
RAISE_BUYS_NOTHING = info_rule(
    "raise-buys-nothing",
    "Pods that use the LimitRange's defaults exhaust another quota key first. Pods that set their "
    "own resources may still benefit.",
    "to fit more default pods, raise the key that runs out first",
)
FILE_NOT_READ = waivable_warning_rule(
    "file-not-read",
    "The file or folder looks as if it should be used, but krmfn does not read it under that "
    "name, so nothing in it is deployed or enforced.",
    "rename it, or remove it",
)
EMPTY_FILE = waivable_warning_rule(
    "empty-file",
    "A failed save or a merge can leave a manifest or a policy empty. Its former content is then "
    "pruned or no longer enforced.",
    "restore its content, or remove the file",
)
EMPTY_TEMPLATE_FILE = warning_rule(
    "empty-template-file",
    "An empty template file removes a guard from every member. While it is empty, `build --out` "
    "and the controller keep the objects that a member would lose.",
    "restore its content, or remove the file and all references to it",
)
ENTRY_MATCHES_NOTHING = waivable_warning_rule(
    "entry-matches-nothing",
    "The entry cannot match any name, so it does not reserve, allow or require anything.",
    "correct the entry, or remove it",
)
NO_MEMBER_IN_FOLDER = Rule(
    "no-member-in-folder",
    "A folder that produces no Namespace has no guards, and a tool that prunes will delete its "
    "former namespace.",
    "add a member.yaml, or a kustomization that includes a template",
)
