import copy

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from krmfn.core.limits import CopyBudget
from krmfn.kube.patches import rfc6902
from krmfn.kube.patches.failure import PatchError
from support import config, json_patch, mutate, thing

QUOTA = thing(
    "ResourceQuota", spec={"hard": {"count/pods": "1", "requests.memory": "1Gi"}, "scopes": ["A"]}
)
DATA = {"a": {"b": [1, {"c": 2}], "": 3}, "d": [[4], 5]}
pointers = st.lists(st.sampled_from([*"abcd012", ""]), min_size=1, max_size=4).map(
    lambda s: "/" + "/".join(s)
)


@given(st.sampled_from(["add", "remove", "replace", "copy", "test"]), pointers, pointers)
def test_it_does_what_the_library_does_and_leaves_its_input_alone(op, path, source):
    operation = {"op": op, "path": path, "from": source, "value": 3}
    before = copy.deepcopy(DATA)
    try:
        expected = jsonpatch.apply_patch(DATA, [operation])
    except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
        with pytest.raises(PatchError):
            rfc6902.apply(DATA, operation, CopyBudget("copies"), None)
    else:
        assert rfc6902.apply(DATA, operation, CopyBudget("copies"), None)[0] == expected
    assert before == DATA


def test_move_takes_a_value_elsewhere():
    steps = [{"op": "move", "from": "/spec/scopes/0", "path": "/spec/hard/-"}]
    done = mutate(config("Patch", patches=[{"target": {}, "patch": steps}]), QUOTA)
    assert done.objects[0]["spec"] == {"hard": QUOTA["spec"]["hard"] | {"-": "A"}, "scopes": []}


@pytest.mark.parametrize("operations", ["[]", []])
def test_no_operations_change_nothing(operations):
    done = mutate(config("Patch", patches=[{"target": {}, "patch": operations}]), QUOTA)
    assert (done.objects, done.rules) == ([QUOTA], [])


def test_an_operation_with_two_ops_is_refused():
    text = '[{"op": "add", "path": "/a", "value": 1, "op": "move", "from": "/spec"}]'
    done = mutate(config("Patch", patches=[{"target": {}, "patch": text}]), QUOTA)
    assert done.rules == ["error yaml-duplicate-key"]


def test_it_does_what_it_says_each_time():
    patch = config("Patch", patches=[json_patch("ResourceQuota", ("add", "/spec/scopes/-", "B"))])
    twice = mutate(patch, mutate(patch, QUOTA).out)
    assert twice.objects[0]["spec"]["scopes"] == ["A", "B", "B"]


@pytest.mark.parametrize(
    ("operation", "says"),
    [
        (("replace", "/spec/hard/requests.memroy", "1"), 'did you mean "requests.memory"'),
        (("replace", "/spec/hard/count/pods", "1"), "as ~1"),
        (("add", "/metadata/labels/a", "b"), 'add "labels" first'),
        (("remove", "/spec/scopes/1"), "a list of 1"),
        (("replace", "/spec/scopes/-", "B"), "a list of 1"),
        (("add", "/spec/scopes/01", "B"), 'no entry "01"'),
        (("add", "/kind/x", "B"), "is a string"),
        (("test", "/spec/hard/count~1pods", 1), 'it is "1"'),
        (("remove", ""), "leaves no object"),
        (("add", "spec/x", 1), "not a JSON pointer"),
        (("add", "/spec/x"), 'needs "value"'),
        (("replce", "/spec", 1), 'did you mean "replace"'),
    ],
)
def test_a_failing_operation_is_explained(operation, says):
    done = mutate(config("Patch", patches=[json_patch("ResourceQuota", operation)]), QUOTA)
    assert (done.code, done.out, done.rules) == (1, "", ["error patch-failed"])
    assert says in done.err


def test_the_finding_names_the_line_inside_the_patch_text():
    text = """
        apiVersion: krmfn.dev/v1alpha1
        kind: Patch
        spec:
          patches:
            - target: {kind: ResourceQuota}
              patch: |
                - op: remove
                  path: /spec/scopes
                - op: remove
                  path: /spec/scopes
    """
    assert mutate(text, QUOTA).err.startswith("config.yaml:10: error: cannot remove")


def test_copies_cannot_multiply_the_object():
    steps = [{"op": "copy", "from": "/spec", "path": f"/spec/k{index}"} for index in range(40)]
    done = mutate(config("Patch", patches=[{"target": {}, "patch": steps}]), QUOTA)
    assert done.rules == ["error input-limit"]


def test_a_secret_value_is_never_printed():
    patch = config("Patch", patches=[json_patch("Secret", ("test", "/stringData/key", "other"))])
    done = mutate(patch, thing("Secret", stringData={"key": "hunter2"}))
    assert done.code == 1
    assert "hunter2" not in done.err
