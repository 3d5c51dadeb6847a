"""The review of a clone's last commit, beside rendering both of its sides in full."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import yaml

import timing
from timing import Run

# Takes the units as JSON. It builds each kustomization and chart, and parses the other folders.
RENDER = """
import json, os, pathlib, subprocess, sys, yaml
offline = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:0")
environment = os.environ | offline | {"NO_PROXY": "", "no_proxy": "", "GIT_ALLOW_PROTOCOL": "none"}
programs = {"kustomize": ["kustomize", "build"], "helm": ["helm", "template"]}
units = {(unit["path"], unit["renderer"]) for unit in json.load(sys.stdin)["units"] if unit["path"]}
done = 0
for path, renderer in sorted(units):
    try:
        if renderer in programs:
            command = [*programs[renderer], os.path.abspath(path)]
            subprocess.run(command, env=environment, capture_output=True, check=True)
        else:
            for file in pathlib.Path(path).glob("*.y*ml"):
                list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader))
        done += 1
    except (subprocess.CalledProcessError, yaml.YAMLError):
        pass
print(done, len(units))
"""
RBAC, NETWORK = "rbac.authorization.k8s.io", "networking.k8s.io/v1"


def generated(folder: Path, size: int) -> Path:
    """Each namespace has six manifests and eight Terraform files. The last commit edits one."""
    git = partial(
        timing.run, "git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@a.example"
    )
    for index in range(size):
        _write_namespace(folder, f"team-{index}", "50")
    git("init", "--quiet")
    for _ in range(2):
        git("add", "--all")
        git("commit", "--quiet", "--message=change")
        _write_namespace(folder, "team-0", "60")
    return folder


def _write_namespace(top: Path, name: str, pods: str) -> None:
    amounts, peer = {"cpu": "1", "memory": "1Gi"}, {"podSelector": {}}
    subjects = [{"kind": "Group", "apiGroup": RBAC, "name": name}]
    role = {"kind": "ClusterRole", "apiGroup": RBAC, "name": "admin"}
    bodies = [
        ("v1", "Namespace", {}),
        (f"{RBAC}/v1", "RoleBinding", {"subjects": subjects, "roleRef": role}),
        ("v1", "LimitRange", {"spec": {"limits": [{"type": "Container", "default": amounts}]}}),
        ("v1", "ResourceQuota", {"spec": {"hard": {"pods": pods}}}),
        (
            NETWORK,
            "NetworkPolicy",
            {"spec": {**peer, "ingress": [{"from": [{"podSelector": {}}]}]}},
        ),
        ("v1", "ConfigMap", {"data": {f"key-{key}": name for key in range(20)}}),
    ]
    folder = top / "namespaces" / name
    (folder / "resources").mkdir(parents=True, exist_ok=True)
    for version, kind, body in bodies:
        item = {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **body}
        (folder / f"{kind.lower()}.yaml").write_text(yaml.safe_dump(item), encoding="utf-8")
    for index in range(8):
        text = f'module "{name}-{index}" {{}}\n'
        (folder / "resources" / f"{index}.tf").write_text(text, encoding="utf-8")


def run(checkouts: Sequence[Path], folder: Path, rounds: int) -> None:
    timing.head("repo", "units that render", "both sides in full", "review, cold", "warm", "memory")
    for index, checkout in enumerate(checkouts):
        sides = [_side(checkout, ref, folder / f"{index}{ref}") for ref in ("HEAD^", "HEAD")]
        cold, peer = timing.in_turns(
            partial(_review, checkout, is_cold=True), partial(_render, sides), rounds
        )
        warm, _ = timing.in_turns(*[partial(_review, checkout, is_cold=False)] * 2, rounds)
        report, _ = json.JSONDecoder().raw_decode(cold.output)
        timing.require(bool(report["plan"]), "the last commit changes no object")
        timing.require(warm.output == cold.output, "the cache changes the report")
        done, units = peer.output.split()[-2:]
        timing.require(done != "0", "the peer renders nothing")
        memory = _review(checkout, is_cold=True, run=timing.usage).megabytes
        times = (f"{side.seconds:.2f} s" for side in (peer, cold, warm))
        timing.row(checkout.name, f"{int(done):,} of {int(units):,}", *times, f"{memory:.0f} MB")


def _side(checkout: Path, ref: str, folder: Path) -> Path:
    """Writes one commit's files, and returns a file beside them that lists its units."""
    commit = timing.run("git", "-C", checkout, "rev-parse", ref).output.strip()
    timing.run("git", "clone", "--quiet", "--shared", "--no-checkout", checkout, folder)
    timing.run("git", "-C", folder, "checkout", "--quiet", commit)
    command = ["krmfn", "units", "--format=json"]
    listing = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    (file := folder / "units.out").write_bytes(listing)
    return file


def _render(listings: Sequence[Path]) -> Run:
    runs = [timing.run(sys.executable, "-c", RENDER, stdin=listing) for listing in listings]
    return timing.one_after_another(runs)


def _review(checkout: Path, *, is_cold: bool, run: Callable[..., Run] = timing.run) -> Run:
    if is_cold:
        shutil.rmtree(os.environ["KRMFN_CACHE_DIR"], ignore_errors=True)
    return run("krmfn", "review", checkout, "--base=HEAD^", "--format=json")
