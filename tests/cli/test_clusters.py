"""--kubernetes, --cluster, a Platform's `clusters`, and the CRDs that a repo has."""

import pytest

from support import CASES, config, krmfn, member, stream, thing, workload, write
from support.git import git
from support.gitops import application, files

# Before 1.32, the name of a variable could not have a colon.
NEWER = workload(container={"env": [{"name": "a:b", "value": "c"}]})
OLD_AND_NEW = [{"name": "old", "kubernetes": "1.31"}, {"name": "new", "kubernetes": "1.33"}]
DEFINITION = (CASES / "workbench-crd.yaml").read_text()


def workbench(**spec):
    return thing("Workbench", api_version="example.com/v1", spec=spec)


@pytest.mark.parametrize("command", ["validate", "simulate"])
@pytest.mark.parametrize(("version", "code"), [("1.31", 1), ("v1.31.4", 1), ("1.32", 0)])
def test_the_version_decides(command, version, code):
    assert krmfn(command, "--kubernetes", version, stdin=stream(NEWER)).code == code


def test_build_takes_the_version():
    write("platform.yaml", config("Platform"))
    files({"members/velo/member.yaml": member(), "members/velo/app.yaml": NEWER})
    assert [krmfn("build", "--kubernetes", v).code for v in ("1.31", "1.34")] == [1, 0]


@pytest.mark.parametrize("version", ["1.29", "1.3", "latest", ""])
def test_another_version_is_a_usage_error(version):
    done = krmfn("validate", f"--kubernetes={version}", stdin=stream(NEWER))
    assert (done.code, "1.30 to 1.34" in done.err, "--snapshot" in done.err) == (2, True, True)


def test_a_version_and_a_snapshot_exclude_each_other():
    done = krmfn("validate", "--kubernetes=1.33", "--snapshot=a.yaml", stdin=stream(NEWER))
    assert (done.code, "give one" in done.err) == (2, True)


@pytest.fixture
def two_clusters():
    write("platform.yaml", config("Platform", clusters=OLD_AND_NEW))
    files({"members/velo/member.yaml": member(), "members/velo/app.yaml": NEWER})


@pytest.mark.usefixtures("two_clusters")
@pytest.mark.parametrize("line", ["build", "validate .", "generate members/velo"])
def test_a_member_is_validated_for_each_cluster(line):
    done = krmfn(*line.split())
    assert (done.rules, "(on old)" in done.err) == (["error invalid-value"], True)
    assert krmfn(*line.split(), "--cluster", "new").code == 0
    assert krmfn(*line.split(), "--cluster", "old").code == 1
    assert krmfn(*line.split(), "--cluster", "old", "--kubernetes", "1.34").code == 0


@pytest.mark.usefixtures("two_clusters")
def test_a_pipe_can_name_a_cluster():
    assert krmfn("validate", stdin=stream(NEWER)).code == 0
    assert krmfn("validate", "--cluster", "old", stdin=stream(NEWER)).code == 1


@pytest.mark.usefixtures("two_clusters")
def test_simulate_says_which_cluster_it_took():
    done = krmfn("simulate", "members/velo")
    assert (done.code, "the first of the clusters old, new" in done.err) == (1, True)
    assert "As Kubernetes 1.33" in krmfn("simulate", "members/velo", "--cluster", "new").out


@pytest.mark.usefixtures("two_clusters")
def test_an_unknown_cluster_is_a_usage_error():
    done = krmfn("build", "--cluster", "nwe")
    assert (done.code, "the Platform has no cluster 'nwe'" in done.err) == (2, True)


def test_a_cluster_has_its_own_capacity():
    clusters = [{"name": "small", "capacity": {"cpu": "100m"}}, {"name": "large"}]
    write("platform.yaml", config("Platform", capacity={"cpu": "9"}, clusters=clusters))
    write("members/velo/member.yaml", member())
    done = krmfn("build")
    assert (done.rules, "(on small)" in done.err) == (["error over-capacity"], True)
    assert [krmfn("capacity", "--cluster", name).code for name in ("small", "large")] == [1, 0]


@pytest.mark.parametrize(
    ("clusters", "words"),
    [
        ("[{name: a, kubernetes: 1.30}]", 'quote it: "1.30"'),
        ("[{name: a, kubernetes: '1.28'}]", "1.30 to 1.34"),
        ("[{name: a}, {name: a}]", "two clusters have the name a"),
        ("[{name: a, snapshot: gone.yaml}]", "there is no file gone.yaml"),
    ],
)
def test_a_wrong_entry_is_an_error_at_its_line(repo, clusters, words):
    head = "apiVersion: krmfn.dev/v1alpha1\nkind: Platform\nspec:\n"
    write("platform.yaml", f"{head}  clusters: {clusters}\n")
    done = krmfn("build")
    assert (done.code, done.err.startswith("platform.yaml:4"), words in done.err) == (1, True, True)


@pytest.mark.programs
@pytest.mark.parametrize(
    "destination", [{"name": "old"}, {"server": "https://old.example/"}], ids=["name", "server"]
)
def test_a_unit_is_validated_for_its_destination(destination):
    clusters = [OLD_AND_NEW[0] | {"server": "https://old.example"}, OLD_AND_NEW[1]]
    apps = {name: application(name) for name in ("shop", "blog")}
    apps["shop"]["spec"]["destination"] = destination
    apps["blog"]["spec"]["destination"] = {"name": "new"}
    files({"apps/all.yaml": list(apps.values()), "shop/a.yaml": NEWER, "blog/a.yaml": NEWER})
    write("platform.yaml", config("Platform", clusters=clusters))
    results = krmfn("validate", ".", "--format", "json").json["results"]
    errors = [result["file"]["path"] for result in results if result["severity"] == "error"]
    assert errors == ["shop/a.yaml"]
    assert krmfn("validate", ".", "--cluster", "new").code == 0


@pytest.mark.programs
@pytest.mark.parametrize("path", [".", "shop", "shop/bench.yaml"])
def test_a_definition_is_found_in_another_unit(path):
    files({"platform/crd.yaml": DEFINITION, "shop/bench.yaml": workbench(size=0)})
    git("init")
    assert krmfn("validate", path).rules == ["error invalid-custom-resource"]
    write("shop/bench.yaml", workbench(size=1))
    assert krmfn("validate", path, "--strict").rules == []


@pytest.mark.programs
def test_a_definition_counts_as_its_kustomization_patches_it():
    path = (
        "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/exclusiveMinimum"
    )
    patch = {
        "target": {"kind": "CustomResourceDefinition", "name": "workbenches.example.com"},
        "patch": stream({"a": [{"op": "add", "path": path, "value": False}]}).removeprefix("a:\n"),
    }
    files({"platform/crd.yaml": DEFINITION, "shop/bench.yaml": workbench(size=0)})
    write("platform/kustomization.yaml", {"resources": ["crd.yaml"], "patches": [patch]})
    git("init")
    assert krmfn("validate", "shop", "--strict").rules == []


@pytest.mark.programs
def test_a_definition_that_is_named_wins_over_the_repos():
    files({"platform/crd.yaml": DEFINITION, "shop/bench.yaml": workbench(size=0)})
    write("docs/lax.yaml", DEFINITION.replace("exclusiveMinimum: true", "maximum: 9"))
    git("init")
    assert [krmfn("validate", path, "--crds", "docs/lax.yaml").code for path in (".", "shop")] == [
        0,
        0,
    ]
