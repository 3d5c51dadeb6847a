"""Strategic merge, by the merge keys in Kubernetes' schema. Other kinds merge as RFC 7386."""

from collections.abc import Hashable, Iterable
from typing import Any

from krmfn.core.data import Data, Path, dig, format_path, same, show
from krmfn.core.suggest import did_you_mean
from krmfn.kube.patches.failure import PatchError
from krmfn.kube.schema import BUNDLED, OBJECT_META

DIRECTIVES = ("$patch", "$retainKeys", "$deleteFromPrimitiveList/", "$setElementOrder/")
_KEY_DEFAULTS = {"protocol": "TCP"}
_FEW = 4

_Entries = list[tuple[int, Any]]  # Each with its index in the patch.


class Merge:
    """Applies one patch to objects, and records which of its deletions matched anything."""

    def __init__(self) -> None:
        self._deletions: dict[Path, bool] = {}

    def unmatched_deletions(self) -> list[Path]:
        return [at for at, found in self._deletions.items() if not found]

    def apply(self, data: Data, patch: Data, struct: str | None) -> Data | None:
        """Returns the merged data, or None if the patch deletes the object."""
        if _action(patch, ()) == "delete":
            return None
        return self._mapping(data, patch, struct or "", ())

    def _mapping(self, old: Any, patch: Data, kind: str, at: Path) -> Data:
        merged = dict(old) if isinstance(old, dict) and _action(patch, at) != "replace" else {}
        fields = BUNDLED.structs.get(kind, {})
        for key, value in patch.items():
            here = (*at, key)
            if key.startswith("$") and _is_directive(key, fields, here):
                continue
            inner = BUNDLED.field_type(kind, key)
            if here == ("metadata",):
                inner = OBJECT_META
            rule = BUNDLED.merge_rule(kind, key)
            if value is None:
                merged.pop(key, None)
            elif isinstance(value, dict) and _action(value, here) == "delete":
                self._deleted(here, found=key in merged)
                merged.pop(key, None)
            elif isinstance(value, dict):
                base = None if rule == "replace" else merged.get(key)
                merged[key] = self._mapping(base, value, inner, here)
            elif isinstance(value, list):
                keys = rule if isinstance(rule, list) else None
                merged[key] = self._list(merged.get(key), value, inner[2:], keys, here)
            else:
                merged[key] = value
        return _with_list_directives(merged, patch, kind, at)

    def _list(self, old: Any, patch: list[Any], kind: str, keys: list[str] | None, at: Path) -> Any:
        entries = [(index, entry) for index, entry in enumerate(patch) if not _is_marker(entry)]
        markers = {_action(entry, at) for entry in patch if _is_marker(entry)}
        if "delete" in markers:
            message = "`$patch: delete` needs the entry's key"
            raise PatchError(message, at, "to drop a list, set null")
        present = list(old) if isinstance(old, list) and "replace" not in markers else []
        if keys is None:
            return [_unkeyed_entry(entry, (*at, index)) for index, entry in entries]
        if not keys:
            return _union(present, [entry for _, entry in entries])
        return self._keyed(present, entries, kind, keys, at)

    def _keyed(
        self, present: list[Any], entries: _Entries, kind: str, keys: list[str], at: Path
    ) -> list[Any]:
        changes, gone = [], set[int]()
        index = _KeyIndex(present, keys, len(entries))
        for position, entry in entries:
            here = (*at, position)
            if not isinstance(entry, dict) or keys[0] not in entry:
                message = f'each entry of {format_path(at)} needs its merge key "{keys[0]}"'
                raise PatchError(message, here, "add it, or put `- $patch: replace` in the list")
            if _action(entry, here) == "delete":
                slots = set(index.slots(entry)) - gone
                self._deleted(here, found=bool(slots))
                gone |= slots
            else:
                changes.append((here, entry))
        if gone:
            present = [old for slot, old in enumerate(present) if slot not in gone]
            index = _KeyIndex(present, keys, len(changes))

        old_count, touched = len(present), []
        for here, entry in changes:
            slot = _find(index, entry, old_count, here)
            index.put(slot, self._mapping(dig(present, slot), entry, kind, here))
            touched.append(slot)
        return in_kubectl_order(present, touched, old_count)

    def _deleted(self, at: Path, *, found: bool) -> None:
        self._deletions[at] = found or self._deletions.get(at, False)


def _action(patch: Data, at: Path) -> str:
    action = patch.get("$patch", "merge")
    if action not in ("merge", "replace", "delete"):
        message = f"$patch must be merge, replace or delete, not {show(action)}"
        raise PatchError(message, (*at, "$patch"))
    return str(action)


def _is_marker(entry: Any) -> bool:
    """Detects `- $patch: replace`, which is a directive for the list and not an entry."""
    return isinstance(entry, dict) and entry.keys() == {"$patch"}


def _unkeyed_entry(entry: Any, at: Path) -> Any:
    """An entry of a list that has no merge key, and so is replaced as a whole."""
    if isinstance(entry, dict) and "$patch" in entry:
        message = f"{format_path(at[:-1])} has no merge key, so `$patch` cannot find an entry"
        raise PatchError(message, at, "give the whole list, or use a JSON patch")
    return entry


def _is_directive(key: str, fields: dict[str, str], at: Path) -> bool:
    if key in DIRECTIVES[:2] or key.startswith(DIRECTIVES[2:]):
        return True
    if fields and key not in fields:
        raise PatchError(f'unknown directive "{key}"{did_you_mean(key, DIRECTIVES)}', at)
    return False


def _is_same_entry(old: Any, entry: Data, keys: list[str]) -> bool:
    """A secondary merge key that the patch leaves out matches anything."""
    return isinstance(old, dict) and all(
        same(old.get(key, _KEY_DEFAULTS.get(key)), entry[key]) for key in keys if key in entry
    )


class _KeyIndex:
    """Finds the entries of a list by their merge keys. For a few `lookups`, it searches."""

    def __init__(self, entries: list[Any], keys: list[str], lookups: int) -> None:
        self.entries, self.keys = entries, keys
        self._slots: dict[Hashable, set[int]] | None = None
        if keys and lookups > _FEW:
            self._slots = {}
            for slot, entry in enumerate(entries):
                self.put(slot, entry)

    def put(self, slot: int, entry: Any) -> None:
        self.entries[slot : slot + 1] = [entry]
        if self._slots is not None and isinstance(entry, dict):
            self._slots.setdefault(hashable(entry.get(self.keys[0])), set()).add(slot)

    def slots(self, wanted: Data) -> list[int]:
        near: Iterable[int] = range(len(self.entries))
        if self.keys and (key := self.keys[0]) in wanted and key not in _KEY_DEFAULTS:
            value, entries = wanted[key], enumerate(self.entries)
            if self._slots is None:
                near = [
                    slot for slot, old in entries if type(old) is dict and old.get(key) == value
                ]
            else:
                near = sorted(self._slots.get(hashable(value), ()))
        return [slot for slot in near if _is_same_entry(self.entries[slot], wanted, self.keys)]


def _find(index: _KeyIndex, entry: Data, old_count: int, at: Path) -> int:
    """Returns the slot to merge into, or the length of the list if the entry is new."""
    keys, tries = index.keys, [(_KEY_DEFAULTS | entry, len(index.entries))]
    if not _KEY_DEFAULTS.keys().isdisjoint(keys):
        tries.append((entry, old_count))
    for wanted, end in tries:
        slots = [slot for slot in index.slots(wanted) if slot < end]
        if len(slots) > 1 and any(key not in wanted for key in keys):
            message = f"{len(slots)} entries have {keys[0]} {show(entry[keys[0]])}"
            raise PatchError(message, at, f"add {' and '.join(keys[1:])} to say which")
        if slots:
            return slots[0]
    return len(index.entries)


def hashable(value: Any) -> Hashable:
    """Returns a key that is equal for two values exactly if they are."""
    if isinstance(value, dict):
        return frozenset((key, hashable(entry)) for key, entry in value.items())
    key: Hashable = tuple(map(hashable, value)) if isinstance(value, list) else value
    return key


def first_slots(entries: list[Any]) -> dict[Hashable, int]:
    """Returns where each value first occurs, by its `hashable`."""
    return {hashable(entries[slot]): slot for slot in reversed(range(len(entries)))}


def _union(present: list[Any], added: list[Any]) -> list[Any]:
    merged, slots, named = list(present), first_slots(present), []
    for entry in added:
        named.append(slots.setdefault(hashable(entry), len(merged)))
        if named[-1] == len(merged):
            merged.append(entry)
    return in_kubectl_order(merged, named, len(present))


def in_kubectl_order(entries: list[Any], named: list[int], old_count: int) -> list[Any]:
    """Orders the named entries as the patch does, and interleaves the others as they were."""
    ordered, result, passed = dict.fromkeys(named), [], 0
    ascending = iter(sorted(ordered))

    def others_before(end: int) -> None:
        nonlocal passed
        while passed < end:
            stop = next(ascending, end)
            result.extend(entries[passed:stop])
            passed = stop + 1

    for slot in ordered:
        if slot < old_count:
            others_before(slot + 1)
        result.append(entries[slot])
    others_before(len(entries))
    return result


def _with_list_directives(merged: Data, patch: Data, kind: str, at: Path) -> Data:
    for key, listed in patch.items():
        directive, _, field = key.partition("/")
        if directive not in ("$retainKeys", "$deleteFromPrimitiveList", "$setElementOrder"):
            continue
        if not isinstance(listed, list):
            raise PatchError(f"{key} takes a list", (*at, key))
        entries = merged.get(field)
        if directive == "$retainKeys":
            merged = {name: value for name, value in merged.items() if name in listed}
        elif isinstance(entries, list) and directive == "$deleteFromPrimitiveList":
            gone = set(map(hashable, listed))
            merged[field] = [entry for entry in entries if hashable(entry) not in gone]
        elif isinstance(entries, list):
            keys = list(BUNDLED.merge_rule(kind, field) or ())
            index, equal = _KeyIndex(entries, keys, len(listed)), dict[Hashable, list[int]]()
            for slot, entry in enumerate(entries):
                equal.setdefault(hashable(entry), []).append(slot)
            named = [
                slot
                for wanted in listed
                for slot in (
                    index.slots(wanted) if type(wanted) is dict else equal.get(hashable(wanted), ())
                )
            ]
            merged[field] = in_kubectl_order(entries, named, len(entries))
    return merged
