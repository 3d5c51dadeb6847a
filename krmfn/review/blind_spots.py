"""Changed files that a unit reads, and whose effect krmfn still cannot tell."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from krmfn.files.snapshot import Snapshot
from krmfn.render.deployed import Deployed, is_encrypted
from krmfn.render.job import Omission
from krmfn.render.unit import Unit
from krmfn.review import unread_inputs
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step

Spot = tuple[Collection[str], str]  # Some files, and why they are unexamined.


def blind_spots(pairing: Pairing, steps: Sequence[Step], changed: set[str]) -> dict[str, str]:
    """Returns each such file with the reason."""
    finder = _Finder(pairing, changed)
    spots = (
        *finder.of_unread_inputs(steps),
        *finder.of_units(),
        *finder.of_plugins(),
        *finder.of_generators(),
        *finder.encrypted(steps),
        *finder.unlisted(),
    )
    # The Applications of one set share their files, and the last reason for a file counts.
    last = {id(paths): index for index, (paths, _) in enumerate(spots)}
    return {path: spots[index][1] for index in sorted(last.values()) for path in spots[index][0]}


def text_of(snapshot: Snapshot, path: str) -> str:
    return snapshot.text(path) if snapshot.is_file(path) else ""


class _Finder:
    def __init__(self, pairing: Pairing, changed: set[str]) -> None:
        self._pairing, self._changed = pairing, changed
        self._inventories = (pairing.base.inventory, pairing.merge.inventory)
        self._merge = pairing.merge.inventory
        self._makers: dict[tuple[int, str], set[str]] = {}

    def of_units(self) -> Iterator[Spot]:
        pairing = self._pairing
        for pair in (pair for pair in pairing.changed if not pairing.is_bystander(pair.unit)):
            old, new = pairing.states(pair)
            for part in _differing(*(state.omissions if state else () for state in (old, new))):
                paths = self._changed.intersection(part.inputs) or self._deployer_files(pair.unit)
                yield paths, f"it may change {part.what}, which is not rendered"
            if not (new and new.has_failed and new.unit.sources):
                continue
            if new.unit.plugins:
                paths = self._unrendered(new) or self._deployer_files(new.unit)
                yield paths, f"{new.unit.name} cannot be rendered without its Argo CD plugin"
            elif old and old.has_failed:
                yield self._unrendered(new), f"{new.unit.name} cannot be rendered"

    def of_unread_inputs(self, steps: Sequence[Step]) -> Iterator[Spot]:
        return unread_inputs.spots(self._pairing, steps, self._changed, self._deployer_files)

    def of_plugins(self) -> Iterator[Spot]:
        for old, new in self._pairing.pairs:
            if old and new and old.plugins != new.plugins:
                why = f"it changes the Argo CD plugin of {new.name}, which is not run"
                yield self._deployer_files(new), why

    def of_generators(self) -> Iterator[Spot]:
        for gap in _differing(*(list(one.context.gaps.values()) for one in self._inventories)):
            read = self._read
            paths = {gap.place.file} & read or self._naming("ApplicationSet", read) or read
            yield paths, f"krmfn cannot follow {gap.what}"

    def encrypted(self, steps: Sequence[Step]) -> Iterator[Spot]:
        applied = (step for step in steps if is_encrypted(step.item) and not step.is_removal)
        for unit in {id(step.unit): step.unit for step in applied}.values():
            read = self._changed & self._merge.reads([unit])
            yield self._naming("ENC[", read), "its values are encrypted"

    def unlisted(self) -> Iterator[Spot]:
        """If the repo says where its units are, a new one elsewhere may be a misplaced request."""
        for old, new in self._pairing.changed if self._merge.lists_units else ():
            if new and not old and self._merge.is_guess(new):
                why = "it is in no member's folder and no listed unit, so no rule applies"
                yield self._changed & self._merge.reads([new]), why

    def _unrendered(self, failed: Deployed) -> set[str]:
        """Returns the changed files that the failed unit reads, and no sound one."""
        return (self._changed & self._merge.reads([failed.unit])) - self._read_by_sound_units

    @cached_property
    def _read_by_sound_units(self) -> set[str]:
        units = (new for _, new in self._pairing.changed if new)
        return self._merge.reads(
            new for new in units if not self._pairing.merge.state(new).has_failed
        )

    @cached_property
    def _read(self) -> set[str]:
        return self._changed & self._pairing.reads

    def _deployer_files(self, unit: Unit) -> set[str]:
        """Returns the changed files that make the unit's deployer, or else the unit."""
        deployer = unit.deployer
        if deployer and deployer.place.line and deployer.place.file in self._changed:
            return {deployer.place.file}
        holder = deployer.parent if deployer and deployer.parent else unit
        name = (deployer.generator or deployer.resource).name if deployer else ""
        if (key := (id(holder), name)) not in self._makers:
            read = self._read & {path for one in self._inventories for path in one.reads([holder])}
            contexts = (path for one in self._inventories for path in one.context.reads)
            self._makers[key] = (
                self._naming(name, read)
                or read
                or self._read
                or self._changed.intersection(contexts)
            )
        return self._makers[key]

    def _naming(self, word: str, paths: set[str]) -> set[str]:
        snapshots = [inventory.snapshot for inventory in self._inventories]
        return {path for path in paths if any(word in text_of(one, path) for one in snapshots)}


def _differing(old: Sequence[Omission], new: Sequence[Omission]) -> list[Omission]:
    shared = {part.fingerprint for part in old} & {part.fingerprint for part in new}
    return [part for part in (*old, *new) if part.fingerprint not in shared]
