"""`build --out` for a Platform with clusters, and the command as Argo CD's plugin runs it."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from support import config, krmfn, member, thing, write

TEMPLATE = "../../templates/member"
DEV, PROD = {"name": "velo-dev", "clusters": ["dev"]}, {"name": "velo-prod", "clusters": ["prod"]}
ALL = ["dev/cafe", "dev/velo", "prod/cafe", "prod/velo"]


def platform(*clusters, **spec):
    entries = [{"name": one} if isinstance(one, str) else one for one in clusters]
    write("platform.yaml", config("Platform", clusters=entries, ceilings={"pods": 25}, **spec))


def velo(*namespaces, **spec):
    asked = member(template=TEMPLATE, namespaces=list(namespaces), **spec)
    write("members/velo/member.yaml", asked)


def out(*flags):
    return krmfn("build", *flags, "--out", "out")


def outputs():
    files = (path for path in Path("out").rglob("*") if path.is_file())
    return {str(path)[4:].removesuffix("/krmfn.yaml"): path.read_text() for path in sorted(files)}


def namespaces(name):
    objects = yaml.safe_load_all(outputs()[name])
    return [item["metadata"]["name"] for item in objects if item["kind"] == "Namespace"]


@pytest.fixture
def before(repo):
    platform("dev", "prod")
    velo(DEV, PROD, {"name": "velo-tools"})
    write("members/cafe/member.yaml", member("cafe", template=TEMPLATE))
    assert out().err == "4 files changed in out\n"
    return outputs()


def test_a_file_has_all_namespaces_of_a_member_on_a_cluster(before):
    assert list(before) == ALL
    assert namespaces("dev/velo") == ["velo-dev", "velo-tools"]
    assert before["prod/velo"] == krmfn("build", "members/velo", "--cluster=prod").out
    assert (out("--check").code, out().err) == (0, "0 files changed in out\n")


def test_what_no_longer_goes_to_a_cluster_is_reported_and_removed(before):
    own = dict.fromkeys(["README.md", ".github/workflows", "prod/notes.txt"], "mine")
    for path in ("README.md", ".github/workflows/krmfn.yaml", "prod/notes.txt"):
        write(f"out/{path}", "mine")
    velo(PROD)
    shutil.rmtree("members/cafe")
    assert (out("--check").rules, outputs()) == (["error stale-output"] * 4, before | own)
    assert (out().code, outputs().keys()) == (0, {"prod/velo", *own})
    assert (namespaces("prod/velo"), Path("out/dev").exists()) == (["velo-prod"], False)


def test_a_cluster_that_leaves_keeps_only_the_members_that_still_ask_for_it(before):
    platform("prod")
    assert (out().rules, list(outputs())) == (["error unknown-cluster"], ALL[1:])
    velo(PROD)
    assert (out("--check").rules, out().code) == (["error stale-output"] * 2, 0)
    assert os.listdir("out") == ["prod"]


def test_a_chosen_cluster_or_member_touches_only_its_own_files(before):
    velo(DEV | {"name": "velo-test"})
    shutil.rmtree("members/cafe")
    assert out("--cluster=dev").code == out("--cluster=dev", "--check").code == 0
    assert (list(outputs()), namespaces("dev/velo")) == (ALL[1:], ["velo-test"])
    assert outputs()["prod/velo"] == before["prod/velo"]
    assert (out("members/velo").code, list(outputs())) == (0, ["dev/velo", "prod/cafe"])


def test_an_error_on_one_cluster_does_not_hold_up_another(before):
    velo(DEV | {"quota": {"pods": 3}}, PROD | {"quota": {"pods": 16}}, {"name": "velo-tools"})
    done = out()
    assert (done.code, done.rules) == (1, ["error quota-above-ceiling"])
    assert "velo-prod has 16, velo-tools has 10 (on prod)" in done.err
    assert [name for name, text in outputs().items() if text != before[name]] == ["dev/velo"]


@pytest.mark.parametrize("fault", [{"capacity": {"cpu": "1m"}}, {"snapshot": "missing.yaml"}])
def test_an_error_of_a_whole_cluster_keeps_all_its_files(before, fault):
    platform({"name": "dev"} | fault, "prod")
    shutil.rmtree("members/cafe")
    assert (out().code, list(outputs())) == (1, ["dev/cafe", "dev/velo", "prod/velo"])


@pytest.mark.parametrize(
    "text",
    [
        "a: [",
        member(template=TEMPLATE, namespaces=[DEV, PROD | {"clusters": ["prdo"]}]),
        member(template=TEMPLATE, namespaces=[DEV, PROD | {"tier": "huge"}]),
        member("../up", template=TEMPLATE, namespaces=[DEV]),
    ],
    ids=["syntax", "cluster", "tier", "name"],
)
def test_a_broken_member_keeps_its_files_on_every_cluster(before, text):
    write("members/velo/member.yaml", text)
    assert (out().code, outputs()) == (1, before)


def test_an_emptied_template_file_is_judged_for_each_namespace(before):
    write("templates/member/limitrange.yaml", "")
    done = out()
    assert (done.code, outputs()) == (1, before)
    assert "velo-prod would lose LimitRange member while this file is empty (on prod)" in done.err


def test_beside_an_empty_template_file_an_entry_can_be_taken_away(before):
    write("templates/member/limitrange.yaml", "")
    shutil.rmtree("out")
    assert out().code == 0
    velo({"name": "velo-tools"})
    assert (out().code, namespaces("dev/velo")) == (0, ["velo-tools"])


@pytest.mark.parametrize("name", ["..", "../up", "a/b", "/tmp", ".git", "*", "a\\b", "PROD"])
def test_a_name_that_is_no_folder_of_its_own_is_refused_at_its_line(repo, name):
    platform("prod", name)
    velo(PROD)
    done = out()
    assert (done.rules, Path("out").exists()) == (["error invalid-platform"], False)
    assert done.err.startswith("platform.yaml:8: error")


def test_no_link_is_followed_out_of_the_folder(before):
    shutil.move("out/prod", "elsewhere")
    Path("out/old").symlink_to("../elsewhere")
    assert (out().code, sorted(os.listdir("elsewhere"))) == (0, ["cafe", "velo"])
    shutil.rmtree("out/prod")
    Path("out/prod").symlink_to("../elsewhere")
    velo(DEV, PROD)
    assert (out().code, Path("elsewhere/velo/krmfn.yaml").read_text()) == (2, before["prod/velo"])


def test_if_one_file_cannot_be_written_none_is_changed(before):
    shutil.rmtree("out/prod")
    write("out/prod", "in the way")
    earlier = outputs()
    velo(DEV, PROD)
    shutil.rmtree("members/cafe")
    done = out()
    assert (done.code, "cannot write out/prod/velo" in done.err, outputs()) == (2, True, earlier)


def test_the_files_of_the_other_layout_stay_as_they_are(repo):
    for name in ("dev", "velo"):  # The first shares its folder with a cluster.
        write(f"members/{name}/member.yaml", member(name, template=TEMPLATE))
    out()
    flat = outputs()
    platform("dev")
    velo(DEV)
    for flags in (["--strict"], ["--check"]):
        assert (done := out(*flags)).rules == ["warning old-output-layout"]
        assert (done.code, outputs().keys() - flat.keys()) == (0, {"dev/dev", "dev/velo"})
    both = outputs()
    assert both.items() >= flat.items()

    write("platform.yaml", config("Platform"))
    write("members/velo/member.yaml", member(template=TEMPLATE))
    assert (out().rules, outputs()) == (["warning old-output-layout"], both)


def test_validate_takes_each_file_for_its_own_cluster(before):
    write("members/velo/settings.yaml", thing("ConfigMap"))
    out()
    shutil.rmtree("apps")
    shutil.copytree("out/dev/cafe", "out/cafe")
    assert [krmfn("validate", path).rules for path in (".", "out", "out/prod")] == [[]] * 3
    file = Path("out/prod/velo/krmfn.yaml")
    file.write_text(file.read_text().replace('pods: "10"', 'pods: "13"'))
    for done in (krmfn("validate", "."), krmfn("validate", "out")):
        assert (done.rules, "(on prod)" in done.err) == (["error quota-above-ceiling"], True)


def test_away_from_its_platform_the_output_has_no_duplicates_and_is_still_checked(
    before, tmp_path_factory
):
    shutil.copytree("out", (branch := tmp_path_factory.mktemp("deploy")) / "rendered")
    assert krmfn("validate", "rendered", cwd=branch).code == 0
    file = branch / "rendered/prod/cafe/krmfn.yaml"
    file.write_text(file.read_text().replace("2Gi", "2GB"))
    assert "error invalid-quantity" in krmfn("validate", "rendered", cwd=branch).rules


def as_plugin(folder, **variables):
    environment = os.environ | {"ARGOCD_APP_NAME": "member"} | variables
    return krmfn("build", ".", cwd=f"members/{folder}", env=environment)


def test_the_plugin_sends_no_namespace_to_a_cluster_that_it_does_not_know(before):
    assert as_plugin("cafe").out == before["dev/cafe"]
    refused = as_plugin("velo")
    assert (refused.out, refused.rules) == ("", ["error cluster-not-chosen"])
    assert as_plugin("velo", ARGOCD_ENV_KRMFN_CLUSTER="dev").out == before["dev/velo"]


def test_the_plugin_prints_nothing_only_for_a_member_that_is_elsewhere(before):
    velo(PROD)
    done = as_plugin("velo", ARGOCD_ENV_KRMFN_CLUSTER="dev")
    assert (done.code, done.out, done.err) == (0, "", "")
    velo(PROD | {"clusters": ["prdo"]})
    assert as_plugin("velo", ARGOCD_ENV_KRMFN_CLUSTER="prod").rules == ["error unknown-cluster"]
    Path("members/velo/member.yaml").rename("members/velo/member.yaml.off")
    assert as_plugin("velo", ARGOCD_ENV_KRMFN_CLUSTER="prod").code == 1
