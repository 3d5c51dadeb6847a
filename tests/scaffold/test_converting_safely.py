"""`member convert --all` leaves no deployer without its objects, and no repo half changed."""

import os
import resource
import signal
from functools import partial
from pathlib import Path

import pytest

from krmfn.core import transaction
from support import config, krmfn, program, run, stream, write
from support.folders import (
    comparable,
    convert,
    folder,
    folders,
    guards,
    on_disk,
    skipped,
    spec_of,
    written,
)
from support.git import git, plain_repo, start
from support.gitops import (
    URL,
    answer,
    application,
    application_set,
    directories,
    flux,
    problems,
    settings,
)

NAMES = ("alpha", "bravo", "charlie")


def kustomized(parent):
    for name in NAMES:
        folder(f"{parent}/{name}", {"kustomization.yaml": {"resources": list(guards(name))}})


def reviewed():
    git("add", "--all")
    report = answer()
    return {step["action"] for step in report["plan"]}, len(report["plan"]), report["deletes"]


@pytest.mark.parametrize(
    "deployers",
    [
        [application_set(directories("namespaces/*"))],
        [application("all", path="namespaces", directory={"recurse": True})],
        pytest.param([flux(path="./namespaces")], marks=pytest.mark.programs),
        pytest.param(
            [flux(name, path=f"namespaces/{name}") for name in NAMES], marks=pytest.mark.programs
        ),
    ],
    ids=["set", "recursive", "flux", "flux-each"],
)
def test_a_deployer_goes_on_finding_the_objects_at_the_old_path(deployers):
    folders()
    write("apps/all.yaml", deployers)
    start()
    report = convert()
    assert (report["results"], [one["forwarded"] for one in report["converted"]]) == (
        [],
        [True] * 3,
    )
    assert reviewed() == ({"update"}, 15, [])
    assert krmfn("build", "--out", "rendered", "--check").code == 0
    after = on_disk()
    assert (convert()["skipped"], on_disk()) == ([], after)


@pytest.mark.programs
@pytest.mark.parametrize("parent", ["base/namespaces", "members"])
def test_an_overlay_that_includes_the_folders_builds_the_same(parent):
    program("kustomize")
    kustomized(parent)
    patch = {
        "target": {"kind": "LimitRange"},
        "patch": "- {op: add, path: /spec/limits/0/max, value: {cpu: 4}}",
    }
    entries = [f"../{parent}/{name}" for name in NAMES]
    write("prod/kustomization.yaml", {"resources": entries, "patches": [patch]})
    before = comparable(run("kustomize", "build", "prod").objects)
    start()
    assert len(convert()["converted"]) == 3
    assert comparable(run("kustomize", "build", "prod").objects) == before
    assert reviewed() == ({"update"}, 15, [])
    assert convert()["written"] == []


def test_paths_can_be_kept_for_a_deployer_that_the_repo_does_not_name():
    folders()
    before = comparable(written("namespaces/*/*.yaml"))
    assert convert("--keep-paths")["results"] == []
    assert comparable(written("namespaces/*/*.yaml")) == before


@pytest.mark.parametrize(
    "files",
    [
        {
            "apps/a.yaml": application(
                "alpha", path="namespaces/alpha", directory={"include": "*.yaml"}
            )
        },
        {"apps/a.yaml": application("alpha", path="namespaces/alpha", plugin={"name": "vault"})},
        {"kustomization.yaml": {"resources": ["namespaces/alpha/quota.yaml"]}},
    ],
    ids=["pattern", "plugin", "file"],
)
def test_a_folder_is_left_if_its_reader_would_break(files):
    folders()
    for path, content in files.items():
        write(path, content)
    assert skipped(convert()) == {"namespaces/alpha": "folder-in-use"}


def test_a_deployer_of_the_whole_repo_would_deploy_the_members_files():
    folders()
    write("apps/a.yaml", application("all", path=".", directory={"recurse": True}))
    assert convert()["written"] == []


def test_a_retired_folder_does_not_come_back():
    folders()
    write("apps/a.yaml", [application(name, path=f"namespaces/{name}") for name in NAMES[:2]])
    assert skipped(convert()) == {"namespaces/charlie": "folder-not-deployed"}


@pytest.mark.programs
def test_stock_argo_is_named_and_the_review_holds_the_change_back():
    program("kustomize")
    plain_repo()
    start()
    done = krmfn("member", "convert", "--all")
    assert (done.rules, "before you merge" in done.out) == (
        ["warning stock-argo-cannot-expand"],
        True,
    )
    git("add", "--all")
    report = answer()
    assert (report["verdict"], "stock-argo-cannot-expand" in problems(report)) == ("reject", True)


def test_members_that_flux_reads_are_left():
    folders(parent="members")
    write("apps/a.yaml", flux(path="./members"))
    assert set(skipped(convert()).values()) == {"folder-in-use"}


def test_owners_and_labels_that_do_not_carry_over_are_named():
    folder("namespaces/alpha", labels={"app.kubernetes.io/managed-by": "Helm"})
    write(".github/CODEOWNERS", "/namespaces/alpha/ @cooks\n")
    done = krmfn("member", "convert", "--all")
    assert {"warning code-owners-left-behind", "warning label-replaced"} < set(done.rules)


def test_a_link_is_neither_moved_nor_left_dangling(tmp_path_factory):
    folders()
    outside = write(tmp_path_factory.mktemp("outside") / "a.yaml", settings())
    os.symlink(outside, "namespaces/alpha/a.yaml")
    os.symlink("namespaces/bravo", "current")
    left = {"namespaces/alpha": "not-convertible", "namespaces/bravo": "folder-in-use"}
    assert skipped(convert()) == left


@pytest.mark.parametrize("name", ["members", "templates"])
def test_nothing_is_written_through_a_link(name, tmp_path_factory):
    folders()
    os.symlink(outside := tmp_path_factory.mktemp("outside"), name)
    before, done = on_disk(), krmfn("member", "convert", "--all")
    assert (done.code, on_disk(), os.listdir(outside)) == (2, before, [])


@pytest.mark.parametrize(
    ("path", "text"), [("members", ""), ("templates/member", ""), (".gitignore", "members/\n")]
)
@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_nothing_is_written_if_something_is_in_the_way(path, text, flags):
    folders()
    write(path, text)
    start()
    before, done = on_disk(), krmfn("member", "convert", "--all", *flags)
    assert (done.code, "nothing is written" in done.err, on_disk()) == (2, True, before)


def test_nothing_is_written_if_the_members_exceed_the_capacity():
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "quota"}}
    folder("namespaces/alpha", {"quota.yaml": quota | {"spec": {"hard": {"requests.cpu": "2"}}}})
    write("platform.yaml", config("Platform", capacity={"cpu": "1"}))
    before, done = on_disk(), krmfn("member", "convert", "--all")
    assert (done.code, done.rules, on_disk()) == (1, ["error over-capacity"], before)


def test_a_file_that_the_disk_has_no_room_for_undoes_the_others():
    folders()
    write("namespaces/charlie/large.yaml", settings("a" * 9000))
    before = on_disk()
    done = krmfn(
        *("member", "convert", "--all"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
    )
    assert (done.code, on_disk()) == (2, before)
    assert "members/charlie/large.yaml: File too large; nothing is changed" in done.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("step", ["new/deep/a", "replaced", "old/a"])
def test_a_signal_at_any_step_puts_everything_back(number, step, request):
    # A background job inherits an ignored SIGINT.
    request.addfinalizer(partial(signal.signal, number, signal.signal(number, signal.SIG_DFL)))

    class Interrupted(dict):
        """Sends the signal as the step begins, which is the second time that it is looked up."""

        seen = 0

        def __getitem__(self, path):
            self.seen += path == step
            if (path, self.seen) == (step, 2):
                signal.raise_signal(number)
            return super().__getitem__(path)

    for path in ("replaced", "old/a"):
        write(path, "old")
    changes = {
        "new/deep/a": b"new",
        "link": transaction.Link("a"),
        "replaced": b"new",
        "old/a": None,
    }
    before = on_disk()
    with pytest.raises(KeyboardInterrupt):
        transaction.apply(Interrupted(changes), ".")
    assert on_disk() == before
    transaction.apply(changes, ".")
    assert sorted(on_disk()) == ["link", "new", "new/deep", "new/deep/a", "replaced"]
    assert Path("replaced").read_bytes() == b"new"


def test_a_file_that_makes_applications_is_not_removed():
    folders()
    generator = {"git": {"repoURL": URL, "files": [{"path": "namespaces/*/namespace.yaml"}]}}
    write("apps/a.yaml", application_set(generator))
    assert set(skipped(convert()).values()) == {"folder-in-use"}


def test_a_file_that_argo_skips_is_not_deployed_by_the_member():
    folders()
    write("namespaces/alpha/a.yaml", f"# +argocd:skip-file-rendering\n{stream(settings())}")
    write("apps/a.yaml", application_set(directories("namespaces/*")))
    start()
    convert()
    assert (reviewed(), os.listdir("members/alpha")) == (({"update"}, 15, []), ["member.yaml"])


@pytest.mark.programs
def test_a_kustomization_that_calls_krmfn_converts_by_name(repo):
    program("kustomize")
    write("members/velo/quota.yaml", config("SetQuota", hard={"pods": "7"}))
    fields = {"components": ["../../templates/member"], "transformers": ["quota.yaml"]}
    write("members/velo/kustomization.yaml", {"namespace": "velo"} | fields)
    done = krmfn("member", "convert", "velo")
    assert done.code == 0, done.err
    assert (spec_of("velo"), os.listdir("members/velo")) == (
        {"quota": {"pods": "7"}},
        ["member.yaml"],
    )
