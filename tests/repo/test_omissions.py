"""Files that are misnamed or emptied are reported, and no object changes because of that."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support import (
    ROOT,
    admission_policy,
    binding,
    config,
    krmfn,
    member,
    program,
    require_version,
    run,
    stream,
    thing,
    write,
)
from support.git import git, review, start

TEMPLATE = "../../templates/member"
QUOTA = "templates/member/resourcequota.yaml"
SETTINGS = thing("ConfigMap", "settings")
NOT_READ, EMPTIED = "file-not-read", "empty-template-file"


@pytest.fixture(autouse=True)
def velo(repo):
    shutil.copytree(ROOT / "templates/member/tiers", "templates/member/tiers")
    write("members/velo/member.yaml", member(template=TEMPLATE))


def told(done):
    """Each warning's file and rule."""
    results = done.json["results"]
    assert (done.code, [result for result in results if result["severity"] == "error"]) == (0, [])
    found = (result for result in results if result["severity"] == "warning")
    return sorted((result["file"]["path"], result["tags"]["rule"]) for result in found)


def warnings(*command, **options):
    return told(krmfn(*(command or ["build"]), "--format=json", **options))


def each(paths, rule):
    return sorted((path, rule) for path in paths)


def test_a_platform_under_another_name():
    names = ["Platform.yaml", "platform.YAML", "platform.yaml.txt", "platfrom.yaml", "platform"]
    names += ["platform.yaml ", " platform.yaml", "platform.json", "rules.yaml"]
    os.remove("platform.yaml")
    for name in names:
        write(name, json.dumps(config("Platform", ceilings={"pods": 1})))
    Path("Platform.yml").write_text(stream(config("Platform")) + "a: [", encoding="utf-16")
    write("README.md", config("Platform"))
    write("platform.txt", "The Platform of krmfn is kind to all.")
    write("other.yaml", thing("Platform", "not-krmfn", api_version="shop.example/v1"))
    assert warnings() == each([*names, "Platform.yml"], NOT_READ)
    assert warnings("build", f"--platform={write('prod.yaml', config('Platform'))}") == []


def test_a_second_platform():
    for name in ("platform.yml", "platform.yaml.bak", "platform.yaml~", "gate.yaml"):
        shutil.copy("platform.yaml", name)
    write("kustomization.yaml", {"transformers": ["gate.yaml"]})
    assert warnings() == [("platform.yml", NOT_READ)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("members", "Members"),
        ("members", "member"),
        ("members", "memebrs "),
        ("templates", "Template"),
    ],
)
def test_a_folder_under_another_name(right, wrong):
    write("members/velo/member.yaml", member())
    write("platform.yaml", config("Platform"))
    shutil.copytree(right, "members-old")
    os.rename(right, wrong)
    write("numbers/README.md", "1, 2, 3")
    assert warnings() == [(wrong, NOT_READ)]


def test_where_no_repo_is_found_the_near_names_are_given():
    os.rename("members", "Members")
    os.rename("platform.yaml", "Platform.yaml")
    done = krmfn("build")
    assert (done.code, "Members: " in done.err, "Platform.yaml: " in done.err) == (2, True, True)


def test_manifests_under_another_name():
    clean = krmfn("build").objects
    names = ["a.yaml.txt", "b.yam", "c.yml.bak", "d", "e.yaml ", "f.txt", "g,yaml", "app/h.ymal"]
    paths = [*(f"members/velo/{name}" for name in names), "members/cafe.yaml.txt"]
    paths += ["templates/member/extra.yaml.txt", "templates/member/tiers/huge.yam"]
    for path in paths:
        write(path, SETTINGS)
    paths.append(str(write("members/velo/broken.yaml.txt", stream(SETTINGS) + "data: [")))
    assert (warnings(), krmfn("build").objects) == (each(paths, NOT_READ), clean)
    assert "fix: rename it to a.yaml\n" in krmfn("build", "--strict").err


def test_kustomizations_that_are_not_built():
    component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
    write("members/velo/Kustomization.YAML", component | {"namePrefix": "a-"})
    write("members/velo/app/kustomization.yaml", {"images": [{"name": "a", "newTag": "2"}]})
    write("members/velo/listed/kustomization.yaml", {"resources": []})
    flux = thing("Kustomization", api_version="kustomize.toolkit.fluxcd.io/v1")
    write("members/velo/kustomizations.yaml", flux)
    write("members/velo/customization.txt", "Ask before you change the colours.")
    os.rename("templates/member/kustomization.yaml", "templates/member/kustomisation.yaml")
    results = krmfn("build", "--format=json").json["results"]
    assert sorted(
        result["file"]["path"] for result in results if result["tags"]["rule"] == NOT_READ
    ) == [
        "members/velo/Kustomization.YAML",
        "members/velo/app/kustomization.yaml",
        "templates/member/kustomisation.yaml",
    ]


def test_a_guard_that_the_kustomization_has_lost_and_a_tier_that_another_hides():
    listing = Path("templates/member/kustomization.yaml")
    listing.write_text(listing.read_text().replace("- limitrange.yaml", ""))
    shutil.copy("templates/member/tiers/small.yaml", "templates/member/tiers/small.yml")
    hidden = ["templates/member/limitrange.yaml", "templates/member/tiers/small.yaml"]
    assert warnings() == each(hidden, NOT_READ)


@pytest.mark.programs
def test_no_false_alarm():
    git("init")
    write(".gitignore", "*.bak\n")
    for name in ("README.md", "README", "a.yaml~", "#a.yaml#", ".a.yaml.swp", "b.yaml.example"):
        write(f"members/velo/{name}", SETTINGS)
    for name in ("a.yaml", "a.yaml.orig", "ignored.yaml.bak", "a.j2"):
        write(f"members/velo/{name}", SETTINGS)
    write("members/velo/later.yaml", "# kind: ConfigMap\n")
    write("members/velo/plans.txt", "Use the\nkind: Deployment\nsoon: or never: who knows")
    write("members/velo/deploy", f"#!/bin/sh\nkubectl apply -f - <<END\n{stream(SETTINGS)}END\n")
    Path("members/velo/Thumbs.db").write_bytes(b"\xd0\xcfkind\0\xff")
    generated = {"configMapGenerator": [{"name": "a", "files": ["a=files/seed.yaml.txt"]}]}
    plain = {"namespace": "cafe", "components": [TEMPLATE], "resources": ["listed.txt"]}
    write("members/cafe/kustomization.yaml", plain | generated)
    write("members/cafe/files/seed.yaml.txt", SETTINGS)
    write("members/cafe/listed.txt", SETTINGS)
    assert warnings() == []
    git("add", "--force", "members/velo/ignored.yaml.bak")
    write("members/cafe/member.yaml", member("cafe", tier="small"))
    assert warnings() == each(
        ["members/cafe/member.yaml", "members/velo/ignored.yaml.bak"], NOT_READ
    )


@pytest.mark.parametrize(
    "text", ["", "# quota\n", "---\n", "\ufeff\r\n", "{kind: List, items: []}"]
)
def test_an_emptied_file_of_a_template(text):
    write(QUOTA, text)
    assert (QUOTA, EMPTIED) in warnings()


def test_other_emptied_files():
    write("platform.yaml", config("Platform", policies=["policies"]))
    write("policies/few.yaml", [admission_policy("true"), binding()])
    write("policies/many.yaml", "# Replicas\n---\n")
    write("policies/more.yaml.txt", admission_policy("false", name="more"))
    write("policies/main.k.txt", "assert False")
    write("templates/member/tiers/small.yaml", "")
    write("templates/member/extra/kustomization.yaml", {"kind": "Component", "resources": []})
    listing = Path("templates/member/kustomization.yaml")
    listing.write_text(listing.read_text() + "components: [extra]\n")
    write("members/velo/claim.yaml", "")
    assert warnings() == [
        ("members/velo/claim.yaml", "empty-file"),
        ("policies/main.k.txt", NOT_READ),
        ("policies/many.yaml", "empty-file"),
        ("policies/more.yaml.txt", NOT_READ),
        ("templates/member/extra/kustomization.yaml", EMPTIED),
        ("templates/member/tiers/small.yaml", EMPTIED),
    ]


def test_a_template_that_is_refused_for_it_names_the_empty_file():
    write("templates/member/kustomization.yaml", {"kind": "Component", "resources": None})
    assert "templates/member/kustomization.yaml: warning: this file" in krmfn("build").err


@pytest.fixture
def typos():
    write("Platform.yaml", config("Platform"))
    write("platform.yaml", config("Platform", reserved=["a, b"]))
    write("members/velo/a.yaml.txt", SETTINGS)
    write(QUOTA, "")
    return [
        ("Platform.yaml", NOT_READ),
        ("members/velo/a.yaml.txt", NOT_READ),
        ("platform.yaml", "entry-matches-nothing"),
        (QUOTA, EMPTIED),
    ]


@pytest.mark.parametrize(
    "command",
    [
        "build",
        "build members/velo",
        "generate members",
        "validate members/velo/member.yaml",
        "simulate .",
        "simulate members/velo/member.yaml",
    ],
)
def test_each_command_says_the_same(typos, command):
    assert warnings(*command.split()) == typos


@pytest.mark.parametrize("command", ["validate", "generate", "simulate"])
def test_a_folder_of_manifests(command):
    write("app/namespace.yaml", thing("Namespace", "app"))
    write("app/settings.yaml.txt", SETTINGS)
    assert warnings(command, "app") == [("app/settings.yaml.txt", NOT_READ)]
    assert krmfn(command, "--strict", "app").code == 1


@pytest.mark.programs
def test_a_kustomize_folder_and_kustomize_itself(typos):
    program("kustomize")
    write("members/cafe/kustomization.yaml", {"namespace": "cafe", "components": [TEMPLATE]})
    assert (QUOTA, EMPTIED) in warnings("build", "members/cafe")
    resource = member(template=TEMPLATE)
    resource["metadata"]["annotations"] = {"config.kubernetes.io/function": "exec: {path: krmfn}"}
    write("members/velo/member.yaml", resource)
    write("members/velo/kustomization.yaml", {"generators": ["member.yaml"]})
    done = run("kustomize", "build", "--enable-alpha-plugins", "--enable-exec", "members/velo")
    assert done.rules == sorted(f"warning {rule}" for path, rule in typos if "velo" not in path)


@pytest.mark.programs
def test_an_emptied_patch_that_kustomize_lets_pass():
    require_version("kustomize", 5, 8)
    listing = Path("templates/member/kustomization.yaml")
    listing.write_text(listing.read_text() + "patches: [{path: level.yaml}]\n")
    write("templates/member/level.yaml", "# Pod Security\n")
    write("members/cafe/kustomization.yaml", {"namespace": "cafe", "components": [TEMPLATE]})
    assert warnings("build", "members/cafe") == [("templates/member/level.yaml", EMPTIED)]


@pytest.mark.programs
def test_a_pull_requests_platform_makes_the_review_read_nothing_outside(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    write(outside / "namespace.yaml", thing("Namespace"))
    write(outside / "private.txt", thing("Secret", "private"))
    start()
    write("platform.yaml", config("Platform", templates=[str(outside)], policies=[str(outside)]))
    assert "private" not in review().out


@pytest.mark.programs
def test_under_kpt():
    write("platform.yaml", config("Platform", reserved=["a, b"]))
    write("Platform.yaml", config("Platform", "second"))
    done = run("kpt", "fn", "eval", "--exec", "krmfn generate", "--truncate-output=false")
    assert (done.code, "Platform.yaml" in done.err, "can match no" in done.err) == (0, True, True)


@pytest.mark.programs
def test_a_review_tells_a_new_typo_from_an_old_one(request):
    shutil.rmtree("apps")
    start()
    typos = request.getfixturevalue("typos")
    assert set(typos) <= set(told(review()))
    git("add", "--all")
    git("commit", "--message=typos")
    git("branch", "--force", "main")
    write("members/cafe/member.yaml", member("cafe", template=TEMPLATE))
    write("members/velo/b.yaml", SETTINGS)
    assert [rule for _, rule in told(review())] == []


@pytest.mark.parametrize(
    ("emptied", "spec"), [(QUOTA, {}), ("templates/member/tiers/small.yaml", {"tier": "small"})]
)
def test_the_output_keeps_what_an_emptied_file_would_take(emptied, spec):
    write("members/velo/member.yaml", member(template=TEMPLATE, **spec))
    krmfn("build", "--out=out")
    before = Path("out/velo/krmfn.yaml").read_text()
    write(emptied, "")
    done = krmfn("build", "--out=out")
    assert (done.code, Path("out/velo/krmfn.yaml").read_text()) == (1, before)
    assert f"{emptied}: error: velo would lose" in done.err


def test_a_file_that_was_always_empty_holds_nothing_up():
    write("templates/member/limitrange.yaml", "# none yet\n")
    write("templates/member/tiers/usual.yaml", "# as the template\n")
    owners = [{"kind": "Group", "name": "a"}]
    write("members/velo/member.yaml", member(template=TEMPLATE, tier="usual", owners=owners))
    write("members/velo/a.yaml", SETTINGS)
    assert krmfn("build", "--out=out").code == 0
    write("members/velo/member.yaml", member(template=TEMPLATE, tier="usual", quota={"pods": 3}))
    os.remove("members/velo/a.yaml")
    assert krmfn("build", "--out=out").code == 0
    assert Path("out/velo/krmfn.yaml").read_text() == krmfn("build").out
