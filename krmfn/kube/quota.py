"""What the keys of a ResourceQuota mean."""

from collections.abc import Iterable
from functools import lru_cache

from krmfn.core.data import dig, dig_list
from krmfn.kube import names
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource

HARD = ("spec", "hard")
COMPUTE = ("cpu", "memory", "ephemeral-storage")
COUNTED = (
    *("configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas"),
    *("secrets", "services", "services.loadbalancers", "services.nodeports"),
)
STANDARD = (
    *(f"{side}.{name}" for side in ("requests", "limits") for name in COMPUTE),
    "requests.storage",
    *COUNTED,
    *COMPUTE,
)


def is_standard(key: str) -> bool:
    return key in STANDARD or key.startswith(("hugepages-", "requests.hugepages-"))


def is_extended(name: str) -> bool:
    """Returns whether this names an extended resource, such as `nvidia.com/gpu`."""
    is_foreign = "/" in name and "kubernetes.io/" not in name and not name.startswith("requests.")
    return is_foreign and not names.qualified_name(f"requests.{name}")


def is_container_resource(name: str) -> bool:
    if names.qualified_name(name):
        return False
    if "/" in name:
        return "kubernetes.io/" in name or is_extended(name)
    return name in COMPUTE or name.startswith("hugepages-")


@lru_cache(maxsize=1024)
def canonical(key: str) -> str:
    """Returns the full name of a quota key: `requests.cpu` for `cpu`."""
    return f"requests.{key}" if key in COMPUTE or key.startswith("hugepages-") else key


def spellings(key: str) -> set[str]:
    """Returns the keys that have this canonical one."""
    return {name for name in (key, key.removeprefix("requests.")) if canonical(name) == key}


def limits_something(key: str, api: KubeAPI = BUNDLED_API) -> bool:
    """Returns whether a valid key has any effect. Counts of custom resources always pass."""
    prefix, slash, name = key.partition("/")
    if not slash:
        return True
    if prefix == "count":
        group = name.partition(".")[2]
        is_custom = "." in group and group not in api.schema.groups
        return name == name.lower() if is_custom else name in api.schema.namespaced_resources
    if prefix.endswith(".storageclass.storage.k8s.io"):
        return name in ("requests.storage", "persistentvolumeclaims")
    if prefix.endswith(".deviceclass.resource.k8s.io"):
        return name == "devices"
    return key.startswith("requests.") and is_extended(key.removeprefix("requests."))


def is_counted(key: str, api: KubeAPI) -> bool:
    """Returns whether the key appears in a quota's `status.used`."""
    name = key.removeprefix("count/")
    if name != key:
        return name in api.schema.namespaced_resources or name in api.custom_resources
    return limits_something(key, api)


def scopes(quota: Resource) -> tuple[list[str], object]:
    """Returns a value that is equal for two quotas that count the same objects."""
    spec = quota.data.get("spec")
    if type(spec) is not dict or (len(spec) == 1 and "hard" in spec):
        return [], None
    listed = sorted(map(str, dig_list(spec, "scopes")))
    return listed, dig(spec, "scopeSelector", "matchExpressions") or None


def is_scoped(quota: Resource) -> bool:
    return any(scopes(quota))


def effective_limits(quotas: Iterable[Resource]) -> dict[str, tuple[Quantity, Field]]:
    """Returns the effective, and so the lowest, value of each canonical key among the quotas."""
    lowest: dict[str, tuple[Quantity, Field]] = {}
    for quota in quotas:
        for entry in quota.at(*HARD):
            key, amount = canonical(entry.key), Quantity.parse(entry.value)
            if amount is not None and (key not in lowest or amount < lowest[key][0]):
                lowest[key] = (amount, entry)
    return lowest
