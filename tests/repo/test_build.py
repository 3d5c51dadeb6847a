import os
import shutil
from pathlib import Path

import pytest

from support import (
    CASES,
    config,
    essence,
    json_patch,
    krmfn,
    member,
    program,
    require_version,
    run,
    stream,
    thing,
    write,
)

TEMPLATE = "../../templates/member"


@pytest.fixture
def shops(repo):
    for name in ("velo", "cafe"):
        write(f"members/{name}/member.yaml", member(name, template=TEMPLATE))


def plain(name="plain", **fields):
    write(
        f"members/{name}/kustomization.yaml", {"namespace": name, "components": [TEMPLATE]} | fields
    )


def outputs():
    return {str(path): path.read_text() for path in Path("out").rglob("*") if path.is_file()}


def test_every_command_gives_one_member_the_same_objects(shops):
    write("members/velo/app/settings.yaml", thing("ConfigMap"))
    write("members/velo/README.md", "not YAML: [")
    expected = krmfn("build", "members/velo").objects
    assert expected[-1] == thing("ConfigMap", namespace="velo")
    assert krmfn("build").objects[4:] == expected
    assert krmfn("build", cwd="members/velo").objects == expected
    assert krmfn("generate", "members/velo/member.yaml").objects == expected
    assert krmfn("generate", "member.yaml", cwd="members/velo").objects == expected
    assert krmfn("generate", ".").objects[5:] == expected
    both = stream([member(template=TEMPLATE), thing("ConfigMap")])
    assert krmfn(stdin=both, cwd="members/velo").objects == expected


def test_out_follows_the_members_and_touches_nothing_else(shops):
    write("out/README.md", "mine")
    assert krmfn("build", "--out", "out").code == 0
    assert outputs()["out/velo/krmfn.yaml"] == krmfn("build", "members/velo").out
    assert krmfn("build", "members/velo", "--out", "out").code == 0
    assert len(outputs()) == 3
    shutil.rmtree("members/cafe")
    assert krmfn("build", "--out", "out").code == 0
    assert sorted(outputs()) == ["out/README.md", "out/velo/krmfn.yaml"]


def test_check_reports_each_stale_file_and_writes_nothing(shops):
    krmfn("build", "--out", "out")
    before = outputs()
    assert krmfn("build", "--out", "out", "--check").code == 0
    write("members/velo/member.yaml", member(template=TEMPLATE, quota={"pods": 3}))
    write("members/new/member.yaml", member("new", template=TEMPLATE))
    shutil.rmtree("members/cafe")
    done = krmfn("build", "--out", "out", "--check")
    assert (done.code, done.rules, outputs()) == (1, ["error stale-output"] * 3, before)


def test_a_failing_member_keeps_its_output_while_the_others_are_published(shops):
    krmfn("build", "--out", "out")
    before = outputs()
    write("members/cafe/member.yaml", "a: [")
    write("members/velo/member.yaml", member(template=TEMPLATE, quota={"limits.cpu": 9}))
    write("members/new/member.yaml", member("new", template=TEMPLATE))
    done = krmfn("build", "--out", "out")
    assert (done.code, done.rules) == (1, ["error quota-above-ceiling", "error yaml-syntax"])
    assert outputs() == before | {"out/new/krmfn.yaml": krmfn("build", "members/new").out}


def test_an_error_of_no_single_member_publishes_nothing(shops):
    write("platform.yaml", config("Platform", capacity={"cpu": 1}))
    assert (krmfn("build", "--out", "out").code, outputs()) == (1, {})


def test_an_error_in_the_template_is_shown_once(shops):
    quota = Path("templates/member/resourcequota.yaml")
    quota.write_text(quota.read_text().replace("2Gi", "2GB"))
    done = krmfn("build")
    assert done.err.startswith(f"{quota}:10: error: limits.memory")
    assert (done.rules, "(and 1 more)" in done.err) == (["error invalid-quantity"], True)


@pytest.mark.parametrize(
    ("path", "content", "rules"),
    [
        (
            "members/shop/member.yaml",
            member("velo", template=TEMPLATE),
            ["error shared-namespace", "warning member-folder"],
        ),
        ("members/velo/second.yaml", member("second", template=TEMPLATE), ["error member-folder"]),
        ("members/shop/app.yaml", thing("ConfigMap"), ["error no-member-in-folder"]),
        ("members/shop/member.yaml", "# to do\n", ["error no-member-in-folder"]),
        ("members/shop/member.yaml", member() | {"kind": "Membr"}, ["error unknown-function"]),
        ("members/shop/README.md", "soon", ["warning no-member-in-folder"]),
        ("members/velo/values.yaml", {"replicas": 2}, ["error not-an-object"]),
        ("platform.yaml", thing("ConfigMap"), ["error invalid-platform"]),
    ],
)
def test_no_file_is_passed_over_in_silence(shops, path, content, rules):
    write(path, content)
    assert krmfn("build").rules == rules


def test_a_link_out_of_the_repo_is_not_followed(shops, tmp_path_factory):
    Path("members/velo/leak.yaml").symlink_to(
        write(tmp_path_factory.mktemp("host") / "s.yaml", thing("Secret"))
    )
    assert (
        krmfn("build").rules
        == krmfn("generate", "members/velo/member.yaml").rules
        == ["error outside-repo"]
    )


@pytest.mark.programs
@pytest.mark.parametrize("tool", ["kustomize", "kubectl"])
def test_a_kustomize_folder_is_built_by_the_real_tool(tool, tmp_path):
    (tmp_path / tool).symlink_to(program(tool))
    done = krmfn("build", CASES / "platform", env=os.environ | {"PATH": str(tmp_path)})
    folders = (CASES / "platform/members" / name for name in ("gemeinde", "velo"))
    assert done.objects == [
        item for folder in folders for item in run("kustomize", "build", folder).objects
    ]


def test_with_neither_tool_it_says_what_is_missing():
    done = krmfn("build", CASES / "platform", env=os.environ | {"PATH": ""})
    assert done.code == 2
    assert "kustomize or kubectl" in done.err


@pytest.mark.programs
@pytest.mark.parametrize(
    ("fields", "rules"),
    [
        ({"namePrefix": "x-", "labels": [{"pairs": {"a": "b"}}]}, []),
        (
            {
                "patches": [
                    json_patch("ResourceQuota", ("replace", "/spec/hard/services.nodeports", "1"))
                ]
            },
            ["quota-key-locked"],
        ),
        (
            {"patches": [json_patch("NetworkPolicy", ("add", "/spec/ingress/-", {}))]},
            ["ingress-opened"],
        ),
        ({"components": [], "resources": ["ns.yaml"]}, ["template-not-allowed"]),
        ({"components": []}, ["no-member-in-folder"]),
        ({"patches": [json_patch("ResourceQuotas", ("remove", "/spec"))]}, ["no-match"]),
        (
            {"patches": [json_patch("ResourceQuota", ("replace", "/spec/hard/secrets", "1"))]},
            ["patch-failed"],
        ),
        (
            {
                "configMapGenerator": [{"name": "a"}],
                "patches": [json_patch("ConfigMap", ("add", "/data", {}))],
            },
            [],
        ),
        (
            {
                "configMapGenerator": [{"name": "a"}],
                "patches": [json_patch("Secret", ("add", "/data", {}))],
            },
            ["no-match"],
        ),
        ({"namespace": "velo"}, ["shared-namespace"]),
        ({"patchs": []}, ["kustomize-failed"]),
        ({"resources": ["https://127.0.0.1:9/a.yaml"]}, ["outside-repo"]),
        ({"patches": [{"path": "http://127.0.0.1:9/a.yaml"}]}, ["outside-repo"]),
        ({"resources": ["../../.."]}, ["outside-repo"]),
    ],
)
def test_a_kustomize_folder_is_checked_like_a_member(shops, fields, rules):
    program("kustomize")
    plain(**fields)
    write("members/plain/ns.yaml", thing("Namespace"))
    errors = [rule for rule in krmfn("build").rules if rule.startswith("error")]
    assert errors == [f"error {rule}" for rule in rules]


@pytest.mark.programs
def test_a_finding_in_a_kustomize_folder_names_the_line(repo):
    program("kustomize")
    plain(
        resources=["app.yaml"],
        patches=[json_patch("ResourceQuota", ("replace", "/spec/hard/limits.cpu", "9"))],
    )
    write("members/plain/app.yaml", thing("ConfigMap", data={"a": 1}))
    for result in krmfn("build", "--format", "json").json["results"]:
        line = (
            Path(result["file"]["path"]).read_text().splitlines()[int(result["tags"]["line"]) - 1]
        )
        assert ("limits.cpu" if result["tags"]["rule"] == "quota-above-ceiling" else "a: 1") in line


@pytest.mark.programs
@pytest.mark.parametrize("function", [None, "exec: {path: krmfn, args: [generate]}"])
def test_a_kustomization_may_call_krmfn(repo, function):
    require_version("kustomize", 5, 8)
    resource = member(template=TEMPLATE, allow=[{"from": "a"}])
    expected = essence(krmfn("generate", write("members/velo/member.yaml", resource)).objects)
    resource["metadata"]["annotations"] = (
        {"config.kubernetes.io/function": function} if function else {}
    )
    write("members/velo/member.yaml", resource)
    write("members/velo/kustomization.yaml", {"generators": ["member.yaml"]})
    assert essence(krmfn("build").objects) == expected
    write(
        "members/velo/kustomization.yaml",
        {
            "generators": ["member.yaml"],
            "patches": [json_patch("LimitRange", ("remove", "/spec/limits/0/max/cpu"))],
        },
    )
    assert krmfn("build").rules == ["error limit-range-weakened"]


@pytest.mark.programs
@pytest.mark.parametrize("field", ["generators", "Transformers", "validators"])
@pytest.mark.parametrize(
    "function",
    [
        "exec: {path: ./run}",
        "exec: {path: krmfn, envs: [PYTHONPATH=.]}",
        "exec: {path: krmfn, args: [plugin]}",
        "container: {image: a}",
    ],
)
def test_it_may_call_nothing_else(repo, field, function):
    program("kustomize")
    write("members/plain/run", "#!/bin/sh\n: > ran\n").chmod(0o755)
    call = config("Validate") | {
        "metadata": {"name": "a", "annotations": {"config.kubernetes.io/function": function}}
    }
    write("members/plain/base/kustomization.yaml", {field: [stream(call)]})
    plain(resources=["base"])
    assert (krmfn("build").rules, list(Path().rglob("ran"))) == (["error function-in-member"], [])
