"""Argo CD's settings, and what they mean for one object."""

from collections.abc import Iterable

from krmfn.discovery.applicationset import FINALIZER
from krmfn.discovery.definitions import KIND as CRD
from krmfn.kube import hooks
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Deployer
from krmfn.review.plan import Fate
from krmfn.tenancy.labels import sync_options

HELM_POLICY = "helm.sh/resource-policy"
_SKIP = "argocd.argoproj.io/skip-reconcile"


def option(name: str, item: Resource, deployer: Deployer | None) -> str:
    """Returns the value of a sync option. The object's own wins over its Application's."""
    options = (*sync_options(item), *(deployer.sync_options if deployer else ()))
    return next((text.partition("=")[2] for text in options if text.startswith(f"{name}=")), "")


def is_paused(deployer: Deployer) -> bool:
    return deployer.resource.at("metadata", "annotations", _SKIP).text.lower() in ("1", "t", "true")


def is_automated(deployer: Deployer) -> bool:
    automated = deployer.resource.at("spec", "syncPolicy", "automated")
    return automated.is_set and automated["enabled"].value is not False


def prunes(deployer: Deployer) -> bool:
    automated = deployer.resource.at("spec", "syncPolicy", "automated")
    return is_automated(deployer) and bool(automated["prune"])


def is_server_side(item: Resource, deployer: Deployer | None) -> bool:
    return option("ServerSideApply", item, deployer) == "true"


def is_replaced(versions: Iterable[Resource | None], deployer: Deployer | None) -> bool:
    """Whether `kubectl replace` sends it. The live object's options count beside the new one's."""
    return "Replace=true" in {*_options(versions), *(deployer.sync_options if deployer else ())}


def is_forced(versions: Iterable[Resource | None]) -> bool:
    """`Force=true` on an Application has no effect."""
    return "Force=true" in _options(versions)


def _options(versions: Iterable[Resource | None]) -> set[str]:
    return {text for item in versions if item for text in sync_options(item)}


def outlasts_a_sync(item: Resource) -> bool:
    """Whether the object is in the cluster after a good sync. Not every hook is."""
    is_applied = not set(hooks.phases(item)).isdisjoint(hooks.GOOD_SYNC)
    return is_applied and bool(item.name) and "HookSucceeded" not in hooks.delete_policies(item)


def would_be_empty(state: Deployed, deployer: Deployer) -> bool:
    """Whether automation refuses to prune everything. Hooks do not count as objects."""
    has_more = state.unit.is_member or state.skipped or state.omissions
    is_allowed = deployer.resource.at("spec", "syncPolicy", "automated", "allowEmpty")
    return not (has_more or is_allowed) and all(map(hooks.is_hook, state.objects))


def pruned(item: Resource, deployer: Deployer, remaining: Deployed) -> Fate:
    """For an object that leaves its Application."""
    choice = option("Prune", item, deployer)
    reasons = {
        "Argo CD does not prune a CRD": item.kind == CRD,
        "Argo CD does not prune a hook": hooks.is_hook(item),
        "Argo CD does not prune an object that has an owner": _is_owned(item),
        "it has the sync option Prune=false": choice == "false",
        "managedNamespaceMetadata keeps it": _is_managed_namespace(item, deployer),
        f"{deployer} has skip-reconcile": is_paused(deployer),
        f"{deployer} is synced by hand, and its next sync deletes it only with Prune ticked": (
            not is_automated(deployer)
        ),
        f"{deployer} does not prune": not prunes(deployer),
        f"{deployer} would be empty, and has no allowEmpty": would_be_empty(remaining, deployer),
    }
    if why := next((reason for reason, holds in reasons.items() if holds), ""):
        return Fate("orphan", why)
    if choice == "confirm":
        return Fate("confirm", f"{deployer} prunes it once a person agrees, by Prune=confirm")
    return Fate("delete", f"{deployer} prunes it")


def deleted_with(item: Resource, deployer: Deployer) -> Fate:
    """For an object whose Application is deleted."""
    finalizers = deployer.resource.at("metadata", "finalizers").texts
    reasons = {
        f"{deployer} goes, and has no finalizer to delete its objects": not any(
            name.partition("/")[0] == FINALIZER for name in finalizers
        ),
        f"{deployer} has skip-reconcile": is_paused(deployer),
        "it has the sync option Delete=false": option("Delete", item, deployer) == "false",
        f"it has {HELM_POLICY}: keep": "keep" in hooks.listed(item, HELM_POLICY),
        "Argo CD does not delete a CRD": item.kind == CRD,
        "Argo CD does not delete an object that has an owner": _is_owned(item),
    }
    if why := next((reason for reason, holds in reasons.items() if holds), ""):
        return Fate("orphan", why)
    for name in ("Delete", "Prune"):
        if option(name, item, deployer) == "confirm":
            return Fate(
                "confirm", f"it goes with {deployer} once a person agrees, by {name}=confirm"
            )
    return Fate("delete", f"it goes with {deployer}, which has the resources finalizer")


def _is_owned(item: Resource) -> bool:
    return bool(item.at("metadata", "ownerReferences"))


def _is_managed_namespace(item: Resource, deployer: Deployer) -> bool:
    spec = deployer.resource.at("spec")
    is_destination = item.is_a("Namespace") and item.name == spec["destination"]["namespace"].text
    return is_destination and spec["syncPolicy"]["managedNamespaceMetadata"].is_set
