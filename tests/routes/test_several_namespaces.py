"""One team's request, on every route: the objects and the verdict are those of `krmfn build`."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from support import config, json_patch, krmfn, member, require_version, run, stream, thing, write

pytestmark = pytest.mark.programs

FOLDER = "members/velo"
PLATFORM = config("Platform", clusters=[{"name": "dev"}, {"name": "prod"}], ceilings={"pods": 25})
DEV = {"name": "velo-dev", "clusters": ["dev"], "allow": [{"from": "velo-tools"}]}
PROD = {"name": "velo-prod", "clusters": ["prod"], "quota": {"pods": 15}}
TOOLS = {"name": "velo-tools"}
SUM = "pods adds up to 26, above the ceiling of 25: velo-prod has 15, velo-tools has 11"
KUSTOMIZE = ("kustomize", "build", "--enable-alpha-plugins")
IMAGE = pytest.mark.xdist_group("image")


def ask(*namespaces):
    asked = member(template="../../templates/member", namespaces=list(namespaces))
    write(f"{FOLDER}/member.yaml", asked)
    return asked


def by_name(objects):
    found = {
        (item["kind"], item["metadata"].get("namespace"), item["metadata"]["name"]): item
        for item in objects
    }
    assert len(found) == len(objects)
    return found


def calling(function, item):
    annotations = {"config.kubernetes.io/function": yaml.dump(function)}
    return item | {"metadata": item["metadata"] | {"annotations": annotations}}


def kustomization(**fields):
    write(f"{FOLDER}/kustomization.yaml", fields)


def variable(cluster):
    return os.environ | {"KRMFN_CLUSTER": cluster}


def flag(cluster):
    return [f"--cluster={cluster}"] if cluster else []


@pytest.fixture(autouse=True)
def platform(repo):
    write("platform.yaml", PLATFORM)
    shutil.rmtree("apps")


def pipe(asked, cluster, _):
    piped = stream([PLATFORM, asked])
    return krmfn(stdin=piped, cwd=FOLDER, env=variable(cluster))


def files(asked, cluster, _):
    return krmfn("generate", f"{FOLDER}/member.yaml", *flag(cluster))


def generator(asked, cluster, request):
    request.getfixturevalue("plugin_home")
    kustomization(generators=["member.yaml"])
    return run(*KUSTOMIZE, FOLDER, env=variable(cluster))


def exec_generator(asked, cluster, _):
    require_version("kustomize", 5, 8)
    function = {"exec": {"path": "krmfn", "args": ["generate", *flag(cluster)]}}
    write(f"{FOLDER}/member.yaml", calling(function, asked))
    kustomization(generators=["member.yaml"])
    return run(*KUSTOMIZE, "--enable-exec", FOLDER)


def transformer(asked, cluster, request):
    request.getfixturevalue("plugin_home")
    kustomization(resources=["member.yaml"], transformers=[stream(PLATFORM)])
    return run(*KUSTOMIZE, FOLDER, env=variable(cluster))


def kustomize_form(asked, cluster, _):
    kustomization(generators=["member.yaml"])
    return krmfn("build", *flag(cluster))


def helm(asked, cluster, request):
    require_version("helm", 4)
    request.getfixturevalue("plugin_home")
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
    write("chart/templates/member.yaml", asked)
    flags = ["--platform=../../platform.yaml", "--results=said.txt", *flag(cluster)]
    passed = (f"--post-renderer-args={one}" for one in flags)
    done = run("helm", "template", "../../chart", "--post-renderer=krmfn", *passed, cwd=FOLDER)
    done.err += Path(FOLDER, "said.txt").read_text()  # helm hides what it was told.
    return done


def container(asked, cluster, request):
    Path().chmod(0o755)
    options = ("--rm", "-i", "--network=none", f"--volume={Path.cwd()}:/platform:ro")
    image = request.getfixturevalue("image")
    return run("podman", "run", *options, image, "generate", *flag(cluster), stdin=stream(asked))


def container_generator(asked, cluster, request):
    Path().chmod(0o755)
    function = {"image": request.getfixturevalue("image"), "envs": ["KRMFN_CLUSTER"]}
    write(f"{FOLDER}/member.yaml", calling({"container": function}, asked))
    kustomization(generators=["member.yaml"])
    mount = f"--mount=type=bind,src={Path.cwd()},dst=/platform"
    return run(*KUSTOMIZE, mount, FOLDER, env=variable(cluster))


ROUTES = [pipe, files, generator, exec_generator, transformer, kustomize_form, helm]
ROUTES += [pytest.param(route, marks=IMAGE) for route in (container, container_generator)]


@pytest.mark.parametrize("cluster", ["", "prod"])
@pytest.mark.parametrize("route", ROUTES)
def test_the_objects_and_the_verdict_on_the_sum_are_the_same(route, cluster, request):
    asked = ask(DEV, PROD, TOOLS)
    expected = by_name(krmfn("build", *flag(cluster)).objects)
    assert (("Namespace", None, "velo-dev") in expected) == (not cluster)
    assert by_name(list(filter(None, route(asked, cluster, request).objects))) == expected

    refused = route(ask(DEV, PROD, TOOLS | {"quota": {"pods": 11}}), cluster, request)
    assert (refused.code, refused.out) == (1, "")
    assert re.search(rf"{SUM}( \(on prod\))? \[quota-above-ceiling]", refused.err)


@pytest.mark.parametrize("route", [pipe, generator, transformer])
def test_one_name_on_two_clusters_needs_a_chosen_cluster(route, request):
    asked = ask(DEV | {"name": "velo"}, PROD | {"name": "velo"}, TOOLS)
    expected = by_name(krmfn("build", "--cluster=prod").objects)
    assert by_name(route(asked, "prod", request).objects) == expected
    refused = route(asked, "", request)
    assert (refused.code, "[cluster-not-chosen]" in refused.err) == (1, True)


@pytest.mark.parametrize("cluster", ["", "prod"])
def test_a_validator_adds_up_what_kustomize_patched_afterwards(plugin_home, cluster):
    ask(DEV, PROD, TOOLS)
    fields = {
        "generators": ["member.yaml"],
        "validators": [stream(PLATFORM | {"spec": PLATFORM["spec"] | {"output": "none"}})],
    }
    kustomization(**fields)
    assert run(*KUSTOMIZE, FOLDER, env=variable(cluster)).code == 0
    raised = json_patch("ResourceQuota", ("replace", "/spec/hard/pods", "11"))
    raised["target"]["namespace"] = "velo-tools"
    kustomization(**fields, patches=[raised])
    assert SUM in run(*KUSTOMIZE, FOLDER, env=variable(cluster)).err
    kustomization(generators=["member.yaml"], patches=[raised])
    assert SUM in krmfn("build", *flag(cluster)).err


def test_under_kustomize_a_workload_goes_only_where_its_namespace_does(plugin_home):
    ask(DEV, PROD)
    own = [thing("ConfigMap", namespace=name) for name in ("velo-dev", "velo-prod")]
    write(f"{FOLDER}/own.yaml", own)
    expected = by_name(krmfn("build", "--cluster=prod").objects)
    kustomization(resources=["member.yaml", "own.yaml"], transformers=[stream(PLATFORM)])
    assert by_name(run(*KUSTOMIZE, FOLDER, env=variable("prod")).objects) == expected
    kustomization(resources=["own.yaml"], generators=["member.yaml"])
    assert by_name(krmfn("build", "--cluster=prod").objects) == expected


def test_in_the_kustomize_form_a_workload_must_name_its_namespace():
    ask(DEV, PROD)
    write(f"{FOLDER}/velo-prod/own.yaml", thing("ConfigMap"))
    kustomization(resources=["velo-prod/own.yaml"], generators=["member.yaml"])
    assert "error foreign-namespace" in krmfn("build").rules
    write(
        f"{FOLDER}/velo-prod/kustomization.yaml",
        {"namespace": "velo-prod", "resources": ["own.yaml"]},
    )
    kustomization(resources=["velo-prod"], generators=["member.yaml"])
    assert krmfn("build", "--cluster=prod").one("ConfigMap")["metadata"]["namespace"] == "velo-prod"


def test_away_from_a_repo_the_inputs_own_platform_knows_the_clusters(tmp_path_factory):
    asked, elsewhere = member(namespaces=[DEV, PROD]), tmp_path_factory.mktemp("elsewhere")
    piped = {"stdin": stream([PLATFORM, asked]), "cwd": elsewhere}
    for done in (
        krmfn("generate", "--cluster=prod", **piped),
        krmfn(**piped, env=variable("prod")),
    ):
        assert done.one("Namespace")["metadata"]["name"] == "velo-prod"
    assert 'did you mean "prod"' in krmfn("generate", "--cluster=prdo", **piped).err
    alone = krmfn("generate", "--cluster=prod", stdin=stream(asked), cwd=elsewhere)
    assert (alone.code, "pass --platform" in alone.err) == (2, True)


def test_as_a_mutator_each_entry_changes_its_own_namespace():
    ask(DEV, PROD, TOOLS)
    before = krmfn("build", "--cluster=prod").out
    ask(DEV | {"quota": {"pods": 1}}, PROD | {"quota": {"pods": 2}}, TOOLS)
    done = krmfn("mutate", "--config", f"{FOLDER}/member.yaml", stdin=before)
    assert done.objects == krmfn("build", "--cluster=prod").objects
    ask(DEV | {"name": "velo"}, PROD | {"name": "velo"})
    done = krmfn("mutate", "--config", f"{FOLDER}/member.yaml", stdin=before)
    assert done.rules == ["error cluster-not-chosen"]


class TestKpt:
    @pytest.fixture(params=["exec"])
    def render(self, request):
        function = {"exec": "krmfn"}
        if request.param == "image":
            function = {"image": request.getfixturevalue("image")}
        pipeline = {
            "mutators": [function | {"configPath": "platform.yaml"}],
            "validators": [function | {"configMap": {"mode": "validate"}}],
        }
        write("Kptfile", thing("Kptfile", api_version="kpt.dev/v1", pipeline=pipeline))
        write(".krmignore", "/out/\n")
        flags = ("--allow-exec", "--image-pull-policy=never", "--truncate-output=false")
        return lambda cluster="": run("kpt", "fn", "render", *flags, env=variable(cluster))

    @staticmethod
    def written(folder):
        paths = Path(folder).rglob("*.yaml")
        return {str(path.parent.relative_to(folder)): path.read_text() for path in paths}

    def as_build_does(self, render, cluster=""):
        done = render(cluster)
        assert done.code == krmfn("build", "--out=out", *flag(cluster)).code == 0, done.err
        ours, theirs = (
            {name: list(yaml.safe_load_all(text)) for name, text in self.written(folder).items()}
            for folder in ("rendered", "out")
        )
        assert ours == theirs
        return ours

    @pytest.mark.parametrize("render", ["exec", pytest.param("image", marks=IMAGE)], indirect=True)
    def test_it_writes_each_clusters_files_and_then_changes_nothing(self, render):
        ask(DEV, PROD, TOOLS)
        write(f"{FOLDER}/all.yaml", thing("ConfigMap", "all"))
        write(f"{FOLDER}/velo-prod/app/own.yaml", thing("ConfigMap", "own"))
        rendered = self.as_build_does(render)
        assert {key[1:] for key in by_name(rendered["prod/velo"]) if key[0] == "ConfigMap"} == {
            ("velo-prod", "all"),
            ("velo-prod", "own"),
            ("velo-tools", "all"),
        }
        first = self.written(".")
        assert ((done := render()).code, self.written(".")) == (0, first)
        assert "cluster-not-chosen" not in done.err

    def test_an_entry_a_cluster_and_a_member_are_taken_away(self, render):
        ask(DEV | {"name": "velo"}, PROD | {"name": "velo"}, TOOLS)
        assert self.as_build_does(render).keys() == {"dev/velo", "prod/velo"}
        ask(PROD | {"name": "velo"})
        assert len(self.as_build_does(render, "prod")["prod/velo"]) == 4
        assert Path("rendered/dev/velo/krmfn.yaml").exists()
        assert self.as_build_does(render).keys() == {"prod/velo"}
        shutil.rmtree(FOLDER)
        assert self.as_build_does(render) == {}

    def test_without_clusters_one_file_has_all_and_it_stays_once_there_are_some(self, render):
        write("platform.yaml", config("Platform"))
        ask(TOOLS, {"name": "velo-dev"})
        assert len(self.as_build_does(render)["velo"]) == 8
        write("platform.yaml", PLATFORM)
        ask(DEV, TOOLS)
        assert self.as_build_does(render).keys() == {"velo", "dev/velo", "prod/velo"}
        assert "[old-output-layout]" in render().err

    def test_the_sum_is_refused_also_if_a_later_function_raises_it(self, render):
        ask(DEV, PROD, TOOLS | {"quota": {"pods": 11}})
        assert (f"{SUM} (on prod)" in render().err, Path("rendered").exists()) == (True, False)
        ask(DEV, PROD, TOOLS)
        raised = json_patch("ResourceQuota", ("replace", "/spec/hard/pods", "11"))
        raised["target"]["namespace"] = "velo-tools"
        write("raise.yaml", config("Patch", patches=[raised]))
        package = yaml.safe_load(Path("Kptfile").read_text())
        package["pipeline"]["mutators"].append({"exec": "krmfn", "configPath": "raise.yaml"})
        write("Kptfile", package)
        assert f"{SUM} (on prod)" in render().err
