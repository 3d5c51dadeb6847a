"""Writes krmfn/kube/versions/ from the API servers that the kubeconfigs name.

    python tools/snapshot_schema.py KUBECONFIG...

Name one server for each bundled version, oldest first, with default flags and no CRDs.
"""

import json
import sys
from pathlib import Path

from krmfn.core.data import Data
from krmfn.kube import openapi, versions
from krmfn.live.client import Client


def add_gates(snapshots: list[Data], gates: list[dict[str, bool]]) -> None:
    """A gate is off before it exists, and keeps its last value once it is gone."""
    known = {name: False for of_version in gates for name in of_version}
    for snapshot, of_version in zip(snapshots, gates, strict=True):
        snapshot["gates"] = known = known | of_version


def differences(snapshot: Data, base: Data) -> Data:
    """An entry that only the base has becomes null."""
    sections = {
        name: {
            key: entry
            for key in {*ours, *base[name]}
            if (entry := ours.get(key)) != base[name].get(key)
        }
        for name, ours in snapshot.items()
        if name != "version"
    }
    return snapshot | sections


def as_text(snapshot: Data) -> str:
    """One line for each kind and type, so that a new version makes a readable diff."""
    sections = [f'"version": "{snapshot["version"]}"']
    for name in sorted(snapshot.keys() - {"version"}):
        lines = (
            f'"{key}":{json.dumps(value, separators=(",", ":"), sort_keys=True)}'
            for key, value in sorted(snapshot[name].items())
        )
        sections.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    clients = [Client(kubeconfig) for kubeconfig in sys.argv[1:]]
    snapshots = [openapi.snapshot(client.get) for client in clients]
    add_gates(snapshots, [openapi.feature_gates(client.text("metrics")) for client in clients])
    base = snapshots[versions.BUNDLED.index(versions.DEFAULT)]
    for version, snapshot in zip(versions.BUNDLED, snapshots, strict=True):
        text = as_text(snapshot if snapshot is base else differences(snapshot, base))
        Path(versions.__file__).with_name(f"{version}.json").write_text(text, "utf-8")
