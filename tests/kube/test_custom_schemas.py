"""Custom resources are held to their schemas and rules, in the server's words."""

import pytest

from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import thing
from support.random_schemas import definition, holding, ruled

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
ANY_OBJECT = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
EMBEDDED = ANY_OBJECT | {"x-kubernetes-embedded-resource": True}
SET = {"type": "array", "items": TEXT, "x-kubernetes-list-type": "set"}


def keyed(**fields):
    return {
        "type": "array",
        "items": holding(name=TEXT, **fields) | {"required": ["name"]},
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
    }


def part(spec, **body):
    return Resource(thing("Part", api_version="example.com/v1", spec=spec, **body))


def findings(schema, spec, old=None, kubernetes="1.34", **version):
    crd = Resource(definition("part", holding(spec=schema), **version))
    api = KubeAPI([crd], Schema(kubernetes))
    return objects.check(part(spec), api, old=None if old is None else part(old))


def messages(*arguments, **options):
    return [finding.message for finding in findings(*arguments, **options)]


@pytest.mark.parametrize(
    ("schema", "good", "bad", "says"),
    [
        (
            NUMBER,
            1.0,
            "1",
            'Invalid value: "string": spec in body must be of type integer: "string"',
        ),
        (NUMBER | {"maximum": 2.9}, 2, 3, "spec in body should be less than or equal to 2"),
        (TEXT | {"maxLength": 2}, "éé", "abc", "Too long: may not be more than 2 bytes"),
        (TEXT | {"pattern": "(?i)^high$"}, "High", "high\n", "should match '(?i)^high$'"),
        (TEXT | {"enum": ["a"]}, "a", "b", 'Unsupported value: "b": supported values: "a"'),
        (TEXT | {"format": "duration"}, "3 days", "3", 'must be of type duration: "3"'),
        (TEXT | {"format": "hostname"}, "a.example", "a_b", 'must be of type hostname: "a_b"'),
        ({"x-kubernetes-int-or-string": True}, "1%", 1.5, "must be of type integer,string"),
        ({"type": "array", "items": TEXT}, ["a"], [None], "spec[0] in body must be of type string"),
        (SET, ["a", "b"], ["a", "a", "a"], 'spec[1]: Duplicate value: "a"'),
        (keyed(), [{"name": "a"}], [{"name": "a"}] * 2, 'spec[1]: Duplicate value: {"name":"a"}'),
        (TEXT | {"not": {"enum": ["a"]}}, "b", "a", '"spec" must not validate the schema (not)'),
        (TEXT | {"oneOf": [{}, {"minLength": 2}]}, "a", "ab", "Found 2 valid alternatives"),
        (EMBEDDED, thing("Pod"), {"apiVersion": "v1"}, "spec.kind: Required value"),
        (EMBEDDED, thing("Pod", "A b"), thing("Pod", "a/b"), "may not contain '/'"),
        (EMBEDDED, thing("Pod"), thing("Pod", metadata={"label": {}}), 'unknown field "label"'),
        (ruled(NUMBER, "self > 1"), 2, 1, 'Invalid value: "integer": failed rule: self > 1'),
        (ruled(NUMBER, "2 / self > 1"), 1, 0, "division by zero evaluating rule: 2 / self > 1"),
        (ruled({"type": "number"}, "self / 2.0 == 0.5", message="no"), 1, 2, '"number": no'),
        (ruled(TEXT, "self == 'a'", messageExpression="'not ' + self"), "a", "b", ": not b"),
        (ruled(TEXT, "self == 'a'", messageExpression="''", message="no"), "a", "b", ": no"),
        (ruled(TEXT | {"format": "byte"}, "size(self) == 1"), "YQ==", "YWI=", "failed rule"),
        (ruled(TEXT | {"format": "duration"}, "self < duration('2h')"), "1h", "1d", "failed rule"),
        (
            ruled(TEXT | {"format": "date"}, "self.getMonth() == 0"),
            "2030-01-31",
            "2030-02-01",
            "failed",
        ),
        (ruled(SET, "self == ['a', 'b']"), ["b", "a"], ["a", "c"], "failed rule"),
        (
            ruled(holding(**{"a-b": NUMBER}), "self.a__dash__b > 1"),
            {"a-b": 2},
            {"a-b": 1},
            "failed",
        ),
        (ruled(holding(namespace=TEXT), "has(self.namespace)"), {"namespace": ""}, {}, "failed"),
        (
            ruled(holding(a=TEXT | {"nullable": True}), "has(self.a)"),
            {"a": ""},
            {"a": None},
            "failed",
        ),
        (ruled(holding(a=NUMBER | {"default": 2}), "self.a == 2"), {}, {"a": 1}, "failed rule"),
        (
            ruled(holding(a=TEXT), "has(self.a)", fieldPath=".a", reason="FieldValueRequired"),
            {"a": ""},
            {},
            "spec.a: Required value: failed rule: has(self.a)",
        ),
    ],
)
def test_a_value_is_held_to_its_schema(schema, good, bad, says):
    assert messages(schema, good) == []
    (finding,) = findings(schema, bad)
    assert (finding.severity, finding.field[0]) == ("error", "spec")
    assert says in finding.message


def test_no_rule_runs_on_a_value_of_the_wrong_size():
    too_long, skipped = messages(ruled(TEXT | {"maxLength": 1}, "false"), "ab")
    assert "Too long" in too_long
    assert "some validation rules were not checked" in skipped


@pytest.mark.parametrize(
    ("schema", "old", "new", "is_refused"),
    [
        (ruled(TEXT, "self == oldSelf"), None, "a", False),
        (ruled(TEXT, "self == oldSelf"), "b", "a", True),
        (ruled(TEXT, "self != oldSelf"), "a", "a", True),
        (ruled(TEXT, "oldSelf.hasValue()", optionalOldSelf=True), None, "a", True),
        (ruled(TEXT, "oldSelf.hasValue()", optionalOldSelf=True), "b", "a", False),
        (ruled(TEXT, "false"), "a", "a", False),
        (holding(a=NUMBER | {"maximum": 1}, b=TEXT), {"a": 2}, {"a": 2, "b": ""}, False),
        (holding(a=NUMBER | {"maximum": 1}), {"a": 3}, {"a": 2}, True),
        (
            keyed(a=NUMBER | {"maximum": 1}),
            [{"name": "x", "a": 2}],
            [{"name": "y"}, {"name": "x", "a": 2}],
            False,
        ),
        ({"type": "array", "items": TEXT | {"maxLength": 1}}, ["ab"], ["ab", "c"], True),
        (SET, ["a", "a"], ["b", "b"], False),
    ],
)
def test_an_update_meets_transition_rules_and_keeps_its_old_faults(schema, old, new, is_refused):
    assert bool(findings(schema, new, old)) == is_refused


def test_a_rule_that_costs_too_much_ends_all_rules():
    texts = ruled({"type": "array", "items": ruled(TEXT, "false")}, "self.all(x, x.contains(x))")
    (message,) = messages(texts, ["a" * 20_000])
    assert "call cost exceeds limit" in message


def test_the_rules_of_one_object_share_a_budget():
    texts = {"type": "array", "items": ruled(TEXT, "self.contains(self)")}
    assert messages(texts, ["a" * 9000] * 12) == []
    (message,) = messages(texts, ["a" * 9000] * 14)
    assert message.startswith("spec[12]: ")
    assert "running out of cost budget" in message


@pytest.mark.parametrize("schema", [TEXT | {"pattern": "(?=a)"}, ruled(TEXT, "self > 1")])
def test_an_unusable_definition_never_passes_an_object(schema):
    (finding,) = findings(schema, "a")
    assert (finding.severity, finding.rule.id) == ("warning", "unknown-kind")


@pytest.mark.parametrize(("count", "says"), [(-1, "non-negative"), (2**31, "less than or equal")])
def test_the_scale_subresource_limits_the_replicas(count, says):
    scale = {"scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}}
    assert messages(holding(size=NUMBER), {"size": 0}, subresources=scale) == []
    (message,) = messages(holding(size=NUMBER), {"size": count}, subresources=scale)
    assert says in message


@pytest.mark.parametrize(("subresources", "count"), [({}, 1), ({"status": {}}, 0)])
def test_a_status_counts_unless_it_is_a_subresource(subresources, count):
    crd = definition("part", holding(spec=TEXT, status=NUMBER), subresources=subresources)
    assert len(objects.check(part("a", status="b"), KubeAPI([Resource(crd)]))) == count


def test_a_deprecated_version_names_the_most_mature_one():
    crd = definition("part", holding(spec=TEXT), deprecated=True)
    crd["spec"]["versions"] += [{"name": name, "served": True} for name in ("v3beta1", "v2")]
    (finding,) = objects.check(part("a"), KubeAPI([Resource(crd)]))
    assert finding.severity == "warning"
    assert finding.message == "example.com/v1 Part is deprecated; use example.com/v2 Part"
    assert messages(TEXT, "a", deprecated=True, deprecationWarning="move on") == ["move on"]


def test_an_older_server_has_its_own_words():
    assert messages(TEXT | {"maxLength": 1}, "ab", kubernetes="1.30") == [
        "spec: Too long: may not be longer than 1"
    ]
