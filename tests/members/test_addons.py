"""A template's optional parts, and the ones that the built-in templates have."""

import pytest

from support import essence, json_patch, krmfn, member, stream, thing, workload, write
from support.templates import (
    COMPONENT,
    FOLDER,
    MEMBER,
    TEXT,
    at_line_of,
    build,
    define,
    notes,
    template,
)

ADDONS = f"{FOLDER}/addons"
BUILT_IN = ["monitoring", "ingress", "appproject"]


def names(done):
    return [item["metadata"]["name"] for item in done.objects[1:]]


def component(name, *objects, **fields):
    write(f"{ADDONS}/{name}/objects.yaml", list(objects))
    listed = {"resources": ["objects.yaml"]} | fields
    write(f"{ADDONS}/{name}/kustomization.yaml", COMPONENT | listed)


@pytest.mark.parametrize("form", [{"params": {}}, {"patches": []}, {"params": {}, "patches": []}])
def test_a_member_gets_the_addons_that_it_lists_in_its_order(form):
    template(**form)
    write(f"{ADDONS}/plain/deep/notes.yaml", notes("plain"))
    component("patching", notes("patching"), patches=[{"patch": stream(notes("plain", a="b"))}])
    assert (names(done := build()), done.err) == ([], "")
    done = build(addons=["plain", "patching"])
    assert (names(done), done.objects[1]["data"], done.err) == (
        ["plain", "patching"],
        {"a": "b"},
        "",
    )


@pytest.mark.parametrize(
    ("listed", "rule", "message"),
    [
        (["backups"], "template-lacks-part", 'no add-on "backups"; did you mean "backup"?'),
        (["../tiers"], "template-lacks-part", "choose one of backup"),
        (["backup", "backup"], "invalid-config", "the add-on backup is listed twice"),
    ],
)
def test_an_unknown_or_repeated_name_is_an_error(listed, rule, message):
    template(params={})
    write(f"{ADDONS}/backup/notes.yaml", notes())
    done = build(addons=listed)
    assert (done.rules, message in done.err) == ([f"error {rule}"], True)
    assert done.err.startswith(f"{MEMBER}:{7 + len(listed)}:")


def test_an_addon_is_part_of_what_the_template_guarantees():
    template(params={})
    write(f"{ADDONS}/few/quota.yaml", thing("ResourceQuota", spec={"hard": {"pods": "3"}}))
    assert build(addons=["few"], quota={"pods": "4"}).one("ResourceQuota")["spec"] == {
        "hard": {"pods": "4"}
    }
    patch = json_patch("ResourceQuota", ("remove", "/spec/hard/pods"))
    assert build(addons=["few"], patches=[patch]).rules == ["error quota-weakened"]


def test_an_addon_can_declare_parameters_of_its_own():
    template(notes("base", a="${member}"), patches=[])
    write(f"{ADDONS}/backup/notes.yaml", notes(a="${member} at ${params.at}"))
    define({"properties": {"at": TEXT}, "required": ["at"]}, f"{ADDONS}/backup")
    assert "spec.params.at is missing" in build(addons=["backup"]).err
    entries = [{"name": "dev"}, {"name": "prod", "addons": ["backup"]}]
    done = build(params={"at": "two"}, namespaces=entries)
    texts = [item["data"]["a"] for item in done.objects if "data" in item]
    assert texts == ["${member}", "${member}", "velo at two"]


def test_an_older_templates_folder_named_addons_stays_with_every_member():
    template()
    write(f"{ADDONS}/security/notes.yaml", notes("security"))
    write(f"{ADDONS}/other/notes.yaml", notes("other"))
    for done in (build(), build(addons=["other"])):
        assert (names(done), set(done.rules)) == (["other", "security"], {"warning unclear-addon"})


def test_an_addon_that_the_template_includes_itself_is_there_once():
    template(components=["addons/always"])
    component("always", notes())
    assert names(build()) == names(build(addons=["always"])) == ["notes"]


def test_an_addon_cannot_bring_a_second_namespace():
    template(params={})
    write(f"{ADDONS}/more/namespace.yaml", thing("Namespace", "more"))
    done = build(addons=["more"])
    assert done.err.startswith(at_line_of("apiVersion", f"{ADDONS}/more/namespace.yaml"))


@pytest.mark.parametrize("name", ["member", "hardened"])
def test_the_built_in_addons_pass_with_no_warning_and_again_once_rendered(name):
    done = krmfn(stdin=stream(member(template=f"builtin:{name}", addons=BUILT_IN)))
    assert done.one("AppProject")["metadata"]["namespace"] == "argocd"
    for rules in (done.rules, krmfn("validate", stdin=done.out).rules):
        assert [rule for rule in rules if not rule.startswith("info")] == []


def test_the_project_may_deploy_what_the_owners_may_write_and_only_to_its_namespace():
    owners, repos = [{"kind": "User", "name": "dev"}], ["https://git.example/velo.git"]
    asked = member(addons=["appproject"], owners=owners, params={"sourceRepos": repos})
    done = krmfn(stdin=stream(asked))
    spec, rules = done.one("AppProject")["spec"], done.one("Role")["rules"]
    writable = {
        (group, resource)
        for rule in rules
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        if "create" in rule["verbs"] and "/" not in resource
    }
    assert writable == {
        (entry["group"], entry["kind"].lower() + ("es" if entry["kind"][-1] == "s" else "s"))
        for entry in spec["namespaceResourceWhitelist"]
    }
    assert [entry["namespace"] for entry in spec["destinations"]] == ["velo"]
    assert (spec["sourceRepos"], spec["clusterResourceWhitelist"]) == (repos, [])
    asked["spec"]["params"]["sourceRepos"] = ["https://git.example/*"]
    assert krmfn(stdin=stream(asked)).rules == ["error invalid-parameter"]


def test_the_built_in_addons_let_in_no_more_than_they_say():
    ports = [{"name": "metrics", "containerPort": 9090}, {"containerPort": 8080}]
    write("shop/shop.yaml", krmfn(stdin=stream(member(addons=BUILT_IN[:2]))).out)
    write("shop/app.yaml", workload(name="app", namespace="velo", container={"ports": ports}))
    allowed = {
        ("monitoring/prometheus", 9090): True,
        ("monitoring/prometheus", 8080): False,
        ("monitoring/grafana", 9090): False,
        ("other/prometheus", 9090): False,
        ("ingress-nginx/ingress-nginx", 8080): True,
        ("ingress-nginx/grafana", 8080): False,
    }
    pods = [source.split("/") for source in dict.fromkeys(source for source, _ in allowed)]
    others = [thing("Namespace", name) for name in dict(pods)]
    for namespace, name in pods:
        labels = {"labels": {"app.kubernetes.io/name": name}}
        spec = {"containers": [{"name": "a", "image": "a"}]}
        others.append(thing("Pod", name, namespace, metadata=labels, spec=spec))
    write("shop/others.yaml", others)
    assert allowed == {
        (source, port): not krmfn("reach", source, "velo/app", "--port", port, "--repo=shop").code
        for source, port in allowed
    }


@pytest.mark.programs
def test_a_member_in_the_kustomize_form_lists_addons_as_components():
    assert krmfn("init").code == 0
    paths = [
        "../../templates/member",
        *(f"../../templates/member/addons/{n}" for n in BUILT_IN[:2]),
    ]
    write("members/velo/kustomization.yaml", {"namespace": "velo", "components": paths})
    done = krmfn("build")
    plain = krmfn(stdin=stream(member(addons=BUILT_IN[:2])))
    assert (essence(done.objects), done.err) == (essence(plain.objects), "")
