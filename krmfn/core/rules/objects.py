"""Rules about objects and patches."""

from krmfn.core.findings import Rule, info_rule, waivable_rule, waivable_warning_rule, warning_rule

NOT_AN_OBJECT = Rule(
    "not-an-object",
    "Every document must be a Kubernetes object: a mapping with apiVersion, kind and a name.",
    "add what is missing, or remove the file from the input",
)
TAKEN_FOR_A_LIST = warning_rule(
    "taken-for-a-list",
    "kubectl and Argo CD treat any object with `items` as a list and apply the items instead, "
    "which krmfn has not checked.",
    "move the field under `spec`, or write each item as a separate document",
)
ARGOCD_SKIP_MARKER = Rule(
    "argocd-skip-marker",
    "Argo CD skips any file that contains its skip marker, including the member's guards in that "
    "file.",
    "remove the marker, or render with `krmfn build --out`, which escapes it",
)
SALT_SLOT = Rule(
    "salt-slot",
    "Salt and MetalK8s replace such a value with the result of the Salt function that it names.",
    "change the start of the value, or put it in base64 under `binaryData`",
)
UNKNOWN_KIND = waivable_warning_rule(
    "unknown-kind",
    "Without its CustomResourceDefinition, krmfn cannot check a custom resource's fields or scope.",
    "add the CustomResourceDefinition to the input, or pass it with --crds",
)
UNSERVED_KIND = waivable_rule(
    "unserved-kind",
    "The API group is built in, but an API server with default flags does not serve this version "
    "of the kind.",
    "use a version that `kubectl api-resources` lists",
)
UNKNOWN_FIELD = Rule(
    "unknown-field",
    "The API server rejects or drops an unknown field, so it has no effect.",
    "correct its spelling or its indentation, or remove it",
)
FIELD_TYPE = Rule(
    "field-type",
    "The API server cannot decode a value whose type does not match the schema.",
    "use a value of the expected type",
)
DUPLICATE_OBJECT = warning_rule(
    "duplicate-object",
    "If two objects have the same kind, namespace and name, the later one replaces the earlier.",
    "merge the two, or rename one",
)
INVALID_NAME = Rule(
    "invalid-name",
    "The API server rejects a name that breaks the naming rule for its kind.",
    "choose a name that follows the rule",
)
INVALID_LABEL = Rule(
    "invalid-label",
    "The API server rejects malformed label keys and values, including those in selectors.",
    "use at most 63 letters, digits, '-', '_' and '.'; free text belongs in an annotation",
)
INVALID_ANNOTATION = Rule(
    "invalid-annotation",
    "The API server rejects malformed annotation keys, and annotations over 256 KiB in total.",
    "use a key such as example.com/owner, and keep large values in a ConfigMap",
)
INVALID_POD_SECURITY_LABEL = Rule(
    "invalid-pod-security-label",
    "The API server rejects an unknown Pod Security level or version. It accepts a misspelt key, "
    "but then enforces nothing.",
    "set enforce, audit or warn to privileged, baseline or restricted",
)
INVALID_QUANTITY = Rule(
    "invalid-quantity",
    "A quantity is a number and one of the suffixes m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi "
    "and Ei. Case matters, and none ends in B.",
    "write it like 500m, 2, 256Mi or 1G",
)
NEGATIVE_AMOUNT = Rule(
    "negative-amount",
    "A negative amount can never be met. The API server rejects one in a quota or a container. It "
    "accepts one in a LimitRange, and then rejects the pods.",
    "use zero or more",
)
UNLIKELY_UNIT = waivable_warning_rule(
    "unlikely-unit",
    "The API server reads 512m of memory as half a byte, and 1Gi of CPU as a billion cores.",
    "use Mi or Gi for bytes, and m or no suffix for CPU",
)
INVALID_QUOTA_KEY = Rule(
    "invalid-quota-key",
    "The API server rejects a quota key that is neither a standard one nor `domain/name`.",
    "use a key such as requests.cpu, pods or count/deployments.apps",
)
QUOTA_KEY_LIMITS_NOTHING = waivable_warning_rule(
    "quota-key-limits-nothing",
    "The API server accepts any well-formed `domain/name` key, but enforces only those that it "
    "knows.",
    "use count/RESOURCE.GROUP for objects, and requests.DOMAIN/NAME for extended resources",
)
FRACTIONAL_COUNT = Rule(
    "fractional-count",
    "The API server rejects a fractional number of objects or devices.",
    "use a whole number",
)
INVALID_QUOTA_SCOPE = Rule(
    "invalid-quota-scope",
    "The API server rejects unknown or conflicting scopes, and keys that a scope does not track.",
    "put the scoped keys in a separate ResourceQuota",
)
QUOTA_OUT_OF_REACH = waivable_warning_rule(
    "quota-out-of-reach",
    "Part of this quota can never be used, because pods exhaust another key first.",
    "raise the other key too",
)
INVALID_LIMIT_RANGE = Rule(
    "invalid-limit-range",
    "The API server fills a LimitRange's missing defaults from its bounds, and rejects it unless "
    "min <= defaultRequest <= default <= max.",
    "put the values in that order",
)
INVALID_PATCH = Rule(
    "invalid-patch",
    "A patch is a list of RFC 6902 operations with a target, or a strategic merge patch that "
    "has a target or names its object.",
    "see `krmfn explain Patch.spec.patches`",
)
PATCH_FAILED = Rule(
    "patch-failed",
    "A patch that cannot be applied as written would leave the object half changed.",
    "correct the patch",
)
NO_MATCH = Rule(
    "no-match",
    "A change that selects nothing is nearly always a misspelt target.",
    "correct the target, or remove the change",
)
NAMESPACE_COLLISION = Rule(
    "namespace-collision",
    "Moving both objects into one namespace would give them the same name there, and the first "
    "would be lost.",
    "rename one, or set keepExplicit to move only objects with no namespace",
)
REQUIRED_FIELD = Rule(
    "required-field",
    "The API server rejects an object without this field.",
    "add it; `kubectl explain` describes the field",
)
INVALID_VALUE = Rule(
    "invalid-value",
    "The API server rejects this value, alone or in combination with another. The message uses "
    "the server's wording.",
    "correct the value; `kubectl explain` describes the field",
)
LIKELY_MISTAKE = waivable_warning_rule(
    "likely-mistake",
    "The API server accepts the object, but it will probably not do what was intended.",
    "correct it, unless it is intended",
)
INVALID_CUSTOM_RESOURCE = Rule(
    "invalid-custom-resource",
    "The API server checks a custom resource against the schema in its CustomResourceDefinition.",
    "correct the value",
)
UPDATE_REFUSED = Rule(
    "update-refused",
    "The API server could create the object, but rejects it as an update of the one that is "
    "there: a field is immutable, or clashes with what stays from the old object.",
    "keep the old value, or give the object a new name, or delete it first",
)
NEEDS_LIVE_STATE = waivable_warning_rule(
    "needs-live-state",
    "Whether the API server accepts this depends on state that is not in the input, such as "
    "whether a claim is bound.",
    "check it with `kubectl apply --dry-run=server`",
)
DEPRECATED_API = waivable_warning_rule(
    "deprecated-api",
    "The API server still serves this version of the kind, with a warning.",
    "move to the replacement that the message names",
)
FIELD_DROPPED = waivable_warning_rule(
    "field-dropped",
    "The API server knows the field, but drops it because its feature gate is off.",
    "remove it, or name the cluster's version with --kubernetes or --snapshot",
)
DUPLICATE_ENTRY = waivable_warning_rule(
    "duplicate-entry",
    "Two entries of a list have the same key. `kubectl apply` merges them, and server-side apply "
    "rejects the object.",
    "keep one",
)
NOT_ADMITTED = waivable_rule(
    "not-admitted",
    "The API server would reject the object or some of its pods. For pods that a controller "
    "creates, this shows only as an event, after the merge.",
    "change the object or the guard; `krmfn simulate` prints the quota that would be enough",
)
CANNOT_ROLL = waivable_warning_rule(
    "cannot-roll",
    "A rolling update starts new pods before it stops old ones. If no extra pod fits and no pod "
    "may be unavailable, the rollout never finishes.",
    "leave room for one more pod, or set maxSurge: 0 and maxUnavailable: 1",
)
NO_HEADROOM = waivable_warning_rule(
    "no-headroom",
    "The applied objects fit the quota, but pods or claims that are created later will not.",
    "raise the quota key that the message names, or ask for less",
)
ASSUMED = info_rule(
    "assumed",
    "The result depends on something that is not in the input. The message says what was assumed.",
    "add it to the input",
)
POLICY_DENIED = Rule(
    "policy-denied",
    "A ValidatingAdmissionPolicy denies the object, as it would in the cluster.",
    "change the object, as the message says",
)
POLICY_NOT_EVALUATED = Rule(
    "policy-not-evaluated",
    "A policy that cannot be loaded, run or evaluated offline has checked nothing, so it never "
    "counts as passed.",
    "correct the policy, or add what it needs to the input",
)
PODS_DENIED = warning_rule(
    "pods-denied",
    "The API server accepts the workload, but a policy then denies each pod that it creates.",
    "change the pod template, as the message says",
)
