import shlex

import pytest
import yaml

from support import ROOT, krmfn, member, run, workload, write
from support.git import git, start

pytestmark = pytest.mark.programs

HOOKS = ROOT / ".pre-commit-hooks.yaml"
TYPED = {
    "rev": ["review"],
    "member ": ["add", "convert", "list"],
    "review --ba": ["--base"],
    "review --format ma": ["markdown"],
    "plugin install ku": ["kubectl", "kustomize"],
    "explain quota-key-lo": ["quota-key-locked"],
    "apply app.yaml --pr": ["--prune"],
}


def test_the_pre_commit_hooks(tmp_path, monkeypatch):
    """With the krmfn under test, where pre-commit would install its own."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / ".cache"))
    assert run("pre-commit", "validate-manifest", HOOKS).code == 0
    hooks = [
        hook | {"language": "system", "exclude": r"^\."}
        for hook in yaml.safe_load(HOOKS.read_text())
    ]
    write(".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": hooks}]})
    write("members/velo/member.yaml", member())
    start()
    assert run("pre-commit", "run", "--all-files").out.count("Passed") == 2
    write("members/velo/app.yaml", workload(replicas="two"))
    git("add", "members")
    assert run("pre-commit", "run").out.count("Failed") == 2


@pytest.mark.parametrize(("typed", "offered"), TYPED.items())
def test_bash_and_fish_complete(typed, offered):
    words = shlex.join(["krmfn", *typed.split(" ")])
    ask = (
        f'COMP_WORDS=({words}); COMP_CWORD={typed.count(" ") + 1}; _krmfn; echo "${{COMPREPLY[@]}}"'
    )
    assert sorted(run("bash", "-c", krmfn("completion", "bash").out + ask).out.split()) == offered
    script = krmfn("completion", "fish").out + shlex.join(["complete", "-C", f"krmfn {typed}"])
    lines = run("fish", "--no-config", "-c", script).out.splitlines()
    assert sorted(line.split("\t")[0] for line in lines) == offered


def test_zsh_completes():
    """zsh itself then keeps those that fit what is typed."""
    typed = "COMP_WORDS=(krmfn review --format ma); COMP_CWORD=3"
    ask = f"{typed}; () {{ emulate -L sh; _krmfn; echo ${{COMPREPLY[*]}} }}"
    script = f"autoload -U compinit; compinit -u -D\n{krmfn('completion', 'zsh').out}{ask}"
    assert "markdown" in run("zsh", "-f", "-c", script).out.split()
