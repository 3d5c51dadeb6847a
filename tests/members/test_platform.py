import datetime

import pytest

from support import config, json_patch, krmfn, member, stream, thing, write

TEMPLATE = "../../templates/member"
TODAY = datetime.datetime.now(datetime.UTC).date()


def evaluate(*members, **spec):
    return krmfn("generate", stdin=stream([config("Platform", **spec), *members]))


def exception(days, rule="quota-key-locked", name="velo"):
    until = str(TODAY + datetime.timedelta(days))
    return {"member": name, "rule": rule, "reason": "the till", "until": until}


@pytest.mark.parametrize(
    ("resource", "spec", "rules"),
    [
        (member("kube-shop"), {}, ["reserved-namespace"]),
        (member("argocd"), {}, ["reserved-namespace"]),
        (member("argocd"), {"reserved": ["a"]}, []),
        (member("velo.shop"), {}, ["invalid-name"]),
        (member("v" * 64), {}, ["invalid-name"]),
        (member(quota={"pods": 20}), {"ceilings": {"pods": "20"}}, []),
        (member(quota={"pods": 21}), {"ceilings": {"pods": "20"}}, ["quota-above-ceiling"]),
        (
            member(quota={"requests.memory": "1025Mi"}),
            {"ceilings": {"memory": "1Gi"}},
            ["quota-above-ceiling"],
        ),
        (member(tier="large"), {"ceilings": {"requests.cpu": "3999m"}}, ["quota-above-ceiling"]),
        (
            member(patches=[json_patch("ResourceQuota", ("replace", "/spec/hard/pods", "1k"))]),
            {"ceilings": {"pods": 99}},
            ["quota-above-ceiling"],
        ),
        (member(quota={"services.loadbalancers": "1"}), {}, ["quota-key-locked"]),
        (member(quota={"services.loadbalancers": 0}), {}, []),
        (member(quota={"services.loadbalancers": "1"}), {"locked": []}, []),
        (member(quota={"secrets": "1"}), {"locked": ["secrets"]}, ["quota-key-locked"]),
        (member(quota={"count/deployments": "1"}), {}, ["quota-key-limits-nothing"]),
        (member(quota={"requests.memory": "512m"}), {}, ["unlikely-unit"]),
        (member(limits={"min": {"cpu": "-1"}}), {}, ["negative-amount"]),
        (member(limits={"default": {"cpu": "2"}}), {}, ["invalid-limit-range"]),
        (member(), {"templates": ["builtin:hardened"]}, ["template-not-allowed"]),
    ],
)
def test_the_rendered_objects_are_checked(resource, spec, rules):
    done = evaluate(resource, **spec)
    assert (done.rules, done.code) == ([f"error {rule}" for rule in rules], int(bool(rules)))


def test_two_members_cannot_share_a_namespace():
    assert evaluate(member(), member(tier="small")).rules == ["error shared-namespace"]


def test_a_ceiling_that_caps_nothing_warns():
    assert evaluate(member(), ceilings={"requests.storage": "9Gi"}).rules == [
        "warning ceiling-without-quota"
    ]


def test_the_quotas_must_fit_the_capacity():
    both = (member("a"), member("b"))
    assert evaluate(*both, capacity={"cpu": 2}).rules == []
    assert evaluate(*both, capacity={"memory": "2G"}).rules == ["error over-capacity"]
    assert evaluate(*both, capacity={"memory": "2G"}, overcommit={"requests": 1.1}).rules == []
    assert evaluate(*both, capacity={"cpu": 2}, overcommit={"limits": 1.5}).rules == [
        "error over-capacity"
    ]


@pytest.mark.parametrize(
    ("entry", "rules"),
    [
        (exception(1), ["info quota-key-locked"]),
        (exception(1) | {"until": "2999-01-01T00:00:00Z"}, ["info quota-key-locked"]),
        (exception(-1), ["error quota-key-locked", "warning exception-expired"]),
        (exception(1, name="other"), ["error quota-key-locked"]),
        (exception(1, rule="quota-above-ceiling"), ["error quota-key-locked"]),
    ],
)
def test_an_exception_covers_one_rule_for_one_member_for_a_time(entry, rules):
    assert evaluate(member(quota={"services.nodeports": 1}), exceptions=[entry]).rules == rules


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        ({"celings": {}}, 'did you mean "ceilings"'),
        ({"ceilings": {"request.cpu": 1}}, 'did you mean "requests.cpu"'),
        ({"ceilings": {"memory": "4GB"}}, 'did you mean "4G"'),
        ({"capacity": {"memory": "12"}}, 'did you mean "12Gi"'),
        ({"locked": ["services.nodeport"]}, 'did you mean "services.nodeports"'),
        ({"overcommit": {"requests": 0}}, "more than 0"),
        ({"exceptions": [exception(1, "quota-key-lockd")]}, 'did you mean "quota-key-locked"'),
        ({"exceptions": [exception(1, "invalid-name")]}, "allows no exception"),
        ({"exceptions": [exception(1) | {"until": "2027-02-30"}]}, "not a date"),
        ({"policies": ["policies/"]}, "there is no file or folder"),
    ],
)
def test_a_platform_that_cannot_be_read_passes_nobody(spec, says):
    done = evaluate(member(), **spec)
    assert (done.code, done.out) == (1, "")
    assert says in done.err


def test_a_platform_never_changes_the_objects():
    assert (
        evaluate(member(), ceilings={"pods": 99}).objects == krmfn(stdin=stream(member())).objects
    )


@pytest.mark.parametrize("template", [None, "builtin:hardened", ".", "../../other", "../../../"])
def test_in_a_repo_with_templates_only_those_may_be_used(repo, template):
    write("other/ns.yaml", thing("Namespace"))
    write("members/velo/member.yaml", member(**({"template": template} if template else {})))
    done = krmfn("build")
    assert "error template-not-allowed" in done.rules
    assert f"fix: use {TEMPLATE}\n" in done.err


def test_a_member_cannot_bring_its_own_platform(repo):
    write(
        "members/velo/member.yaml",
        member(template=TEMPLATE, quota={"requests.cpu": 5, "limits.cpu": 8}),
    )
    write("members/velo/platform.yaml", config("Platform"))
    for command in (["build"], ["build", "members/velo"], ["generate", "members/velo/member.yaml"]):
        assert krmfn(*command).rules == ["error function-in-member", "error quota-above-ceiling"]


def test_a_pipe_is_checked_against_the_platform_that_it_is_given(repo):
    manifests = stream(
        member(template="templates/member", quota={"requests.cpu": 5, "limits.cpu": 8})
    )
    assert krmfn(stdin=manifests).code == 0
    assert krmfn("--platform", "platform.yaml", stdin=manifests).rules == [
        "error quota-above-ceiling"
    ]


def test_objects_are_checked_again_without_their_member():
    rendered = krmfn(stdin=stream(member(tier="small", allow=[{"from": "a"}]))).out
    assert krmfn("validate", stdin=rendered).err == ""
    opened = rendered.replace('services.nodeports: "0"', 'services.nodeports: "1"')
    assert krmfn("validate", stdin=opened).rules == ["error quota-key-locked"]
    unknown = opened.replace("builtin:member", "elsewhere")
    assert krmfn("validate", stdin=unknown).rules == ["warning cannot-judge"]
