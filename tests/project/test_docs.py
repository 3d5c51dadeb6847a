"""The manual says what the product does."""

import os
import re
import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

import krmfn as package
from krmfn.core import limits
from krmfn.core.rules import BY_ID
from support import ROOT, krmfn, program, run, write

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("functions/*/README.md")),
]


def blocks(page):
    return re.findall(r"(?s)```\w+\n(.*?)```", (ROOT / page).read_text("utf-8"))


def demo(*arguments, **variables):
    """The README's first command, in a copy with no Git history."""
    program("git")
    script = blocks("README.md")[0].removeprefix("uv run --isolated ").split()[0]
    shutil.copytree(ROOT / "examples", "examples")
    return run(sys.executable, script, *arguments, env=os.environ | variables)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_readmes_first_command_prints_its_plan_and_leaves_nothing_behind(tmp_path):
    home = tmp_path / "home"
    settings = write(home / ".gitconfig", "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n")
    done = demo(HOME=str(home), TMPDIR=str(home), GIT_DIR=str(home / "another.git"))
    assert (done.code, done.out, done.err) == (0, blocks("README.md")[1], "")
    assert list(home.iterdir()) == [settings]
    assert not Path("examples/review/repo/.git").exists()
    assert contents("examples/review") == {
        path.relative_to(ROOT): text for path, text in contents(ROOT / "examples/review").items()
    }


def test_the_readmes_first_command_fails_if_the_review_cannot_run():
    done = demo("--format", "morse")
    assert (done.code, done.out) == (2, "")


def test_the_page_on_members_shows_the_real_request_result_and_refusal():
    shutil.copytree(ROOT / "examples", "examples")
    request, command, result, refusal = blocks("docs/manage-members.md")[:4]
    path = Path("examples/members/velo/member.yaml")
    assert path.read_text() == request
    assert result in run("sh", "-c", command).out
    path.write_text(request + '    services.nodeports: "1"\n')
    done = run("sh", "-c", command)
    assert (done.code, done.out, done.err) == (1, "", refusal)


def test_the_page_on_members_shows_the_real_list():
    *_, command, shown, _ = blocks("docs/manage-members.md")
    assert run("sh", "-c", command, cwd=ROOT).out == shown


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"(?m)^(uv run .*pytest.*?) *#", README)
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()


def test_the_guide_for_contributors_lists_every_task():
    tasks = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["poe"]["tasks"]
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    assert re.findall(r"(?m)^\| `poe (\w+)`", guide) == list(tasks)


def test_the_examples_have_no_findings():
    assert krmfn("build", ROOT / "examples").err == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
        assert anchor in [title.lower().replace(" ", "-") for title in titles]


def test_the_readme_links_to_every_page():
    pages = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"]({page})" not in README] == []


def test_the_reference_is_what_the_code_says():
    made = runpy.run_path(str(ROOT / "tools/reference.py"))["pages"]()
    assert [path for path, text in made.items() if (ROOT / path).read_text("utf-8") != text] == []


def test_the_table_of_limits_has_each_with_its_default():
    rows = (ROOT / "docs/reference/security.md").read_text("utf-8").splitlines()
    for limit in (value for value in vars(limits).values() if isinstance(value, limits.Limit)):
        (row,) = (row for row in rows if f"`{limit.variable}`" in row)
        assert f"| {limit.default >> 20 if limit.unit == 'bytes' else limit.default:,} " in row


def test_the_python_page_shows_the_example_and_every_public_name():
    page = (ROOT / "docs/write-policies.md").read_text("utf-8")
    assert (ROOT / "examples/python/stamp.py").read_text("utf-8").split("\n", 2)[2] in page
    assert [name for name in package.__all__ if f"`{name}" not in page] == ["__version__"]


def test_the_rules_that_the_manual_names_exist():
    page = (ROOT / "docs/reference/isolation.md").read_text("utf-8")
    named = set()
    for table in re.findall(r"(?m)(?:^\|.*\n)+", page):
        titles, _, *rows = (row.split("|") for row in table.splitlines())
        if " rule " in titles:
            cells = " ".join(row[titles.index(" rule ")] for row in rows)
            named |= set(re.findall(r"`(.*?)`", cells))
    assert {"quota-weakened", "host-access"} <= named
    assert named <= BY_ID.keys()
