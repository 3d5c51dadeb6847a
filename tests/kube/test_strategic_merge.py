import copy
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from krmfn.core.data import put
from krmfn.functions import registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.patches import engine
from krmfn.kube.resource import Resource
from krmfn.kube.stream import read
from krmfn.yaml.source import Source
from support import config, mutate, run, stream, thing, workload, write


def named(*names, **more):
    return [{"name": name, **more} for name in names]


POD = thing(
    "Pod",
    metadata={"labels": {"a": "1", "b": "2"}, "finalizers": ["x/a", "x/b"]},
    spec={
        "containers": [
            {"name": "app", "image": "a", "args": ["1", "2"], "env": named(*"ABCD", value="old")},
            {"name": "side", "image": "b", "ports": [{"containerPort": 80, "name": "web"}]},
        ],
        "volumes": [{"name": "data", "emptyDir": {}}],
        "tolerations": [{"key": "a"}],
        "securityContext": {"runAsUser": 1, "fsGroup": 2},
    },
)


def app(**fields):
    return {"spec": {"containers": [{"name": "app", **fields}]}}


def patched(body, objects=POD, **entry):
    patch = {"target": {"kind": "Pod"}, "patch": yaml.safe_dump(body)} | entry
    return mutate(
        config("Patch", patches=[{k: v for k, v in patch.items() if v is not None}]), objects
    )


@pytest.mark.programs
@pytest.mark.parametrize(
    "body",
    [
        {"metadata": {"labels": {"a": None, "c": "3"}}},
        {"metadata": {"finalizers": ["x/c", "x/a"]}},
        {"metadata": {"$deleteFromPrimitiveList/finalizers": ["x/a"]}},
        app(image="new", args=["3"]),
        app(env=named("E", value="new")),
        app(env=named("D", "E", "B", value="new")),
        app(env=named("C", "A", value="new")),
        app(env=[{"name": "B", "$patch": "delete"}, {"name": "E"}]),
        app(env=[{"$patch": "replace"}, {"name": "E"}]),
        app(env=None),
        app(**{"$setElementOrder/env": named(*"DCBA")}),
        {"spec": {"containers": named("new", image="c")}},
        {"spec": {"containers": named("side", ports=[{"containerPort": 80, "hostPort": 8}])}},
        {"spec": {"tolerations": [{"key": "b"}]}},
        {"spec": {"securityContext": {"$patch": "replace", "runAsGroup": 3}}},
        {"spec": {"volumes": [{"name": "data", "$retainKeys": ["name", "secret"], "secret": {}}]}},
    ],
    ids=json.dumps,
)
def test_it_merges_as_kubectl_does(body):
    write("pod.yaml", POD)
    theirs = run(
        "kubectl", "patch", "--local", "-f", "pod.yaml", "-o", "json", "-p", json.dumps(body)
    )
    assert patched(body).objects == [theirs.json]


def test_a_patch_text_may_hold_several_documents_and_delete_an_object():
    objects = [thing("ConfigMap", "a"), thing("ConfigMap", "b")]
    text = stream(
        [thing("ConfigMap", "a", data={"k": "v"}), thing("ConfigMap", "b", **{"$patch": "delete"})]
    )
    done = mutate(config("Patch", patches=[{"patch": text}]), objects)
    assert done.objects == [thing("ConfigMap", "a", data={"k": "v"})]


def test_the_name_in_a_targeted_patch_counts_only_if_asked():
    body = thing("Pod", "other", "elsewhere")
    assert patched(body).objects == [POD]
    renamed = patched(body, options={"allowNameChange": True})
    assert renamed.objects[0]["metadata"] == POD["metadata"] | {"name": "other"}


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (app(env=[{"value": "x"}]), 'merge key "name"'),
        (app(env=[{"name": "Z", "$patch": "delete"}]), "finds no spec.containers[0].env[0]"),
        (app(**{"$patch": "remove"}), "must be merge, replace or delete"),
        (app(**{"$pach": "delete"}), 'did you mean "$patch"'),
        ({"spec": {"tolerations": [{"key": "a", "$patch": "delete"}]}}, "has no merge key"),
        ({"op": "add", "path": "/a", "value": 1}, "must be a list"),
        ("text", "not a string"),
        ({}, "the patch is empty"),
    ],
)
def test_a_patch_that_would_be_ignored_is_refused(body, says):
    done = patched(body)
    assert (done.code, done.out) == (1, "")
    assert says in done.err


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (thing("Pod", "shpo", "x"), 'did you mean "shop"'),
        (thing("Pod", "shop"), "namespaces must agree"),
        (thing("Pod", "shop", "x", api_version="v2"), "its apiVersion is v1"),
        ({"spec": {}}, "needs a kind and a metadata.name"),
        ([{"op": "remove", "path": "/spec"}], "needs a `target`"),
    ],
)
def test_a_patch_with_no_target_must_name_its_object(body, says):
    done = patched(body, thing("Pod", "shop", "x"), target=None)
    assert done.code == 1
    assert says in done.err


@pytest.mark.programs
@pytest.mark.parametrize(
    "target",
    [
        {"kind": "ConfigMap"},
        {"kind": "Config.*|Role"},
        {"name": "web"},
        {"name": "web.*", "namespace": "one"},
        {"namespace": "default"},
        {"group": "rbac.authorization.k8s.io", "version": "v1"},
        {"labelSelector": "tier=db"},
        {"labelSelector": "tier!=db"},
        {"labelSelector": "tier in (db, web), !old"},
        {"labelSelector": "tier notin (web),tier"},
        {"annotationSelector": "rank>2"},
    ],
    ids=json.dumps,
)
def test_a_target_selects_what_kustomize_selects(target):
    objects = [
        thing("ConfigMap", "web", "one", metadata={"labels": {"tier": "web", "old": ""}}),
        thing("ConfigMap", "web-2", "one", metadata={"annotations": {"rank": "3"}}),
        thing("Secret", "web", metadata={"labels": {"tier": "db"}}),
        thing("Role", "my-web", "two", metadata={"annotations": {"rank": "2"}}),
        thing("ClusterRole", "all"),
    ]
    patches = [{"target": target, "patch": "- {op: add, path: /hit, value: true}"}]
    write("objects.yaml", objects)
    write(
        "kustomization.yaml",
        {"resources": ["objects.yaml"], "patches": patches, "sortOptions": {"order": "fifo"}},
    )
    assert (
        mutate(config("Patch", patches=patches), objects).objects
        == run("kustomize", "build").objects
    )


DIRECTIVES = st.sampled_from(
    ["$patch", "$retainKeys", "$setElementOrder/containers", "$deleteFromPrimitiveList/args"]
)
PATCH_KEYS = (
    st.sampled_from(["spec", "template", "containers", "name", "ports", "metadata", "args"])
    | DIRECTIVES
)
PATCHES = st.recursive(
    st.sampled_from([None, 1, "app", "delete", "replace", "merge"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(PATCH_KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.sampled_from(["spec", "template"]), max_size=3),
    st.dictionaries(PATCH_KEYS, PATCHES, max_size=3),
)
def test_any_patch_gives_an_object_or_a_finding_and_leaves_its_input_alone(path, body):
    given_object = workload(container={"args": ["a"], "ports": [{"containerPort": 1}]})
    untouched = copy.deepcopy(given_object)
    entry = {"target": {"kind": "Deployment"}, "patch": put({}, tuple(path), body)}
    asked = ResourceList([Resource(given_object)], Resource(config("Patch", patches=[entry])))
    answer = registry.run(asked)
    assert answer.results or all(isinstance(item.data, dict) for item in answer.items)
    assert given_object == untouched


def test_an_edited_inline_patch_keeps_the_placeholders_of_its_file():
    (holder,) = read(Source("patches:\n- patch: old\n", "in.yaml", placeholders=True))
    text = "kind: ConfigMap\nmetadata: {name: a}\ndata:\n  owner: {{ .Namespace }}\n"
    entries = holder.put(("patches", 0, "patch"), text).at("patches")
    target = Resource({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})
    patched, findings = engine.apply_all([target], entries)
    assert not findings
    assert patched[0].data["data"] == {"owner": "{{ .Namespace }}"}
