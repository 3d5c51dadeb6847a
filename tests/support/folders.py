"""Repos of namespace folders, as they are before a conversion."""

import json
import os
from pathlib import Path

import yaml

from support import krmfn, thing, write

RBAC = "rbac.authorization.k8s.io"


def binding(name, group, role="admin", namespace=None):
    subjects = [{"apiGroup": RBAC, "kind": "Group", "name": group}]
    role_ref = {"apiGroup": RBAC, "kind": "ClusterRole", "name": role}
    return thing("RoleBinding", name, namespace, subjects=subjects, roleRef=role_ref)


def policy(name, *rules, namespace=None):
    spec = {"podSelector": {}, "policyTypes": ["Ingress"], "ingress": list(rules)}
    return thing("NetworkPolicy", name, namespace, spec=spec)


def guards(name, pods="10", cpu="500m", rules=(), **metadata):
    """By file name. The binding has the namespace's name in its own."""
    limits = [{"type": "Container", "default": {"cpu": cpu, "memory": "256Mi"}}]
    return {
        "namespace.yaml": thing("Namespace", name, metadata=metadata),
        "rbac.yaml": binding(f"{name}-admin", f"devs-of-{name[::-1]}", namespace=name),
        "quota.yaml": thing("ResourceQuota", "quota", name, spec={"hard": {"pods": pods}}),
        "limits.yaml": thing("LimitRange", "limits", name, spec={"limits": limits}),
        "network.yaml": policy("own", {"from": [{"podSelector": {}}]}, *rules, namespace=name),
    }


def folder(path, files=None, **changes):
    """Writes the guards of the namespace that the folder is named after, and `files` over them."""
    for name, content in (guards(Path(path).name, **changes) | (files or {})).items():
        if content is not None:
            write(f"{path}/{name}", content)


def folders(*names, parent="namespaces"):
    for name in names or ("alpha", "bravo", "charlie"):
        folder(f"{parent}/{name}")


def convert(*flags):
    done = krmfn("member", "convert", "--all", "--format", "json", *flags)
    assert done.code == 0, done.err
    return done.json


def skipped(report):
    return {entry["path"]: entry["rule"] for entry in report["skipped"]}


def spec_of(name):
    spec = yaml.safe_load(Path(f"members/{name}/member.yaml").read_text())["spec"]
    return {key: value for key, value in spec.items() if key != "template"}


def on_disk(top="."):
    """Each file, link and folder outside .git."""
    paths = (path for path in Path(top).rglob("*") if ".git" not in path.parts)
    return {
        str(path): os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        for path in paths
    }


def written(pattern):
    files = sorted(Path().glob(pattern))
    return [item for path in files for item in yaml.safe_load_all(path.read_bytes()) if item]


def comparable(objects):
    """Sorted, and without exactly what the manual says that krmfn adds."""
    added = [
        ("app.kubernetes.io/managed-by", "krmfn"),
        ("argocd.argoproj.io/sync-options", "Prune=confirm,Delete=confirm"),
    ]

    def bare(item):
        metadata = dict(item["metadata"])
        for section in ("labels", "annotations"):
            entries = (metadata.pop(section, None) or {}).items()
            kept = {
                k: v for k, v in entries if (k, v) not in added and not k.startswith("krmfn.dev/")
            }
            metadata |= {section: kept} if kept else {}
        return item | {"metadata": metadata}

    return sorted(map(bare, objects), key=lambda item: json.dumps(item, sort_keys=True))


def built(*flags):
    return comparable(krmfn("build", *flags).objects)
