"""A change to many units is looked up in indexes, which answer as a search does."""

import random

import pytest

from krmfn.core import rules
from krmfn.kube.resource import Resource
from krmfn.kube.state import ClusterState
from krmfn.render.unit import Unit
from krmfn.review import applying
from krmfn.review.plan import Step
from support import admission_policy, binding, thing, workload
from support.gitops import application, namespace, plan, reviewed, settings

NAMES = [f"team-{number}" for number in range(60)]


@pytest.mark.programs
def test_a_policy_sees_the_namespace_of_each_of_many_units():
    in_production = {"namespaceSelector": {"matchLabels": {"stage": "prod"}}}
    policy = [admission_policy("object.spec.replicas < 3"), binding(matchResources=in_production)]
    base = {"platform/policy.yaml": policy}
    for number, name in enumerate(NAMES):
        stage = "dev" if number % 7 else "prod"
        base[f"namespaces/{name}/a.yaml"] = namespace(name, labels={"stage": stage})
        base[f"{name}/a.yaml"] = workload(namespace=name)
    change = {f"{name}/a.yaml": workload(namespace=name, replicas=3) for name in NAMES}
    failing = [step for step in plan(reviewed(base, change)) if step.startswith("fail")]
    assert failing == sorted(f"fail Deployment {name}/fill" for name in NAMES[::7])


@pytest.mark.programs
def test_a_project_with_many_destinations_permits_and_denies_each_by_itself():
    destinations = [
        *({"server": "*", "namespace": name} for name in NAMES[1:]),
        {"server": "*", "namespace": "other-*"},
        {"server": "*", "namespace": "shop"},
    ]
    spec = {"sourceRepos": ["*"], "destinations": destinations}
    project = thing("AppProject", "default", "argocd", "argoproj.io/v1alpha1", spec=spec)
    base = {"apps/all.yaml": [project, application()], "shop/a.yaml": settings()}
    added = [settings(name="b", namespace=name) for name in ("team-59", "other-1", "team-0")]
    report = reviewed(base, {"shop/b.yaml": added})
    refusals = [one["message"] for one in report["results"] if one["severity"] == "error"]
    assert len(refusals) == 1
    assert "namespace team-0 is not permitted" in refusals[0]


@pytest.mark.parametrize("seed", range(30))
def test_a_state_with_more_objects_is_the_state_of_all_of_them(seed):
    chance = random.Random(seed)

    def some_object():
        name, inside = chance.choice("ab"), chance.choice("ab")
        param = {"kind": chance.choice(["ConfigMap", "ConfigMap", "LimitRange"])}
        choices = [
            namespace(name),
            settings(name=name, namespace=inside),
            thing("LimitRange", name, inside),
            admission_policy("true", name=name, paramKind=param),
        ]
        return Resource(chance.choice(choices))

    stored, more = ([some_object() for _ in range(chance.randrange(8))] for _ in range(2))
    state = ClusterState(stored)
    extended, whole = state.with_objects(more), ClusterState([*stored, *more])
    for names in ("", "a", "ba"):
        assert extended.around(names) == whole.around(names)
        assert state.around(names) == ClusterState(stored).around(names)
    assert not any(map(extended.is_stored, more))


def test_a_step_does_not_go_through_the_refusals_of_all_its_namesakes(monkeypatch):
    calls, is_about = [], applying._is_about_the_step
    monkeypatch.setattr(
        applying, "_is_about_the_step", lambda *given: calls.append(given) or is_about(*given)
    )
    item = Resource(settings())
    findings = [item.at().breaks(rules.NOT_ADMITTED, "its pods are refused")]
    findings += (item.at().breaks(rules.UNKNOWN_FIELD, name) for name in NAMES)
    step = Step(Unit("shop", "shop", "directory", False), item, "create", "")
    assert applying.Refusals(findings).applied_to(step).cause is findings[1]
    assert len(calls) == 2
