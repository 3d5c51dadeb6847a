"""The base's `severities` and `overrides` decide the verdict."""

import pytest

from support import claim, config, member, thing, workload, write
from support.git import review, start
from support.gitops import namespace, quota

pytestmark = pytest.mark.programs

ADMIN = thing("RoleBinding", roleRef={"kind": "ClusterRole", "name": "admin"})
VERDICTS = {"error": "reject", "warning": "attention", "info": "accept"}
each_severity = pytest.mark.parametrize("severity", VERDICTS)


def base(**spec):
    write("platform.yaml", config("Platform", **spec))
    for name in ("ml-a", "velo"):
        write(f"members/{name}/member.yaml", member(name))
    write("members/velo/app.yaml", claim())
    start()


def outcome():
    done = review().json
    return done["verdict"], sorted(
        (one["severity"], one["tags"]["rule"]) for one in done["results"]
    )


@each_severity
def test_a_members_rule(severity):
    base(severities={"rbac-reaches-guards": severity})
    write("members/ml-a/app.yaml", ADMIN)
    assert outcome() == (VERDICTS[severity], [(severity, "rbac-reaches-guards")])


@each_severity
def test_an_effect(severity):
    base(severities={"data-lost": severity})
    write("members/velo/app.yaml", workload())
    assert outcome() == (VERDICTS[severity], [(severity, "data-lost")])
    assert "its data (5Gi)" in review(form="terminal").out


def test_members_with_the_same_effect_each_have_their_own_severity():
    base(overrides=[{"members": ["ml-*"], "severities": {"access-changed": "info"}}])
    owners = [{"kind": "Group", "name": "devs"}]
    for name in ("ml-a", "velo"):
        write(f"members/{name}/member.yaml", member(name, owners=owners))
    assert outcome() == ("attention", [("info", "access-changed"), ("warning", "access-changed")])
    write("members/velo/member.yaml", member())
    assert outcome()[0] == "accept"


def test_a_change_cannot_loosen_its_own_check():
    base()
    write("platform.yaml", config("Platform", severities={"rbac-reaches-guards": "info"}))
    write("members/ml-a/app.yaml", ADMIN)
    assert outcome() == (
        "reject",
        [("error", "rbac-reaches-guards"), ("warning", "platform-changed")],
    )


def test_an_old_finding_is_not_raised_again():
    write("members/velo/old.yaml", thing("Widget", api_version="example.com/v1"))
    base(severities={"unknown-kind": "error"})
    write("members/velo/new.yaml", workload())
    assert outcome() == ("attention", [("info", "unknown-kind"), ("warning", "change-not-built")])


def test_any_namespace_has_the_platforms_own_severities_and_no_override():
    override = {"members": ["*"], "severities": {"guard-weakened": "info"}}
    spec = {"severities": {"guard-weakened": "error"}, "overrides": [override]}
    write("platform.yaml", config("Platform", **spec))
    write("apps/shop/a.yaml", [namespace("shop"), quota(pods="4")])
    start()
    write("apps/shop/a.yaml", namespace("shop"))
    assert outcome() == ("reject", [("error", "guard-weakened")])
