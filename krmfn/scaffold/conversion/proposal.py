"""Proposes a template from what most folders share."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data, dig, dig_list, dig_map, put
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion import addons
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.parts import (
    NAME,
    Part,
    as_key,
    mode_of,
    parts_of,
    text_of,
)
from krmfn.tenancy import labels, layout
from krmfn.tenancy.templates.template import GUARDS
from krmfn.yaml import writer

# A Member can add a key with a field, but needs a patch to remove one. So nearly all must have it.
_NEARLY_ALL = 0.9
_OWNING_ROLES = ("admin", "edit")
_BINDING = "${params.binding}"
_PARAMS = {
    "type": "object",
    "properties": {
        "binding": {
            "type": "string",
            "default": "owners",
            "description": "The owners' RoleBinding.",
        }
    },
}
_OWNERS_NOTE = "# A Member's `owners` become the subjects.\n"


def propose(folders: Sequence[Folder]) -> dict[str, str]:
    """Returns the text of each file, by its path in the template's folder."""
    slots: dict[tuple[str, str], list[Part]] = {}
    for part in _with_named_binding([list(parts_of(folder)) for folder in folders]):
        slots.setdefault(part.slot, []).append(part)
    common = {slot: parts for slot, parts in slots.items() if 2 * len(parts) > len(folders)}
    owners = _owners_slot(common)
    chosen: list[tuple[Data, str]] = []
    for slot, parts in list(common.items()):
        data = _for_owners(parts) if slot == owners else _shared(parts)
        is_typical = 2 * sum(part.data == data for part in parts) > len(folders)
        if slot == owners or slot[0] in ("Namespace", *GUARDS) or is_typical:
            chosen.append((data, text_of(data, parts)))
        else:
            del common[slot]
    files: dict[str, list[str]] = {}
    for data, text in chosen:
        note = _OWNERS_NOTE if labels.OWNERS in dig_map(data, "metadata", "annotations") else ""
        files.setdefault(f"{data['kind'].lower()}.yaml", []).append(note + text)
    rest = [part for slot, parts in slots.items() if slot not in common for part in parts]
    texts = {name: writer.join(documents) for name, documents in files.items()}
    texts |= addons.propose(rest, len(folders))
    if any("${" in text for text in texts.values()) or len(texts) > len(files):
        head = {"apiVersion": API_VERSION, "kind": "Template", "metadata": {"name": NAME}}
        spec = {"spec": {"params": _PARAMS}} if ("RoleBinding", _BINDING) in common else {}
        texts[layout.TEMPLATE_FILE] = writer.write(head | spec, None)
    return texts


def _with_named_binding(folders: Sequence[Sequence[Part]]) -> list[Part]:
    """Where most folders bind their owners under a name of their own, that is a parameter."""
    parts = [part for folder in folders for part in folder]
    for role in _OWNING_ROLES:
        bindings = [[one for one in folder if _binds(one.item, role)] for folder in folders]
        names = Counter(one.slot for some in bindings for one in some)
        firsts = {id(some[0]) for some in bindings if some}
        if 2 * max(names.values(), default=0) > len(folders):
            break
        if 2 * len(firsts) > len(folders):
            return [
                one._replace(data=put(one.data, ("metadata", "name"), _BINDING))
                if id(one) in firsts
                else one
                for one in parts
            ]
    return parts


def _binds(item: Resource, role: str) -> bool:
    bound = item.at("roleRef")
    return (bound["kind"].text, bound["name"].text) == ("ClusterRole", role)


def _owners_slot(common: dict[tuple[str, str], list[Part]]) -> tuple[str, str] | None:
    """Of the bindings that most folders have, it is the one whose people differ the most."""
    variety = {}
    for slot, parts in common.items():
        subjects = [dig_list(part.item.data, "subjects") for part in parts]
        has_people = any(dig(one, "kind") in ("User", "Group") for some in subjects for one in some)
        count = len(set(map(as_key, subjects)))
        varies = count > 1 or len(parts) == 1
        if slot[0] == "RoleBinding" and ((has_people and varies) or slot[1] == _BINDING):
            variety[slot] = (dig(_shared(parts), "roleRef", "name") in _OWNING_ROLES, count)
    return max(variety, key=variety.__getitem__, default=None)


def _for_owners(parts: Sequence[Part]) -> Data:
    data = mode_of([{key: one.data[key] for key in one.data if key != "subjects"} for one in parts])
    data = put(data, ("metadata",), _metadata(parts))
    return dict(put(data, ("metadata", "annotations", labels.OWNERS), "true"))


def _shared(parts: Sequence[Part]) -> Data:
    """Returns the version of an object that leaves the least for the Members to say."""
    bodies = [put(part.data, ("metadata",), None) for part in parts]
    kind = parts[0].item.kind
    body = (
        _usual(bodies) if kind in ("Namespace", "ResourceQuota", "LimitRange") else mode_of(bodies)
    )
    if kind == "NetworkPolicy" and (own := dig_list(body, "spec", "ingress")):
        # Without a majority, the most usual policy may have one folder's own rules.
        lists = [dig_list(one, "spec", "ingress") for one in bodies]
        shared = [rule for rule in own if 2 * sum(rule in one for one in lists) > len(lists)]
        body = put(body, ("spec", "ingress"), shared)
    return dict(put(body, ("metadata",), _metadata(parts)))


def _metadata(parts: Sequence[Part]) -> Data:
    """A label that varies is left to each Member, or a new one would inherit another team's.

    Pod Security is a guard, so a few exceptions do not keep it out of the template.
    """
    metadata: Data = {"name": parts[0].slot[1]}
    for section in ("labels", "annotations"):
        maps = [dig_map(part.data, "metadata", section) for part in parts]
        counts = Counter((key, as_key(value)) for one in maps for key, value in one.items())
        usual = (
            (key, value)
            for (key, value), count in counts.items()
            if count >= len(parts) * (_NEARLY_ALL if key.startswith(POD_SECURITY) else 1)
        )
        if entries := {key: json.loads(value) for key, value in usual}:
            metadata[section] = entries
    return metadata


def _usual(values: Sequence[Any]) -> Any:
    """Takes the keys that nearly all have, each with its most usual value."""
    mode = mode_of(values)
    if isinstance(mode, dict):
        maps = [value for value in values if isinstance(value, dict)]
        columns = {key: [one[key] for one in maps if key in one] for key in mode}
        full = {key: one for key, one in columns.items() if len(one) >= _NEARLY_ALL * len(maps)}
        return {key: _usual(column) for key, column in full.items()}
    if isinstance(mode, list) and all(isinstance(entry, dict) for entry in mode):
        types = [entry.get("type") for entry in mode]
        lists = (value for value in values if isinstance(value, list))
        alike = [one for one in lists if [dig(entry, "type") for entry in one] == types]
        return [_usual(column) for column in zip(*alike, strict=True)]
    return mode
