import json

import pytest
import yaml

from support import config, json_patch, krmfn, member, resource_list, stream, thing

LABEL = config("SetLabels", labels={"a": "b"})
IDS = {
    "internal.config.kubernetes.io/path": "app/a.yaml",
    "internal.config.kubernetes.io/index": "1",
    "config.k8s.io/id": "7",
}


def answer(done):
    return yaml.safe_load(done.out)


@pytest.mark.parametrize("version", ["v1", "v1beta1", "v1alpha1"])
def test_each_version_is_answered_in_kind(version):
    given = resource_list([thing("Secret")], LABEL).replace("io/v1\n", f"io/{version}\n", 1)
    assert answer(krmfn(stdin=given)) == yaml.safe_load(given) | {
        "items": [thing("Secret", metadata={"labels": {"a": "b"}})]
    }


def test_json_is_answered_with_json():
    given = json.dumps(yaml.safe_load(resource_list([], member(description="🚀"))), indent=2)
    items = krmfn(stdin=given).json["items"]
    assert items == krmfn(stdin=stream(member(description="🚀"))).objects


def test_a_list_that_needs_no_change_comes_back_byte_for_byte():
    given = """\
# from kpt
kind: ResourceList
apiVersion: config.kubernetes.io/v1
items:
  - {apiVersion: v1, kind: Secret, metadata: &m {name: a}}   # one
  -   # two
      apiVersion: 'v1'
      kind: ConfigMap
      metadata: *m
"""
    assert krmfn(stdin=given).out == given


def test_an_edit_under_an_anchor_does_not_reach_another_item():
    given = resource_list(
        [
            thing("Secret") | {"metadata": LABEL["metadata"]},
            thing("ConfigMap") | {"metadata": LABEL["metadata"]},
        ],
        config("SetLabels", labels={"a": "b"}, target={"kind": "Secret"}),
    )
    assert "*id001" in given
    assert ["labels" in item["metadata"] for item in answer(krmfn(stdin=given))["items"]] == [
        True,
        False,
    ]


def test_a_result_names_the_resource_the_field_and_the_file():
    quota = thing(
        "ResourceQuota",
        "q",
        "ns",
        metadata={"annotations": IDS},
        spec={"hard": {"limits.memory": "1GB"}},
    )
    given = yaml.safe_load(resource_list([quota], config("Validate"))) | {
        "results": [{"message": "earlier"}]
    }
    done = krmfn(stdin=stream(given))
    earlier, result = answer(done)["results"]
    assert (done.code, earlier) == (1, {"message": "earlier"})
    assert result["message"] in done.err
    assert result | {"message": "", "tags": result["tags"]["rule"]} == {
        "message": "",
        "severity": "error",
        "resourceRef": {
            "apiVersion": "v1",
            "kind": "ResourceQuota",
            "name": "q",
            "namespace": "ns",
        },
        "field": {"path": "spec.hard[limits.memory]"},
        "file": {"path": "app/a.yaml", "index": 1},
        "tags": "invalid-quantity",
    }


def test_the_orchestrators_annotations_outlive_a_patch():
    patch = config(
        "Patch", patches=[json_patch("Secret", ("replace", "/metadata/annotations", {"a": "b"}))]
    )
    done = krmfn(stdin=resource_list([thing("Secret", metadata={"annotations": IDS})], patch))
    assert answer(done)["items"][0]["metadata"]["annotations"] == IDS | {"a": "b"}


@pytest.mark.parametrize(
    "function_config",
    [
        config("Nothing"),
        config("SetLabels"),
        member(template="nowhere"),
        config("Validate", output="none"),
        config(
            "Patch",
            patches=[
                {"target": {}, "patch": "$patch: delete"},
                json_patch("Pod", ("remove", "/a")),
            ],
        ),
    ],
    ids=lambda one: one["kind"],
)
def test_a_refusal_gives_the_items_back_as_they_came(function_config):
    items = [thing("Secret", metadata={"annotations": IDS})]
    done = krmfn(stdin=resource_list(items, function_config))
    assert (done.code, answer(done)["items"]) == (1, items)
    assert answer(done)["results"][0]["severity"] == "error"


@pytest.mark.parametrize(
    "given",
    [
        "",
        "# nothing\n---\n",
        "items: [",
        resource_list([thing("Secret")]).replace("items", "itmes"),
        resource_list([]).replace("[]", "{a: b}"),
        resource_list(["text"]),
        resource_list([]).replace("io/v1", "io/v2"),
        resource_list([]) + "---\n" + resource_list([]),
    ],
)
def test_input_that_cannot_be_read_fails_and_gets_no_answer(given):
    done = krmfn(stdin=given)
    assert (done.code, done.out, len(done.rules)) == (1, "", 1)


def test_an_image_takes_its_mode_from_its_config():
    platform = config("Platform")
    platform["metadata"]["annotations"] = {"krmfn.dev/mode": "validate"}
    for one in (platform, thing("ConfigMap", data={"mode": "validate"})):
        assert answer(krmfn(stdin=resource_list([member()], one)))["items"] == [member()]
        assert krmfn(stdin=resource_list([member("default")], one)).code == 1
