"""Rules that are off until a Platform or a Rules config turns them on."""

from krmfn.core.findings import Rule

ALLOWED_REGISTRIES = Rule(
    "allowed-registries",
    "Images may come only from the listed registries, or from the listed paths in them.",
    "use an image from an allowed registry",
    waivable=True,
)
NO_LATEST_TAG = Rule(
    "no-latest-tag",
    "With `latest` or no tag, a restart can run other code than was reviewed.",
    "name a version or a digest",
    waivable=True,
)
RUN_AS_NON_ROOT = Rule(
    "run-as-non-root",
    "A process that is root in its container is one flaw away from root on the node.",
    "set securityContext.runAsNonRoot: true, and a runAsUser other than 0",
    waivable=True,
)
REQUIRED_LABELS = Rule(
    "required-labels",
    "Objects of the listed kinds must have the listed labels.",
    "add the label",
    waivable=True,
)
ALLOWED_STORAGE_CLASSES = Rule(
    "allowed-storage-classes",
    "A claim may name only the listed storage classes, or none and so get the default.",
    "choose an allowed class",
    waivable=True,
)
ALLOWED_INGRESS_CLASSES = Rule(
    "allowed-ingress-classes",
    "An Ingress may name only the listed classes, or none and so get the default.",
    "choose an allowed class",
    waivable=True,
)
UNIQUE_HOSTNAMES = Rule(
    "unique-hostnames",
    "Two namespaces with one hostname can take each other's traffic.",
    "choose a hostname of your own",
    waivable=True,
)
