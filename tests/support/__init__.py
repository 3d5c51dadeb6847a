"""Runs krmfn and the real tools as a user would."""

import json
import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
MODULES = ROOT / "examples" / "kcl"

_ADMISSION = "admissionregistration.k8s.io/v1"


@dataclass
class Done:
    code: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def objects(self):
        assert self.code == 0, self.err
        return list(yaml.safe_load_all(self.out))

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rules(self):
        """Each finding on stderr, as `severity rule`."""
        heads = (line for line in self.err.splitlines() if line.endswith("]") and line[0] != " ")
        return sorted(
            f"{severity} {line.rpartition('[')[2][:-1]}"
            for line in heads
            for severity in ("error", "warning", "info")
            if f" {severity}: " in f" {line}"
        )

    def one(self, kind):
        (found,) = (item for item in self.objects if item["kind"] == kind)
        return found


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def require_version(name, *oldest):
    """Skips a test of behaviour that older versions of kubectl, kustomize or helm lack."""
    printed = run(name, "version", *(["--client"] if name == "kubectl" else [])).out
    version = re.search(r"v(\d+)\.(\d+)", printed)
    if version and tuple(map(int, version.groups())) < oldest:
        pytest.skip(f"needs {name} {'.'.join(map(str, oldest))} or newer")


def run(name, *arguments, stdin="", **options):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    command = [program(str(name)), *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, check=False, **options)
    return Done(done.returncode, done.stdout, done.stderr.decode())


def krmfn(*arguments, **options):
    done = run(sys.executable, "-m", "krmfn", *arguments, **options)
    assert "Traceback" not in done.err, done.err
    if (missing := re.search("needs (kustomize|git|helm)", done.err)) and "env" not in options:
        program(missing[1])
    return done


def write(path, content):
    """Text is dedented; a dict becomes a YAML document, and a list a stream."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = textwrap.dedent(content).lstrip("\n") if isinstance(content, str) else stream(content)
    path.write_text(text, encoding="utf-8")
    return path


class _Dumper(yaml.SafeDumper):
    """Quotes what PyYAML takes for a string and kubectl for a number, such as 0815."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:int", re.compile(r"[\d.e]+$"), list("0123456789"))


def stream(objects):
    documents = [objects] if isinstance(objects, dict) else objects
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False)


def config(kind, name="test", **spec):
    head = {"apiVersion": "krmfn.dev/v1alpha1", "kind": kind, "metadata": {"name": name}}
    return head | {"spec": spec}


def member(name="velo", **spec):
    return config("Member", name, **spec)


def thing(kind, name="a", namespace=None, api_version=None, **body):
    versions = {
        "apps/v1": "Deployment StatefulSet DaemonSet ReplicaSet",
        "batch/v1": "Job CronJob",
        "networking.k8s.io/v1": "NetworkPolicy Ingress",
        "rbac.authorization.k8s.io/v1": "Role RoleBinding ClusterRole ClusterRoleBinding",
    }
    known = next((version for version, kinds in versions.items() if kind in kinds.split()), "v1")
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    metadata |= body.pop("metadata", {})
    return {"apiVersion": api_version or known, "kind": kind, "metadata": metadata, **body}


def json_patch(kind, *operations):
    """An entry of `patches`. Each operation is (op, path) or (op, path, value)."""
    steps = [dict(zip(("op", "path", "value"), step, strict=False)) for step in operations]
    return {"target": {"kind": kind}, "patch": yaml.safe_dump(steps)}


def resource_list(items, function_config=None):
    head = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    return stream(
        head | ({"functionConfig": function_config} if function_config else {}) | {"items": items}
    )


def mutate(function_config, objects):
    write("config.yaml", function_config)
    text = objects if isinstance(objects, str | bytes) else stream(objects)
    return krmfn("mutate", "--config", "config.yaml", stdin=text)


def essence(objects):
    """By kind and name, without labels and annotations: what must equal kustomize's output."""
    return {
        (item["kind"], item["metadata"].get("namespace"), item["metadata"]["name"]): {
            key: value for key, value in item.items() if key != "metadata"
        }
        for item in objects
    }


def copy_checkout(folder):
    """The project's own files, without what a build or a render has left beside them."""
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    if listed.code:
        pytest.skip("needs a Git checkout")
    for name in listed.out.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def workload(kind="Deployment", name="fill", namespace=None, container=None, pod=None, **spec):
    """Its pods have the label app=NAME and one container, which states no resources."""
    labels = {"app": name}
    containers = [{"name": "app", "image": "a", **(container or {})}]
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers, **(pod or {})}}
    if kind not in ("Job", "CronJob"):
        return thing(
            kind,
            name,
            namespace,
            spec={"selector": {"matchLabels": dict(labels)}, "template": template, **spec},
        )
    template["spec"]["restartPolicy"] = "Never"
    job = {"template": template, **spec}
    return thing(
        kind,
        name,
        namespace,
        spec=job if kind == "Job" else {"schedule": "@daily", "jobTemplate": {"spec": job}},
    )


def claim(name="orders", namespace=None, size="5Gi", metadata=None, **spec):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}, **spec}
    return thing("PersistentVolumeClaim", name, namespace, metadata=metadata or {}, spec=spec)


def database(name="db", namespace=None, when_deleted="Retain", when_scaled="Retain", **spec):
    """A StatefulSet whose pods each have a claim."""
    return workload(
        "StatefulSet",
        name,
        namespace,
        serviceName=name,
        volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim()["spec"]}],
        persistentVolumeClaimRetentionPolicy={
            "whenDeleted": when_deleted,
            "whenScaled": when_scaled,
        },
        **spec,
    )


def kcl_run(source, name="test", **spec):
    head = {"apiVersion": "krm.kcl.dev/v1alpha1", "kind": "KCLRun", "metadata": {"name": name}}
    return head | {"spec": {"source": str(source), **spec}}


def admission_policy(*expressions, name="test", resources=("deployments",), **spec):
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"]}
    constraints = {"resourceRules": [rule | {"resources": list(resources)}]}
    validations = [one if isinstance(one, dict) else {"expression": one} for one in expressions]
    spec = {"matchConstraints": constraints, "validations": validations, **spec}
    return thing("ValidatingAdmissionPolicy", name, api_version=_ADMISSION, spec=spec)


def binding(policy="test", actions=("Deny",), **spec):
    spec = {"policyName": policy, "validationActions": list(actions), **spec}
    return thing("ValidatingAdmissionPolicyBinding", policy, api_version=_ADMISSION, spec=spec)
