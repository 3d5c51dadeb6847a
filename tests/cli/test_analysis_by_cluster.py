"""`simulate` and `reach` for a member with several namespaces on several clusters."""

import pytest

from krmfn.cli.main import main
from krmfn.repo import desired_state
from support import config, krmfn, member, stream, workload, write

NAMESPACES = [
    {"name": "velo-dev", "clusters": ["dev"]},
    {
        "name": "velo-prod",
        "clusters": ["prod"],
        "allow": [{"from": "velo-tools", "ports": [80]}, {"from": "velo-dev"}],
    },
    {"name": "velo-tools"},
    {"name": "velo-db", "clusters": ["dev"], "allow": [{"from": "velo-tools"}]},
    {"name": "velo-db", "clusters": ["prod"], "quota": {"pods": "1"}},
]


@pytest.fixture(autouse=True)
def velo(in_empty_folder):
    write("platform.yaml", config("Platform", clusters=[{"name": "dev"}, {"name": "prod"}]))
    write("members/velo/member.yaml", member(namespaces=NAMESPACES))
    write("members/velo/velo-db/app.yaml", workload(replicas=2))


def admitted(*arguments):
    objects = krmfn("simulate", *arguments, "--format", "json").json["objects"]
    return {one["cluster"]: one["admitted"] for one in objects if one["kind"] == "Deployment"}


def test_each_cluster_is_simulated_with_its_own_namespaces():
    assert admitted("members/velo") == {"dev": 2, "prod": 1}
    assert "(on prod) [not-admitted]" in krmfn("simulate", ".").err


@pytest.mark.parametrize("command", [["simulate", "."], ["reach"]])
def test_the_repo_is_built_once_for_all_clusters(command, monkeypatch, capfd):
    calls, build = [], desired_state.build
    monkeypatch.setattr(desired_state, "build", lambda *given: calls.append(1) or build(*given))
    main(command)
    assert "on prod" in capfd.readouterr().out
    assert len(calls) == 1


def test_one_cluster_can_be_simulated():
    assert admitted(".", "--cluster", "dev") == {"dev": 2}
    done = krmfn("simulate", "members/velo/member.yaml", "--cluster", "prod", "--format", "json")
    assert [one["name"] for one in done.json["namespaces"]] == [
        "velo-prod",
        "velo-tools",
        "velo-db",
    ]


def test_what_was_applied_before_is_that_of_the_same_cluster():
    assert admitted(".", "--cluster", "dev", "--before", ".") == {"dev": 2}
    done = krmfn("simulate", ".", "--cluster", "dev", "--before", ".")
    assert "velo-prod" not in done.out


def test_a_member_that_is_not_on_the_first_cluster_is_simulated():
    write(
        "members/cafe/member.yaml",
        member("cafe", namespaces=[{"name": "cafe", "clusters": ["prod"]}]),
    )
    done = krmfn("simulate", "members/cafe")
    assert (done.code, done.err) == (0, "")
    assert done.out.startswith("As Kubernetes 1.34 would admit it on prod:\n\nnamespace cafe\n")


def test_a_pipe_that_has_a_namespace_twice_needs_a_cluster():
    text = stream(member(namespaces=NAMESPACES))
    assert krmfn("simulate", stdin=text).rules == ["error cluster-not-chosen"]
    assert krmfn("simulate", "--cluster", "prod", stdin=text).code == 0


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ("velo-tools velo-prod", 0, "on prod, velo-tools can reach velo-prod on 80/TCP"),
        ("velo-prod velo-tools", 1, "on prod, velo-prod cannot reach velo-tools"),
        ("velo-dev velo-prod", 1, "velo-dev is only on dev, and velo-prod is only on prod"),
        ("velo-tools velo-prod --cluster dev", 1, "denied: velo-prod is only on prod"),
        ("velo-tools velo-db/fill", 1, "on dev, velo-tools can reach velo-db/fill"),
        ("velo-tools velo-db --cluster dev", 0, "on dev, velo-tools can reach velo-db"),
        ("kube-system velo-tools", 0, "on dev, prod, kube-system can reach velo-tools"),
    ],
)
def test_a_connection_must_be_allowed_on_each_cluster_that_has_both_ends(words, code, said):
    done = krmfn("reach", *words.split())
    assert (done.code, said in done.out) == (code, True), done.out


def test_the_overview_has_no_namespace_of_another_cluster():
    done = krmfn("reach", "--cluster", "prod", "--format", "json")
    (group,) = (one for one in done.json["groups"] if one["namespaces"] == ["velo-prod"])
    assert {"sources": ["velo-tools"], "ports": ["80/TCP"]} in group["from"]
    assert (group["clusters"], "velo-dev" in done.out) == (["prod"], False)
