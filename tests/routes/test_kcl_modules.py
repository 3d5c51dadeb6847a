"""Three modules, each from a file, Git and a registry, through every tool."""

import shutil
from pathlib import Path

import pytest
import yaml

from support import MODULES, kcl_run, krmfn, remotes, require_version, run, stream, workload, write
from support.attempts import HUSH, showing
from support.git import git

pytestmark = pytest.mark.programs

APP = {
    "name": "app",
    "containers": {"nginx": {"image": "nginx", "ports": [{"containerPort": 80}]}},
    "service": {"ports": [{"port": 80}]},
}


@pytest.fixture(scope="module", params=["file", "git", "registry"])
def address(request, tmp_path_factory, registry):
    """With `{}` for the module's name."""
    if request.param == "file":
        yield f"{MODULES}/{{}}/main.k"
    elif request.param == "registry":
        for module in MODULES.iterdir():
            assert krmfn("push", module, f"{registry[0]}/kcl/{module.name}:1.0.0").code == 0
        yield f"{registry[0]}/kcl/{{}}"
    else:
        folder = shutil.copytree(MODULES, tmp_path_factory.mktemp("remote") / "modules")
        for command in (["init"], ["add", "."], ["commit", "-m", "modules"]):
            git(*command, cwd=folder)
        with remotes.git_daemon(folder.parent) as url:
            yield f"git::{url}/modules//{{}}"


def pipe(program, items):
    done = krmfn(stdin=stream([program, *items]))
    return done, done.out


def kustomize(program, items):
    write("app.yaml", items)
    write("run.yaml", program)
    write("kustomization.yaml", {"resources": ["app.yaml"], "transformers": ["run.yaml"]})
    done = run("kustomize", "build", "--enable-alpha-plugins")
    return done, done.out


def kpt(program, items):
    shutil.rmtree("package", ignore_errors=True)
    write("package/app.yaml", items)
    write("run.yaml", program)
    done = run("kpt", "fn", "eval", "package", "--exec", "krmfn", "--fn-config", "run.yaml")
    return done, "\n---\n".join(path.read_text() for path in Path("package").rglob("*.yaml"))


def helm(program, items):
    require_version("helm", 4)
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
    write("chart/templates/app.yaml", items)
    write("run.yaml", program)
    flags = (f"--post-renderer-args={flag}" for flag in ("--config=run.yaml", "--results=said"))
    done = run("helm", "template", "shop", "chart", "--post-renderer=krmfn", *flags)
    done.err += Path("said").read_text()
    return done, done.out


@pytest.mark.parametrize("tool", [pipe, kustomize, kpt, helm])
def test_abstraction_mutation_and_validation(tool, address, plugin_home):
    def through(module, items, **params):
        done, text = tool(kcl_run(address.format(module), params=params), items)
        objects = filter(None, yaml.safe_load_all(text))
        return done, {(item["kind"], item["metadata"]["name"]): item for item in objects}

    done, made = through("web-service", [workload()], **APP)
    assert sorted(made) == [("Deployment", "app"), ("Deployment", "fill"), ("Service", "app")], (
        done.err
    )

    done, made = through("set-annotation", [workload()], annotations={"managed-by": "kcl"})
    annotations = made["Deployment", "fill"]["metadata"]["annotations"]
    assert {key: text for key, text in annotations.items() if "kpt.dev" not in key} == {
        "managed-by": "kcl"
    }

    done, _ = through("non-root", [workload(container={"securityContext": {"runAsNonRoot": True}})])
    assert done.code == 0, done.err
    done, _ = through("non-root", [workload()])
    assert (done.code, "set runAsNonRoot for app" in done.err) == (1, True)


@pytest.mark.xdist_group("image")
def test_in_the_image_a_program_reads_its_own_source_and_no_more(image, tmp_path):
    """As nobody, with no capability, under the runtime's default seccomp profile."""
    write("module/lib/a.k", 'name = "data.txt"')
    write("module/data.txt", "own")
    write("module/main.k", f"import lib\n{showing('file.read(lib.name)')}")
    write("token", HUSH)
    tmp_path.chmod(0o755)
    flags = ("--rm", "-i", "--network=none", "--read-only", "--cap-drop=all")

    def inside(source, *arguments):
        command = ("run", *flags, f"--volume={tmp_path}:/platform:ro", image, *arguments)
        return run("podman", *command, stdin=stream(kcl_run(source)))

    assert inside("./module").objects[0]["metadata"]["annotations"] == {"seen": "own"}
    reader = showing('file.read("/platform/token")')
    assert "may not read /platform/token" in inside(reader).err
    assert HUSH in inside(reader, "--trust-kcl").out
