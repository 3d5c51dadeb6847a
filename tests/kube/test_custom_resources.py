import copy

import pytest

from support import CASES, krmfn, member, stream, thing, workload, write
from support.damage import DEFINITION

CRDS = ("--crds", CASES / "workbench-crd.yaml")


def bench(version="v1", **spec):
    return thing("Workbench", api_version=f"example.com/{version}", spec={"size": 1, **spec})


@pytest.mark.parametrize(
    ("item", "rule", "says"),
    [
        (bench(sise=1), "unknown-field", 'did you mean "size"'),
        (bench(size=None), "required-field", "spec.size"),
        (bench(size=0), "invalid-custom-resource", "spec.size"),
        (bench(tags=["a", "a"]), "invalid-custom-resource", "Duplicate value"),
        (bench("v2"), "unserved-kind", "use example.com/v1"),
    ],
)
def test_a_definition_in_the_input_or_in_a_path_is_used(item, rule, says):
    for done in (
        krmfn("validate", *CRDS, stdin=stream(item)),
        krmfn("validate", stdin=stream([DEFINITION, item])),
    ):
        assert done.rules == [f"error {rule}"]
        assert says in done.err


@pytest.mark.parametrize(("size", "found"), [(1, []), (3, ["error invalid-custom-resource"])])
def test_a_cel_rule_decides_even_under_strict(size, found):
    definition = copy.deepcopy(DEFINITION)
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = [
        {"rule": "self.spec.size < 3"}
    ]
    done = krmfn("validate", "--strict", stdin=stream([definition, bench(size=size)]))
    assert done.rules == found


def test_a_definition_gives_a_members_object_its_scope():
    write("crd.yaml", DEFINITION | {"spec": DEFINITION["spec"] | {"scope": "Cluster"}})
    write("members/velo/member.yaml", member())
    write("members/velo/bench.yaml", bench())
    assert krmfn("build", *CRDS).rules == []
    assert krmfn("build", "--crds", "crd.yaml").rules == ["error cluster-scoped"]


def test_a_quota_counts_custom_resources():
    done = krmfn(
        "simulate",
        *CRDS,
        stdin=stream([member(quota={"count/workbenches.example.com": 0}), bench()]),
    )
    assert "requested: count/workbenches.example.com=1" in done.err


def test_the_patches_of_a_kustomization_are_not_taken_for_objects():
    write("app/all.yaml", workload())
    write("app/more.yaml", thing("Deployment", "fill", spec={"replicas": 2}))
    write("app/ops.yaml", "- {op: remove, path: /spec/replicas}")
    write("app/kustomization.yaml", {"patches": [{"path": "more.yaml"}, {"path": "ops.yaml"}]})
    assert krmfn("validate", "app").rules == []
