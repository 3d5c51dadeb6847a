"""The bundled versions of Kubernetes. An older one holds only its differences from the default."""

import json
import os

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


def load(version: str) -> Data:
    """Returns a bundled version's snapshot, in the form of `openapi.snapshot`."""
    with open(os.path.join(os.path.dirname(__file__), f"{version}.json"), "rb") as file:
        snapshot: Data = json.load(file)
    if version == DEFAULT:
        return snapshot
    for name, section in load(DEFAULT).items():
        if isinstance(section, dict):
            entries = (section | snapshot[name]).items()
            snapshot[name] = {key: entry for key, entry in entries if entry is not None}
    return snapshot
