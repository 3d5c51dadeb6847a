"""A Platform's `severities`, and its `overrides` of them."""

import pytest

from krmfn.core import adjustable, rules
from support import (
    admission_policy,
    binding,
    config,
    json_patch,
    krmfn,
    member,
    resource_list,
    stream,
    thing,
    workload,
    write,
)

ADMIN = thing("RoleBinding", roleRef={"kind": "ClusterRole", "name": "admin"})
WIDGET = thing("Widget", api_version="example.com/v1")
NODE_PORT = {"services.nodeports": "1"}


def build(*objects, request=None, flags=(), **spec):
    write("platform.yaml", config("Platform", **spec))
    write("members/velo/member.yaml", [request or member(), *objects])
    return krmfn("build", *flags)


@pytest.mark.parametrize("severity", ["error", "warning", "info"])
def test_an_error_and_a_warning_take_any_severity(severity):
    done = build(
        ADMIN, WIDGET, severities=dict.fromkeys(("rbac-reaches-guards", "unknown-kind"), severity)
    )
    assert done.rules == [f"{severity} rbac-reaches-guards", f"{severity} unknown-kind"]
    assert (done.code, bool(done.out)) == (severity == "error", severity != "error")


def test_the_krm_function_reports_the_chosen_severity():
    platform = config("Platform", severities={"quota-key-locked": "warning"})
    (answer,) = krmfn(stdin=resource_list([member(quota=NODE_PORT)], platform)).objects
    assert [result["severity"] for result in answer["results"]] == ["warning"]


@pytest.mark.parametrize(("severity", "code"), [("warning", 1), ("info", 0)])
def test_strict_comes_afterwards(severity, code):
    assert (
        build(ADMIN, flags=["--strict"], severities={"rbac-reaches-guards": severity}).code == code
    )


def test_an_exception_comes_afterwards():
    exception = {"member": "velo", "rule": "unknown-kind", "reason": "ok", "until": "2999-01-01"}
    done = build(WIDGET, severities={"unknown-kind": "error"}, exceptions=[exception])
    assert (done.code, done.rules) == (0, ["info unknown-kind"])


def test_an_exception_that_has_ended_can_be_an_error():
    exception = {"member": "velo", "rule": "unknown-kind", "reason": "ok", "until": "2020-01-01"}
    done = build(severities={"exception-expired": "error"}, exceptions=[exception])
    assert done.rules == ["error exception-expired"]


def test_a_warning_that_is_an_error_for_members_can_be_a_warning_again():
    request = member(quota={"count/deployments": "1"})
    done = build(request=request, severities={"quota-key-limits-nothing": "warning"})
    assert done.rules == ["warning quota-key-limits-nothing"]


def test_what_is_no_members_keeps_its_severity():
    platform = config("Platform", severities={"unknown-kind": "error"})
    other = thing("Widget", namespace="infra", api_version="example.com/v1")
    assert krmfn("validate", stdin=stream([platform, other])).rules == ["warning unknown-kind"]


def test_the_last_override_that_matches_wins():
    overrides = [
        {"members": ["*"], "severities": {"quota-key-locked": "info"}},
        {"members": ["ml-?"], "severities": {"quota-key-locked": "warning"}},
        {"members": ["ml-b"], "severities": {"unknown-kind": "info"}},
        {"members": ["ml-c"], "severities": {"quota-key-locked": "error"}},
    ]
    members = [member(name, quota=NODE_PORT) for name in ("velo", "ml-a", "ml-b", "ml-c")]
    text = stream([config("Platform", overrides=overrides), *members])
    results = krmfn("validate", "--format", "json", stdin=text).json["results"]
    assert [result["severity"] for result in results] == ["info", "warning", "warning", "error"]


def test_an_override_for_all_members_leaves_the_platforms_own_findings_alone():
    override = {"members": ["*"], "severities": {"entry-matches-nothing": "info"}}
    assert build(reserved=["A"], overrides=[override]).rules == ["warning entry-matches-nothing"]
    assert build(reserved=["A"], severities=override["severities"]).rules == [
        "info entry-matches-nothing"
    ]


@pytest.mark.parametrize(
    ("action", "severity"), [("Deny", "warning"), ("Warn", "error"), ("Audit", "error")]
)
def test_a_policy_takes_any_severity(action, severity):
    policy = admission_policy("object.spec.replicas < 2", name="few")
    write("policies/few.yaml", [policy, binding("few", [action])])
    done = build(workload(replicas=2), policies=["policies"], severities={"policy/few": severity})
    assert done.rules == [f"{severity} policy/few"]


def test_a_policy_that_cannot_run_never_passes():
    write("policies/few.yaml", admission_policy("object.spec.(", name="few"))
    done = build(workload(), policies=["policies"], severities={"policy/few": "info"})
    assert (done.code, set(done.rules)) == (1, {"error policy-not-evaluated"})


def test_what_a_policy_prints_is_no_breach_of_it():
    write("quiet.k", 'print("checking")\nitems = option("items")\n')
    done = build(policies=["quiet.k"], severities={"policy/quiet": "error"})
    assert (done.code, done.rules) == (0, ["info policy/quiet"])


def test_a_misspelt_policy_is_an_error_at_its_line():
    write("policies/few.yaml", admission_policy("true", name="few"))
    done = build(
        policies=["policies"], overrides=[{"members": ["a"], "severities": {"policy/fwe": "info"}}]
    )
    assert done.code == 1
    assert 'platform.yaml:12: error: there is no policy/fwe; did you mean "policy/few"?' in done.err


def test_pods_that_the_cluster_would_refuse_later_stay_an_error():
    job = workload("CronJob", container={"resources": {"limits": {"cpu": "1"}}}, parallelism=5)
    done = build(job, severities={"no-headroom": "info"})
    assert done.rules == ["error no-headroom"]


def test_a_template_outside_the_repo_stays_refused():
    done = build(request=member(template="../../.."), severities={"template-not-allowed": "info"})
    assert done.rules == ["error template-not-allowed"]


def test_no_severity_opens_krmfns_own_namespace():
    platform = config("Platform", severities={"reserved-namespace": "info"})
    done = krmfn(stdin=stream([platform, member("argocd"), member("krmfn-system")]))
    assert done.rules == ["error reserved-namespace", "info reserved-namespace"]


def test_a_lowered_breach_of_a_guard_is_built_as_asked():
    request = member(patches=[json_patch("ResourceQuota", ("remove", "/spec/hard/pods"))])
    done = build(request=request, severities={"quota-weakened": "warning"})
    assert "pods" not in done.one("ResourceQuota")["spec"]["hard"]


@pytest.mark.parametrize(
    ("severities", "said"),
    [
        ({"not-admitted": "warning"}, "grant one member an exception"),
        ({"invalid-quantity": "info"}, "cannot be changed"),
        ({"yaml-syntax": "warning"}, "cannot be changed"),
        ({"namespace-deleted": "warning"}, "cannot be changed"),
        ({"file-unexamined": "info"}, "write error or warning"),
        ({"rbac-reaches-guard": "info"}, 'did you mean "rbac-reaches-guards"?'),
        ({"policy/few": "info"}, "has no `policies`"),
        ({"unknown-kind": "warn"}, "warning"),
    ],
)
@pytest.mark.parametrize("is_override", [False, True])
def test_what_cannot_be_changed_is_an_error_at_the_platforms_line(severities, said, is_override):
    spec = {"severities": severities}
    done = build(**({"overrides": [{"members": ["a"], **spec}]} if is_override else spec))
    assert (done.code, done.out) == (1, "")
    assert done.err.startswith(f"platform.yaml:{10 if is_override else 7}: error: ")
    assert said in done.err


def test_the_capacity_is_lowered_for_all_members_or_for_none():
    spec = {"capacity": {"pods": 1}}
    lowered = {"severities": {"over-capacity": "warning"}}
    assert build(**spec, **lowered).rules == ["warning over-capacity"]
    overrides = [{"members": ["velo"], **lowered}]
    assert build(**spec, overrides=overrides).rules == ["error invalid-platform"]


def test_explain_says_which_severities_a_rule_takes():
    assert "can be error or warning." in krmfn("explain", "file-unexamined").out
    assert "Its severity is fixed." in krmfn("explain", "not-admitted").out


def test_no_error_about_unreadable_input_or_of_a_cluster_can_be_changed():
    topics = (
        "Objects and patches",
        "YAML",
        "Input",
        "Configs",
        "A live cluster",
        "Reviews",
        "Repos",
    )
    errors = [
        rule for topic in topics for rule in rules.BY_TOPIC[topic] if rule.severity == "error"
    ]
    assert len(errors) > 40
    assert list(filter(adjustable.severities_of, errors)) == []
