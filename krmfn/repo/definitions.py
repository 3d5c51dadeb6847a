"""Finds the CRDs for some files of a Git checkout among the units of the whole checkout."""

import os
from collections.abc import Sequence
from functools import cached_property

from krmfn.core.errors import KrmfnError
from krmfn.discovery.definitions import KIND, Definitions, custom_groups
from krmfn.files.manifests import is_manifest
from krmfn.kube.resource import Resource
from krmfn.repo.units import inventory
from krmfn.repo.working_tree import checkout_of, snapshot_of


class NearbyDefinitions:
    def __init__(self, path: str) -> None:
        self._top = checkout_of(path if os.path.isdir(path) else os.path.dirname(path) or ".")

    def of(self, objects: Sequence[Resource]) -> list[Resource]:
        """Finds none in a repo whose units cannot be listed. The objects then get a warning."""
        groups = [group.encode(errors="replace") for group in custom_groups(objects)]
        try:
            is_mentioned = any(group in text for text in self._texts for group in groups)
            return self._definitions.of(objects) if is_mentioned else []
        except KrmfnError:
            return []

    @cached_property
    def _texts(self) -> list[bytes]:
        """The files that mention a CRD. Searching them is far quicker than listing the units."""
        if not self._top:
            return []
        files = snapshot_of(self._top)[0]
        texts = map(files.read, filter(files.is_file, filter(is_manifest, files.blobs)))
        return [text for text in texts if KIND.encode() in text]

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions(inventory(os.path.relpath(self._top)))
