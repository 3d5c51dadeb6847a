"""Optional rules, which a Platform or a Rules config enables."""

from krmfn.core.findings import Rule

ALLOWED_REGISTRIES = Rule(
    "allowed-registries",
    "Images may come only from the listed registries, or from the listed paths in them.",
    "use an image from an allowed registry",
    waivable=True,
)
NO_LATEST_TAG = Rule(
    "no-latest-tag",
    "With `latest` or no tag, a restart can run different code than was reviewed.",
    "use a version tag or a digest",
    waivable=True,
)
RUN_AS_NON_ROOT = Rule(
    "run-as-non-root",
    "If a process runs as root in its container, one vulnerability can make it root on the node.",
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
    "A PersistentVolumeClaim must use a listed storage class, or set none and get the default.",
    "choose an allowed class",
    waivable=True,
)
ALLOWED_INGRESS_CLASSES = Rule(
    "allowed-ingress-classes",
    "An Ingress must use a listed ingress class, or set none and get the default.",
    "choose an allowed class",
    waivable=True,
)
UNIQUE_HOSTNAMES = Rule(
    "unique-hostnames",
    "Two namespaces that use the same hostname can take each other's traffic.",
    "choose a hostname that no other namespace uses",
    waivable=True,
)
