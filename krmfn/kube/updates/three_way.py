"""`kubectl apply` on the client's side: a three-way merge of two manifests and the stored object.

kubectl sends a patch. It deletes what the last manifest had and the new one lacks, and sets what
differs between the stored object and the new manifest. Here the patch is applied as it is found.
"""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from krmfn.core.data import Data, Path, dig_list, dig_map, format_path, same
from krmfn.kube.checks.metadata import LAST_APPLIED, MAX_ANNOTATION_BYTES
from krmfn.kube.patches.failure import PatchError
from krmfn.kube.patches.strategic import first_slots, hashable, in_kubectl_order
from krmfn.kube.schema import Schema

TOO_LONG = f"metadata.annotations: Too long: may not be more than {MAX_ANNOTATION_BYTES} bytes"

_Groups = dict[str, list[Data]]


def created(manifest: Data) -> Data:
    """Returns what kubectl creates from a manifest, but for its own annotation."""
    result: Data = _without_nulls(_annotated(manifest))
    return result


def merge(last: Data, live: Data, new: Data, struct: str | None, schema: Schema) -> Data:
    """Returns the patched object. With no `struct`, every list is replaced whole.

    Raises PatchError where kubectl or the server gives up.
    """
    last, new = _annotated(last), _annotated(new)
    if is_too_long(new) and not is_too_long(last):  # Else it is applied in some other way.
        fix = "kubectl copies the manifest into an annotation: use server-side apply"
        raise PatchError(TOO_LONG, ("metadata", "annotations"), fix)
    return _Merge(schema).mapping(live, (last, live, new), struct or "", ())


def _annotated(manifest: Data) -> Data:
    """kubectl's own annotation is always there, so it never deletes the others all at once."""
    metadata = dig_map(manifest, "metadata")
    stated = dig_map(metadata, "annotations").items()
    annotations = {key: "" if text is None else text for key, text in stated if key != LAST_APPLIED}
    return manifest | {"metadata": metadata | {"annotations": annotations}}


def is_too_long(manifest: Data) -> bool:
    """kubectl keeps the manifest in an annotation, and all annotations share one limit."""
    annotations = dig_map(manifest, "metadata", "annotations")
    text = json.dumps(manifest, ensure_ascii=False, separators=(",", ":"))
    escapes = sum(text.count(character) for character in "<>&") * len("u003c")
    pairs = (f"{key}{value}" for key, value in annotations.items())
    size = len(f"{LAST_APPLIED}{text}\n{''.join(pairs)}".encode(errors="replace")) + escapes
    return size > MAX_ANNOTATION_BYTES


def _without_nulls(value: Any) -> Any:
    if type(value) is list:
        return [_without_nulls(entry) for entry in value]
    if type(value) is dict:
        return {key: _without_nulls(entry) for key, entry in value.items() if entry is not None}
    return value


class _Merge:
    """Each method patches `base`, which is `live` except among entries that share a key."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def mapping(self, base: Data, sides: tuple[Data, Data, Data], kind: str, at: Path) -> Data:
        last, live, new = sides
        result = {key: value for key, value in base.items() if key in new or key not in last}
        for key, value in new.items():
            inner = self._schema.field_type(kind, key)
            rule, here = self._schema.merge_rule(kind, key), (*at, key)
            retains = self._schema.retains_keys(kind, key)
            if value is None:
                result.pop(key, None)
            elif type(value) is dict and rule != "replace":
                parts = (dig_map(last, key), dig_map(live, key), value)
                merged = self.mapping(dig_map(base, key), parts, inner, here)
                if key in base or key not in live or merged or self._removes(parts, inner, here):
                    result[key] = _retained(merged, value) if retains else merged
            elif type(value) is list and type(rule) is list and (last.get(key) or live.get(key)):
                lists = (dig_list(base, key), dig_list(last, key), dig_list(live, key), value)
                if rule:
                    result[key] = self._entries(lists, inner[2:], rule[0], here, retains=retains)
                else:
                    result[key] = _scalars(*lists[1:])
            elif not same(live.get(key), value):
                is_added = type(live.get(key)) is not type(value)
                result[key] = _without_nulls(value) if kind and is_added else value
        return result

    def _entries(
        self, sides: tuple[list[Any], ...], kind: str, key: str, at: Path, *, retains: bool
    ) -> list[Data]:
        """Merges a list by the first of its keys, so a port's protocol does not count."""
        base, *_, manifest = sides
        last, live, new = (_grouped(entries, key, at) for entries in sides[1:])
        # A deletion takes every entry with the key.
        gone = {name for name, entries in last.items() if len(entries) > len(new.get(name, ()))}
        result = [entry for entry in base if _name(entry, key) not in gone]
        old_count, changed = len(result), []
        first = {_name(entry, key): slot for slot, entry in reversed(list(enumerate(result)))}
        for name in new:
            triples = list(_paired(last.get(name, []), live.get(name, []), new[name]))
            deletes = (self._deletes(was, wanted, kind, at) for was, _, wanted in triples)
            if name in gone and not any(deletes):
                continue  # The rest of the patch has merged into the deletion.
            for was, stored, wanted in triples:
                if self.mapping(stored, ({}, stored, wanted), kind, at) != stored:
                    changed.append(name)
                if (slot := first.setdefault(name, len(result))) == len(result):
                    result.append({key: wanted[key]})
                merged = self.mapping(result[slot], (was, stored, wanted), kind, (*at, slot))
                result[slot] = _retained(merged, wanted) if retains else merged
        order = [_name(entry, key) for entry in manifest]
        if not changed and order == [_name(entry, key) for entry in result]:
            return result
        _check_order(changed, order, at)
        rank = {name: index for index, name in enumerate(new)}
        named = [slot for slot, entry in enumerate(result) if _name(entry, key) in rank]
        named.sort(key=lambda slot: rank[_name(result[slot], key)])
        return in_kubectl_order(result, named, old_count)

    def _removes(self, sides: tuple[Data, Data, Data], kind: str, at: Path) -> bool:
        last, _, new = sides
        return _without_nulls(new) != new or self._deletes(last, new, kind, at)

    def _deletes(self, last: Data, new: Data, kind: str, at: Path) -> bool:
        additions = self.mapping(last, ({}, last, new), kind, at)
        return additions != self.mapping(last, (last, last, new), kind, at)


def _name(entry: Data, key: str) -> str:
    return str(entry.get(key))


def _retained(merged: Data, new: Data) -> Data:
    """A struct that is a choice loses the fields that the manifest lacks, even defaults."""
    stated = {key for key, value in new.items() if value is not None}
    return {key: value for key, value in merged.items() if key in stated} if stated else merged


def _scalars(last: list[Any], live: list[Any], new: list[Any]) -> list[Any]:
    """A deletion takes every copy of a value, and an addition leaves one of each."""
    was, stored, wanted = (Counter(map(hashable, side)) for side in (last, live, new))
    entries = [entry for entry in live if was[hashable(entry)] <= wanted[hashable(entry)]]
    if added := [entry for entry in new if wanted[hashable(entry)] > stored[hashable(entry)]]:
        entries = [entries[slot] for slot in sorted(first_slots(entries).values())]
    old_count, slots = len(entries), first_slots(entries)
    for entry in added:
        if slots.setdefault(hashable(entry), len(entries)) == len(entries):
            entries.append(entry)
    named = [slots[key] for key in map(hashable, new) if key in slots]
    return in_kubectl_order(entries, named, old_count)


def _grouped(entries: list[Any], key: str, at: Path) -> _Groups:
    groups: _Groups = {}
    for index, entry in enumerate(entries):
        if key not in dig_map(entry):
            message = f"{format_path(at)}: an entry does not contain declared merge key: {key}"
            raise PatchError(message, (*at, index), f"give each entry its {key}")
        groups.setdefault(_name(entry, key), []).append(entry)
    return groups


def _paired(last: list[Data], live: list[Data], new: list[Data]) -> Iterator[tuple[Data, ...]]:
    """kubectl's sort reverses the entries that share a key, so they pair up from the end."""
    missing: Data = {}
    triples = zip_longest(last[::-1], live[::-1], new[::-1], fillvalue=missing)
    return (triple for triple in triples if triple[2])


def _check_order(changed: list[str], order: list[str], at: Path) -> None:
    """The patch has the entries with one key side by side, which the manifest may not have."""
    rest = iter(order)
    if not all(name in rest for name in changed):
        message = f"{format_path(at)}: The order in patch list doesn't match $setElementOrder list"
        counts = Counter(order)
        twice = next(name for name in changed if counts[name] > 1)
        raise PatchError(message, at, f"remove the second {twice}, or use server-side apply")
