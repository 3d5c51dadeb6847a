import os
import re
from contextlib import ExitStack

import pytest
import yaml

from support import ROOT, program, run, write
from support.control_plane import ControlPlane

pytestmark = pytest.mark.programs

END = "--- end of step:"
VILLAGE, TOWN = (ROOT / "docs/tutorial.md").read_text("utf-8").split("## One team on two clusters")


def follow(text, **variables):
    """Runs the commands in one shell, and returns how many there are."""
    program("git")
    page = "".join(re.findall(r"(?s)```console\n(.*?)```", text))
    steps = re.findall(r"(?m)^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", page)
    script = "exec 2>&1\n" + "".join(
        command.replace("\n> ", "\n") + f"echo {END}$?\n" for command, _ in steps
    )
    variables |= {
        f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    printed = run(
        "sh", "-c", script, env=os.environ | variables | {"GIT_CONFIG_GLOBAL": os.devnull}
    ).out
    outputs = re.findall(rf"(?s)(.*?){END}(\d+)\n", printed)

    for (command, shown), (output, code) in zip(steps, outputs, strict=True):
        assert [line for line in shown.splitlines() if line not in output.splitlines()] == [], (
            output
        )
        is_refusal = any(word in output for word in ("REJECT", "cannot reach", "[not-admitted]"))
        assert int(code) == is_refusal, command + output
    return len(steps)


def test_every_command_prints_what_the_page_shows():
    assert follow(VILLAGE) > 20


@pytest.fixture
def clusters(tmp_path_factory):
    with ExitStack() as running:
        yield {
            name: running.enter_context(
                ControlPlane(tmp_path_factory.mktemp(name), controllers=False)
            )
            for name in ("dev", "prod")
        }


def test_each_of_two_real_clusters_gets_its_own_namespace_and_not_the_other(
    clusters, tmp_path, monkeypatch
):
    paths = []
    for name, cluster in clusters.items():
        own = re.sub(r"(?m)(?<=: )test$", name, cluster.kubeconfig.read_text())
        paths.append(str(write(tmp_path / f"{name}.kubeconfig", own)))
    monkeypatch.chdir(write("platform/README.md", "Where the first part ends.").parent)
    cache = str(tmp_path / "cache")
    assert follow(TOWN, KUBECONFIG=os.pathsep.join(paths), KUBECACHEDIR=cache) > 10

    for name, other in (("dev", "prod"), ("prod", "dev")):
        assert clusters[name].get("Namespace", f"velo-{other}") is None
        built = (tmp_path / f"town-deploy/{name}/velo/krmfn.yaml").read_text()
        for item in yaml.safe_load_all(built):
            where = (item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))
            assert clusters[name].get(*where), where
    quotas = (one.get("ResourceQuota", "member", f"velo-{on}") for on, one in clusters.items())
    assert [quota["spec"]["hard"]["requests.cpu"] for quota in quotas] == ["1", "4"]
