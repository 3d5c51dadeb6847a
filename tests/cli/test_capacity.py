import pytest

from support import CASES, config, krmfn, member, write
from support.gitops import namespace, quota


def capacity(*flags, **spec):
    write("platform.yaml", config("Platform", **spec))
    write("members/a/member.yaml", member("a", quota={"requests.cpu": "1500m"}))
    write("members/b/member.yaml", member("b", quota={"cpu": "500m"}))
    return krmfn("capacity", *flags)


@pytest.mark.programs
def test_the_sums_of_a_repo_in_the_plain_form():
    done = krmfn("capacity", CASES / "platform", "--format", "json")
    sums = {
        "requests.cpu": "3",
        "requests.memory": "2Gi",
        "limits.cpu": "4",
        "limits.memory": "4Gi",
    }
    assert (done.code, done.err) == (0, "")
    assert done.json["totals"].items() >= sums.items()


def test_the_table_has_each_member_the_sum_and_a_bar():
    rows = [line.split() for line in capacity(capacity={"cpu": 8}).out.splitlines()]
    assert [row[:2] for row in rows[1:4]] == [["a", "1500m"], ["b", "500m"], ["(sum)", "2"]]
    assert rows[5][:6] == ["requests.cpu", "█" * 5 + "░" * 15, "25%", "2", "of", "8"]


@pytest.mark.parametrize(
    ("spec", "rules"),
    [
        ({}, []),
        ({"capacity": {"cpu": 4}}, []),
        ({"capacity": {"cpu": 2}}, ["info limits-overcommitted"]),
        ({"capacity": {"cpu": 2}, "overcommit": {"limits": 2}}, []),
        ({"capacity": {"cpu": 2}, "overcommit": {"limits": 1.9}}, ["error over-capacity"]),
        ({"capacity": {"cpu": "1999m"}}, ["error over-capacity", "info limits-overcommitted"]),
        ({"capacity": {"pods": 19}}, ["error over-capacity"]),
    ],
)
def test_requests_must_fit_and_limits_may_be_overcommitted(spec, rules):
    done = capacity("--format", "json", **spec)
    assert (done.rules, done.code) == (rules, "error over-capacity" in rules)
    assert done.json["totals"]["requests.cpu"] == "2"


def test_no_sum_is_given_that_would_leave_a_member_out():
    write("members/c/member.yaml", member("c", quota={"requests.memory": "1GB"}))
    done = capacity()
    assert (done.code, done.out, done.rules) == (1, "", ["error invalid-quantity"])


def two_clusters(*flags):
    clusters = [{"name": "dev", "capacity": {"cpu": 2}}, {"name": "prod"}, {"name": "spare"}]
    write("platform.yaml", config("Platform", capacity={"cpu": 64}, clusters=clusters))
    namespaces = [
        {"name": "velo", "clusters": ["dev"], "quota": {"requests.cpu": "2"}},
        {"name": "velo", "clusters": ["prod"], "quota": {"requests.cpu": "500m"}},
        {"name": "velo-tools", "clusters": ["dev", "prod"]},
    ]
    write("members/velo/member.yaml", member(namespaces=namespaces))
    return krmfn("capacity", *flags)


def test_each_cluster_has_its_own_namespaces_and_capacity():
    done = two_clusters("--format", "json")
    totals = {one["name"]: one["totals"].get("requests.cpu") for one in done.json["clusters"]}
    assert totals == {"dev": "3", "prod": "1500m", "spare": None}
    assert (done.code, done.rules) == (1, ["error over-capacity", "info limits-overcommitted"])
    assert "the largest is 2, of velo (on dev)" in done.err
    (velo,) = done.json["members"]
    assert (velo["name"], velo["quota"]) == ("velo", done.json["totals"])
    assert [one["name"] for one in velo["namespaces"]] == [
        "velo (dev)",
        "velo (prod)",
        "velo-tools",
    ]


def test_one_cluster_can_be_chosen():
    done = two_clusters("--cluster", "prod")
    rows = [line.split()[:3] for line in done.out.splitlines()]
    assert (done.code, done.err) == (0, "")
    assert rows[:4] == [
        ["cluster", "prod"],
        ["member", "namespace", "requests.cpu"],
        ["velo", "velo", "500m"],
        ["velo", "velo-tools", "1"],
    ]
    assert ("1500m of 64" in done.out, "cluster dev" in done.out) == (True, False)


def test_a_namespace_that_two_unlisted_clusters_have_counts_for_both():
    for cluster, pods in (("live", "4"), ("test", "2")):
        write(f"{cluster}/velo/a.yaml", [namespace("velo"), quota(pods=pods)])
    entries = [{"path": f"{name}/*", "cluster": name} for name in ("live", "test")]
    write("platform.yaml", config("Platform", units=entries))
    assert krmfn("capacity", "--format", "json").json["members"] == [
        {"name": "velo (live)", "quota": {"pods": "4"}},
        {"name": "velo (test)", "quota": {"pods": "2"}},
    ]
