"""Rules about members. Those that a Platform sets can be lifted by one of its exceptions."""

from krmfn.core.findings import Rule

TEMPLATE_NOT_FOUND = Rule(
    "template-not-found",
    "A namespace made from another template than the one asked for would have other guards, so "
    "there is no fallback.",
    "correct the path, or bring the template into reach",
)
INVALID_TEMPLATE = Rule(
    "invalid-template",
    "A template is a folder of manifests with one Namespace. Of a kustomization krmfn reads "
    "resources, components and patches; to skip any other field would give other objects than "
    "kustomize makes.",
    "write the field's effect into the manifests",
)
TEMPLATE_LACKS_PART = Rule(
    "template-lacks-part",
    "The request chooses or changes something that its template does not have.",
    "remove the field, or add the part to the template",
)
TEMPLATE_NOT_ALLOWED = Rule(
    "template-not-allowed",
    "The template holds the guards, so a member must use one that the Platform lists.",
    "use one of the Platform's templates",
    waivable=True,
)
CANNOT_JUDGE = Rule(
    "cannot-judge",
    "What krmfn cannot judge, it reports. It never passes it in silence.",
    "check it by hand",
    "warning",
    waivable=True,
)
INVALID_PLATFORM = Rule(
    "invalid-platform",
    "A rule that cannot be read would let every member through.",
    "correct the Platform; see `krmfn explain Platform`",
)
RESERVED_NAMESPACE = Rule(
    "reserved-namespace",
    "The namespace belongs to the cluster or the platform. A member's guards would choke it, and "
    "its owners could use the accounts there.",
    "choose another name",
    waivable=True,
)
SHARED_NAMESPACE = Rule(
    "shared-namespace",
    "Two members with one namespace overwrite each other, and removing either deletes both.",
    "give each member a name of its own",
)
QUOTA_ABOVE_CEILING = Rule(
    "quota-above-ceiling",
    "The Platform's ceilings are the most that one member may have.",
    "ask for less, or ask the platform team for an exception",
    waivable=True,
)
CEILING_WITHOUT_QUOTA = Rule(
    "ceiling-without-quota",
    "A ceiling caps a quota key. Where no quota has the key, the member's use has no limit.",
    "add the key to the template's ResourceQuota",
    "warning",
    waivable=True,
)
QUOTA_KEY_LOCKED = Rule(
    "quota-key-locked",
    "The Platform locks keys that open the cluster or cost money, such as NodePorts.",
    "leave the key as the template has it, or ask the platform team for an exception",
    waivable=True,
)
OVER_CAPACITY = Rule(
    "over-capacity",
    "If the quotas promise more than the cluster has, pods within their quota stay Pending.",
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
    "A pod that no NetworkPolicy selects accepts, and may open, any connection.",
    "keep the template's NetworkPolicy, its podSelector and its policyTypes",
    waivable=True,
)
INGRESS_OPENED = Rule(
    "ingress-opened",
    "NetworkPolicies add up, so any rule of any policy opens the namespace.",
    "name the namespace in the Member's `allow`, or keep the rule within your own namespace",
    waivable=True,
)
EGRESS_OPENED = Rule(
    "egress-opened",
    "The template closes egress, and any rule of any policy opens it again.",
    "keep the rule within your own namespace, or ask the platform team for an exception",
    waivable=True,
)
NAMESPACE_WEAKENED = Rule(
    "namespace-weakened",
    "The Namespace carries the Pod Security level, the guard against deletion, and the marks "
    "by which krmfn knows its objects.",
    "leave these labels and annotations as they are generated",
    waivable=True,
)
RBAC_REACHES_GUARDS = Rule(
    "rbac-reaches-guards",
    "Whoever may write the guards, or may escalate or bind, can lift every other rule.",
    "use the Member's `owners`, or a Role that names only workload resources",
    waivable=True,
)
FOREIGN_NAMESPACE = Rule(
    "foreign-namespace",
    "A member's files are deployed with the platform's rights, and must stay in its namespace.",
    "remove metadata.namespace, or set it to the member's name",
    waivable=True,
)
CLUSTER_SCOPED = Rule(
    "cluster-scoped",
    "An object outside any namespace affects every member.",
    "use a namespaced kind, or ask the platform team to add the object",
    waivable=True,
)
FUNCTION_IN_MEMBER = Rule(
    "function-in-member",
    "A function config in a member's folder could run code in CI, or change the rules that "
    "judge the member.",
    "remove it; a Member's `patches` can change its objects",
)
EXCEPTION_EXPIRED = Rule(
    "exception-expired",
    "An exception ends on its `until` day, and the rule counts again.",
    "renew the exception or remove it",
    "warning",
)
MEMBER_FOLDER = Rule(
    "member-folder",
    "Each folder under members/ holds one Member or one kustomization, and is named after its "
    "namespace.",
    "keep one member in each folder, under its own name",
)
DNS_CUT_OFF = Rule(
    "dns-cut-off",
    "A policy that isolates egress also blocks DNS, so every name lookup of its pods times out.",
    "allow egress to port 53, UDP and TCP, of the kube-dns pods in kube-system",
    "warning",
    waivable=True,
)
LIMITS_OVERCOMMITTED = Rule(
    "limits-overcommitted",
    "Limits may add up to more than the cluster has, as long as not all members use them at once.",
    "to cap the sum, set the Platform's overcommit.limits",
    "info",
)
RAISE_BUYS_NOTHING = Rule(
    "raise-buys-nothing",
    "For pods that rely on the LimitRange's defaults, another key runs out first. Pods that "
    "state their own resources may still gain.",
    "to fit more default pods, raise the key that binds",
    "info",
)
FILE_NOT_READ = Rule(
    "file-not-read",
    "The file or folder looks as if it were meant to count, but krmfn does not read it under that "
    "name, so nothing in it is deployed or enforced.",
    "rename it, or remove it",
    "warning",
    waivable=True,
)
EMPTY_FILE = Rule(
    "empty-file",
    "A failed save or a merge can leave a manifest or a policy empty, and what it held is then "
    "pruned or no longer enforced.",
    "restore its content, or remove the file",
    "warning",
    waivable=True,
)
EMPTY_TEMPLATE_FILE = Rule(
    "empty-template-file",
    "An emptied file of a template takes a guard from every member. While it is empty, "
    "`build --out` and the controller keep what a member would lose.",
    "restore its content, or remove the file and what refers to it",
    "warning",
)
ENTRY_MATCHES_NOTHING = Rule(
    "entry-matches-nothing",
    "The entry can match no name, so it reserves, allows or requires nothing, though it seems to.",
    "correct the entry, or remove it",
    "warning",
    waivable=True,
)
NO_MEMBER_IN_FOLDER = Rule(
    "no-member-in-folder",
    "A folder that makes no Namespace has no guards, and a tool that prunes deletes the "
    "namespace that it had.",
    "give the folder a member.yaml, or a kustomization that includes a template",
)
