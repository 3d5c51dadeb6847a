"""Rules about objects and patches."""

from krmfn.core.findings import Rule

NOT_AN_OBJECT = Rule(
    "not-an-object",
    "Every document must be a Kubernetes object: a mapping with apiVersion, kind and a name.",
    "add what is missing, or keep the file out of the input",
)
TAKEN_FOR_A_LIST = Rule(
    "taken-for-a-list",
    "kubectl and Argo CD apply the `items` of any object in its place, and these are unchecked.",
    "move the field under `spec`, or write each item as a document of its own",
    "warning",
)
ARGOCD_SKIP_MARKER = Rule(
    "argocd-skip-marker",
    "Argo CD skips a whole file that holds its marker, and a member's guards are in that file.",
    "remove the marker, or render with `krmfn build --out`, which escapes it",
)
SALT_SLOT = Rule(
    "salt-slot",
    "Salt and MetalK8s replace such a value with the result of the Salt function that it names.",
    "change the start of the value, or put it in base64 under `binaryData`",
)
UNKNOWN_KIND = Rule(
    "unknown-kind",
    "Without its CustomResourceDefinition, krmfn cannot judge a custom kind's fields or scope. "
    "With it, it still does not run the definition's CEL rules.",
    "add the CustomResourceDefinition to the input, or name it with --crds",
    "warning",
    waivable=True,
)
UNSERVED_KIND = Rule(
    "unserved-kind",
    "The API group is built in, but a server with default flags does not serve this kind in "
    "this version.",
    "use a version that `kubectl api-resources` lists",
    waivable=True,
)
UNKNOWN_FIELD = Rule(
    "unknown-field",
    "The API server refuses or drops a field that it does not know, so it has no effect.",
    "correct its spelling or its indentation, or remove it",
)
FIELD_TYPE = Rule(
    "field-type",
    "The API server cannot decode a value of another type than its schema names.",
    "give a value of the type named",
)
DUPLICATE_OBJECT = Rule(
    "duplicate-object",
    "Of two objects with one kind, namespace and name, the later replaces the earlier.",
    "merge the two, or rename one",
    "warning",
)
INVALID_NAME = Rule(
    "invalid-name",
    "The API server refuses a name that breaks the rule of its kind.",
    "choose a name that follows the rule",
)
INVALID_LABEL = Rule(
    "invalid-label",
    "The API server refuses malformed label keys and values, in selectors too.",
    "use at most 63 letters, digits, '-', '_' and '.'; free text belongs in an annotation",
)
INVALID_ANNOTATION = Rule(
    "invalid-annotation",
    "The API server refuses a malformed annotation key, and more than 256 KiB in all.",
    "use a key such as example.com/owner, and keep large values in a ConfigMap",
)
INVALID_POD_SECURITY_LABEL = Rule(
    "invalid-pod-security-label",
    "The API server refuses an unknown Pod Security level or version. A misspelt key it stores, "
    "and then enforces nothing.",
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
    "No use is below a negative amount. The API server refuses one in a quota or a container; "
    "in a LimitRange it stores it, and then refuses the pods.",
    "use zero or more",
)
UNLIKELY_UNIT = Rule(
    "unlikely-unit",
    "The API server takes 512m of memory for half a byte and 1Gi of CPU for a billion cores.",
    "use Mi or Gi for bytes, and m or no suffix for CPU",
    "warning",
    waivable=True,
)
INVALID_QUOTA_KEY = Rule(
    "invalid-quota-key",
    "The API server refuses a quota key that is neither a standard one nor `domain/name`.",
    "use a key such as requests.cpu, pods or count/deployments.apps",
)
QUOTA_KEY_LIMITS_NOTHING = Rule(
    "quota-key-limits-nothing",
    "The API server stores any well-formed `domain/name` key, but counts only those it knows.",
    "use count/RESOURCE.GROUP for objects, and requests.DOMAIN/NAME for extended resources",
    "warning",
    waivable=True,
)
FRACTIONAL_COUNT = Rule(
    "fractional-count",
    "The API server refuses a fraction where objects or devices are counted.",
    "use a whole number",
)
INVALID_QUOTA_SCOPE = Rule(
    "invalid-quota-scope",
    "The API server refuses unknown or opposed scopes, and keys that a scope does not track.",
    "keep the scoped keys in a ResourceQuota of their own",
)
QUOTA_OUT_OF_REACH = Rule(
    "quota-out-of-reach",
    "Part of this quota can never be used, because another key stops the pods first.",
    "raise the other key too",
    "warning",
    waivable=True,
)
INVALID_LIMIT_RANGE = Rule(
    "invalid-limit-range",
    "The API server fills a LimitRange's missing defaults from its bounds, and refuses it "
    "unless min <= defaultRequest <= default <= max.",
    "bring the values into that order",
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
    "Moving both objects into one namespace would make them one, and lose the first.",
    "rename one, or set keepExplicit to fill only the blank namespaces",
)
REQUIRED_FIELD = Rule(
    "required-field",
    "The API server refuses an object that lacks this field.",
    "add it; `kubectl explain` describes the field",
)
INVALID_VALUE = Rule(
    "invalid-value",
    (
        "The API server refuses the value, alone or together with another. The message is in "
        "its words."
    ),
    "correct the value; `kubectl explain` describes the field",
)
LIKELY_MISTAKE = Rule(
    "likely-mistake",
    "The API server stores the object, but it will not do what it seems to say.",
    "correct it if it is not meant",
    "warning",
    waivable=True,
)
INVALID_CUSTOM_RESOURCE = Rule(
    "invalid-custom-resource",
    "The API server checks a custom resource against the schema in its CustomResourceDefinition.",
    "correct the value",
)
NOT_ADMITTED = Rule(
    "not-admitted",
    "The API server would refuse the object or some of its pods. For a controller's pods it says "
    "so only in an event, after the merge.",
    "change the object or the guard; `krmfn simulate` prints the quota that would be enough",
    waivable=True,
)
CANNOT_ROLL = Rule(
    "cannot-roll",
    "A rolling update starts new pods before it stops old ones. With no room for one, and leave "
    "to stop none, it never ends.",
    "leave room for one more pod, or set maxSurge: 0 and maxUnavailable: 1",
    "warning",
    waivable=True,
)
NO_HEADROOM = Rule(
    "no-headroom",
    "What is applied fits, but pods or claims that come later do not.",
    "raise the quota key that the message names, or ask for less",
    "warning",
    waivable=True,
)
ASSUMED = Rule(
    "assumed",
    "The result depends on something that is not in the input. The message says what was assumed.",
    "add it to the input",
    "info",
)
POLICY_DENIED = Rule(
    "policy-denied",
    "A ValidatingAdmissionPolicy refuses the object, as it would in the cluster.",
    "change the object, as the message says",
)
POLICY_NOT_EVALUATED = Rule(
    "policy-not-evaluated",
    "A policy that cannot be loaded, run or evaluated offline has judged nothing, so it never "
    "passes.",
    "correct the policy, or add to the input what it needs",
)
PODS_DENIED = Rule(
    "pods-denied",
    "The API server takes the workload, and a policy then refuses each pod that it makes.",
    "change the pod template, as the message says",
    "warning",
)
