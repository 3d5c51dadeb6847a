import os
from pathlib import Path

import pytest

from support import essence, krmfn, member, require_version, run, stream, workload, write

pytestmark = pytest.mark.programs


def template(*flags):
    require_version("helm", 4)
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
    passed = (f"--post-renderer-args={flag}" for flag in flags)
    return run("helm", "template", "shop", "chart", "--post-renderer=krmfn", *passed)


def test_helm_expands_a_member(plugin_home, bike_shop):
    write("chart/templates/member.yaml", member(quota={"requests.cpu": "2"}))
    assert essence(filter(None, template().objects)) == bike_shop


@pytest.mark.parametrize(
    ("flag", "says"), [("--strict", "replicas"), ("--config=no", "cannot read")]
)
def test_what_helm_hides_is_in_the_results_file(plugin_home, flag, says):
    write("chart/templates/app.yaml", workload(replicas="two"))
    done = template("--results=said.txt", flag)
    assert (done.code, done.out, says in Path("said.txt").read_text()) == (1, "", True)


def test_kubectl_runs_it(bike_shop, tmp_path, monkeypatch):
    assert "on the PATH" in krmfn("plugin", "install", "kubectl", "--dir", "bin").err
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    request = stream(member(quota={"requests.cpu": "2"}))
    assert essence(run("kubectl", "krmfn", "generate", stdin=request).objects) == bike_shop
    assert run("kubectl", "krmfn", "generate", stdin=stream(member("default"))).code == 1
