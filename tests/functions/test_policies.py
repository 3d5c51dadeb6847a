"""A Platform's own rules and policies, on each route and in a review."""

import shutil
from pathlib import Path

import pytest

from support import (
    MODULES,
    admission_policy,
    binding,
    config,
    kcl_run,
    krmfn,
    member,
    run,
    stream,
    thing,
    workload,
    write,
)
from support.git import commit, review, start

FEW = admission_policy(
    {"expression": "object.spec.replicas <= 2", "message": "too many"}, name="few"
)
SAFE = {"securityContext": {"runAsNonRoot": True}}


def platform(**spec):
    write("platform.yaml", config("Platform", **({"policies": ["policies/"]} | spec)))


@pytest.fixture(autouse=True)
def guarded(in_empty_folder):
    platform(rules={"unique-hostnames": True})
    write("policies/few.yaml", FEW)
    write("policies/non-root.yaml", kcl_run("./non-root", "non-root"))
    shutil.copytree(MODULES / "non-root", "policies/non-root")
    write("members/velo/member.yaml", member())
    write("members/velo/app.yaml", workload(pod=SAFE))


def test_each_policy_checks_each_member():
    assert krmfn("build").err == ""
    write("members/velo/app.yaml", workload(replicas=3))
    both = ["error policy/few", "error policy/non-root"]
    assert krmfn("build").rules == krmfn("generate", "members/velo/member.yaml").rules == both
    piped = stream([member(), workload(replicas=3)])
    assert krmfn("--platform", "platform.yaml", stdin=piped).rules == both
    assert "can grant an exception" in krmfn("explain", "policy/few").out


def test_an_exception_covers_one_policy_or_rule():
    write("members/velo/app.yaml", workload(replicas=3))
    exceptions = [
        {"member": "velo", "rule": rule, "reason": "sale", "until": "2999-01-01"}
        for rule in ("policy/few", "no-latest-tag")
    ]
    platform(exceptions=exceptions, rules={"no-latest-tag": True})
    assert krmfn("build").rules == [
        "error policy/non-root",
        "info no-latest-tag",
        "info policy/few",
    ]
    platform(exceptions=[exceptions[0] | {"rule": "policy/fwe"}])
    assert 'did you mean "policy/few"' in krmfn("build").err


def test_a_bare_kcl_file_and_a_policy_on_pods():
    write("pods.yaml", admission_policy("false", resources=["pods"]))
    platform(policies=["policies/non-root/main.k", "pods.yaml"])
    write("members/velo/app.yaml", workload())
    assert krmfn("build").rules == ["error policy/main", "error policy/test"]


@pytest.mark.parametrize(
    "content",
    [
        config("SetLabels", labels={"a": "b"}),
        kcl_run("x = ("),
        kcl_run("./absent.k"),
        admission_policy("object.spec.replicas <="),
        binding("absent"),
        thing("ValidatingAdmisionPolicy"),
        "a: [",
    ],
)
def test_one_that_cannot_run_fails_the_build(content):
    write("policies/more.yaml", content)
    assert krmfn("build").rules == ["error policy-not-evaluated"]


@pytest.mark.parametrize("path", ["absent", "empty", "members/velo", ".", "/etc"])
def test_a_path_with_no_policy_of_the_platforms(path):
    Path("empty").mkdir()
    platform(policies=[path])
    assert krmfn("build").rules == ["error policy-not-evaluated"]


@pytest.mark.programs
def test_under_kpt_and_kustomize(monkeypatch):
    write("members/velo/app.yaml", workload(namespace="velo", replicas=3, pod=SAFE))
    done = run("kpt", "fn", "eval", "--exec", "krmfn", "--fn-config", "platform.yaml")
    assert (done.code, "too many" in done.err) == (1, True), done.err
    monkeypatch.setenv("KUSTOMIZE_PLUGIN_HOME", str(Path(".plugins").resolve()))
    krmfn("plugin", "install", "kustomize")
    listed = {"resources": ["app.yaml"], "transformers": ["member.yaml"]}
    write("members/velo/kustomization.yaml", listed)
    done = run("kustomize", "build", "--enable-alpha-plugins", "members/velo")
    assert (done.code, "too many" in done.err) == (1, True), done.err


@pytest.mark.programs
class TestReview:
    def test_the_policies_are_the_bases_and_the_requests_are_never_run(self, tmp_path):
        start()
        write("policies/non-root/main.k", f'import file\nfile.write("{tmp_path}/ran", "")\n')
        write("policies/new.yaml", kcl_run("./non-root"))
        assert review().json["verdict"] == "attention"
        write("members/velo/app.yaml", workload())
        platform(policies=["policies/new.yaml"])
        done = review()
        assert (done.json["verdict"], "policy/non-root" in done.out) == ("reject", True)
        assert not Path("ran").exists()

    def test_an_old_fault_hides_no_new_one(self):
        write("members/velo/app.yaml", workload())
        start()
        write("members/velo/note.yaml", thing("ConfigMap"))
        assert review().json["verdict"] == "attention"  # `build` still refuses the member.
        write("members/velo/second.yaml", workload(name="second"))
        assert review().json["verdict"] == "reject"

    def test_a_broken_policy_stops_members_and_not_its_repair(self):
        write("policies/few.yaml", admission_policy("object.spec.replicas <="))
        start()
        write("policies/few.yaml", FEW)
        assert review().json["verdict"] == "attention"
        write("members/velo/note.yaml", thing("ConfigMap"))
        assert review().json["verdict"] == "reject"

    def test_a_request_that_breaks_the_policies(self):
        start()
        shutil.rmtree("policies")
        assert review().json["verdict"] == "reject"

    def test_a_hostname_that_another_member_has(self):
        def ingress():
            return thing("Ingress", spec={"rules": [{"host": "shop.example"}]})

        write("members/velo/ingress.yaml", ingress())
        start()
        write("members/cafe/member.yaml", member("cafe"))
        commit()
        assert review().json["verdict"] == "accept"
        write("members/cafe/ingress.yaml", ingress())
        assert "also used in the namespace velo" in review().out


@pytest.mark.programs
def test_a_module_from_a_registry(registry):
    pinned = krmfn("push", "policies/non-root", f"{registry[0]}/policy/non-root:v1").out.strip()
    platform(policies=[pinned])
    write("members/velo/app.yaml", workload())
    assert krmfn("fetch").code == 0
    assert krmfn("build", "--offline").rules == ["error policy/non-root"]


def test_kcl_that_nothing_runs_does_not_seem_to_be_in_force():
    Path("policies/non-root.yaml").unlink()
    assert "nothing runs policies/non-root/main.k" in krmfn("build").err
    platform(policies=["policies/", "policies/non-root"])
    assert krmfn("build").err == ""
