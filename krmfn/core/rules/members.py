"""Rules about members. A Platform can grant an exception to those that are `waivable`."""

from krmfn.core.findings import Rule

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
TEMPLATE_NOT_ALLOWED = Rule(
    "template-not-allowed",
    "The template defines the guards, so a member must use one that the Platform lists.",
    "use one of the Platform's templates",
    waivable=True,
)
CANNOT_JUDGE = Rule(
    "cannot-judge",
    "krmfn reports anything that it cannot check, instead of letting it pass silently.",
    "check it by hand",
    "warning",
    waivable=True,
)
INVALID_PLATFORM = Rule(
    "invalid-platform",
    "A Platform rule that cannot be read would let every member pass.",
    "correct the Platform; see `krmfn explain Platform`",
)
RESERVED_NAMESPACE = Rule(
    "reserved-namespace",
    "The namespace belongs to the cluster or the platform. A member's guards could break its "
    "workloads, and the member's owners could use its service accounts.",
    "choose another name",
    waivable=True,
)
SHARED_NAMESPACE = Rule(
    "shared-namespace",
    "Two members with the same namespace overwrite each other, and removing either deletes both.",
    "give each member a unique name",
)
QUOTA_ABOVE_CEILING = Rule(
    "quota-above-ceiling",
    "The Platform's ceilings are the highest quota that one member may have.",
    "ask for less, or ask the platform team for an exception",
    waivable=True,
)
CEILING_WITHOUT_QUOTA = Rule(
    "ceiling-without-quota",
    "A ceiling caps the value of a quota key. If no quota has that key, the member's usage is "
    "unlimited.",
    "add the key to the template's ResourceQuota",
    "warning",
    waivable=True,
)
QUOTA_KEY_LOCKED = Rule(
    "quota-key-locked",
    "The Platform locks quota keys that expose the cluster or cost money, such as NodePorts.",
    "leave the key as the template has it, or ask the platform team for an exception",
    waivable=True,
)
OVER_CAPACITY = Rule(
    "over-capacity",
    "If the quotas add up to more than the cluster's capacity, pods can stay Pending even within "
    "their quota.",
    "lower a member's quota, or raise the Platform's capacity or overcommit",
)
QUOTA_WEAKENED = Rule(
    "quota-weakened",
    "Without the template's ResourceQuota and each of its keys, a member can starve the others.",
    "keep the quota, its keys and its scopes; to get more, raise a value",
    waivable=True,
)
LIMIT_RANGE_WEAKENED = Rule(
    "limit-range-weakened",
    "The template's LimitRange keeps one container from taking a whole node.",
    "keep the LimitRange and its bounds; to get more, raise max",
    waivable=True,
)
ISOLATION_REMOVED = Rule(
    "isolation-removed",
    "A pod that no NetworkPolicy selects can accept and open any connection.",
    "keep the template's NetworkPolicy, its podSelector and its policyTypes",
    waivable=True,
)
INGRESS_OPENED = Rule(
    "ingress-opened",
    "NetworkPolicies are additive, so a single rule in any policy can open the namespace.",
    "list the namespace in the Member's `allow`, or keep the rule within your own namespace",
    waivable=True,
)
EGRESS_OPENED = Rule(
    "egress-opened",
    "The template restricts egress, and a single rule in any policy can open it again.",
    "keep the rule within your own namespace, or ask the platform team for an exception",
    waivable=True,
)
NAMESPACE_WEAKENED = Rule(
    "namespace-weakened",
    "The Namespace's labels and annotations set its Pod Security level, protect it from deletion, "
    "and identify it as managed by krmfn.",
    "leave these labels and annotations as they are generated",
    waivable=True,
)
RBAC_REACHES_GUARDS = Rule(
    "rbac-reaches-guards",
    "Anyone who can modify the guards, or has the escalate or bind verb, can bypass every other "
    "rule.",
    "use the Member's `owners`, or a Role that covers only workload resources",
    waivable=True,
)
FOREIGN_NAMESPACE = Rule(
    "foreign-namespace",
    "A member's files are deployed with the platform's permissions, so they must stay in the "
    "member's namespace.",
    "remove metadata.namespace, or set it to the member's name",
    waivable=True,
)
CLUSTER_SCOPED = Rule(
    "cluster-scoped",
    "A cluster-scoped object affects every member.",
    "use a namespaced kind, or ask the platform team to add the object",
    waivable=True,
)
FUNCTION_IN_MEMBER = Rule(
    "function-in-member",
    "A function config in a member's folder could run code in CI, or change the rules that the "
    "member is validated against.",
    "remove it; a Member's `patches` can change its objects",
)
EXCEPTION_EXPIRED = Rule(
    "exception-expired",
    "An exception expires after its `until` date, and the rule then applies again.",
    "renew the exception or remove it",
    "warning",
)
MEMBER_FOLDER = Rule(
    "member-folder",
    "Each folder under members/ holds one Member or one kustomization, and is named after its "
    "namespace.",
    "keep one member in each folder, and name the folder after it",
)
DNS_CUT_OFF = Rule(
    "dns-cut-off",
    "A NetworkPolicy that restricts egress also blocks DNS, so every name lookup from its pods "
    "times out.",
    "allow egress to port 53, UDP and TCP, of the kube-dns pods in kube-system",
    "warning",
    waivable=True,
)
LIMITS_OVERCOMMITTED = Rule(
    "limits-overcommitted",
    "Limits may add up to more than the cluster's capacity, as long as the members do not all use "
    "them at once.",
    "to cap the sum, set the Platform's overcommit.limits",
    "info",
)
RAISE_BUYS_NOTHING = Rule(
    "raise-buys-nothing",
    "Pods that use the LimitRange's defaults exhaust another quota key first. Pods that set their "
    "own resources may still benefit.",
    "to fit more default pods, raise the key that runs out first",
    "info",
)
FILE_NOT_READ = Rule(
    "file-not-read",
    "The file or folder looks as if it should be used, but krmfn does not read it under that "
    "name, so nothing in it is deployed or enforced.",
    "rename it, or remove it",
    "warning",
    waivable=True,
)
EMPTY_FILE = Rule(
    "empty-file",
    "A failed save or a merge can leave a manifest or a policy empty. Its former content is then "
    "pruned or no longer enforced.",
    "restore its content, or remove the file",
    "warning",
    waivable=True,
)
EMPTY_TEMPLATE_FILE = Rule(
    "empty-template-file",
    "An empty template file removes a guard from every member. While it is empty, `build --out` "
    "and the controller keep the objects that a member would lose.",
    "restore its content, or remove the file and all references to it",
    "warning",
)
ENTRY_MATCHES_NOTHING = Rule(
    "entry-matches-nothing",
    "The entry cannot match any name, so it does not reserve, allow or require anything.",
    "correct the entry, or remove it",
    "warning",
    waivable=True,
)
NO_MEMBER_IN_FOLDER = Rule(
    "no-member-in-folder",
    "A folder that produces no Namespace has no guards, and a tool that prunes will delete its "
    "former namespace.",
    "add a member.yaml, or a kustomization that includes a template",
)
