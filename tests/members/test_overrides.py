"""A Platform's `overrides` of its ceilings and rules."""

import pytest

from support import config, krmfn, member, thing, workload, write


def build(objects=(), quota=None, **spec):
    """Returns each finding's folder and rule. Each of three members has the same objects."""
    write("platform.yaml", config("Platform", **spec))
    for name in ("ml-a", "ml-b", "velo"):
        write(f"members/{name}/member.yaml", [member(name, quota=quota or {}), *objects])
    return krmfn("build", "--format", "json")


def found(done):
    results = done.json["results"]
    return sorted((one["resourceRef"].get("namespace"), one["tags"]["rule"]) for one in results)


def test_ceilings_merge_by_key_and_in_order_under_any_name():
    overrides = [
        {"members": ["ml-*"], "ceilings": {"cpu": "16"}},
        {"members": ["ml-b"], "ceilings": {"requests.cpu": "1500m"}},
    ]
    quota = {"requests.cpu": "2", "pods": "20"}
    done = build(quota=quota, ceilings={"requests.cpu": "1", "pods": "10"}, overrides=overrides)
    messages = [(one["resourceRef"]["namespace"], one["message"]) for one in done.json["results"]]
    assert [(name, text.split("\n")[0]) for name, text in messages if "cpu" in text] == [
        ("ml-b", "requests.cpu is 2, above the ceiling of 1500m from the override for ml-b"),
        ("velo", "requests.cpu is 2, above the ceiling of 1"),
    ]
    assert len(messages) == 5


def test_a_rule_is_switched_off_for_those_members_alone():
    rules = {"no-latest-tag": True, "run-as-non-root": True}
    overrides = [{"members": ["ml-*"], "rules": {"no-latest-tag": False}}]
    assert found(build([workload()], rules=rules, overrides=overrides)) == [
        ("ml-a", "run-as-non-root"),
        ("ml-b", "run-as-non-root"),
        ("velo", "no-latest-tag"),
        ("velo", "run-as-non-root"),
    ]


def test_a_rule_is_switched_on_for_those_members_alone():
    overrides = [{"members": ["velo"], "rules": {"no-latest-tag": True}}]
    assert found(build([workload()], overrides=overrides)) == [("velo", "no-latest-tag")]


def test_a_rules_list_is_replaced():
    rules = {"allowed-registries": ["docker.io"]}
    overrides = [{"members": ["ml-a"], "rules": {"allowed-registries": ["nvcr.io"]}}]
    assert found(build([workload()], rules=rules, overrides=overrides)) == [
        ("ml-a", "allowed-registries")
    ]


def test_a_rule_across_members_still_protects_those_who_have_it():
    ingress = thing("Ingress", spec={"rules": [{"host": "a.example"}]})
    overrides = [{"members": ["ml-*"], "rules": {"unique-hostnames": False}}]
    results = found(build([ingress], rules={"unique-hostnames": True}, overrides=overrides))
    assert {name for name, rule in results if rule == "unique-hostnames"} == {"velo"}


@pytest.mark.parametrize(
    ("override", "rule"),
    [
        ({"ceilings": {"memory": "1GB"}}, "error invalid-quantity"),
        ({"ceilings": {"gpus": "1"}}, "error invalid-quota-key"),
        ({"locked": []}, "error invalid-config"),
        ({"members": []}, "error invalid-config"),
        ({"rules": {"no-latest-tags": False}}, "error policy-not-evaluated"),
        ({"members": ["ml-.*"]}, "warning entry-matches-nothing"),
        ({"members": ["a, b"]}, "warning entry-matches-nothing"),
        ({"ceilings": {"cpu": "1", "requests.cpu": "2"}}, "warning entry-matches-nothing"),
        ({"rules": {"allowed-hostnames": ["https://a.example"]}}, "warning entry-matches-nothing"),
        ({"rules": {"allowed-external-ips": ["10.0.0.*"]}}, "warning entry-matches-nothing"),
    ],
)
def test_an_override_for_no_member_yet_is_validated_too(override, rule):
    done = build(overrides=[{"members": ["later"]} | override])
    assert done.rules == [rule]
    assert done.json["results"][0]["field"]["path"].startswith("spec.overrides[0].")
