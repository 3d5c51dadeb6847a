"""Proposes add-ons from what many folders have beside the template."""

import re
from collections.abc import Iterable, Mapping, Sequence

from krmfn.scaffold.conversion.members import NewMember
from krmfn.scaffold.conversion.own_files import file_name
from krmfn.scaffold.conversion.parts import PLACEHOLDER, Part, as_key, text_of
from krmfn.tenancy import layout

# An add-on takes at least so many folders, and such a share of all.
_ADDON_FOLDERS, _ADDON_SHARE = 3, 0.02


def propose(parts: Sequence[Part], total: int) -> dict[str, str]:
    """What is left of one file makes an add-on, if many folders have the same."""
    by_file: dict[tuple[str, str], list[Part]] = {}
    for part in parts:
        by_file.setdefault((part.folder, (part.source or part.item).file), []).append(part)
    alike: dict[str, list[list[Part]]] = {}
    for bundle in by_file.values():
        bundle.sort(key=lambda part: part.slot)
        alike.setdefault(as_key([part.data for part in bundle]), []).append(bundle)
    texts, names, taken = {}, set(), set[tuple[str, str]]()
    for bundles in sorted(alike.values(), key=len, reverse=True):
        first, slots = bundles[0][0], {part.slot for part in bundles[0]}
        words = first.slot[1].removeprefix(PLACEHOLDER).replace(PLACEHOLDER, "own")
        name = re.sub("[^a-z0-9]+", "-", words.lower()).strip("-")
        if first.item.kind == "ResourceQuota" and "quota" not in name:
            name = f"quota-{name}"
        is_usual = len(bundles) >= max(_ADDON_FOLDERS, _ADDON_SHARE * total)
        if is_usual and 0 < len(name) < 64 and name not in names and taken.isdisjoint(slots):
            names.add(name)
            taken |= slots
            for column in zip(*bundles, strict=True):
                path = f"{layout.ADDONS}/{name}/{file_name(column[0].item.kind, column[0].slot[1])}"
                texts[path] = text_of(column[0].data, column)
    return texts


def without_unused(files: Mapping[str, bytes], members: Iterable[NewMember]) -> dict[str, bytes]:
    """Leaves out the add-ons that only folders wanted which are not converted."""
    used = {name for member in members for fit in member.fits for name in fit.spec["addons"]}
    folders = {path: path.split("/")[-3:-1] for path in files}
    return {
        path: files[path]
        for path, (kind, name) in folders.items()
        if kind != layout.ADDONS or name in used
    }
