"""A change may not reach further past a namespace than before, nor choose weaker guards."""

import pytest

from support import config, member, thing
from support.gitops import messages, problems, reviewed
from support.isolation import application, cilium, ingress, pod, rollout

pytestmark = pytest.mark.programs

ENFORCE = "pod-security.kubernetes.io/enforce"
NODES = "scheduler.alpha.kubernetes.io/node-selector"
APP = "members/velo/app.yaml"


def repo(**platform):
    return {"platform.yaml": config("Platform", **platform), "members/velo/member.yaml": member()}


def mounting(path, image="a:1"):
    return pod({"image": image}, volumes=[{"name": "node", "hostPath": {"path": path}}])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (mounting("/var/log"), mounting("/var/log", "a:2"), []),
        (mounting("/var/log"), mounting("/"), ["host-access"]),
        (
            pod({"image": "a:1"}, hostPID=True, hostIPC=True),
            pod({"image": "a:1"}, hostPID=True),
            [],
        ),
        (rollout({"image": "a:1"}), rollout({"image": "a:2"}), []),
        (rollout({"image": "a:1"}), rollout({"image": "a:latest"}), ["no-latest-tag"]),
        (rollout({"image": "a:1"}), rollout({"image": "a:1"}, hostPID=True), ["host-access"]),
        (
            cilium(ingress=[{"fromEntities": ["host"]}]),
            cilium(ingress=[{"fromEntities": ["all"]}]),
            ["other-network-policy"],
        ),
        (application("velo", "cafe"), application("velo", "kube-system"), ["controller-rights"]),
    ],
)
def test_an_old_finding_hides_no_new_reach(old, new, expected):
    base = repo(rules={"no-latest-tag": True}) | {APP: old}
    assert problems(reviewed(base, {APP: new})) == expected


def test_an_unchanged_members_hostname_is_taken():
    base = repo() | {"members/cafe/member.yaml": [member("cafe"), ingress()]}
    assert "hostname-taken" in problems(reviewed(base, {APP: ingress()}))


def guards(level="restricted", nodes="pool=members", ports="0", pods=None, size="small"):
    metadata = {"labels": {ENFORCE: level, "size": size}, "annotations": {NODES: nodes}}
    return [
        thing("Namespace", metadata=metadata),
        thing("ResourceQuota", spec={"hard": {"services.nodeports": ports}}),
        thing("NetworkPolicy", spec={"podSelector": {"matchLabels": pods} if pods else {}}),
    ]


@pytest.mark.parametrize(
    ("other", "lost"),
    [
        (guards(level="baseline"), "from restricted to baseline"),
        (guards(nodes="pool=system"), NODES),
        (guards(ports="5"), "services.nodeports is locked at 0"),
        (guards(pods={"app": "a"}), "podSelector is narrowed"),
        (guards(size="large"), None),
    ],
)
def test_another_template_may_not_guard_less(other, lost):
    def choosing(name):
        return {"members/velo/member.yaml": member(template=f"../../templates/{name}")}

    templates = {"templates/first/all.yaml": guards(), "templates/other/all.yaml": other}
    report = reviewed(repo() | templates | choosing("first"), choosing("other"))
    assert problems(report) == ["guard-weakened"] * bool(lost)
    assert lost is None or lost in messages(report)


def test_another_tier_may_not_guard_less():
    def choosing(**tier):
        return {"members/velo/member.yaml": member(template="../../templates/own", **tier)}

    looser = thing("Namespace", metadata={"labels": {ENFORCE: "privileged"}})
    template = {"templates/own/all.yaml": guards(), "templates/own/tiers/loose.yaml": looser}
    report = reviewed(repo() | template | choosing(), choosing(tier="loose"))
    assert problems(report) == ["guard-weakened"]


def folder(labels=None, **annotations):
    metadata = {"labels": labels or {}, "annotations": annotations}
    return {"teams/velo/namespace.yaml": thing("Namespace", "velo", metadata=metadata)}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (folder(chat="bikes"), folder(chat="cycles"), []),
        (folder(**{NODES: "pool=members"}), folder(), ["namespace-setting"]),
        (
            {},
            folder({ENFORCE: "privileged"}) | {"teams/velo/a.yaml": pod(hostPID=True)},
            ["host-access"],
        ),
        (folder(), {"teams/velo/a.yaml": ingress()}, ["hostname-taken"]),
    ],
)
def test_a_folder_with_no_template(old, new, expected):
    base = {
        "platform.yaml": config("Platform", units=[{"path": "teams/*", "member": True}]),
        "teams/cafe/all.yaml": [thing("Namespace", "cafe"), ingress()],
    }
    found = problems(reviewed(base | old, new))
    assert [rule for rule in found if rule != "broken-reference"] == expected
