"""What Flux does with the objects of a Kustomization or a HelmRelease."""

from collections.abc import Iterable, Iterator

from krmfn.core import rules
from krmfn.core.data import dig, same
from krmfn.core.findings import Finding
from krmfn.discovery.definitions import KIND as CRD
from krmfn.discovery.flux import HELM_GROUP
from krmfn.files.snapshot import Snapshot, join
from krmfn.kube import hooks
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.helm import CHART_FILE
from krmfn.render.unit import Deployer, Unit
from krmfn.review.deployers.argocd import HELM_POLICY
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Fate, Step

_PREFIX = "kustomize.toolkit.fluxcd.io/"
_HANDS_OFF = ("reconcile: disabled", "ssa: Ignore")


def is_automated(deployer: Deployer) -> bool:
    return not deployer.resource.at("spec", "suspend")


def is_release(deployer: Deployer) -> bool:
    return deployer.resource.kind == "HelmRelease"


def is_server_side(deployer: Deployer) -> bool:
    """So is a HelmRelease by default, since Flux 2.8."""
    spec = deployer.resource.at("spec")
    choice = spec["upgrade"]["serverSideApply"].text
    is_as_installed = (
        choice in ("", "auto") and spec["install"]["serverSideApply"].value is not False
    )
    return is_as_installed or choice == "enabled"


def pruned(item: Resource, deployer: Deployer) -> Fate:
    """For an object that leaves its deployer. Flux has no guard against an empty result."""
    why = _why_kept(item, deployer, bool(deployer.resource.at("spec", "prune")))
    return Fate("orphan", why) if why else Fate("delete", f"{deployer} prunes it")


def deleted_with(item: Resource, deployer: Deployer) -> Fate:
    """For an object whose deployer is deleted."""
    spec = deployer.resource.at("spec")
    if (policy := spec["deletionPolicy"].text) == "Orphan":
        return Fate("orphan", f"{deployer} goes with deletionPolicy: Orphan")
    is_explicit = policy not in ("", "MirrorPrune")
    if why := _why_kept(item, deployer, is_explicit or bool(spec["prune"])):
        return Fate("orphan", why)
    setting = f"deletionPolicy: {policy}" if is_explicit else "prune: true"
    return Fate(
        "delete", f"it goes with {deployer}{'' if is_release(deployer) else f', by {setting}'}"
    )


def _why_kept(item: Resource, deployer: Deployer, prunes: bool) -> str:
    if not is_automated(deployer):
        return f"{deployer} is suspended"
    if not is_release(deployer):
        mark = _mark([item], "prune: disabled", *_HANDS_OFF)
        return f"{deployer} does not prune" if not prunes else mark and f"it has {mark}"
    if item.annotations.get(HELM_POLICY) == "keep":
        return f"it has {HELM_POLICY}: keep"
    if hooks.HELM_HOOK in item.annotations:
        return "Helm does not delete a hook"
    return "Helm does not delete a CRD" if item.kind == CRD else ""


def force(step: Step, deployer: Deployer) -> str:
    """Names the setting that has the object made anew when its update is refused, if any."""
    if is_release(deployer):
        return ""
    if deployer.resource.at("spec", "force"):
        return f"{deployer} has force: true"
    mark = _mark([step.item, step.before], "force: enabled")
    return mark and f"it has {mark}"


def stage(item: Resource) -> int:
    """A Kustomization tries each stage as a dry run, and applies all of it or none."""
    if item.is_a("Namespace") or item.kind == CRD or item.is_a("ClusterRole", RBAC):
        return 0
    return 1 if item.kind.endswith("Class") else 2


def synced(steps: list[Step], old: Deployed | None, new: Deployed, pairing: Pairing) -> list[Step]:
    """Returns the steps of one unit as Flux carries them out."""
    deployer = new.unit.deployer
    if not (deployer and is_release(deployer)):
        return [step if step.is_removal else _reconciled(step) for step in steps]
    if not (old and old.unit.deployer):
        return steps
    if why := _why_reinstalled(old.unit.deployer.resource, deployer.resource):
        return _reinstalled(steps, old, new, why)
    if _keeps_its_chart(old.unit, new.unit, pairing):
        why = f"{deployer} keeps the chart that it has until the version in {CHART_FILE} changes"
        return [step if step.is_removal else step.without_effect(why) for step in steps]
    return steps


def skip_mark(step: Step) -> str:
    """Names the mark with which a Kustomization does not apply the object, if it has one."""
    mark = _mark([step.item, step.before], *_HANDS_OFF)
    return mark or (_mark([step.item], "ssa: IfNotPresent") if step.before else "")


def _reconciled(step: Step) -> Step:
    mark = skip_mark(step)
    return step.without_effect(f"Flux passes over an object with {mark}") if mark else step


def _mark(versions: Iterable[Resource | None], *wanted: str) -> str:
    """Returns the first of these labels or annotations that a version of the object has."""
    found = {
        (key, str(value).lower())
        for item in filter(None, versions)
        for key, value in (*item.labels.items(), *item.annotations.items())
    }
    marks = (mark for mark in wanted if tuple(f"{_PREFIX}{mark.lower()}".split(": ")) in found)
    return next((_PREFIX + mark for mark in marks), "")


def reinstalls(steps: Iterable[Step]) -> Iterator[Finding]:
    """Warns of each release that is installed anew, whether or not its chart is rendered."""
    for step in steps:
        is_changed_release = step.before and step.item.is_a("HelmRelease", HELM_GROUP)
        if step.before and is_changed_release and (why := _why_reinstalled(step.before, step.item)):
            message = f"Flux uninstalls the release and installs it anew, because {why}"
            yield step.item.at("spec").breaks(rules.RELEASE_REINSTALLED, message)


def _why_reinstalled(old: Resource, new: Resource) -> str:
    before, after = _target(old), _target(new)
    if new.at("spec", "upgrade", "chartNameChangeStrategy").text == "InPlaceUpdate":
        del after["chart"]
    changed = (key for key, value in after.items() if before[key] not in ("", value) and value)
    return next((f"its {key} changes from {before[key]} to {after[key]}" for key in changed), "")


def _target(release: Resource) -> dict[str, str]:
    """The name of a chart is known only where a HelmRepository serves it."""
    spec, chart = release.at("spec"), release.at("spec", "chart", "spec")
    target = spec["targetNamespace"].text
    return {
        "target namespace": target or release.namespace,
        "storage namespace": spec["storageNamespace"].text or release.namespace,
        "release name": spec["releaseName"].text or "-".join(filter(None, (target, release.name))),
        "chart": chart["chart"].text if chart["sourceRef"]["kind"].text == "HelmRepository" else "",
    }


def _reinstalled(steps: list[Step], old: Deployed, new: Deployed, why: str) -> list[Step]:
    deployer, reason = new.unit.deployer, f"the release is installed anew, because {why}"
    earlier = {item.identity: item for item in old.objects}
    anew = {
        item.identity: Step(new.unit, item, "replace", reason, before)
        for item in new.objects
        if deployer and (before := earlier.get(item.identity))
        if not _why_kept(before, deployer, prunes=True)
    }
    return [*(step for step in steps if step.item.identity not in anew), *anew.values()]


def _keeps_its_chart(old: Unit, new: Unit, pairing: Pairing) -> bool:
    """By default Flux packages a chart from Git again only for a new version."""
    if not (new.path and old.deployer and new.deployer and old.sources == new.sources):
        return False
    release, earlier = new.deployer.resource, old.deployer.resource
    template = release.at("spec", "chart", "spec")
    if template["reconcileStrategy"].text == "Revision" or not same(earlier.data, release.data):
        return False
    file = join(new.path, CHART_FILE)
    return _version(file, pairing.base.snapshot) == _version(file, pairing.merge.snapshot)


def _version(file: str, snapshot: Snapshot) -> object:
    """The chart has been rendered, so its file can be read."""
    real = snapshot.resolve(file) or file
    return next((dig(value.data, "version") for value in snapshot.documents(real)), None)
