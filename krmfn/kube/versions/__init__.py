"""The bundled versions of Kubernetes. An older one holds only its differences from the default."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from krmfn.core.data import Data, show

BUNDLED = ("1.30", "1.31", "1.32", "1.33", "1.34")
DEFAULT = "1.34"


def minor(version: str) -> int:
    """Returns 34 for "1.34"."""
    return int(version.split(".")[1])


def parse(text: str) -> str:
    """Returns "1.33" for a version as people write it, such as v1.33.4."""
    return ".".join(text.strip().lower().removeprefix("v").split(".")[:2])


def why_unknown(text: str) -> str | None:
    if parse(text) in BUNDLED:
        return None
    return f"krmfn has Kubernetes {BUNDLED[0]} to {BUNDLED[-1]}, not {show(text)}"


def nearest(version: str) -> str:
    return min(BUNDLED, key=lambda bundled: abs(minor(bundled) - minor(version)))


class _Sections(Mapping[str, Any]):
    """Parses each section on first use, as most runs need only a few."""

    def __init__(self, version: str) -> None:
        with open(os.path.join(os.path.dirname(__file__), f"{version}.json"), "rb") as file:
            self._text = file.read().decode()
        self._base = None if version == DEFAULT else load(DEFAULT)
        self._parsed: Data = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._parsed:
            self._parsed[name] = self._parse(name)
        return self._parsed[name]

    def __iter__(self) -> Iterator[str]:
        yield from json.loads(self._text)

    def __len__(self) -> int:
        return len(json.loads(self._text))

    def _parse(self, name: str) -> Any:
        heading = f'\n"{name}": '
        start = self._text.index(heading) + len(heading)
        section = json.JSONDecoder().raw_decode(self._text, start)[0]
        if self._base is not None and name != "version":
            entries = (self._base[name] | section).items()
            section = {key: entry for key, entry in entries if entry is not None}
        return section


def load(version: str) -> Mapping[str, Any]:
    """Returns a bundled version's snapshot, in the form of `openapi.snapshot`."""
    return _Sections(version)
