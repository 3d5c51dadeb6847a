"""Finds the CRDs of custom objects among a repo's units, and renders as little as it can."""

from collections.abc import Sequence
from functools import cached_property

from krmfn.discovery.inventory import Inventory
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED
from krmfn.render.directory import read_objects
from krmfn.render.unit import Unit

KIND = "CustomResourceDefinition"


def custom_groups(objects: Sequence[Resource]) -> list[str]:
    return sorted({item.group for item in objects if "." in item.group} - BUNDLED.groups)


class Definitions:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._holders: dict[str, list[tuple[Unit, list[str]]]] = {}
        self._found: dict[tuple[int, str], list[Resource]] = {}

    def of(self, objects: Sequence[Resource], cluster: str | None = None) -> list[Resource]:
        """Returns the CRDs of the objects' API groups. Of two for one kind, the later counts.

        One that a deployer sends to another cluster may be of another release, and is not used.
        """
        found = []
        for group in custom_groups(objects):
            holders = self._holders_of(group)
            own = [(unit, files) for unit, files in holders if unit.cluster in (None, cluster)]
            guessed = [(unit, files) for unit, files in holders if not (unit.deployer and cluster)]
            for unit, files in sorted(
                own or guessed, key=lambda holder: holder[0].cluster == cluster
            ):
                found += self._in_unit(unit, files, group)
        return found

    @cached_property
    def _files(self) -> list[str]:
        return self._inventory.context.mentioning(KIND)

    def _holders_of(self, group: str) -> list[tuple[Unit, list[str]]]:
        """Returns the units that may define a kind of the group, and their files that say so."""
        if group not in self._holders:
            inventory, texts = self._inventory, self._inventory.context.manifests
            files = {path for path in self._files if group.encode(errors="replace") in texts[path]}
            units = (*inventory.bootstrap, *inventory.units) if files else ()
            read = ((unit, sorted(files & inventory.reads([unit]))) for unit in units)
            self._holders[group] = [(unit, own) for unit, own in read if own]
        return self._holders[group]

    def _in_unit(self, unit: Unit, files: list[str], group: str) -> list[Resource]:
        """A unit is rendered only if a file may be a template or a patch of a CRD."""
        if (id(unit), group) not in self._found:
            parsed = [self._inventory.snapshot.parse(path, read_objects) for path in files]
            crds = [item for items, _ in parsed for item in items if item.kind == KIND]
            is_plain = all(map(_is_whole, crds)) and not any(errors for _, errors in parsed)
            is_patched = any(path.endswith(KUSTOMIZATION_FILES) for path in files)
            if is_patched or not is_plain or unit.renderer == "helm":
                crds = self._inventory.jobs.objects(unit)
            self._found[id(unit), group] = [
                crd for crd in crds if _is_whole(crd) and crd.at("spec", "group").text == group
            ]
        return self._found[id(unit), group]


def _is_whole(item: Resource) -> bool:
    is_current = (item.api_version, item.kind) == ("apiextensions.k8s.io/v1", KIND)
    return is_current and bool(item.at("spec", "names") and item.at("spec", "versions"))
