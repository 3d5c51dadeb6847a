import os
from pathlib import Path

import pytest
import yaml

from support import (
    MODULES,
    admission_policy,
    binding,
    essence,
    kcl_run,
    krmfn,
    member,
    run,
    stream,
    thing,
    workload,
    write,
)
from support.git import many_members, review, start
from support.git_hosts import GitHub, job_environment
from support.golden_path import actions

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("image")]

LOCKED_DOWN = ("run", "--rm", "-i", "--network=none", "--read-only", "--cap-drop=all")


def test_it_runs_as_nobody_with_no_network_and_a_read_only_root(image, bike_shop):
    request = stream(member(quota={"requests.cpu": "2"}))
    assert essence(run("podman", *LOCKED_DOWN, image, stdin=request).objects) == bike_shop
    assert run("podman", *LOCKED_DOWN, "--entrypoint=id", image, "-un").out == "nobody\n"
    assert run("podman", *LOCKED_DOWN, image, stdin=stream(member(qouta={}))).rules == [
        "error invalid-config"
    ]


def test_a_derived_image_brings_the_templates_and_the_platform(image, repo, bike_shop):
    write(
        "Dockerfile",
        f"FROM {image}\nCOPY platform.yaml /platform/\nCOPY templates /platform/templates\n",
    )
    assert run("podman", "build", "--pull=never", "--tag", "localhost/krmfn:derived", ".").code == 0

    def expand(quota):
        request = stream(member(template="../../templates/member", quota=quota))
        return run("podman", *LOCKED_DOWN, "localhost/krmfn:derived", stdin=request)

    assert essence(expand({"requests.cpu": "2"}).objects) == bike_shop
    assert expand({"limits.cpu": "9"}).rules == ["error quota-above-ceiling"]


def test_the_slim_one_adds_little_to_its_base_and_says_what_it_lacks(build_image, bike_shop):
    slim = build_image("localhost/krmfn:slim-test", "--target=slim")
    size, base = (
        int(run("podman", "image", "inspect", "--format={{.Size}}", name).out)
        for name in (slim, os.environ["KRMFN_TEST_BASE_IMAGE"])
    )
    assert size - base < 40_000_000
    request = stream(member(quota={"requests.cpu": "2"}))
    assert essence(run("podman", *LOCKED_DOWN, slim, stdin=request).objects) == bike_shop
    assert "krmfn[kcl]" in run("podman", *LOCKED_DOWN, slim, stdin=stream(kcl_run("a = 1"))).err


def test_it_has_every_extra_and_a_baked_cache_needs_no_network(image, registry, monkeypatch):
    pinned = krmfn("push", MODULES / "set-annotation", f"{registry[0]}/baked/a:v1").out.strip()
    monkeypatch.setenv("KRMFN_CACHE_DIR", "cache")
    assert krmfn("fetch", pinned).code == 0
    write("Dockerfile", f"FROM {image}\nCOPY cache /var/cache/krmfn\n")
    assert run("podman", "build", "--pull=never", "--tag", "localhost/krmfn:baked", ".").code == 0

    def inside(items, *arguments):
        return run("podman", *LOCKED_DOWN, "localhost/krmfn:baked", *arguments, stdin=stream(items))

    program = kcl_run(pinned, params={"annotations": {"a": "b"}})
    assert inside([program, thing("Secret")]).objects[0]["metadata"]["annotations"] == {"a": "b"}
    denied = inside([admission_policy("false"), binding(), workload()], "simulate")
    assert "denied request" in denied.err
    assert "there is no kubeconfig" in inside([thing("Secret")], "apply").err


def test_it_reviews_a_mounted_checkout_with_kustomize_and_helm(image):
    write("web/kustomization.yaml", {"namespace": "shop", "resources": ["settings.yaml"]})
    write("web/settings.yaml", thing("ConfigMap", "web", data={"size": "small"}))
    write("db/Chart.yaml", {"apiVersion": "v2", "name": "db", "version": "1.0.0"})
    write("db/values.yaml", {"size": "small"})
    write(
        "db/templates/settings.yaml",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: db-{{ .Values.size }}
          namespace: shop
        """,
    )
    start()
    write("web/settings.yaml", thing("ConfigMap", "web", data={"size": "large"}))
    write("db/values.yaml", {"size": "large"})
    Path().chmod(0o755)
    # Unlike Docker, podman would add writable folders by itself.
    mounts = ("--read-only-tmpfs=false", "--tmpfs=/tmp", f"--volume={Path.cwd()}:/platform:ro")
    done = run("podman", *LOCKED_DOWN, *mounts, image, "review", "--base=main", "--format=json")
    assert done.code == 0, done.err
    assert actions(done.json) == {
        "ConfigMap/shop/web": "update",
        "ConfigMap/shop/db-large": "create",
        "ConfigMap/shop/db-small": "delete",
    }
    assert done.json == review().json


def test_the_other_targets_are_the_default_with_and_without_its_programs(image, build_image):
    def layers(name):
        return run("podman", "image", "inspect", "--format={{json .RootFS.Layers}}", name).json

    ci, full = (build_image(f"localhost/krmfn:{one}", f"--target={one}") for one in ("ci", "full"))
    assert (layers(ci), layers(full)) == (layers(image), layers(image)[:-2])


def test_the_workflow_reviews_in_it(image, tmp_path_factory):
    runner = tmp_path_factory.mktemp("runner")
    krmfn("init", "--image", image)
    workflow = yaml.safe_load(Path(".github/workflows/krmfn.yaml").read_text())
    install, script = (step["run"] for step in workflow["jobs"]["review"]["steps"] if "run" in step)
    many_members()
    start()
    krmfn("member", "add", "velo")
    files = {key: str(runner / key) for key in ("GITHUB_PATH", "GITHUB_STEP_SUMMARY")}
    environment = job_environment(**workflow["env"], **files, RUNNER_TEMP=runner, BASE="main")
    if os.geteuid() == 0:  # Any other user has the images in their home.
        environment["HOME"] = str(runner)
    assert run("bash", "-e", "-c", install, env=environment).code == 0
    environment["PATH"] = f"{(runner / 'GITHUB_PATH').read_text().strip()}:{environment['PATH']}"
    with GitHub().serving() as host:
        done = run("bash", "-e", "-c", script, env=environment | host.variables)
    assert (runner / "GITHUB_STEP_SUMMARY").read_text("utf-8").strip() in host.texts[0]
    assert list(Path(environment["HOME"], ".cache/krmfn/results").glob("[0-9a-f]*"))
    assert done.out == "::notice title=krmfn%3A accept::adds velo; 5 to create\n", done.err
