"""A Member with `namespaces`: what each gets, on which cluster, and under which budget."""

import os

import pytest

from support import config, krmfn, member, stream, thing, write

CLUSTERS = [{"name": "dev"}, {"name": "prod"}]
DEV, PROD = {"name": "velo-dev"}, {"name": "velo-prod"}
OWNER = {"kind": "Group", "name": "devs"}


def cpu(amount):
    return {"quota": {"requests.cpu": amount, "limits.cpu": "8"}}


def on(*clusters):
    return {"clusters": list(clusters)}


def build(entries, *flags, platform=None, env=None, **spec):
    write("platform.yaml", config("Platform", **(platform or {})))
    write("members/velo/member.yaml", member(namespaces=entries, **spec))
    return krmfn("build", *flags, **({"env": os.environ | env} if env else {}))


def by_namespace(done, kind):
    found = (item for item in done.objects if item["kind"] == kind)
    return {item["metadata"].get("namespace", item["metadata"]["name"]): item for item in found}


def test_an_entry_gives_what_a_member_of_that_name_would():
    settings = {"tier": "small", "owners": [OWNER], "allow": [{"from": "till"}]}
    alone = krmfn(stdin=stream(member("velo-dev", **settings)))
    listed = krmfn(stdin=stream(member(namespaces=[DEV | settings])))
    assert listed.out == alone.out.replace("member: velo-dev", "member: velo")


def test_an_entry_merges_maps_and_replaces_the_rest():
    prod = {"quota": {"pods": 5}, "labels": {"stage": "prod"}, "owners": [OWNER | {"name": "ops"}]}
    shared = {"quota": {"pods": 7, "secrets": 3}, "labels": {"team": "velo"}, "owners": [OWNER]}
    done = build([DEV, PROD | prod], **shared)
    hard = {name: one["spec"]["hard"] for name, one in by_namespace(done, "ResourceQuota").items()}
    assert [(one["pods"], one["secrets"]) for one in hard.values()] == [(7, 3), (5, 3)]
    labels = by_namespace(done, "Namespace")["velo-prod"]["metadata"]["labels"]
    assert (labels["team"], labels["stage"], labels["krmfn.dev/member"]) == ("velo", "prod", "velo")
    bindings = by_namespace(done, "RoleBinding").values()
    assert [[one["name"] for one in item["subjects"]] for item in bindings] == [["devs"], ["ops"]]


def test_each_error_is_reported_at_the_line_that_causes_it():
    text = """
        apiVersion: krmfn.dev/v1alpha1
        kind: Member
        metadata: {name: velo}
        spec:
          quota: {pods: many}
          namespaces:
            - name: velo-dev
              quota: {secrets: 3}
              colour: red
            - name: Velo_prod
            - name: velo-test
              allow: [{from: "a b"}]
    """
    done = krmfn("generate", write("member.yaml", text), "--format", "json")
    lines = {(one["tags"]["line"], one["field"]["path"]) for one in done.json["results"]}
    assert {line for line, _ in lines} == {"5", "9", "10", "12"}
    assert lines >= {
        ("9", "spec.namespaces[0].colour"),
        ("10", "spec.namespaces[1].name"),
        ("12", "spec.namespaces[2].allow[0].from"),
    }


@pytest.mark.parametrize(
    ("entries", "rule"),
    [
        ([], "invalid-config"),
        (["velo-dev"], "invalid-config"),
        ([{"tier": "small"}], "invalid-config"),
        ([DEV | {"clusters": []}], "invalid-config"),
        ([DEV | {"clusters": "dev"}], "invalid-config"),
        ([DEV | {"namespaces": [PROD]}], "invalid-config"),
        ([DEV, PROD | {"tier": "huge"}], "template-lacks-part"),
        ([DEV, DEV], "shared-namespace"),
        ([DEV | on("dev"), DEV | on("dev", "prod")], "shared-namespace"),
        ([DEV, {"name": "kube-system"}], "reserved-namespace"),
        ([DEV | on("Dev")], "unknown-cluster"),
    ],
)
def test_a_bad_list_is_rejected(entries, rule):
    done = build(entries, platform={"clusters": CLUSTERS})
    assert (done.code, done.out) == (1, "")
    assert {text for text in done.rules if text.startswith("error")} == {f"error {rule}"}


def test_ceilings_hold_for_the_sum_and_the_message_shows_each_share():
    platform = {"ceilings": {"requests.cpu": "4"}}
    assert build([DEV | cpu("1500m"), PROD | cpu("2500m")], platform=platform).err == ""
    done = build([DEV | cpu("1500m"), PROD | cpu("3")], platform=platform)
    assert done.rules == ["error quota-above-ceiling"]
    assert "4500m, above the ceiling of 4: velo-dev has 1500m, velo-prod has 3" in done.err


def test_each_cluster_has_its_own_budget():
    platform = {"ceilings": {"requests.cpu": "4"}, "clusters": CLUSTERS}
    entries = [DEV | cpu("2") | on("dev"), PROD | cpu("3") | on("prod")]
    assert build(entries, platform=platform).code == 0
    done = build([*entries, {"name": "velo-tools"} | cpu("2")], platform=platform)
    assert done.rules == ["error quota-above-ceiling", "info cluster-not-chosen"]
    assert "velo-prod has 3, velo-tools has 2 (on prod)" in done.err


def test_an_exception_names_the_member():
    waiver = {"member": "velo", "rule": "quota-above-ceiling", "reason": "x", "until": "2999-01-01"}
    platform = {"ceilings": {"requests.cpu": "4"}, "exceptions": [waiver]}
    done = build([DEV | cpu("3"), PROD | cpu("3")], platform=platform)
    assert done.rules == ["info quota-above-ceiling"]


def test_rendered_output_is_held_to_the_same_budget():
    entries = [DEV | cpu("3") | on("dev"), PROD | cpu("3") | on("prod"), {"name": "velo-ci"}]
    rendered = build(entries, platform={"clusters": CLUSTERS}).out
    for ceiling, rules in (("4", []), ("3", ["error quota-above-ceiling"] * 2)):
        settings = {"clusters": CLUSTERS, "ceilings": {"requests.cpu": ceiling}}
        write("platform.yaml", config("Platform", **settings))
        assert krmfn("validate", "--platform", "platform.yaml", stdin=rendered).rules == rules


def test_a_chosen_cluster_gets_only_its_own_namespaces():
    entries, platform = [DEV | on("dev"), PROD | on("prod"), {"name": "ci"}], {"clusters": CLUSTERS}
    done = build(entries, "--cluster", "prod", platform=platform)
    assert (list(by_namespace(done, "Namespace")), done.err) == (["velo-prod", "ci"], "")
    assert build(entries, platform=platform, env={"KRMFN_CLUSTER": "prod"}).out == done.out
    assert krmfn("generate", "members/velo/member.yaml", "--cluster", "prod").out == done.out
    everything = build(entries, platform=platform)
    assert len(by_namespace(everything, "Namespace")) == 3
    assert everything.rules == ["info cluster-not-chosen"]


def test_one_name_can_have_other_settings_on_each_cluster():
    entries = [{"name": "velo"} | on("dev") | cpu("1"), {"name": "velo"} | on("prod") | cpu("3")]
    for cluster, amount in (("dev", "1"), ("prod", "3")):
        done = build(entries, "--cluster", cluster, platform={"clusters": CLUSTERS})
        assert done.one("ResourceQuota")["spec"]["hard"]["requests.cpu"] == amount
    assert krmfn("build").rules == ["error cluster-not-chosen"]


def test_two_members_can_share_a_name_only_on_different_clusters():
    for cluster, rules in (("prod", []), ("dev", ["error shared-namespace"])):
        write("members/cafe/member.yaml", member("cafe", namespaces=[DEV | on(cluster)]))
        done = build([DEV | on("dev")], "--cluster", "dev", platform={"clusters": CLUSTERS})
        assert done.rules == rules


def test_two_members_cannot_have_one_name():
    write("members/other.yaml", member(namespaces=[PROD]))
    done = build([DEV])
    assert done.rules == ["error member-defined-twice"]


@pytest.mark.programs
def test_two_kustomizations_cannot_expand_members_of_one_name():
    function = {"annotations": {"config.kubernetes.io/function": "exec: {path: krmfn}"}}
    for entry in (DEV, PROD):
        asked = member(namespaces=[entry])
        write(
            f"members/{entry['name']}/member.yaml",
            asked | {"metadata": {"name": "velo", **function}},
        )
        write(f"members/{entry['name']}/kustomization.yaml", {"generators": ["member.yaml"]})
    assert "error member-defined-twice" in krmfn("build").rules


def test_allow_can_name_a_sibling():
    build([DEV, PROD | {"allow": [{"from": "velo-dev"}]}])
    policies = by_namespace(krmfn("build"), "NetworkPolicy")
    assert ["velo-dev" in str(one["spec"]) for one in policies.values()] == [False, True]
    entries = [DEV | on("dev"), PROD | on("prod") | {"allow": [{"from": "velo-dev"}]}]
    done = build(entries, "--cluster", "prod", platform={"clusters": CLUSTERS})
    assert done.rules == ["warning entry-matches-nothing"]


def test_a_manifest_goes_where_its_folder_or_itself_says_or_else_to_all():
    write("members/velo/velo-prod/apps/a.yaml", thing("ConfigMap", "by-folder"))
    write("members/velo/extra/b.yaml", thing("ConfigMap", "by-name", "velo-dev"))
    write("members/velo/c.yaml", thing("ConfigMap", "shared"))
    maps = (item["metadata"] for item in build([DEV, PROD]).objects if item["kind"] == "ConfigMap")
    assert sorted((one["namespace"], one["name"]) for one in maps) == [
        ("velo-dev", "by-name"),
        ("velo-dev", "shared"),
        ("velo-prod", "by-folder"),
        ("velo-prod", "shared"),
    ]


@pytest.mark.parametrize(
    ("entries", "path", "namespace", "rules"),
    [
        ([DEV, PROD], "velo-prd/a.yaml", None, ["error unknown-namespace-folder"]),
        ([DEV, PROD], "Velo-Prod/a.yaml", None, ["error unknown-namespace-folder"]),
        ([DEV], "velo-prod/a.yaml", None, ["error unknown-namespace-folder"]),
        ([DEV], "apps/a.yaml", None, []),
        ([DEV, PROD], "velo-dev/a.yaml", "velo-prod", ["error foreign-namespace"]),
        ([DEV, PROD], "a.yaml", "velo", ["error foreign-namespace"]),
    ],
)
def test_a_manifest_never_goes_to_a_namespace_that_was_not_meant(entries, path, namespace, rules):
    write(f"members/velo/{path}", thing("ConfigMap", namespace=namespace))
    assert build(entries).rules == rules
