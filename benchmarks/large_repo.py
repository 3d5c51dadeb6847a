"""The review of one namespace in a large repo of plain folders, beside one parse of its YAML."""

import json
import sys
from functools import partial
from pathlib import Path

import yaml

import timing

PARSE = """
import pathlib, sys, yaml
count = 0
for file in pathlib.Path(sys.argv[1]).rglob("*.y*ml"):
    try:
        count += bool(list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader)))
    except (yaml.YAMLError, OSError):
        pass
print(count)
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


def run(checkout: Path, rounds: int) -> None:
    review = partial(timing.run, "krmfn", "review", checkout, "--base=HEAD^", "--format=json")
    ours, peer = timing.in_turns(
        review, partial(timing.run, sys.executable, "-c", PARSE, checkout), rounds
    )
    report, _ = json.JSONDecoder().raw_decode(ours.output)
    timing.require(bool(report["plan"]), "the last commit changes no object")
    timing.head("YAML files", "review", "one parse with libyaml", "ratio", "memory")
    timing.row(
        f"{int(peer.output):,}",
        f"{ours.seconds:.2f} s",
        f"{peer.seconds:.2f} s",
        f"{ours.seconds / peer.seconds:.2f}",
        f"{ours.megabytes:.0f} MB",
    )
