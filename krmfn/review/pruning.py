"""What becomes of an object that leaves Git, by the rules of whatever deploys it."""

from typing import Literal, NamedTuple

from krmfn.discovery.applicationset import FINALIZER
from krmfn.kube.resource import Resource
from krmfn.render.unit import Deployer, Unit
from krmfn.review.pairing import Pairing
from krmfn.tenancy.labels import sync_options

_FLUX_PRUNE, _FLUX_RECONCILE = (
    f"kustomize.toolkit.fluxcd.io/{key}" for key in ("prune", "reconcile")
)
_HELM_POLICY = "helm.sh/resource-policy"
_CRD = "CustomResourceDefinition"


class Fate(NamedTuple):
    action: Literal["delete", "orphan"]
    reason: str
    is_assumed: bool = False


def fate(item: Resource, old: Unit | None, pairing: Pairing) -> Fate | None:
    """`old` is the unit that had the object. Returns None if its deployer is stuck."""
    if old is None:
        return Fate("delete", "it leaves Git", is_assumed=True)
    new = pairing.later(old)
    if new and not (state := pairing.merge.state(new)).is_known:
        is_gone = state.has_failed and not pairing.merge.inventory.has_path(new)
        return Fate("orphan", f"{new.deployer} has no files, and fails") if is_gone else None
    unit = new or old
    if pairing.is_bystander(unit):
        return Fate("orphan", "no deployer names its unit, so nothing prunes it")
    if unit.on_removal == "keep":
        return Fate("orphan", "the Platform says `onRemoval: keep`")
    if unit.on_removal or unit.deployer is None:
        return Fate("delete", "it leaves Git", is_assumed=not unit.on_removal)
    if new is None:
        return _with_deployer(item, unit.deployer, pairing)
    if new.cluster != old.cluster:
        return Fate("orphan", f"{unit.deployer} moves to the cluster {new.cluster}")
    is_emptied = not (pairing.merge.state(new).objects or new.is_member)
    why = _why_not_pruned(item, unit.deployer, is_emptied)
    return Fate("orphan", why) if why else Fate("delete", f"{unit.deployer} prunes it")


def fate_of_deployer(deployer: Deployer, pairing: Pairing) -> Fate | None:
    if (generator := deployer.generator) is None:
        return fate(deployer.resource, deployer.parent, pairing)
    context = pairing.merge.inventory.context
    if (later := context.sets.get((deployer.cluster, generator.identity))) is None:
        return fate(generator, deployer.parent, pairing)
    if generator.identity in context.stalled:
        return None
    policy = later.at("spec", "syncPolicy", "applicationsSync").text
    if policy in ("create-only", "create-update"):
        return Fate("orphan", f"the ApplicationSet {later.name} is {policy}, and deletes nothing")
    return Fate("delete", f"the ApplicationSet {later.name} no longer makes it")


def _with_deployer(item: Resource, deployer: Deployer, pairing: Pairing) -> Fate | None:
    own = fate_of_deployer(deployer, pairing)
    if own is None:
        return None
    if own.action == "orphan":
        return own._replace(reason=f"{deployer} stays in the cluster: {own.reason}")
    if why := _why_left(item, deployer):
        return Fate("orphan", why, own.is_assumed)
    return Fate("delete", f"it goes with {deployer}", own.is_assumed)


def _why_not_pruned(item: Resource, deployer: Deployer, is_emptied: bool) -> str:
    spec = deployer.resource.at("spec")
    if not deployer.is_argo:
        return _why_flux_keeps(item, deployer, bool(spec["prune"]))
    automated = spec["syncPolicy"]["automated"]
    reasons = {
        f"{deployer} is synced by hand": not is_automated(deployer),
        f"{deployer} does not prune": not automated["prune"],
        "it has the sync option Prune=false": _has_option(item, deployer, "Prune=false"),
        "Argo CD does not prune a CRD": item.kind == _CRD,
        f"{deployer} would be empty, and has no allowEmpty": is_emptied
        and not automated["allowEmpty"],
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _why_left(item: Resource, deployer: Deployer) -> str:
    """Says why the object stays when its deployer is deleted, if it does."""
    resource = deployer.resource
    if not deployer.is_argo:
        policy = resource.at("spec", "deletionPolicy").text or "MirrorPrune"
        prunes = (
            bool(resource.at("spec", "prune")) if policy == "MirrorPrune" else policy != "Orphan"
        )
        return _why_flux_keeps(item, deployer, prunes)
    finalizers = resource.at("metadata", "finalizers").texts
    reasons = {
        f"{deployer} goes, and has no finalizer to delete its objects": not any(
            name.partition("/")[0] == FINALIZER for name in finalizers
        ),
        "it has the sync option Delete=false": _has_option(item, deployer, "Delete=false"),
        f"it has {_HELM_POLICY}: keep": item.annotations.get(_HELM_POLICY) == "keep",
        "Argo CD does not delete a CRD": item.kind == _CRD,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _why_flux_keeps(item: Resource, deployer: Deployer, prunes: bool) -> str:
    marks, is_release = item.labels | item.annotations, deployer.resource.kind == "HelmRelease"
    reasons = {
        f"{deployer} is suspended": not is_automated(deployer),
        f"{deployer} does not prune": not (prunes or is_release),
        f"it has {_HELM_POLICY}: keep": is_release and marks.get(_HELM_POLICY) == "keep",
        "Helm does not delete a CRD": is_release and item.kind == _CRD,
        **{
            f"it has {key}: disabled": not is_release and str(marks.get(key)).lower() == "disabled"
            for key in (_FLUX_PRUNE, _FLUX_RECONCILE)
        },
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def is_automated(deployer: Deployer) -> bool:
    spec = deployer.resource.at("spec")
    if not deployer.is_argo:
        return not spec["suspend"]
    automated = spec["syncPolicy"]["automated"]
    return automated.is_set and automated["enabled"].value is not False


def _has_option(item: Resource, deployer: Deployer, option: str) -> bool:
    """The object's own choice wins over its Application's."""
    name = option.partition("=")[0]
    own = [text for text in sync_options(item) if text.startswith(f"{name}=")]
    return option in (own or deployer.sync_options)
