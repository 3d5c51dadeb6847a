"""The real kustomize and helm render a unit, and nothing of the request runs or reaches out."""

import os
import shutil
from pathlib import Path

import pytest

from support import essence, json_patch, krmfn, program, run, thing, workload, write
from support.git import review, start
from support.gitops import (
    answer,
    application,
    chart,
    files,
    messages,
    plan,
    problems,
    reviewed,
    settings,
    statuses,
)
from support.remotes import scripted_server

pytestmark = pytest.mark.programs

REMOTE = "https://git.example/bases.git//web?ref=v1"


def shop(**fields):
    return {
        "shop/kustomization.yaml": {"resources": ["a.yaml"], **fields},
        "shop/a.yaml": settings(),
    }


def built():
    start()
    write(
        "platform.yaml",
        {"apiVersion": "krmfn.dev/v1alpha1", "kind": "Platform", "metadata": {"name": "a"}},
    )
    return essence(krmfn("build").objects)


def test_the_objects_are_kustomizes_own():
    labels = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "a"}}
    files(
        {
            "base/Kustomization": {"Resources": ["web.yaml"], "namePrefix": "x-"},
            "base/web.yaml": workload(name="web"),
            "shop/kustomization.yml": {
                "namespace": "shop",
                "bases": ["../base"],
                "configMapGenerator": [{"name": "a", "files": ["k=c/a.txt"], "envs": ["c/a.env"]}],
                "patchesStrategicMerge": ["patch.yaml"],
                "transformers": ["plugin.yaml"],
                "helmGlobals": {"chartHome": "charts"},
                "helmCharts": [{"name": "db", "releaseName": "r", "valuesFile": "db.yaml"}],
            },
            "shop/c/a.txt": "text",
            "shop/c/a.env": "A=1",
            "shop/patch.yaml": thing("Deployment", "web", spec={"replicas": 2}),
            "shop/plugin.yaml": labels | {"path": "paused.yaml", "target": {"kind": "Deployment"}},
            "shop/paused.yaml": thing("Deployment", "any", spec={"paused": True}),
            "shop/db.yaml": {"value": "mine"},
            **chart("shop/charts/db"),
        }
    )
    program("helm")
    real = run("kustomize", "build", "--enable-helm", "shop").objects
    assert len(real) == 3
    ours = built()
    assert {key[::2]: value for key, value in ours.items()} == {
        key[::2]: value for key, value in essence(real).items()
    }


def test_a_charts_objects_are_helms_own_with_its_local_dependencies():
    files(
        chart(
            "shop", dependencies=[{"name": "db", "version": "1.0.0", "repository": "file://../db"}]
        )
    )
    files(chart("db"))
    ours = built()
    assert run("helm", "dependency", "build", "--skip-refresh", "shop").code == 0
    real = run("helm", "template", "shop", "shop").objects
    assert len(real) == 2
    assert {key[2]: value for key, value in ours.items()} == {
        key[2]: value for key, value in essence(real).items()
    }
    assert essence(krmfn("build").objects) == ours  # Now from the packed dependency.


def test_the_patches_of_kustomize_4_are_read():
    base = shop(patches=["patch.yaml"]) | {"shop/patch.yaml": settings("2")}
    report = reviewed(base, {"shop/patch.yaml": settings("3")})
    assert (report["verdict"], plan(report)) == ("accept", ["update ConfigMap default/settings"])


def test_an_exec_generator_is_not_run_and_the_rest_is_rendered():
    function = {"config.kubernetes.io/function": "exec: {path: ./run.sh}"}
    generator = thing("ksops", api_version="viaduct.ai/v1", metadata={"annotations": function})
    files(shop(generators=["gen.yaml"]) | {"shop/gen.yaml": generator | {"files": ["a.enc.yaml"]}})
    write("shop/run.sh", f"#!/bin/sh\ntouch {Path.cwd()}/ran\n").chmod(0o755)
    report = reviewed({"shop/a.enc.yaml": "a: ENC[1]"}, {"shop/a.yaml": settings("2")})
    assert (report["verdict"], len(report["plan"])) == ("accept", 1)
    assert "not rendered: the generator ksops a" in messages(report)
    write("shop/a.enc.yaml", "a: ENC[2]")
    assert statuses(answer()) == {"shop/a.enc.yaml": "unexamined", "shop/a.yaml": "examined"}
    assert not Path("ran").exists()


def test_no_url_is_contacted():
    with scripted_server(lambda _: (404, {}, b"")) as (url, requests):
        plugin = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "a"}}
        change = shop(
            Resources=["a.yaml", f"{url}/a.yaml", f"{url}/b.git//c"],
            patches=[{"Path": f"{url}/p.yaml"}],
            configMapGenerator=[{"name": "a", "files": [f"k={url}/f"]}],
            transformers=["plugin.yaml"],
            helmCharts=[{"name": "db", "Repo": url}],
            crds=[f"{url}/crd.json"],
        )
        change["shop/plugin.yaml"] = plugin | {"path": f"{url}/t.yaml"}
        change |= chart("web", dependencies=[{"name": "db", "version": "1", "repository": url}])
        change["web/values.schema.json"] = f'{{"$ref": "{url}/schema.json"}}'
        report = reviewed(shop(), change)
    assert requests == []
    assert (report["verdict"], problems(report)) == ("attention", ["file-unexamined"])


@pytest.mark.parametrize("path", ["../../outside.yaml", "link.yaml", "{outside}"])
def test_no_path_leads_out_of_the_repo(path, monkeypatch):
    outside = write("outside.yaml", settings("private", "outside")).resolve()
    os.mkdir("repo")
    monkeypatch.chdir("repo")
    files(shop())
    start()
    files(shop(resources=["a.yaml", path.format(outside=outside)]))
    os.symlink(outside, "shop/link.yaml")
    done = review()
    assert (done.json["verdict"], "private" in done.out) == ("reject", False)
    assert "outside-repo" in problems(done.json)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"shop/a.yaml": settings("2")}, "examined"),
        ({"shop/patch.yaml": thing("Deployment", "web", spec={"replicas": 3})}, "unexamined"),
        ({"shop/kustomization.yaml": {"resources": ["a.yaml", REMOTE[:-1] + "2"]}}, "unexamined"),
    ],
)
def test_a_remote_base_is_left_out_and_what_may_change_it_is_unexamined(change, status):
    base = shop(resources=["a.yaml", REMOTE], patches=[{"path": "patch.yaml"}])
    base["shop/patch.yaml"] = thing("Deployment", "web", spec={"replicas": 2})
    assert statuses(reviewed(base, change)) == dict.fromkeys(change, status)


@pytest.mark.parametrize(
    ("values", "status"), [({"value": "2"}, "examined"), ({"db": {"size": 2}}, "unexamined")]
)
def test_only_the_values_of_a_remote_dependency_are_unexamined(values, status):
    remote = {"name": "db", "version": "1.0.0", "repository": "https://charts.example"}
    report = reviewed(chart(dependencies=[remote]), {"shop/values.yaml": values})
    assert statuses(report) == {"shop/values.yaml": status}


def test_a_chart_that_needs_a_remote_library_is_left_out_whole():
    remote = {"name": "common", "version": "1.0.0", "repository": "oci://registry.example/charts"}
    base = chart(dependencies=[remote]) | {
        "shop/templates/all.yaml": '{{ include "common.all" . }}'
    }
    report = reviewed(base, {"shop/templates/settings.yaml": None})
    assert (report["verdict"], report["plan"]) == ("attention", [])


def test_an_encrypted_object_is_planned_and_not_validated():
    def secret(value):
        return thing("Secret", data={"key": f"ENC[{value}]"}, sops={"mac": "ENC[mac]"})

    report = reviewed({"shop/a.yaml": secret(1)}, {"shop/a.yaml": secret(2)})
    assert (plan(report), problems(report)) == (["update Secret default/a"], ["file-unexamined"])


def test_a_programs_error_shows_no_secret():
    secret = thing("Secret", stringData={"key": "hunter2hunter2"})
    broken = shop(patches=[json_patch("Secret", ("test", "/stringData/key", "hunter3hunter3"))])
    files(shop() | {"shop/a.yaml": secret})
    start()
    files(broken | {"shop/a.yaml": [secret, secret]})
    done = review()
    assert (problems(done.json), "hunter" in done.out + done.err) == (["render-failed"], False)


@pytest.mark.parametrize(("unit", "name"), [(shop(), "kustomize"), (chart(), "helm")])
def test_a_missing_program_is_named_with_where_to_get_it(unit, name):
    files({"README.md": "a"})
    start()
    files(unit)
    os.mkdir(".git/bin")
    os.symlink(program("git"), ".git/bin/git")
    done = review(form="text", env=os.environ | {"PATH": os.path.abspath(".git/bin")})
    assert done.code == 2
    assert f"needs {name}" in done.err
    assert "see https://" in done.err


def test_only_the_units_that_the_change_reaches_are_rendered(tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("bin"), program("kustomize")
    script = f'#!/bin/sh\necho "$2" >> {folder}/calls\nexec {real} "$@"\n'
    write(folder / "kustomize", script).chmod(0o755)
    files(shop() | {"apps/shop.yaml": application(), "apps/kiosk.yaml": application("kiosk")})
    shutil.copytree("shop", "kiosk")
    start()
    write("shop/a.yaml", settings("2"))
    review(env=os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"})
    assert (folder / "calls").read_text().split() == ["./shop", "./shop"]


def test_a_kustomization_that_includes_itself_is_an_error():
    report = reviewed(shop(), shop(resources=["a.yaml", "../shop"]))
    assert "shop includes itself" in messages(report)
