"""Rules about a live cluster."""

from krmfn.core.findings import Rule, warning_rule

NAMESPACE_UNCLEAR = Rule(
    "namespace-unclear",
    "The flags and the Namespace manifests must agree on one target namespace. Otherwise objects "
    "could be applied to the wrong one.",
    "pass --namespace, or make it match the manifest",
)
NAMESPACE_MISSING = Rule(
    "namespace-missing",
    "krmfn never creates a namespace implicitly, because it would lack its labels and guards.",
    "add a Namespace manifest, or pass --create-namespace",
)
NAMESPACE_NOT_OWNED = Rule(
    "namespace-not-owned",
    "A namespace that krmfn did not create, or created for another member, is someone else's.",
    "to take it over, pass --adopt",
)
OBJECT_NOT_OWNED = Rule(
    "object-not-owned",
    "Outside a member's namespaces, an object of the same name may be someone else's.",
    "give it another name in the template; to take it over, pass --adopt",
)
OTHER_NAMESPACE = warning_rule(
    "other-namespace",
    "An object that sets metadata.namespace is applied there, regardless of the target namespace.",
    "if that is intended, pass --allow-namespace",
)
FIELD_CONFLICT = Rule(
    "field-conflict",
    "Another field manager has set the field to a different value, and applying would overwrite "
    "it.",
    "leave the field out, or take it over with --force-conflicts",
)
MISSING_RIGHTS = Rule(
    "missing-rights",
    "The kubeconfig's user lacks a permission that the command needs.",
    "ask for the permission, or use another --context",
)
SERVER_REFUSED = Rule(
    "server-refused",
    "The API server rejected the request.",
    "change the object, as the message says",
)
NOT_READY = Rule(
    "not-ready",
    "With --wait, each object must reach its desired state before --timeout.",
    "check `kubectl describe`, or raise --timeout",
)
NOT_DELETED = warning_rule(
    "not-deleted",
    "krmfn deletes only objects that it applied and namespaces that it created. It never prunes "
    "another application's objects or a namespace's guards, and deletes data only after "
    "confirmation.",
    "if it must be deleted, use kubectl",
)
MEMBER_MISSING = Rule(
    "member-missing",
    "A member, or one of its objects, is in the repo but not in the cluster.",
    "let it sync, or run `krmfn apply`",
)
MEMBER_DRIFTED = Rule(
    "member-drifted",
    "An object in the cluster differs from the repo.",
    "see `krmfn diff`; let it sync, or run `krmfn apply --force-conflicts`",
)
MEMBER_NOT_IN_REPO = warning_rule(
    "member-not-in-repo",
    "The cluster has a member's namespace that the repo does not ask for there.",
    "restore the member's folder, or delete the namespace",
)
LIMIT_NOT_ENFORCED = Rule(
    "limit-not-enforced",
    "The API server admitted a dry run that exceeds the member's quota.",
    "check that the ResourceQuota admission plugin is enabled",
)
INVALID_SNAPSHOT = Rule(
    "invalid-snapshot",
    "A snapshot stands in for a cluster, so one that is damaged or of an unknown format is not "
    "used.",
    "make it anew with `krmfn snapshot`",
)
