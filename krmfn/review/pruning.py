"""Which objects a deployer gives up, down through apps of apps, and what becomes of them."""

from copy import copy

from krmfn.core.data import same
from krmfn.discovery import applicationset
from krmfn.discovery.applicationset import FINALIZER
from krmfn.discovery.deployers import key_of
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Deployer, Unit
from krmfn.review import deployers
from krmfn.review.deployers import flux, ignored
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Fate

_LEAVES_GIT = "it leaves Git"


class Pruning:
    """Its methods take units of the base. Another unit may still take up what one gives up."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._units = {key_of(old): old for old, _ in pairing.pairs if old}
        self._changed = {id(old) for old, _ in pairing.changed}
        self._successors: dict[int, Unit | None] = {}
        self._of_deployers: dict[int, Fate | None] = {}
        self._confirmations: dict[int, Resource | None] = {}
        self._names: dict[int, set[tuple[str, ...]]] = {}
        self._made: dict[int, set[str] | None] = {}

    def successor(self, old: Unit) -> Unit | None:
        """Returns the unit that deploys in its place: itself, if its deployer stays as is."""
        if id(old) not in self._successors:
            self._successors[id(old)] = self._find_successor(old)
        return self._successors[id(old)]

    def _find_successor(self, old: Unit) -> Unit | None:
        new, deployer = self._pairing.later(old), old.deployer
        if deployer is None or old.on_removal:
            return new
        if new:
            return old if is_frozen(old, new) else new
        if own := self.of_deployer(old):
            stays = not own.is_deletion
        else:
            parent = self._parent(deployer)
            stays = parent is not None and self.successor(parent) is parent
        return old if stays and self._with_old_settings(old) else None

    def fate(self, item: Resource, old: Unit) -> Fate | None:
        """Returns None if the object stays with its deployer, or if that is stuck."""
        new, deployer = self.successor(old), old.deployer
        if deployer is None or old.on_removal:
            return self._after(item, old, new) if new else self._undeployed(old)
        own, fate = self.of_deployer(old), None
        # Where the merge still has the deployer, its new parent is quicker than a person.
        if own and own.is_deletion and not (new and (own.is_assumed or own.action == "confirm")):
            fate = self._with_deployer(item, old, deployer, own)
        elif own and not new:
            fate = own._replace(reason=f"{deployer} stays in the cluster: {own.reason}")
        if new and not (fate and fate.is_deletion):
            fate = self._after(item, old, new)
        return fate if fate and fate.is_deletion else self._pruned_first(item, old, new) or fate

    def of_deployer(self, old: Unit) -> Fate | None:
        """Returns what its parent or its ApplicationSet does to the unit's deployer."""
        if id(old) not in self._of_deployers:
            deployer, new = old.deployer, self._pairing.later(old)
            fate = None
            if deployer and deployer.generator:
                fate = self._of_generated(deployer, deployer.generator, new and new.deployer)
            elif deployer:
                fate = self._of_child(deployer.resource, self._parent(deployer), is_named=bool(new))
            self._of_deployers[id(old)] = fate
        return self._of_deployers[id(old)]

    def _parent(self, deployer: Deployer) -> Unit | None:
        """Returns the pairing's own copy of the unit."""
        return deployer.parent and self._units.get(key_of(deployer.parent), deployer.parent)

    def _of_child(self, item: Resource, parent: Unit | None, *, is_named: bool) -> Fate | None:
        """`is_named` says whether the merge still has the object, in whatever unit."""
        if parent is None:
            return None if is_named else Fate("delete", _LEAVES_GIT, is_assumed=True)
        is_affected = id(parent) in self._changed or self.of_deployer(parent)
        return self.fate(item, parent) if is_affected else None

    def _of_generated(
        self, old: Deployer, generator: Resource, new: Deployer | None
    ) -> Fate | None:
        context = self._pairing.merge.inventory.context
        later = context.sets.get((old.cluster, generator.identity))
        own = self._of_child(generator, self._parent(old), is_named=bool(later))
        if own and (not later or (own.action == "delete" and not own.is_assumed)):
            return _with_set(generator, own, old.parent and old.parent.deployer)
        if later is None or generator.identity in context.stalled:
            return None
        name, fate = f"the ApplicationSet {later.name}", None
        if not (new and new.generator and new.generator.identity == later.identity):
            if _deletes(later):
                return Fate("delete", f"{name} no longer makes it")
            fate = Fate("orphan", f"{name} is {_policy(later)}, and deletes nothing")
        made = self._made_by(old, generator, later) if _deletes(generator) else None
        if made is None or old.resource.name in made:
            return fate
        reason = f"a race: {name} deletes it if it sees the merge before it is itself updated"
        return Fate("delete", reason, is_race=True)

    def _made_by(self, deployer: Deployer, old: Resource, later: Resource) -> set[str] | None:
        """Returns the Applications that a changed set, as it was, makes from the merge's files."""
        if id(old) not in self._made:
            self._made[id(old)] = None
            if not same(old.data, later.data):
                context = copy(self._pairing.merge.inventory.context)
                context.forget_findings()
                made = applicationset.applications(old, deployer.place, context)
                self._made[id(old)] = None if context.stalled else {item.name for item in made}
        return self._made[id(old)]

    def _undeployed(self, unit: Unit) -> Fate:
        if self._pairing.is_bystander(unit):
            return Fate("orphan", "no deployer names its unit, so nothing prunes it")
        if unit.on_removal == "keep":
            return Fate("orphan", "the Platform says `onRemoval: keep`")
        return Fate("delete", _LEAVES_GIT, is_assumed=not unit.on_removal)

    def _after(self, item: Resource, old: Unit, new: Unit) -> Fate | None:
        """Returns what the successor's sync does."""
        merge = self._pairing.merge
        if not (state := merge.state(new)).is_known:
            is_gone = state.has_failed and not merge.inventory.has_path(new)
            return Fate("orphan", f"{new.deployer} has no files, and fails") if is_gone else None
        if new.cluster == old.cluster and self._has(state, item):
            return None
        if new.deployer is None or new.on_removal:
            return self._undeployed(new)
        if new.cluster != old.cluster:
            return Fate("orphan", f"{new.deployer} moves to the cluster {new.cluster}")
        return deployers.pruned(item, new.deployer, state)

    def _with_deployer(self, item: Resource, old: Unit, deployer: Deployer, own: Fate) -> Fate:
        fate = deployers.deleted_with(item, deployer)._replace(is_assumed=own.is_assumed)
        if not fate.is_deletion:
            return fate
        if self._pairing.later(old):
            reason = f"a race: it goes with {deployer}, which is deleted before it is made anew"
            fate = fate._replace(reason=f"{reason} ({own.reason})", is_race=True)
        elif own.is_race:
            reason = f"it goes with {deployer}, whose deletion is {own.reason}"
            fate = fate._replace(reason=reason, is_race=True)
        waiting = (
            deployer.resource if own.action == "confirm" else self._confirmation(old, deployer)
        )
        if waiting and fate.action == "delete":
            reason = f"{fate.reason}, once the deletion of {waiting.ref} is confirmed"
            return fate._replace(action="confirm", reason=reason)
        return fate

    def _confirmation(self, old: Unit, deployer: Deployer) -> Resource | None:
        """One object that waits for a person holds up the deletion of all the others."""
        if id(old) not in self._confirmations:
            objects = self._pairing.base.state(old).objects
            waiting = (
                o for o in objects if deployers.deleted_with(o, deployer).action == "confirm"
            )
            self._confirmations[id(old)] = next(waiting, None)
        return self._confirmations[id(old)]

    def _pruned_first(self, item: Resource, old: Unit, new: Unit | None) -> Fate | None:
        """A deployer can see the merge before its parent has updated or deleted it."""
        deployer, later = old.deployer, new and new.deployer
        if deployer is None or flux.is_release(deployer) or _waits_for_parent(deployer):
            return None
        if later and same(deployer.resource.data, later.resource.data):
            return None
        if not (later or self.of_deployer(old)) or not (state := self._with_old_settings(old)):
            return None
        if self._has(state, item) or deployers.pruned(item, deployer, state).action != "delete":
            return None
        event = "updated" if later else "deleted"
        reason = f"a race: {deployer} prunes it if it syncs the merge before it is itself {event}"
        return Fate("delete", reason, is_race=True)

    def _with_old_settings(self, old: Unit) -> Deployed | None:
        """Returns what the base's deployer makes of the merge's files, unless it fails."""
        merge = self._pairing.merge
        state = merge.state(old) if merge.inventory.has_path(old) else None
        return state if state and state.is_known else None

    def _has(self, state: Deployed, item: Resource) -> bool:
        """A deployer's own manifest is not placed in a namespace, and may have none."""
        if id(state) not in self._names:
            objects = (*state.objects, *state.skipped)
            self._names[id(state)] = {
                (one.group, one.kind, namespace, one.name)
                for one in objects
                for namespace in (one.namespace, "")
            }
        return item.identity in self._names[id(state)]


def is_frozen(old: Unit, new: Unit) -> bool:
    """Whether the unit's Application changes, and its ApplicationSet does not update it."""
    before, after = old.deployer, new.deployer
    if not (before and after and before.generator and after.generator):
        return False
    is_kept = _policy(after.generator) in ("create-only", "create-delete")
    entries = ignored.of_application(after.resource.name, after.generator)
    is_kept = is_kept or ignored.cover(entries, before.resource, after.resource)
    is_same_set = before.generator.identity == after.generator.identity
    return is_kept and is_same_set and not same(before.resource.data, after.resource.data)


def _waits_for_parent(deployer: Deployer) -> bool:
    names = [entry["name"].text for entry in deployer.resource.at("spec", "dependsOn")]
    return deployer.parent is not None and deployer.parent.name in names


def _policy(generator: Resource) -> str:
    return generator.at("spec", "syncPolicy", "applicationsSync").text


def _deletes(generator: Resource) -> bool:
    return _policy(generator) not in ("create-only", "create-update")


def _with_set(generator: Resource, own: Fate, parent: Deployer | None) -> Fate:
    """The garbage collector deletes the Applications of an ApplicationSet that goes."""
    name, options = f"the ApplicationSet {generator.name}", parent.sync_options if parent else []
    if not own.is_deletion:
        return own._replace(reason=f"{name} stays in the cluster: {own.reason}")
    if "PrunePropagationPolicy=orphan" in options:
        return Fate("orphan", f"{name} is pruned with PrunePropagationPolicy=orphan")
    if _deletes(generator):
        return own._replace(reason=f"it goes with {name}")
    has_finalizer = FINALIZER in generator.at("metadata", "finalizers").texts
    if has_finalizer and "PrunePropagationPolicy=background" in options:
        return Fate("orphan", f"{name} is {_policy(generator)}, and lets go of it first")
    reason = f"a race: {name} is {_policy(generator)}, but may be collected before it lets go of it"
    return own._replace(reason=reason, is_race=True)
