import csv
import io

import pytest

from support import config, json_patch, krmfn, member, thing, write
from support.gitops import namespace, quota

DEVS, OPS = ({"kind": "Group", "name": name} for name in ("devs", "ops"))
EXCEPTION = {"member": "velo", "rule": "quota-key-locked", "reason": "till", "until": "2020-01-01"}


@pytest.fixture
def teams():
    platform = config(
        "Platform",
        clusters=[{"name": "dev"}, {"name": "prod"}],
        ceilings={"cpu": "4"},
        overrides=[{"members": ["ml-*"], "ceilings": {"cpu": "16", "requests.storage": "1Ti"}}],
        exceptions=[EXCEPTION],
    )
    namespaces = [
        {"name": "velo-dev", "clusters": ["dev"], "expires": "2020-02-02"},
        {
            "name": "velo-prod",
            "clusters": ["prod"],
            "quota": {"requests.cpu": "2"},
            "owners": [OPS],
        },
        {"name": "velo-tools"},
    ]
    write("platform.yaml", platform)
    write("members/velo/member.yaml", member(owners=[DEVS], namespaces=namespaces))
    pinned = [{"name": "ml-a", "clusters": ["dev"]}]
    write("members/ml-a/member.yaml", member("ml-a", namespaces=pinned, expires="2999-01-01"))


def listed(*flags):
    done = krmfn("member", "list", "--format", "json", *flags)
    return {one["name"]: one for one in done.json["members"]}


def csv_rows():
    return list(csv.DictReader(io.StringIO(krmfn("member", "list", "--format", "csv").out)))


def test_json_has_each_namespace_and_each_clusters_budget(teams):
    velo = listed()["velo"]
    assert velo["namespaces"] == [
        {
            "name": "velo-dev",
            "clusters": ["dev"],
            "owners": ["Group:devs"],
            "expires": "2020-02-02",
        },
        {"name": "velo-prod", "clusters": ["prod"], "owners": ["Group:ops"], "expires": None},
        {
            "name": "velo-tools",
            "clusters": ["dev", "prod"],
            "owners": ["Group:devs"],
            "expires": None,
        },
    ]
    budgets = [
        (one["cluster"], one["used"]["requests.cpu"], one["ceilings"]) for one in velo["budget"]
    ]
    assert budgets == [("dev", "2", {"requests.cpu": "4"}), ("prod", "3", {"requests.cpu": "4"})]
    assert (velo["status"], velo["expires"]) == ("expired", "2020-02-02")
    assert velo["exceptions"] == [
        {"rule": "quota-key-locked", "reason": "till", "until": "2020-01-01", "expired": True}
    ]


def test_the_table_has_a_line_for_each_member_and_cluster(teams):
    done = krmfn("member", "list", "--format", "table")
    assert (done.code, done.err) == (0, "")
    assert [" ".join(line.split()) for line in done.out.splitlines()] == [
        "member status clusters namespaces owners budget expires exceptions",
        "ml-a ok dev ml-a - requests.cpu 1 of 16, requests.storage no limit of 1Ti 2999-01-01 -",
        "velo expired dev velo-dev, velo-tools Group:devs requests.cpu 2 of 4 "
        "velo-dev: 2020-02-02 quota-key-locked ended on 2020-01-01",
        "velo ok prod velo-prod, velo-tools Group:ops, Group:devs requests.cpu 3 of 4 "
        "- quota-key-locked ended on 2020-01-01",
    ]


def test_csv_has_one_row_for_each_member(teams):
    assert [(row["member"], row["budget"]) for row in csv_rows()][1:] == [
        ("velo", "dev: requests.cpu 2 of 4; prod: requests.cpu 3 of 4")
    ]


def test_one_cluster_has_only_its_own(teams, monkeypatch):
    monkeypatch.chdir("members/velo")
    (velo,) = listed("--cluster", "prod").values()
    assert [one["name"] for one in velo["namespaces"]] == ["velo-prod", "velo-tools"]
    assert (velo["clusters"], velo["status"]) == (["prod"], "ok")
    done = krmfn("member", "list", "--cluster", "prd")
    assert (done.code, 'did you mean "prod"' in done.err) == (2, True)


def test_a_member_that_cannot_be_read_is_listed_as_broken(teams):
    write("members/a/member.yaml", "kind: [")
    write("members/b/member.yaml", member("b", quota={"requests.memory": "1GB"}))
    write("members/c/member.yaml", member("c", expires="soon"))
    done = krmfn("member", "list", "--format", "json", "--cluster", "prod")
    statuses = {one["name"]: one["status"] for one in done.json["members"]}
    assert statuses == dict.fromkeys("abc", "broken") | {"velo": "ok"}
    rules = ["error invalid-config", "error invalid-quantity", "error yaml-syntax"]
    assert (done.code, done.rules) == (1, rules)


def test_no_cell_becomes_a_formula_or_a_second_row():
    texts = ["=1+1", "+1", "-1", "@A1", "  =1", "\t=1", "\r=1", "a\n=1", "a;=1", "\uff1d1", '"=1']
    for index, text in enumerate(texts):
        write(f"members/m{index:02}/member.yaml", member(f"m{index:02}", description=text))
    write("members/=cmd/member.yaml", "kind: [")
    rows = csv_rows()
    assert rows[0]["member"] == "'=cmd"
    assert [row["description"] for row in rows[1:]] == [
        *("'=1+1", "'+1", "'-1", "'@A1", "'  =1", "\\t=1", "\\r=1", "a\\n=1", "a;'=1"),
        *("'\uff1d1", "'\"=1"),
    ]
    assert [one["description"] for one in listed().values()][1:] == texts


def test_control_characters_stay_text_in_the_table():
    write("members/velo/member.yaml", member(owners=[{"kind": "User", "name": "a\x1b[2J\nb"}]))
    _, line = krmfn("member", "list").out.splitlines()
    assert "User:a\\x1b[2J\\nb" in line


@pytest.mark.programs
def test_the_kustomize_form_is_listed(repo):
    head = {"components": ["../../templates/member"]}
    patch = json_patch("ResourceQuota", ("replace", "/spec/hard/requests.cpu", "3"))
    write("members/a/kustomization.yaml", head | {"namespace": "a", "patches": [patch]})
    write("members/b/kustomization.yaml", head | {"namespace": "b", "namePrefix": "x-"})
    write("members/c/kustomization.yaml", {"resources": ["gone.yaml"]})
    found = listed()
    assert [one["status"] for one in found.values()] == ["ok", "ok", "broken"]
    assert [found[name]["budget"][0]["used"]["requests.cpu"] for name in "ab"] == ["3", "1"]


def test_units_that_are_members_are_listed():
    role = {"kind": "ClusterRole", "name": "admin"}
    write("repo/live/velo/a.yaml", [namespace("velo"), quota(pods="4")])
    write("repo/live/velo/b.yaml", thing("RoleBinding", roleRef=role, subjects=[DEVS]))
    write("repo/test/velo/a.yaml", [namespace("velo"), quota(pods="2")])
    write("repo/infra/dns/a.yaml", namespace("dns"))
    entries = [{"path": f"{name}/*", "cluster": name, "member": True} for name in ("live", "test")]
    write("repo/platform.yaml", config("Platform", units=[*entries, {"path": "infra/*"}]))
    (velo,) = listed("--repo", "repo").values()
    assert [(one["cluster"], one["used"]) for one in velo["budget"]] == [
        ("live", {"pods": "4"}),
        ("test", {"pods": "2"}),
    ]
    assert velo["owners"] == ["Group:devs"]


def test_another_folder_is_refused():
    done = krmfn("member", "list")
    assert (done.code, "is no platform repo" in done.err) == (2, True)
