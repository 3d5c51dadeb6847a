"""`init`, `member add` and `member convert`."""

import os
from pathlib import Path

import jsonschema
import pytest
import yaml

from support import essence, json_patch, krmfn, member, program, run, workload, write
from support.git import git, plain_repo, review, start
from support.git_hosts import job_environment

TEMPLATE = "../../templates/member"
SOURCES = [
    [],
    ["--install-from", "git+https://git.example/krmfn.git@v1 #x"],
    ["--image", "registry.example/krmfn:ci"],
]


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def load(path):
    return yaml.safe_load(Path(path).read_text())


@pytest.mark.parametrize("flags", [[], ["--template", "hardened"], ["--deploy", "plugin", "--kpt"]])
def test_a_new_repo_takes_a_member_with_no_finding(flags):
    assert krmfn("init", *flags).code == krmfn("build").code == 0
    added = krmfn(
        "member",
        "add",
        "velo",
        "--tier",
        "large",
        "--quota",
        "pods=7",
        "--owner",
        "oidc:devs",
        "--owner",
        "User:a",
    )
    assert added.err == "wrote members/velo/member.yaml\n"
    owners = [{"kind": "Group", "name": "oidc:devs"}, {"kind": "User", "name": "a"}]
    assert load("members/velo/member.yaml") == member(
        template=TEMPLATE, tier="large", quota={"pods": "7"}, owners=owners
    )
    assert (krmfn("build").err, krmfn("validate", ".").code) == ("", 0)


def test_the_schemas_are_where_the_files_point_and_as_the_command_prints_them():
    krmfn("init")
    krmfn("member", "add", "velo")
    for path in map(Path, ("platform.yaml", "members/velo/member.yaml")):
        schema = path.parent / path.read_text().partition("$schema=")[2].partition("\n")[0]
        jsonschema.validate(load(path), load(schema))
        assert schema.read_text() == krmfn("schema", load(path)["kind"]).out


def test_nothing_is_overwritten():
    write("CODEOWNERS", "mine")
    assert (krmfn("init").code, files()) == (2, {"CODEOWNERS": b"mine"})
    Path("CODEOWNERS").unlink()
    krmfn("init")
    krmfn("member", "add", "velo")
    before = files()
    for action in ("add", "convert"):
        assert (krmfn("member", action, "velo").code, files()) == (2, before)


@pytest.mark.parametrize(
    "arguments",
    [
        "../up",
        "kube-x",
        "a --quota limits.cpu=99",
        "a --quota memory=1GB",
        "a --quota pods",
        "a --tier huge",
        "a --template other",
    ],
)
def test_a_member_that_would_be_refused_is_not_written(arguments):
    krmfn("init")
    before = files()
    assert (krmfn("member", "add", *arguments.split()).code > 0, files()) == (True, before)


@pytest.mark.programs
@pytest.mark.parametrize("source", SOURCES, ids=["variable", "pip", "image"])
@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_the_workflows_pass_their_linters(deploy, source):
    for ci, path in (
        ("github", ".github/workflows/krmfn.yaml"),
        ("gitea", ".gitea/workflows/krmfn.yaml"),
        ("gitlab", ".gitlab-ci.yml"),
    ):
        assert krmfn("init", ci, "--ci", ci, "--deploy", deploy, *source).code == 0
        linter = (
            ["check-jsonschema", "--builtin-schema", "gitlab-ci"]
            if ci == "gitlab"
            else ["actionlint"]
        )
        done = run(*linter, f"{ci}/{path}")
        assert done.code == 0, done.out
        assert all(value in str(load(f"{ci}/{path}")) for value in source[1:])


@pytest.mark.programs
def test_the_workflow_reviews_a_pull_request_and_publishes_the_merge(tmp_path_factory):
    outside = tmp_path_factory.mktemp("runner")
    git("init", "--bare", outside / "origin")
    krmfn("init")
    jobs = load(".github/workflows/krmfn.yaml")["jobs"]
    scripts = {
        step["name"]: step["run"] for job in jobs.values() for step in job["steps"] if "run" in step
    }
    runner = job_environment(BASE="main", GITHUB_STEP_SUMMARY=outside / "summary")

    def step(name):
        return run("bash", "-e", "-c", scripts[name], env=runner).code

    def published():
        return git("ls-tree", "-r", "--name-only", "deploy", cwd=outside / "origin").split()

    start()
    git("remote", "add", "origin", outside / "origin")
    krmfn("member", "add", "velo")
    assert (step("Review"), step("Publish"), published()) == (0, 0, ["rendered/velo/krmfn.yaml"])
    assert "krmfn: accept" in (outside / "summary").read_text()
    krmfn("member", "add", "cafe")
    write("members/velo/member.yaml", "a: [")
    assert (step("Review"), step("Publish")) == (1, 1)
    assert published() == ["rendered/cafe/krmfn.yaml", "rendered/velo/krmfn.yaml"]


@pytest.mark.programs
@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_the_application_set_deploys_each_member_and_is_watched(deploy):
    krmfn("init", "--deploy", deploy)
    krmfn("member", "add", "velo")
    start()
    krmfn("member", "add", "cafe")
    assert review().json["verdict"] == "accept"
    Path("apps/members.yaml").unlink()
    answer = review().json
    assert (answer["verdict"], answer["deletes"], answer["orphans"]) == ("reject", [], ["velo"])


@pytest.mark.programs
def test_the_sidecar_joins_the_repo_server_and_its_command_renders_a_folder():
    krmfn("init", "--deploy", "plugin", "--image", "registry.example/krmfn:1")
    krmfn("member", "add", "velo")
    server = workload(
        name="argocd-repo-server", pod={"volumes": [{"name": "var-files"}, {"name": "plugins"}]}
    )
    write(
        "kustomization.yaml",
        {"resources": [write("server.yaml", server).name], "components": ["argocd"]},
    )
    installed = run("kustomize", "build")
    assert krmfn("validate", stdin=installed.out).err == ""
    plugin = yaml.safe_load(installed.one("ConfigMap")["data"]["plugin.yaml"])
    assert len(run(*plugin["spec"]["generate"]["command"], cwd="members/velo").objects) == 4


@pytest.mark.programs
def test_a_kpt_repo_renders():
    krmfn("init", "--kpt")
    krmfn("member", "add", "velo")
    assert run("kpt", "fn", "render", "--allow-exec").code == 0
    assert (
        list(yaml.safe_load_all(Path("rendered/velo/krmfn.yaml").read_text()))
        == krmfn("build").objects
    )


@pytest.mark.programs
def test_convert_gives_the_same_objects_and_warns_of_stock_argo():
    program("kustomize")
    plain_repo()
    write("members/velo/app.yaml", workload())
    write(
        "members/velo/big.yaml",
        "# for the nightly import\n- {op: replace, path: /spec/limits/0/max/cpu, value: '2'}\n",
    )
    patches = [
        json_patch("ResourceQuota", ("replace", "/spec/hard/pods", "5")),
        json_patch("Namespace", ("add", "/metadata/labels", {"team": "a"})),
        json_patch("NetworkPolicy", ("remove", "/spec/ingress/0/from/1")),
        {"target": {"kind": "LimitRange"}, "path": "big.yaml"},
    ]
    write(
        "members/velo/kustomization.yaml",
        {
            "namespace": "velo",
            "components": [TEMPLATE],
            "resources": ["app.yaml"],
            "patches": patches,
        },
    )
    before = run("kustomize", "build", "members/velo").objects
    done = krmfn("member", "convert", "velo")
    assert (done.code, done.rules) == (0, ["warning stock-argo-cannot-expand"])
    assert essence(krmfn("build", "members/velo").objects) == essence(before)
    assert sorted(os.listdir("members/velo")) == ["app.yaml", "member.yaml"]
    spec = load("members/velo/member.yaml")["spec"]
    assert (spec["quota"], spec["limits"], spec["labels"]) == (
        {"pods": "5"},
        {"max": {"cpu": "2"}},
        {"team": "a"},
    )
    assert "# for the nightly import\n" in Path("members/velo/member.yaml").read_text()


@pytest.mark.programs
@pytest.mark.parametrize(
    "fields",
    [
        {"namePrefix": "a-"},
        {"images": [{"name": "a", "newTag": "2"}]},
        {"configMapGenerator": [{"name": "a"}]},
        {"resources": []},
    ],
)
def test_convert_changes_nothing_if_the_objects_would_differ(repo, fields):
    program("kustomize")
    write("members/velo/app.yaml", workload())
    write(
        "members/velo/kustomization.yaml",
        {"namespace": "velo", "components": [TEMPLATE], "resources": ["app.yaml"]} | fields,
    )
    before, done = files(), krmfn("member", "convert", "velo")
    assert (set(done.rules), files()) == ({"error not-convertible"}, before)


@pytest.mark.programs
@pytest.mark.parametrize(("platform", "branches"), [(None, ["deploy"]), ("a: [", [])])
def test_a_repo_with_no_members_publishes_an_empty_branch_unless_it_has_an_error(
    platform, branches, tmp_path_factory
):
    git("init", "--bare", origin := tmp_path_factory.mktemp("origin"))
    krmfn("init")
    start()
    git("remote", "add", "origin", origin)
    if platform:
        write("platform.yaml", platform)
    assert [run("sh", ".krmfn/publish.sh").code for _ in range(2)] == [int(bool(platform))] * 2
    assert git("branch", cwd=origin).split() == branches
    assert len(git("log", "--all", "--oneline", "--grep=Render", cwd=origin).splitlines()) == len(
        branches
    )
    assert git("log", "--all", "--name-only", "--format=", cwd=origin) == ""
