import pytest

from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import admission_policy, binding, krmfn, member, stream, thing, workload, write

FEW = "object.spec.replicas <= 5"
NO_ROOT = "object.spec.containers.all(c, c.?securityContext.?runAsNonRoot.orValue(false))"


def validate(policy, *items):
    write("policy.yaml", policy)
    return krmfn("validate", "--config", "policy.yaml", stdin=stream(list(items)))


def test_one_file_holds_the_policy_its_binding_and_its_params():
    policy = admission_policy(
        "object.spec.replicas <= int(params.data.most)",
        paramKind={"apiVersion": "v1", "kind": "ConfigMap"},
    )
    params = thing("ConfigMap", "most", "rules", data={"most": "2"})
    reference = {"name": "most", "namespace": "rules", "parameterNotFoundAction": "Deny"}
    warns = binding(actions=["Warn"], paramRef=reference)
    assert validate([params, warns, policy], workload(replicas=3)).rules == [
        "warning policy-denied"
    ]
    assert validate([params, policy], workload(replicas=3)).rules == ["error policy-denied"]
    assert validate([params, policy], workload(replicas=2)).rules == []


def test_the_input_cannot_loosen_the_binding():
    done = validate(admission_policy(FEW), binding(actions=["Audit"]), workload(replicas=6))
    assert done.rules == ["error policy-denied"]


@pytest.mark.parametrize(
    "expression",
    ["object.spec.replicas", "object.spec.replicas <=", "1 in [1, 'web']", "params == null"],
)
def test_a_policy_that_the_server_would_not_compile_is_refused(expression):
    done = validate(admission_policy(expression, failurePolicy="Ignore"), workload())
    assert (done.code, done.rules) == (1, ["error policy-not-evaluated"])


@pytest.mark.parametrize(
    "unknown",
    [
        "authorizer.group('').resource('pods').check('create').allowed()",
        "authorizer.requestResource.check('create').allowed()",
        "request.userInfo.username != 'a'",
        "has(request.options.fieldManager)",
        "has(namespaceObject.metadata.labels.a)",
        "has(namespaceObject.metadata.annotations)",
        "object.metadata.uid.startsWith('0')",
        "timestamp(object.metadata.creationTimestamp).getHours() < 8",
        "object.metadata.managedFields.size() == 1",
    ],
)
def test_what_only_the_cluster_knows_is_a_warning_where_it_decides(unknown):
    def rules_of(expression):
        return validate(admission_policy(expression, failurePolicy="Ignore"), workload()).rules

    assert rules_of(unknown) == ["warning policy-not-evaluated"]
    assert rules_of(f"{unknown} || true") == []
    assert rules_of(f"{unknown} && false") == ["error policy-denied"]


def test_a_namespace_selector_needs_the_namespace():
    policy = admission_policy(FEW)
    policy["spec"]["matchConstraints"]["namespaceSelector"] = {"matchLabels": {"stage": "live"}}
    app = workload(namespace="a", replicas=6)
    assert validate(policy, app).rules == ["warning policy-not-evaluated"]
    assert validate(policy, workload(namespace="a")).rules == []
    assert validate(policy, thing("Namespace"), app).rules == []
    live = thing("Namespace", metadata={"labels": {"stage": "live"}})
    assert validate(policy, live, app).rules == ["error policy-denied"]


def test_a_policy_on_pods_warns_of_the_workload_that_makes_them():
    assert validate(admission_policy(NO_ROOT, resources=["pods"]), workload()).rules == [
        "warning pods-denied"
    ]


def test_simulate_applies_those_that_are_bound_to_pods_with_their_defaults():
    def admitted(*rules):
        items = [*rules, member(), workload(namespace="velo", replicas=2)]
        last = krmfn("simulate", "--format", "json", stdin=stream(items)).json["objects"][-1]
        return last["admitted"], last["message"]

    limited = "object.spec.containers.all(c, c.resources.limits.cpu == '250m')"
    no_root = admission_policy({"expression": NO_ROOT, "message": "no root"}, resources=["pods"])
    assert admitted(admission_policy(limited, resources=["pods"]), binding()) == (2, None)
    assert admitted(no_root) == (2, None)
    assert admitted(no_root, binding()) == (
        0,
        "ValidatingAdmissionPolicy 'test' with binding 'test' denied request: no root",
    )
    unknowable = [admission_policy("authorizer != null"), binding(), workload()]
    assert "warning policy-not-evaluated" in krmfn("simulate", stdin=stream(unknowable)).rules


def test_a_policy_for_changes_alone_says_that_it_checks_nothing():
    policy = admission_policy("object.spec.replicas == oldObject.spec.replicas")
    policy["spec"]["matchConstraints"]["resourceRules"][0]["operations"] = ["UPDATE"]
    assert validate(policy, workload()).rules == ["warning policy-not-evaluated"]


def test_a_variable_is_evaluated_only_if_it_is_read():
    variables = [{"name": "team", "expression": "object.metadata.labels.team"}]
    lazy = admission_policy("object.spec.replicas < 2 || variables.team != ''", variables=variables)
    assert validate(lazy, workload()).rules == []
    assert 'variable "team" fails to evaluate' in validate(lazy, workload(replicas=2)).err


def test_params_that_may_be_in_the_cluster_are_a_warning():
    policy = admission_policy(
        "object.spec.replicas <= int(params.data.most)",
        paramKind={"apiVersion": "v1", "kind": "ConfigMap"},
    )
    reference = {"name": "most", "namespace": "rules", "parameterNotFoundAction": "Deny"}
    files = [policy, binding(paramRef=reference)]
    assert validate(files, workload()).rules == ["warning policy-not-evaluated"]
    assert "no params found" in validate(files, thing("Namespace", "rules"), workload()).err


def test_only_a_stored_expression_may_use_the_newest_libraries():
    stored = "isSemver('1.0.0')"
    old, api = Resource(admission_policy(stored)), KubeAPI(schema=Schema("1.33"))

    def is_refused(*expressions, old=old):
        return bool(objects.check(Resource(admission_policy(*expressions)), api, old=old))

    assert is_refused(stored, old=None)
    assert not is_refused(stored, "true")
    assert is_refused(stored, "isSemver('2.0.0')")
