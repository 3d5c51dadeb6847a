"""Rules about a live cluster."""

from krmfn.core.findings import Rule

NAMESPACE_UNCLEAR = Rule(
    "namespace-unclear",
    "The flags and the Namespace manifests must name one target, or objects go astray.",
    "give --namespace, or make it agree with the manifest",
)
NAMESPACE_MISSING = Rule(
    "namespace-missing",
    "No namespace is created implicitly, for it would lack its labels and its guards.",
    "add a Namespace manifest, or pass --create-namespace",
)
NAMESPACE_NOT_OWNED = Rule(
    "namespace-not-owned",
    "A namespace that krmfn did not create may be someone else's.",
    "if it is meant to be taken over, pass --adopt",
)
OTHER_NAMESPACE = Rule(
    "other-namespace",
    "An object that names its namespace goes there, whatever the target is.",
    "if that is meant, pass --allow-namespace",
    "warning",
)
FIELD_CONFLICT = Rule(
    "field-conflict",
    "Someone else has set the field to another value, and applying would undo that.",
    "leave the field out, or take it over with --force-conflicts",
)
MISSING_RIGHTS = Rule(
    "missing-rights",
    "The user of the kubeconfig lacks a right that the command needs.",
    "ask for the right, or use another --context",
)
SERVER_REFUSED = Rule(
    "server-refused",
    "The API server refuses the request.",
    "change the object, as the message says",
)
NOT_READY = Rule(
    "not-ready",
    "With --wait, an object must get where it is going before --timeout.",
    "look at `kubectl describe`, or give it more time",
)
NOT_DELETED = Rule(
    "not-deleted",
    "krmfn deletes only what it applied, and only namespaces that it created. It never prunes "
    "another application's objects or the guards of a namespace, nor data without agreement.",
    "if it must go, use kubectl",
    "warning",
)
MEMBER_MISSING = Rule(
    "member-missing",
    "The repo has a member, or an object of one, that the cluster lacks.",
    "let it sync, or run `krmfn apply`",
)
MEMBER_DRIFTED = Rule(
    "member-drifted",
    "An object in the cluster is not as the repo has it.",
    "see `krmfn diff`; let it sync, or run `krmfn apply --force-conflicts`",
)
MEMBER_NOT_IN_REPO = Rule(
    "member-not-in-repo",
    "The cluster has the namespace of a member that the repo does not.",
    "restore the member's folder, or delete the namespace",
    "warning",
)
LIMIT_NOT_ENFORCED = Rule(
    "limit-not-enforced",
    "The API server admits a dry run of what exceeds the member's quota.",
    "check that the ResourceQuota admission plugin is on",
)
