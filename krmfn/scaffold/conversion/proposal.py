"""Proposes a template from what most folders share, and add-ons from what many do."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data, dig, dig_list, dig_map, drop, put
from krmfn.core.errors import InputError
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion import comments
from krmfn.scaffold.conversion.comparison import without_own
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.members import NewMember
from krmfn.scaffold.conversion.own_files import PLATFORM_KINDS, file_name
from krmfn.tenancy import labels, layout
from krmfn.tenancy.template import GUARDS
from krmfn.yaml import writer

NAME = "member"

_NAMESPACE = "${namespace}"
# A Member can add a key with a field, but needs a patch to remove one. So nearly all must have it.
_NEARLY_ALL = 0.9
# An add-on takes at least so many folders, and such a share of all.
_ADDON_FOLDERS, _ADDON_SHARE = 3, 0.02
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


class _Part(NamedTuple):
    """One object of one folder. `data` has a placeholder for the namespace's name."""

    data: Data
    item: Resource
    source: Resource | None
    folder: str

    @property
    def slot(self) -> tuple[str, str]:
        return self.item.kind, self.data["metadata"]["name"]


def propose(folders: Sequence[Folder]) -> dict[str, str]:
    """Returns the text of each file, by its path in the template's folder."""
    slots: dict[tuple[str, str], list[_Part]] = {}
    for part in _with_named_binding([list(_parts(folder)) for folder in folders]):
        slots.setdefault(part.slot, []).append(part)
    common = {slot: parts for slot, parts in slots.items() if 2 * len(parts) > len(folders)}
    owners = _owners_slot(common)
    chosen: list[tuple[Data, str]] = []
    for slot, parts in list(common.items()):
        data = _for_owners(parts) if slot == owners else _shared(parts)
        is_typical = 2 * sum(part.data == data for part in parts) > len(folders)
        if slot == owners or slot[0] in ("Namespace", *GUARDS) or is_typical:
            chosen.append((data, _text(data, parts)))
        else:
            del common[slot]
    files: dict[str, list[str]] = {}
    for data, text in chosen:
        note = _OWNERS_NOTE if labels.OWNERS in dig_map(data, "metadata", "annotations") else ""
        files.setdefault(f"{data['kind'].lower()}.yaml", []).append(note + text)
    rest = [part for slot, parts in slots.items() if slot not in common for part in parts]
    texts = {name: writer.join(documents) for name, documents in files.items()}
    texts |= _addons(rest, len(folders))
    if any("${" in text for text in texts.values()) or len(texts) > len(files):
        head = {"apiVersion": API_VERSION, "kind": "Template", "metadata": {"name": NAME}}
        spec = {"spec": {"params": _PARAMS}} if ("RoleBinding", _BINDING) in common else {}
        texts[layout.TEMPLATE_FILE] = writer.write(head | spec, None)
    return texts


def without_unused(files: Mapping[str, bytes], members: Iterable[NewMember]) -> dict[str, bytes]:
    """Leaves out the add-ons that only folders wanted which are not converted."""
    used = {name for member in members for fit in member.fits for name in fit.spec["addons"]}
    folders = {path: path.split("/")[-3:-1] for path in files}
    return {
        path: files[path]
        for path, (kind, name) in folders.items()
        if kind != "addons" or name in used
    }


def _parts(folder: Folder) -> Iterator[_Part]:
    word = re.compile(rf"(?<![A-Za-z0-9]){re.escape(folder.name)}(?![A-Za-z0-9])")

    def general(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: general(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [general(inner, key) for inner in value]
        if not isinstance(value, str):
            return value
        is_fixed = key in ("apiVersion", "apiGroup", "apiGroups", "resources", "verbs", "roleRef")
        literal = value.replace("${", "$${")
        return literal if is_fixed else word.sub(_NAMESPACE, literal)

    sources = {(item.kind, item.name): item for item in folder.sources}
    for item in folder.objects:
        is_inside = item is folder.namespace or item.namespace == folder.name
        if item.kind in PLATFORM_KINDS and item.name and (is_inside or item.is_a("Namespace")):
            data = general(without_own(item).data)
            if item.is_a("Namespace"):
                data = put(data, ("metadata", "name"), NAME)
            else:
                data = drop(data, ("metadata", "namespace"))
            yield _Part(data, item, sources.get((item.kind, item.name)), folder.path)


def _with_named_binding(folders: Sequence[Sequence[_Part]]) -> list[_Part]:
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
    return (item.kind, bound["kind"].text, bound["name"].text) == (
        "RoleBinding",
        "ClusterRole",
        role,
    )


def _owners_slot(common: dict[tuple[str, str], list[_Part]]) -> tuple[str, str] | None:
    """Of the bindings that most folders have, it is the one whose people differ the most."""
    variety = {}
    for slot, parts in common.items():
        subjects = [dig_list(part.item.data, "subjects") for part in parts]
        has_people = any(dig(one, "kind") in ("User", "Group") for some in subjects for one in some)
        count = len(set(map(_key, subjects)))
        varies = count > 1 or len(parts) == 1
        if slot[0] == "RoleBinding" and ((has_people and varies) or slot[1] == _BINDING):
            variety[slot] = (dig(_shared(parts), "roleRef", "name") in _OWNING_ROLES, count)
    return max(variety, key=variety.__getitem__, default=None)


def _for_owners(parts: Sequence[_Part]) -> Data:
    data = _mode([{key: one.data[key] for key in one.data if key != "subjects"} for one in parts])
    data = put(data, ("metadata",), _metadata(parts))
    return dict(put(data, ("metadata", "annotations", labels.OWNERS), "true"))


def _shared(parts: Sequence[_Part]) -> Data:
    """Returns the version of an object that leaves the least for the Members to say."""
    bodies = [put(part.data, ("metadata",), None) for part in parts]
    kind = parts[0].item.kind
    body = _usual(bodies) if kind in ("Namespace", "ResourceQuota", "LimitRange") else _mode(bodies)
    if kind == "NetworkPolicy" and (own := dig_list(body, "spec", "ingress")):
        # Without a majority, the most usual policy may have one folder's own rules.
        lists = [dig_list(one, "spec", "ingress") for one in bodies]
        shared = [rule for rule in own if 2 * sum(rule in one for one in lists) > len(lists)]
        body = put(body, ("spec", "ingress"), shared)
    return dict(put(body, ("metadata",), _metadata(parts)))


def _metadata(parts: Sequence[_Part]) -> Data:
    """A label that varies is left to each Member, or a new one would inherit another team's.

    Pod Security is a guard, so a few exceptions do not keep it out of the template.
    """
    metadata: Data = {"name": parts[0].slot[1]}
    for section in ("labels", "annotations"):
        maps = [dig_map(part.data, "metadata", section) for part in parts]
        counts = Counter((key, _key(value)) for one in maps for key, value in one.items())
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
    mode = _mode(values)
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


def _mode(values: Sequence[Any]) -> Any:
    keys = list(map(_key, values))
    return values[keys.index(Counter(keys).most_common(1)[0][0])]


def _key(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _addons(parts: Sequence[_Part], total: int) -> dict[str, str]:
    """What is left of one file makes an add-on, if many folders have the same."""
    by_file: dict[tuple[str, str], list[_Part]] = {}
    for part in parts:
        by_file.setdefault((part.folder, (part.source or part.item).file), []).append(part)
    alike: dict[str, list[list[_Part]]] = {}
    for bundle in by_file.values():
        bundle.sort(key=lambda part: part.slot)
        alike.setdefault(_key([part.data for part in bundle]), []).append(bundle)
    texts, names, taken = {}, set(), set[tuple[str, str]]()
    for bundles in sorted(alike.values(), key=len, reverse=True):
        first, slots = bundles[0][0], {part.slot for part in bundles[0]}
        words = first.slot[1].removeprefix(_NAMESPACE).replace(_NAMESPACE, "own")
        name = re.sub("[^a-z0-9]+", "-", words.lower()).strip("-")
        name = (
            f"quota-{name}" if first.item.kind == "ResourceQuota" and "quota" not in name else name
        )
        is_usual = len(bundles) >= max(_ADDON_FOLDERS, _ADDON_SHARE * total)
        if is_usual and 0 < len(name) < 64 and name not in names and taken.isdisjoint(slots):
            names.add(name)
            taken |= slots
            for column in zip(*bundles, strict=True):
                path = f"addons/{name}/{file_name(column[0].item.kind, column[0].slot[1])}"
                texts[path] = _text(column[0].data, column)
    return texts


def _text(data: Data, parts: Sequence[_Part]) -> str:
    """Keeps the comments that most folders have in the object."""
    spots = [part.source.spot if part.source else None for part in parts]
    remarks = [
        [one.text for one in comments.of_document(spot.document)] if spot else [] for spot in spots
    ]
    usual = _mode(remarks)
    if usual and 2 * remarks.count(usual) > len(parts) > 1:
        try:
            return writer.write(data, spots[remarks.index(usual)]).replace("\r\n", "\n")
        except InputError:
            pass  # The comments then go to the Members.
    head = {key: data[key] for key in ("apiVersion", "kind", "metadata") if key in data}
    return writer.write(head | data, None)
