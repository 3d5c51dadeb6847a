"""Inputs that grow along one dimension each. A shape writes its input, and returns the command."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import inputs
from inputs import write

NAME = "kubernetes.io/metadata.name"
_VERSIONS = {
    **dict.fromkeys(("Application", "AppProject"), "argoproj.io/v1alpha1"),
    "ValidatingAdmissionPolicy": "admissionregistration.k8s.io/v1",
    "ValidatingAdmissionPolicyBinding": "admissionregistration.k8s.io/v1",
    "Job": "batch/v1",
    "Deployment": "apps/v1",
    "NetworkPolicy": "networking.k8s.io/v1",
    **dict.fromkeys(("Member", "Patch", "Platform", "SetLabels"), "krmfn.dev/v1alpha1"),
}


class Command(NamedTuple):
    words: list[str | Path]
    proof: str  # What the output has only if the whole work was done.
    code: int = 0
    writes: Path | None = None


def _object(kind: str, name: str, namespace: str = "", **body: object) -> dict:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    metadata |= body.pop("metadata", {})
    return {"apiVersion": _VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata, **body}


def _save(path: Path, objects: Iterable[dict]) -> Path:
    return write(path, "".join(f"---\n{json.dumps(item, indent=1)}\n" for item in objects))


def _app(number: int) -> dict:
    return {"matchLabels": {"app": f"app-{number}"}}


def _pod(number: int, version: int = 1, **container: object) -> dict:
    containers = [{"name": "app", "image": f"registry.example/app:{version}", **container}]
    return {"metadata": {"labels": {"app": f"app-{number}"}}, "spec": {"containers": containers}}


def _workload(number: int, namespace: str, version: int = 1, **container: object) -> list[dict]:
    """A Deployment and its Service. It calls the one before it."""
    called = [{"name": "NEXT_URL", "value": f"http://app-{max(number - 1, 0)}:80"}]
    pod = _pod(number, version, **{"ports": [{"containerPort": 8080}], "env": called} | container)
    service = {"selector": pod["metadata"]["labels"], "ports": [{"port": 80, "targetPort": 8080}]}
    name, spec = f"app-{number}", {"selector": _app(number), "template": pod}
    return [
        _object("Deployment", name, namespace, spec=spec),
        _object("Service", name, namespace, spec=service),
    ]


def _policy(name: str, namespace: str, pods: dict, peers: list[dict], *ports: int | str) -> dict:
    rule = {"from": peers, "ports": [{"port": port} for port in ports]}
    return _object("NetworkPolicy", name, namespace, spec={"podSelector": pods, "ingress": [rule]})


def _from_team(number: int) -> dict:
    return {"namespaceSelector": {"matchLabels": {NAME: f"team-{number}"}}}


def _closed(namespace: str) -> list[dict]:
    deny = _object("NetworkPolicy", "deny", namespace, spec={"podSelector": {}})
    return [_object("Namespace", namespace), deny]


def _review(folder: Path, proof: str, code: int = 0) -> Command:
    return Command(["review", "--base=main", folder], proof, code)


# Members.


def build(folder: Path, count: int) -> Command:
    return Command(["build", inputs.repo(folder, count)], f"namespace: team-{count - 1}\n")


def build_to_a_folder(folder: Path, count: int) -> Command:
    words = ["build", inputs.repo(folder, count), "--out", folder / "rendered", "--format=text"]
    return Command(words, f"{count} files changed", writes=folder / "rendered")


def build_for_clusters(folder: Path, count: int) -> Command:
    return Command(
        [
            "build",
            _with_clusters(folder, count),
        ],
        "namespace: team-19\n",
    )


def reach_on_clusters(folder: Path, count: int) -> Command:
    words = ["reach", "--format=json", "--repo", _with_clusters(folder, count)]
    return Command(words, f'"cluster-{count - 1}"')


def simulate_on_clusters(folder: Path, count: int) -> Command:
    return Command(["simulate", _with_clusters(folder, count)], "namespace team-19")


def _with_clusters(folder: Path, count: int) -> Path:
    clusters = [{"name": f"cluster-{number}"} for number in range(count)]
    _save(folder / "platform.yaml", [_object("Platform", "main", spec={"clusters": clusters})])
    return inputs.repo(folder, 20)


def generate(folder: Path, count: int) -> Command:
    members = (_object("Member", f"team-{number}", spec={}) for number in range(count))
    return Command(["generate", _save(folder / "all.yaml", members)], f"team-{count - 1}\n")


def member_add(folder: Path, count: int) -> Command:
    words = ["member", "add", "new", "--repo", inputs.repo(folder, count)]
    return Command(words, "members/new", writes=folder / "members/new")


def member_list(folder: Path, count: int) -> Command:
    return Command(["member", "list", "--repo", inputs.repo(folder, count)], f"team-{count - 1} ")


def member_convert(folder: Path, count: int) -> Command:
    inputs.repo(folder, 0)
    for name in (f"team-{number}" for number in range(count)):
        for file in inputs.TEMPLATE.glob("[lnr]*.yaml"):
            place = (
                f"name: {name}"
                if file.stem == "namespace"
                else f"name: member\n  namespace: {name}"
            )
            text = file.read_text(encoding="utf-8").replace("name: member", place)
            write(folder / "namespaces" / name / file.name, text)
    _save(folder / "platform.yaml", [_object("Platform", "main", spec={})])
    inputs.committed(folder)
    return Command(
        ["member", "convert", "--all", "--dry-run", "--repo", folder], f"{count} Members"
    )


def capacity(folder: Path, count: int) -> Command:
    spec = {"capacity": {"cpu": str(10 * count), "memory": f"{10 * count}Gi"}}
    _save(folder / "platform.yaml", [_object("Platform", "main", spec=spec)])
    return Command(["capacity", inputs.repo(folder, count)], f"team-{count - 1} ")


def simulate(folder: Path, count: int) -> Command:
    return Command(["simulate", inputs.repo(folder, count, apps=1)], f"app-{count - 1} ")


def units(folder: Path, count: int) -> Command:
    _applications(folder, count)
    return Command(["units", folder], f"Application argocd/team-{count - 1}")


def cases(folder: Path, count: int) -> Command:
    config = _object("SetLabels", "team", spec={"labels": {"team": "a"}})
    for name in (f"case-{number}" for number in range(count)):
        labelled = _object("ConfigMap", name, metadata=config["spec"])
        _save(folder / name / "config.yaml", [config])
        _save(folder / name / "input.yaml", [_object("ConfigMap", name)])
        _save(folder / name / "expected.yaml", [labelled])
    return Command(["test", folder], f"{count} cases, 0 failed")


# Objects.


def validate(folder: Path, count: int) -> Command:
    path = inputs.deployments(folder / "all.yaml", count)
    return Command(["validate", path], f"{count} objects checked")


def validate_faults(folder: Path, count: int) -> Command:
    faulty = (
        _object("ConfigMap", f"c-{number}", data={f"{number}?": ""}) for number in range(count)
    )
    return Command(["validate", _save(folder / "all.yaml", faulty)], f"{count - 1}?", 1)


def validate_a_long_update(folder: Path, count: int) -> Command:
    def version(name: str, first: int) -> Path:
        variables = [{"name": f"V{first + number}", "value": "a"} for number in range(count)]
        item = _workload(0, "shop", env=variables)[0]
        item["metadata"]["finalizers"] = [f"a.example/{first + number}" for number in range(count)]
        return _save(folder / name, [item])

    words = ["validate", version("new.yaml", 1), "--before", version("old.yaml", 0)]
    return Command(words, "1 object (1 update) checked")


def validate_a_long_update_on_the_server(folder: Path, count: int) -> Command:
    command = validate_a_long_update(folder, count)
    return command._replace(words=[*command.words, "--server-side"])


def label(folder: Path, count: int) -> Command:
    config = write(folder / "config.yaml", inputs.SET_LABEL)
    path = inputs.deployments(folder / "all.yaml", count)
    return Command(["mutate", "--config", config, path], f"app: app-{count - 1}\n    team: velo")


# Patches.


def _patched(folder: Path, objects: Iterable[dict], patches: list[dict], proof: str) -> Command:
    config = _save(folder / "config.yaml", [_object("Patch", "all", spec={"patches": patches})])
    return Command(["mutate", "--config", config, _save(folder / "all.yaml", objects)], proof)


def _adding(kind: str, name: str, path: str) -> dict:
    operations = [{"op": "add", "path": path, "value": "1"}]
    return {"target": {"kind": kind, "name": name}, "patch": json.dumps(operations)}


def json_patches_on_one(folder: Path, count: int) -> Command:
    patches = [_adding("ConfigMap", "a", f"/data/key-{number}") for number in range(count)]
    return _patched(folder, [_object("ConfigMap", "a", data={})], patches, f"key-{count - 1}")


def merge_patches_on_one(folder: Path, count: int) -> Command:
    def adding(number: int) -> dict:
        containers = [{"name": "app", "env": [{"name": f"V{number}", "value": "a"}]}]
        spec = {"template": {"spec": {"containers": containers}}}
        return {"patch": json.dumps(_object("Deployment", "app-0", "shop", spec=spec))}

    return _patched(folder, _workload(0, "shop"), [*map(adding, range(count))], f"V{count - 1}")


def patches_on_many(folder: Path, count: int) -> Command:
    names = [f"c-{number}" for number in range(count)]
    patches = [
        {"patch": json.dumps(_object("ConfigMap", name, data={name: "1"}))}
        if number % 2
        else _adding("ConfigMap", name, f"/data/{name}")
        for number, name in enumerate(names)
    ]
    objects = (_object("ConfigMap", name, data={}) for name in names)
    return _patched(folder, objects, patches, f'"{names[-1]}": "1"')


def patches_in_a_member(folder: Path, count: int) -> Command:
    paths = (f"/spec/hard/count~1kind{number}s.a.example" for number in range(count))
    spec = {"patches": [_adding("ResourceQuota", "member", path) for path in paths]}
    path = _save(folder / "member.yaml", [_object("Member", "shop", spec=spec)])
    return Command(["generate", path], f"kind{count - 1}s")


# The network.


def reach_a_pair(folder: Path, count: int) -> Command:
    words = ["reach", "team-0", "team-1", "--repo", inputs.repo(folder, count)]
    return Command(words, "team-0 cannot reach team-1", 1)


def reach_with_policies(folder: Path, count: int) -> Command:
    policies = (
        _policy(f"app-{n}", "shop", _app(n), [{"podSelector": _app(n + 1)}], 1024 + 2 * n, f"p{n}")
        for n in range(count)
    )
    _save(folder / "all.yaml", [*_closed("shop"), *policies])
    return Command(["reach", "--repo", folder], f" {1022 + 2 * count}/TCP")


def reach_with_namespaces(folder: Path, count: int) -> Command:
    """Each lets the next one in, and has a policy for its own database in a shared namespace."""
    objects = _closed("databases")
    for n in range(count):
        objects += _closed(f"team-{n}")
        objects.append(_policy("next", f"team-{n}", {}, [_from_team(n + 1)], 80))
        objects.append(_policy(f"team-{n}", "databases", _app(n), [_from_team(n)], 1024 + n))
    _save(folder / "all.yaml", objects)
    return Command(["reach", "--repo", folder], f" {1023 + count}/TCP")


def reach_with_addresses(folder: Path, count: int) -> Command:
    policies = (
        _policy(f"p-{n}", "shop", {}, [{"ipBlock": {"cidr": f"10.{n >> 8}.{n & 255}.0/24"}}], 1 + n)
        for n in range(count)
    )
    _save(folder / "all.yaml", [*_closed("shop"), *policies])
    return Command(["reach", "--repo", folder], f" {count}/TCP")


def reach_with_workloads(folder: Path, count: int) -> Command:
    ports = _policy("ports", "shop", {}, [{"podSelector": {}}], *range(2, 2 * count + 1, 2))
    workloads = (item for number in range(count) for item in _workload(number, "shop"))
    _save(folder / "all.yaml", [*_closed("shop"), ports, *workloads])
    return Command(["reach", "shop/app-0", "shop/app-1", "--repo", folder], f" {2 * count}/TCP")


# Reviews.


def review_one_member(folder: Path, count: int) -> Command:
    file = inputs.committed(inputs.repo(folder, count)) / "members/team-0/member.yaml"
    write(file, file.read_text("utf-8") + '    limits.cpu: "3"\n')
    return _review(folder, "limits.cpu 2 → 3")


def review_a_template(folder: Path, count: int) -> Command:
    inputs.committed(inputs.repo(folder, count))
    quota = folder / "templates/member/resourcequota.yaml"
    write(quota, quota.read_text(encoding="utf-8").replace('pods: "10"', 'pods: "20"'))
    return _review(folder, f"{count} to update")


def review_new_members(folder: Path, count: int) -> Command:
    inputs.committed(inputs.repo(folder, 1))
    for number in range(1, count + 1):
        request = inputs.REQUEST.format(number=number, memory=2**20 + number)
        write(folder / f"members/team-{number}/member.yaml", request)
    return _review(folder, f"{4 * count} to create")


def _folders(folder: Path, count: int, version: int = 1) -> None:
    for number in range(count):
        name = f"team-{number}"
        objects = [*_closed(name), *_workload(0, name, version)]
        _save(folder / "namespaces" / name / "all.yaml", objects)


def _applications(folder: Path, count: int) -> None:
    def application(name: str, path: str, namespace: str) -> dict:
        spec = {
            "project": "default",
            "source": {"repoURL": "https://git.example/repo", "path": path},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": namespace},
            "syncPolicy": {"automated": {"prune": True}},
        }
        finalizers = {"finalizers": ["resources-finalizer.argocd.argoproj.io"]}
        return _object("Application", name, "argocd", spec=spec, metadata=finalizers)

    _save(folder / "apps/root.yaml", [application("root", "apps", "argocd")])
    for name in (f"team-{number}" for number in range(count)):
        _save(folder / f"apps/{name}.yaml", [application(name, f"namespaces/{name}", name)])
    _folders(folder, count)


def review_changed_folders(folder: Path, count: int) -> Command:
    _folders(folder, count)
    inputs.committed(folder)
    _folders(folder, count, version=2)
    return _review(folder, f"{count} to update")


def review_removed_folders(folder: Path, count: int) -> Command:
    _folders(folder, count + 1)
    inputs.committed(folder)
    for number in range(count):
        (folder / f"namespaces/team-{number}/all.yaml").unlink()
    return _review(folder, f"{4 * count} to delete", 1)


def review_changed_applications(folder: Path, count: int) -> Command:
    _applications(folder, count)
    inputs.committed(folder)
    _folders(folder, count, version=2)
    return _review(folder, f"{count} to update")


def review_under_a_project_and_a_policy(folder: Path, count: int) -> Command:
    """The project lists each namespace."""
    _applications(folder, count)
    namespaces = ("argocd", *(f"team-{number}" for number in range(count)))
    project = {
        "sourceRepos": ["*"],
        "destinations": [{"server": "*", "namespace": name} for name in namespaces],
        "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
    }
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
    policy = {
        "matchConstraints": {"resourceRules": [rule | {"operations": ["*"]}]},
        "validations": [{"expression": "object.metadata.namespace != 'team-0'"}],
    }
    binding = {"policyName": "all", "validationActions": ["Deny"]}
    objects = [
        _object("AppProject", "default", "argocd", spec=project),
        _object("ValidatingAdmissionPolicy", "all", spec=policy),
        _object("ValidatingAdmissionPolicyBinding", "all", spec=binding),
    ]
    _save(folder / "apps/rules.yaml", objects)
    inputs.committed(folder)
    _folders(folder, count, version=2)
    return _review(folder, f"{count - 1} to update, 1 to fail", 1)


def review_applications_in_one_namespace(folder: Path, count: int) -> Command:
    def save(version: int) -> None:
        for number in range(count):
            workload, service = _workload(number, "shop", version)
            service["metadata"]["annotations"] = {"argocd.argoproj.io/sync-wave": "1"}
            _save(folder / f"namespaces/team-{number}/all.yaml", [workload, service])

    _applications(folder, count)
    _save(folder / "apps/shop.yaml", _closed("shop"))
    save(1)
    inputs.committed(folder)
    save(2)
    return _review(folder, f"{count} to update")


def review_new_applications(folder: Path, count: int) -> Command:
    _applications(folder, count)
    inputs.committed(folder)
    _applications(folder, 2 * count)
    return _review(folder, f"{5 * count} to create")


def review_removed_applications(folder: Path, count: int) -> Command:
    _applications(folder, count + 1)
    inputs.committed(folder)
    for name in (f"team-{number}" for number in range(count)):
        for path in (f"apps/{name}.yaml", f"namespaces/{name}/all.yaml"):
            (folder / path).unlink()
    return _review(folder, f"{5 * count} to delete", 1)


def _one_unit(folder: Path, old: Iterable[dict], new: Iterable[dict]) -> None:
    _applications(folder, 1)
    path = folder / "namespaces/team-0/all.yaml"
    _save(path, [*_closed("team-0"), *old])
    inputs.committed(folder)
    _save(path, [*_closed("team-0"), *new])


def review_a_large_unit(folder: Path, count: int) -> Command:
    def objects(version: int) -> list[dict]:
        return [item for n in range(count // 2) for item in _workload(n, "team-0", version)]

    _one_unit(folder, objects(1), objects(2))
    return _review(folder, f"{count // 2} to update")


def review_faults(folder: Path, count: int) -> Command:
    faulty = (_object("ConfigMap", f"c-{n}", "team-0", data={f"{n}?": ""}) for n in range(count))
    _one_unit(folder, [], faulty)
    return _review(folder, f"{count} to fail", 1)


def review_removed_namespaces(folder: Path, count: int) -> Command:
    _one_unit(folder, (item for n in range(count) for item in _closed(f"old-{n}")), [])
    return _review(folder, f"{2 * count} to delete", 1)


def review_policies(folder: Path, count: int) -> Command:
    def objects(*ports: int) -> Iterable[dict]:
        for n in range(count):
            peers = [{"podSelector": _app(n + 1)}, _from_team(n + 1)]
            yield _policy(f"app-{n}", "team-0", _app(n), peers, *ports)
            yield from _workload(n, "team-0")

    _one_unit(folder, objects(8080), objects(8080, 9090))
    return _review(folder, f"{count} to update")


def review_hooks(folder: Path, count: int) -> Command:
    def objects(version: int) -> Iterable[dict]:
        for n in range(count):
            pod = _pod(n, version)
            pod["spec"]["restartPolicy"] = "Never"
            wave = {"argocd.argoproj.io/sync-wave": str(n)}
            hook = {"annotations": wave | {"argocd.argoproj.io/hook": "Sync"}}
            yield _object("Job", f"job-{n}", "team-0", spec={"template": pod}, metadata=hook)
            policy = _policy(f"job-{n}", "team-0", _app(n), [{"podSelector": {}}], 80 + version)
            yield policy | {"metadata": policy["metadata"] | {"annotations": wave}}

    _one_unit(folder, [*objects(1)][:2], objects(2))
    return _review(folder, f"{2 * count - 2} to create")
