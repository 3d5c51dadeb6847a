"""The review of members with several namespaces, on several clusters."""

import pytest

from support import config, krmfn, member, stream, thing
from support.gitops import (
    answer,
    application_set,
    directories,
    messages,
    plan,
    problems,
    reviewed,
    settings,
    units,
)

pytestmark = pytest.mark.programs

FILE = "members/velo/member.yaml"
DEV, PROD = {"name": "velo-dev", "clusters": ["dev"]}, {"name": "velo-prod", "clusters": ["prod"]}
TOOLS = {"name": "velo-tools"}
PRESERVE = {"preserveResourcesOnDeletion": True}
CLAIM = thing(
    "PersistentVolumeClaim",
    "data",
    spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
)


def platform(*names, **spec):
    clusters = [
        {"name": name, "server": f"https://{name}.example", "capacity": {"cpu": "10"}}
        for name in names or ("dev", "prod")
    ]
    return {"platform.yaml": config("Platform", clusters=clusters, **spec)}


def velo(*entries, **spec):
    return {FILE: member(namespaces=list(entries), **spec)}


def cpu(amount):
    return {"quota": {"requests.cpu": amount, "limits.cpu": "8"}}


def steps(report, kind="Namespace"):
    found = (step for step in report["plan"] if step["kind"] == kind)
    return sorted(
        f"{one['action']} {one['namespace'] or one['name']} {one['cluster']}" for one in found
    )


def effects(report, section):
    found = (one for one in report["effects"] if one["section"] == section)
    return [f"{' '.join(one['members']) or one['cluster']} {one['text']}" for one in found]


def deployer(*clusters, path="rendered/{}/*", env=None):
    """One ApplicationSet for each cluster."""
    sets = []
    for cluster in clusters:
        item = application_set(
            directories(path.format(cluster)), name="{{path.basename}}." + cluster
        )
        item["metadata"]["name"] = cluster
        spec = item["spec"]["template"]["spec"]
        spec["destination"] = {"server": f"https://{cluster}.example"}
        if env is not None:
            entries = [{"name": name, "value": cluster} for name in env]
            spec["source"]["plugin"] = {"name": "krmfn", "env": entries}
        sets.append(item)
    return {"apps/members.yaml": sets}


DEPLOYERS = {
    "none": {},
    "branch": deployer("dev", "prod"),
    "plugin": deployer("dev", "prod", path="members/*", env=["KRMFN_CLUSTER"]),
}


@pytest.fixture(params=DEPLOYERS)
def repo(request):
    return platform(ceilings={"requests.cpu": "4"}) | DEPLOYERS[request.param]


def test_a_new_team_is_planned_for_each_cluster(repo):
    base = repo | {"members/cafe/member.yaml": member("cafe")}
    report = reviewed(base, velo(DEV, PROD | {"allow": [{"from": "velo-tools"}]}, TOOLS))
    assert report["verdict"] == "accept", messages(report)
    assert steps(report) == [
        "create velo-dev dev",
        "create velo-prod prod",
        "create velo-tools dev",
        "create velo-tools prod",
    ]
    assert report["members"] == [{"name": "velo", "change": "added"}]
    assert effects(report, "Capacity") == [
        "dev requests.cpu 1 → 3 of 10 (30%)",
        "dev limits.cpu 2 → 6 of 10 (60%)",
        "prod requests.cpu 1 → 3 of 10 (30%)",
        "prod limits.cpu 2 → 6 of 10 (60%)",
    ]


def test_a_change_to_one_entry_touches_only_its_cluster(repo):
    report = reviewed(repo | velo(DEV, PROD), velo(DEV, PROD | cpu("2")))
    assert (report["verdict"], len(report["plan"])) == ("accept", 1)
    assert steps(report, "ResourceQuota") == ["update velo-prod prod"]
    assert all(text.startswith("velo-prod ") for text in effects(report, "Quota"))


def test_taking_an_entry_away_deletes_its_namespace(repo):
    base = repo | velo(DEV, PROD, TOOLS) | {"members/velo/velo-prod/claim.yaml": CLAIM}
    report = reviewed(base, velo(DEV, TOOLS) | {"members/velo/velo-prod/claim.yaml": None})
    assert (problems(report), report["deletes"]) == (["namespace-deleted"], ["velo-prod"])
    assert "velo no longer asks for it on prod" in messages(report)
    assert "velo-prod its data is in data" in effects(report, "Deletions")
    assert {step["cluster"] for step in report["plan"]} == {"prod"}


def test_an_agreed_deletion_of_an_entry_is_not_rejected():
    base = platform(retire=["velo-tools"]) | velo(DEV, TOOLS)
    report = reviewed(base, velo(DEV))
    assert report["verdict"] != "reject"
    assert steps(report) == ["delete velo-tools dev", "delete velo-tools prod"]


def test_leaving_a_cluster_deletes_the_namespace_there():
    report = reviewed(platform() | velo(TOOLS), velo(TOOLS | {"clusters": ["dev"]}))
    assert steps(report) == ["delete velo-tools prod", "update velo-tools dev"]
    assert problems(report) == ["namespace-deleted"]


def test_a_misspelt_cluster_is_an_error_and_no_deletion(repo):
    report = reviewed(repo | velo(DEV, PROD), velo(DEV, PROD | {"clusters": ["prdo"]}))
    assert (problems(report), report["plan"]) == (["unknown-cluster"], [])
    assert 'did you mean "prod"' in messages(report)


def test_listing_a_members_one_namespace_changes_nothing():
    base = {FILE: member(), "members/velo/app.yaml": settings()}
    report = reviewed(base, velo({"name": "velo"}))
    assert (report["verdict"], report["plan"]) == ("accept", [])


def test_a_list_that_leaves_out_the_members_own_name_deletes_that_namespace():
    report = reviewed({FILE: member()}, velo({"name": "velo-dev"}))
    assert (report["verdict"], report["deletes"]) == ("reject", ["velo"])


def test_the_budget_is_judged_on_each_cluster_apart():
    base = platform(ceilings={"requests.cpu": "4"}) | velo(DEV | cpu("7"), PROD, TOOLS)
    report = reviewed(base, velo(DEV | cpu("6"), PROD | cpu("4"), TOOLS))
    errors = [one["message"] for one in report["results"] if one["severity"] == "error"]
    assert errors == [
        "requests.cpu adds up to 5, above the ceiling of 4: velo-prod has 4, velo-tools has 1 "
        "(on prod)"
    ]


def test_a_refusal_on_one_cluster_fails_only_there():
    entries = [{"name": "velo", "clusters": [name]} for name in ("dev", "prod")]
    broken = entries[1] | {"labels": {"stage": "not valid"}}
    change = velo(entries[0] | {"labels": {"stage": "dev"}}, broken)
    report = reviewed(platform() | velo(*entries), change)
    assert steps(report) == ["fail velo prod", "update velo dev"]


def test_a_namespace_that_passes_to_another_member_is_no_new_one():
    owners = [{"kind": "Group", "name": "cafe"}]
    base = velo({"name": "velo"}, TOOLS) | {"members/cafe/member.yaml": member("cafe")}
    cafe = member("cafe", namespaces=[{"name": "cafe"}, TOOLS | {"owners": owners}])
    report = reviewed(base, velo({"name": "velo"}) | {"members/cafe/member.yaml": cafe})
    assert (problems(report), report["deletes"]) == (["access-changed"], [])


def test_a_chosen_cluster_limits_the_plan():
    report = reviewed(platform() | velo(DEV), velo(DEV, TOOLS), "--cluster", "prod")
    assert steps(report) == ["create velo-tools prod"]


def test_listing_clusters_for_the_first_time_moves_nothing():
    report = reviewed({FILE: member(), "platform.yaml": config("Platform")}, platform())
    assert (problems(report), report["plan"]) == (["platform-changed"], [])


def test_a_new_cluster_gets_the_namespaces_that_name_none():
    report = reviewed(platform() | velo(DEV, TOOLS), platform("dev", "prod", "edge"))
    assert (report["verdict"], steps(report)) == ("attention", ["create velo-tools edge"])
    assert "this affects velo" in messages(report)


def test_a_cluster_that_no_application_set_covers_is_reported():
    report = reviewed(platform() | deployer("dev") | velo(DEV), velo(DEV, PROD))
    assert (problems(report), report["plan"]) == (["member-not-deployed"], [])
    assert "deploys members/velo to prod" in messages(report)


def test_a_plugin_that_is_not_told_its_cluster_is_reported():
    base = platform() | deployer("dev", path="members/*", env=[]) | velo(DEV)
    report = reviewed(base, velo(DEV, PROD))
    assert "wrong-cluster" in problems(report)
    assert "velo-prod is for prod, but the ApplicationSet dev deploys it to dev" in messages(report)


def test_an_application_set_from_before_the_clusters_is_reported():
    base = {FILE: member(), "platform.yaml": config("Platform")} | deployer(
        "dev", path="rendered/*"
    )
    report = reviewed(base, platform())
    assert (report["deletes"], report["orphans"]) == ([], [])
    assert "reads rendered/velo, which is no longer updated" in messages(report)


def test_units_lists_a_member_on_each_of_its_clusters():
    reviewed(platform() | DEPLOYERS["branch"] | velo(DEV), {})
    assert {name: unit["cluster"] for name, unit in units().items()} == {"velo.dev": "dev"}


def test_an_application_that_loses_its_published_folder_prunes_nothing():
    sets = DEPLOYERS["branch"]["apps/members.yaml"]
    kept = [one | {"spec": one["spec"] | {"syncPolicy": PRESERVE}} for one in sets]
    report = reviewed(platform() | {"apps/members.yaml": kept} | velo(DEV, PROD), velo(DEV))
    assert {step["action"] for step in report["plan"] if step["kind"] != "Application"} == {
        "orphan"
    }
    assert (report["verdict"], report["orphans"]) == ("reject", ["velo-prod"])


@pytest.mark.parametrize(("severity", "verdict"), [("error", "reject"), ("info", "accept")])
def test_an_override_weighs_the_effects_on_each_of_a_members_namespaces(severity, verdict):
    overrides = [{"members": ["velo"], "severities": {"access-changed": severity}}]
    owners = {"owners": [{"kind": "Group", "name": "ops"}]}
    report = reviewed(platform(overrides=overrides) | velo(DEV, PROD), velo(DEV, PROD | owners))
    assert report["verdict"] == verdict


def adopted(*groups):
    """The files of a member's namespace, as a plain folder has them."""
    owners = [{"kind": "Group", "name": name} for name in groups]
    return {"namespaces/velo/all.yaml": krmfn(stdin=stream(member(owners=owners))).out}


@pytest.mark.parametrize(("owner", "found"), [("devs", []), ("others", ["access-changed"])])
def test_a_folder_that_becomes_a_member_is_compared_with_what_it_was(owner, found):
    change = {FILE: member(owners=[{"kind": "Group", "name": owner}])}
    report = reviewed(adopted("devs"), change | {"namespaces/velo/all.yaml": None})
    assert (problems(report), report["deletes"]) == (found, [])


@pytest.mark.parametrize(("has_members", "verdict"), [(False, "attention"), (True, "reject")])
def test_only_the_merge_that_makes_a_platform_repo_brings_its_own_rules(has_members, verdict):
    base = {"members/cafe/member.yaml": member("cafe")} if has_members else {"README.md": "Ours."}
    change = {FILE: member(quota={"services.nodeports": 1})}
    report = reviewed(base, change | {"platform.yaml": config("Platform", locked=[])})
    assert report["verdict"] == verdict


def test_committed_output_that_an_overlay_includes_must_follow_its_member():
    overlay = {"prod/kustomization.yaml": {"resources": ["../rendered/velo"]}}
    index = {"rendered/velo/kustomization.yaml": {"resources": ["krmfn.yaml"]}}
    output = {"rendered/velo/krmfn.yaml": krmfn(stdin=stream(member())).out}
    report = reviewed({FILE: member()} | overlay | index | output, {FILE: member(**cpu("2"))})
    assert (problems(report), report["plan"]) == (["stale-output"], [])
    krmfn("build", "--out", "rendered")
    report = answer()
    assert (report["verdict"], plan(report)) == ("accept", ["update ResourceQuota velo/member"])


def test_the_report_names_each_new_namespace_under_its_cluster():
    reviewed(platform() | DEPLOYERS["branch"], velo(DEV, PROD))
    lines = krmfn("review", "--base", "main").out.splitlines()
    for cluster in ("dev", "prod"):
        title = next(index for index, line in enumerate(lines) if line.startswith(f"{cluster} "))
        assert lines[title + 1].startswith(f"  + Namespace velo-{cluster}, ")


def test_marking_a_binding_as_the_owners_gives_nobody_access():
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    subjects = [{"kind": "ServiceAccount", "name": "robot", "namespace": "velo"}]
    plain, marked = (
        {
            "a/b.yaml": thing(
                "RoleBinding", "team", "velo", metadata=metadata, roleRef=role, subjects=subjects
            )
        }
        for metadata in ({}, {"annotations": {"krmfn.dev/owners": "true"}})
    )
    report = reviewed(plain, marked)
    assert (report["verdict"], plan(report)) == ("accept", ["update RoleBinding velo/team"])
