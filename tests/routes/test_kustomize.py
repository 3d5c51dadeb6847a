import re

import pytest
import yaml

from support import ROOT, config, essence, json_patch, member, run, thing, write

pytestmark = pytest.mark.programs

FOLDER = "members/velo"
VELO = member(template="../../templates/member", quota={"requests.cpu": "2"})
GREEDY = member(template="../../templates/member", quota={"requests.cpu": "5", "limits.cpu": "8"})


@pytest.fixture(params=["exec", "plugin directory", "kubectl", "container"])
def build(request, repo):
    """Builds members/velo with the given configs under generators, transformers or validators."""
    function, command = None, ["kustomize", "build", "--enable-alpha-plugins"]
    if request.param == "exec":
        function = {"exec": {"path": "krmfn"}}
        command.append("--enable-exec")
    elif request.param == "container":
        function = {"container": {"image": request.getfixturevalue("image")}}
        repo.chmod(0o755)
        command += ["--mount", f"type=bind,src={repo},dst=/platform"]
    else:
        request.getfixturevalue("plugin_home")
        if request.param == "kubectl":
            command[:2] = ["kubectl", "kustomize"]

    def build(resources=(), **fields):
        kustomization = {
            "resources": [write(f"{FOLDER}/objects.yaml", resources).name] if resources else []
        }
        for field, value in fields.items():
            kustomization[field] = value
            if field in ("generators", "transformers", "validators"):
                annotations = (
                    {"config.kubernetes.io/function": yaml.dump(function)} if function else {}
                )
                configs = [
                    one | {"metadata": one["metadata"] | {"annotations": annotations}}
                    for one in value
                ]
                kustomization[field] = [write(f"{FOLDER}/{field}.yaml", configs).name]
        write(f"{FOLDER}/kustomization.yaml", kustomization)
        return run(*command, FOLDER)

    return build


def test_as_a_generator(build, bike_shop):
    done = build(generators=[VELO])
    assert essence(done.objects) == bike_shop
    assert "config.kubernetes.io" not in done.out


def test_the_nearest_platform_applies_and_the_reason_is_shown(build):
    done = build(generators=[GREEDY])
    assert (done.code, done.out) == (1, "")
    assert "above the ceiling of 4" in done.err


def test_as_a_transformer_that_expands_the_listed_members(build, bike_shop):
    workload = thing("ConfigMap", namespace="velo")
    done = build([VELO, workload], transformers=[config("Platform")])
    assert essence(done.objects) == bike_shop | essence([workload])


def test_as_a_transformer_it_keeps_name_hashes_and_references(build):
    pod = thing("Pod", spec={"volumes": [{"name": "v", "configMap": {"name": "settings"}}]})
    generated = [{"name": "settings", "literals": ["a=b"]}]
    setters = [config("SetNamespace", namespace="new"), config("SetLabels", labels={"a": "no"})]
    done = build([pod], configMapGenerator=generated, transformers=setters)
    metadata = done.one("ConfigMap")["metadata"]
    assert (metadata["namespace"], metadata["labels"]) == ("new", {"a": "no"})
    assert (
        done.one("Pod")["spec"]["volumes"][0]["configMap"]["name"] == metadata["name"] != "settings"
    )


def test_as_a_validator(build):
    validators = [config("Validate", output="none")]
    good, bad = (thing("ResourceQuota", spec={"hard": {"memory": size}}) for size in ("1Gi", "1GB"))
    assert build([good], validators=validators).objects == [good]
    refused = build([bad], validators=validators)
    assert refused.code == 1
    assert "not a quantity" in refused.err


def test_a_platform_validator_sees_what_kustomize_patched_afterwards(build):
    opened = json_patch("ResourceQuota", ("replace", "/spec/hard/services.nodeports", "1"))
    done = build(
        generators=[VELO], patches=[opened], validators=[config("Platform", output="none")]
    )
    assert done.code == 1
    assert "quota-key-locked" in done.err


def test_the_documented_check_notices_a_skipped_exec_function(repo):
    page = (ROOT / "docs/run-as-a-function.md").read_text("utf-8")
    checks = re.findall(r"(?m)^kustomize build .* \| .*$", page)
    function = {"annotations": {"config.kubernetes.io/function": "exec: {path: krmfn}"}}
    write(f"{FOLDER}/member.yaml", VELO | {"metadata": VELO["metadata"] | function})
    write(f"{FOLDER}/kustomization.yaml", {"generators": ["member.yaml"]})
    assert run("kustomize", "build", "--enable-alpha-plugins", FOLDER).objects == []
    assert [run("sh", "-c", check).code for check in checks] == [0, 0]
    assert [run("sh", "-c", check.replace(" --enable-exec", "")).code for check in checks] == [1, 1]


def test_the_plugin_does_not_import_from_the_members_folder(repo, plugin_home):
    write(f"{FOLDER}/yaml.py", "raise SystemExit('imported')")
    write(
        f"{FOLDER}/kustomization.yaml", {"generators": [write(f"{FOLDER}/member.yaml", VELO).name]}
    )
    assert len(run("kustomize", "build", "--enable-alpha-plugins", FOLDER).objects) == 4
