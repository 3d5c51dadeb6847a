"""Optional rules, which a Platform or a Rules config enables."""

from krmfn.core.findings import waivable_rule

ALLOWED_REGISTRIES = waivable_rule(
    "allowed-registries",
    "Images may come only from the listed registries, or from the listed paths in them.",
    "use an image from an allowed registry",
)
NO_LATEST_TAG = waivable_rule(
    "no-latest-tag",
    "With `latest` or no tag, a restart can run different code than was reviewed.",
    "use a version tag or a digest",
)
RUN_AS_NON_ROOT = waivable_rule(
    "run-as-non-root",
    "If a process runs as root in its container, one vulnerability can make it root on the node.",
    "set securityContext.runAsNonRoot: true, and a runAsUser other than 0",
)
REQUIRED_LABELS = waivable_rule(
    "required-labels",
    "Objects of the listed kinds must have the listed labels.",
    "add the label",
)
ALLOWED_STORAGE_CLASSES = waivable_rule(
    "allowed-storage-classes",
    "A PersistentVolumeClaim must use a listed storage class, or set none and get the default.",
    "choose an allowed class",
)
ALLOWED_INGRESS_CLASSES = waivable_rule(
    "allowed-ingress-classes",
    "An Ingress must use a listed ingress class, or set none and get the default.",
    "choose an allowed class",
)
UNIQUE_HOSTNAMES = waivable_rule(
    "unique-hostnames",
    "Two namespaces that use the same hostname can take each other's traffic.",
    "choose a hostname that no other namespace uses",
)
ALLOWED_HOSTNAMES = waivable_rule(
    "allowed-hostnames",
    "An Ingress, a route or a DNS record may use only the listed hostnames.",
    "choose an allowed hostname",
)
ALLOWED_PRIORITY_CLASSES = waivable_rule(
    "allowed-priority-classes",
    "A pod must use a listed priority class, or set none and get the default.",
    "choose an allowed class",
)
ALLOWED_RUNTIME_CLASSES = waivable_rule(
    "allowed-runtime-classes",
    "A pod must use a listed runtime class, or set none and get the node's default runtime.",
    "choose an allowed class",
)
ALLOWED_EXTERNAL_IPS = waivable_rule(
    "allowed-external-ips",
    "An address that a Service names for itself must be in one of the listed ranges.",
    "choose an allowed address",
)
