"""The first steps of a plan: how the objects of a unit differ from those of its successor."""

from collections.abc import Iterator

from krmfn.core.data import same
from krmfn.core.findings import has_errors
from krmfn.discovery.requests import listed_requests
from krmfn.kube import defaults
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.entries import LABELS
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Unit
from krmfn.review.deployers import argocd
from krmfn.review.pairing import Pair, Pairing
from krmfn.review.plan import CHANGES, NEW, Step
from krmfn.review.pruning import Pruning, is_frozen


def of_unit(pair: Pair, pairing: Pairing, pruning: Pruning) -> Iterator[Step]:
    old, new = pairing.states(pair)
    earlier: dict[object, Resource] = {}
    if old:
        is_argo = old.unit.deployer and old.unit.deployer.is_argo
        for item in old.objects or _namespaces_of_broken_member(old, new, pairing):
            if (fate := pruning.fate(item, old.unit)) is None:
                earlier[item.identity] = item
            elif not is_argo or argocd.outlasts_a_sync(item):
                yield fate.of(item, old.unit)
    if new:
        yield from _applied(new, earlier, pairing.merge.api(new.unit), not old or old.is_known)
        yield from _managed_namespace(old, new, pairing)


def _applied(
    new: Deployed, earlier: dict[object, Resource], api: KubeAPI, is_base_known: bool
) -> Iterator[Step]:
    for item in new.objects:
        if (before := earlier.get(item.identity)) is None:
            if is_base_known:
                yield Step(new.unit, item, "create", NEW)
            else:
                yield Step(new.unit, item, "update", "the base's version cannot be rendered")
        elif not same(before.data, item.data):
            step = Step(new.unit, item, "update", CHANGES, before)
            is_alike = _are_stored_alike(before, item, api)
            yield step.without_effect("the API server stores the same object") if is_alike else step


def _are_stored_alike(old: Resource, new: Resource, api: KubeAPI) -> bool:
    """Setting or dropping `replicas` resets what an autoscaler chose, even to the default."""
    if any(old.at(*path).value != new.at(*path).value for path in (LABELS, ("spec", "replicas"))):
        return False
    is_alike = same(defaults.defaulted(old, api), defaults.defaulted(new, api))
    # Defaulting leaves out what it cannot read, such as a placeholder or an encrypted value.
    return is_alike and not any(has_errors(objects.check(item, api)) for item in (old, new))


def _namespaces_of_broken_member(
    old: Deployed, new: Deployed | None, pairing: Pairing
) -> list[Resource]:
    """The cluster has what a member rendered before it broke, which is at least its namespaces."""
    unit = old.unit
    is_repaired = unit.built_for and unit.path in pairing.merge.inventory.context.members
    if new or is_repaired or not (old.has_failed and unit.is_member):
        return []
    requests = listed_requests(unit, pairing.base.snapshot) or []
    names = [one.namespace.text for one in requests if one.goes_to(unit.built_for)]
    return list(map(_namespace, names if requests else [unit.path.rpartition("/")[2]]))


def _managed_namespace(old: Deployed | None, new: Deployed, pairing: Pairing) -> Iterator[Step]:
    """With CreateNamespace=true, Argo CD makes the destination and keeps its metadata."""
    unit, name = new.unit, new.unit.namespace
    if not (name and unit.deployer and "CreateNamespace=true" in unit.deployer.sync_options):
        return
    states = (state for state in (old, new) if state)
    if any(item.is_a("Namespace") and item.name == name for one in states for item in one.objects):
        return
    item, before = _namespace(name, unit), _namespace(name, old and old.unit)
    if (unit.cluster, name) not in pairing.earlier_destinations:
        yield Step(unit, item, "create", "CreateNamespace=true, unless it exists")
    elif len(item.data["metadata"]) > 1 and not same(before.data, item.data):
        yield Step(unit, item, "update", "its managedNamespaceMetadata changes", before)


def _namespace(name: str, unit: Unit | None = None) -> Resource:
    spec = unit.deployer.resource.at("spec") if unit and unit.deployer else Resource({}).at()
    metadata = spec["syncPolicy"]["managedNamespaceMetadata"].mapping | {"name": name}
    return Resource({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})


def is_generated(step: Step) -> bool:
    return step.item.kind == "Application" and step.item.spot is None


def of_generated(pair: Pair, pruning: Pruning) -> Iterator[Step]:
    """An Application that an ApplicationSet makes is in no unit's files."""
    old, new = (unit and unit.deployer for unit in pair)
    fate = pruning.of_deployer(pair.old) if pair.old and old and old.generator else None
    if new and new.generator:
        holder = (new.parent or pair.unit)._replace(cluster=new.cluster)
        reason = f"the ApplicationSet {new.generator.name} makes it"
        step = Step(holder, new.resource, "update", reason, old and old.resource)
        if not (pair.old and old and old.generator):
            yield step._replace(action="create", before=None)
        elif fate and fate.action == "delete":
            yield step._replace(action="replace", reason=fate.reason, is_race=fate.is_race)
        elif is_frozen(pair.old, pair.unit):
            yield step.without_effect(f"the ApplicationSet {new.generator.name} does not update it")
        elif not same(old.resource.data, new.resource.data):
            yield step
    elif old and fate:
        yield fate.of(old.resource, (old.parent or pair.unit)._replace(cluster=old.cluster))
