"""An old finding stays old until a change makes it worse, and the review says what it blocks."""

import shutil

import pytest

from support import config, member, thing, workload, write
from support.git import review, start
from support.repos import TEMPLATE

pytestmark = pytest.mark.programs

EVERYONE = {"namespaceSelector": {}}


@pytest.fixture(autouse=True)
def platform(repo):
    shutil.rmtree("apps")
    write("members/velo/member.yaml", member(template=TEMPLATE))


def admins(*names):
    subjects = [{"kind": "Group", "name": name} for name in names]
    return thing("RoleBinding", roleRef={"kind": "ClusterRole", "name": "admin"}, subjects=subjects)


def role(*verbs):
    return thing(
        "Role",
        rules=[{"apiGroups": [""], "resources": ["limitranges"], "verbs": list(verbs)}],
    )


def opening(*ports, peer=EVERYONE):
    rule = {"from": [peer]} | ({"ports": [{"port": port} for port in ports]} if ports else {})
    return thing("NetworkPolicy", spec={"podSelector": {}, "ingress": [rule]})


def block(*exceptions):
    return opening(80, peer={"ipBlock": {"cidr": "10.0.0.0/8", "except": list(exceptions)}})


def pods(*images, replicas=1):
    containers = [{"name": image.partition(":")[0], "image": image} for image in images]
    return workload(replicas=replicas, pod={"containers": containers})


def new_findings():
    results = review().json["results"]
    return sorted(found["tags"]["rule"] for found in results if found["severity"] == "error")


@pytest.mark.parametrize(
    ("larger", "smaller", "rule"),
    [
        (admins("devs", "guests"), admins("devs"), "rbac-reaches-guards"),
        (role("create", "delete"), role("delete"), "rbac-reaches-guards"),
        (role("*"), role("delete"), "rbac-reaches-guards"),
        (
            opening(80),
            opening(80, peer={"namespaceSelector": {"matchLabels": {"a": "b"}}}),
            "ingress-opened",
        ),
        (opening(80, 443), opening(443), "ingress-opened"),
        (opening(), opening(443), "ingress-opened"),
        (block("10.1.0.0/16"), block("10.2.0.0/16", "10.1.0.0/16"), "ingress-opened"),
        (pods("a:1", replicas=12), pods("a:2", replicas=11), "not-admitted"),
        (pods("a:latest", "b:latest"), pods("b:latest", "a:1"), "no-latest-tag"),
    ],
)
@pytest.mark.parametrize("grows", [False, True])
def test_a_fault_may_shrink_and_may_not_grow(larger, smaller, rule, grows):
    write("platform.yaml", config("Platform", rules={"no-latest-tag": True}))
    write("members/velo/app.yaml", smaller if grows else larger)
    start()
    write("members/velo/app.yaml", larger if grows else smaller)
    assert new_findings() == ([rule] if grows else [])


def test_a_change_to_a_member_that_build_refuses_needs_attention():
    write("platform.yaml", config("Platform", rules={"run-as-non-root": True}))
    write("members/velo/app.yaml", pods("a:1"))
    start()
    write("members/velo/app.yaml", pods("a:2"))
    answer = review().json
    assert answer["verdict"] == "attention"
    assert [(found["severity"], found["tags"]["rule"]) for found in answer["results"]] == [
        ("info", "run-as-non-root"),
        ("warning", "change-not-built"),
    ]


def test_so_does_any_change_while_the_repo_is_over_its_capacity():
    write("platform.yaml", config("Platform", capacity={"cpu": "1"}))
    write("members/cafe/member.yaml", member("cafe", template=TEMPLATE))
    start()
    write("members/velo/app.yaml", pods("a:1"))
    (warning,) = (found for found in review().json["results"] if found["severity"] != "info")
    assert (warning["tags"]["rule"], "over-capacity" in warning["message"]) == (
        "change-not-built",
        True,
    )


def test_another_members_old_error_blocks_nothing():
    write("members/cafe/member.yaml", [member("cafe", template=TEMPLATE), admins("devs")])
    start()
    write("members/velo/app.yaml", pods("a:1"))
    assert review().json["verdict"] == "accept"


def test_enabling_a_rule_names_the_members_that_break_it():
    write("members/velo/app.yaml", pods("a:latest"))
    write("members/cafe/member.yaml", member("cafe", template=TEMPLATE))
    start()
    write("platform.yaml", config("Platform", rules={"no-latest-tag": True}))
    (effect,) = review().json["effects"]
    assert (effect["members"], "refuses no-latest-tag" in effect["text"]) == (["velo"], True)


def test_a_member_that_fails_to_render_frees_no_capacity():
    start()
    write("members/velo/member.yaml", "spec: {description: The shop")
    answer = review().json
    assert (answer["verdict"], answer["effects"]) == ("reject", [])


def test_an_exception_does_not_let_a_member_break_its_neighbour():
    exception = {"member": "velo", "rule": "unique-hostnames", "until": "2999-01-01", "reason": "a"}
    write(
        "platform.yaml",
        config("Platform", rules={"unique-hostnames": True}, exceptions=[exception]),
    )
    ingress = thing("Ingress", spec={"rules": [{"host": "shop.example"}]})
    write("members/cafe/member.yaml", [member("cafe", template=TEMPLATE), ingress])
    start()
    write("members/velo/app.yaml", ingress)
    assert new_findings() == ["unique-hostnames"]
