"""Writes krmfn/kube/schema.json from the API server that the kubeconfig names.

    python tools/snapshot_schema.py > krmfn/kube/schema.json

Use a server with default flags and no CRDs.
"""

import json
import sys

from krmfn.core.data import Data
from krmfn.kube.openapi import SECTIONS, snapshot
from krmfn.live.client import Client


def as_text(content: Data) -> str:
    """One line for each kind and type, so that a new version makes a readable diff."""
    sections = [f'"version": "{content["version"]}"']
    for name in SECTIONS:
        lines = (
            f'"{key}":{json.dumps(value, separators=(",", ":"), sort_keys=True)}'
            for key, value in sorted(content[name].items())
        )
        sections.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    sys.stdout.write(as_text(snapshot(Client().get)))
