"""A template's parameters, and the placeholders that they fill."""

import json
from pathlib import Path

import pytest

from krmfn.config import schemas
from krmfn.files.manifests import objects_in
from krmfn.files.tree import DiskTree
from support import config, json_patch, krmfn, member, stream, thing, write
from support.templates import (
    FOLDER,
    MEMBER,
    TEXT,
    at_line_of,
    build,
    define,
    notes,
    request,
    template,
)

DEFINITION = f"{FOLDER}/template.yaml"
OBJECTS = f"{FOLDER}/objects.yaml"
CENTRE = {"labels": {"centre": "${params.centre}"}}
HOSTILE = [
    *("0815", "true", "null", "", "a: b\n- c", "'\"", " #x", "&a *b", "\\1"),
    *("${member}", "$${member}", "${params.v0}", "---\nkind: Secret"),
]


def data(done):
    return done.one("ConfigMap")["data"]


def test_placeholders_are_filled_in_values_and_keys():
    texts = {"${namespace}.txt": "${member} pays ${params.centre}", "shell": "$${HOME} $$ $(X) $x"}
    template(notes("${member}-notes", **texts), params={"centre": TEXT}, namespace=CENTRE)
    done = build(params={"centre": "0815"}, namespaces=[{"name": "velo-dev"}])
    assert [item["kind"] for item in done.objects] == ["Namespace", "ConfigMap"]
    assert done.one("Namespace")["metadata"]["labels"]["centre"] == "0815"
    assert done.one("ConfigMap")["metadata"]["name"] == "velo-notes"
    assert data(done) == {"velo-dev.txt": "velo pays 0815", "shell": "${HOME} $$ $(X) $x"}


def test_without_a_definition_there_are_no_placeholders_and_the_file_is_a_manifest():
    template()
    write(DEFINITION, notes(a="${member} $${krmfn}"))
    assert data(build()) == {"a": "${member} $${krmfn}"}


def test_a_whole_value_keeps_its_type_and_in_a_text_it_is_written_as_json():
    spec = {"ports": "${params.ports}", "publishNotReadyAddresses": "${params.early}"}
    params = {"ports": {"type": "array"}, "early": {"default": False}, "ratio": {"default": 2.5}}
    template(thing("Service", spec=spec), notes(a="${params.early}/${params.ratio}"), params=params)
    done = build(params={"ports": [{"port": 80}]})
    assert done.one("Service")["spec"] == {
        "ports": [{"port": 80}],
        "publishNotReadyAddresses": False,
    }
    assert data(done) == {"a": "false/2.5"}


@pytest.mark.parametrize("place", ["manifest", "inline", "file", "operations", "tier", "add-on"])
def test_a_value_is_never_read_as_yaml_or_as_a_placeholder(place):
    values = {f"v{index}": value for index, value in enumerate(HOSTILE)}
    texts = {name: f"${{params.{name}}}" for name in values}
    texts |= {f"in-{name}": f"<{text}>" for name, text in texts.items()}
    patches = {
        "inline": {"patch": stream(notes(**texts))},
        "file": {"path": "patch.yaml"},
        "operations": json_patch("ConfigMap", ("replace", "/data", texts)),
    }
    own = {"manifest": [notes(**texts)], "add-on": []}.get(place, [notes()])
    chosen = [patches[place]] if place in patches else []
    template(*own, params=dict.fromkeys(values, TEXT), patches=chosen)
    for path in ("patch.yaml", "tiers/big.yaml", "addons/more/notes.yaml"):
        write(f"{FOLDER}/{path}", notes(**texts))
    choice = {"tier": {"tier": "big"}, "add-on": {"addons": ["more"]}}.get(place, {})
    done = build(params=values, **choice)
    assert data(done) == values | {f"in-{name}": f"<{value}>" for name, value in values.items()}
    assert krmfn("validate", "--platform=platform.yaml", stdin=done.out).err == ""


def test_nothing_that_the_member_wrote_is_filled():
    template(notes(a="b"), params={})
    write("members/velo/own.yaml", thing("Secret", stringData={"a": "${member}"}))
    patch = json_patch("ConfigMap", ("add", "/data/a", "${member}"))
    done = build(patches=[patch], annotations={"a": "${namespace}"})
    assert data(done) == done.one("Secret")["stringData"] == {"a": "${member}"}
    assert done.one("Namespace")["metadata"]["annotations"]["a"] == "${namespace}"


def test_in_a_patch_a_value_is_no_pattern_and_one_step_of_a_path():
    patch = json_patch("ConfigMap", ("add", "/metadata/annotations/${params.key}", "x"))
    patch["target"]["name"] = "${params.name}"
    objects = (thing("ConfigMap", name, metadata={"annotations": {}}) for name in ("a.b", "a-b"))
    template(*objects, params={"key": TEXT, "name": TEXT}, patches=[patch])
    done = build(params={"key": "team.example/x", "name": "a.b"})
    annotations = [item["metadata"]["annotations"] for item in done.objects[1:]]
    assert annotations == [{"team.example/x": "x"}, {}]


def test_defaults_are_filled_at_every_depth_and_through_references():
    template(notes(a="${params.db.size} ${params.db.backup.at} ${params.zone}"))
    backup = {"type": "object", "properties": {"at": {"default": "02:00"}}}
    database = {"type": "object", "properties": {"size": {"default": "1Gi"}, "backup": backup}}
    properties = {"db": {"$ref": "#/$defs/db"}, "zone": {"$ref": "#/$defs/text", "default": "a"}}
    define(
        {"properties": properties, "required": ["zone"], "$defs": {"db": database, "text": TEXT}}
    )
    assert data(build()) == {"a": "1Gi 02:00 a"}
    assert data(build(params={"db": {"size": "5Gi"}})) == {"a": "5Gi 02:00 a"}


def test_an_entry_of_namespaces_overrides_single_parameters():
    template(notes(a="${params.a}${params.b}"), params={"a": TEXT, "b": TEXT}, required="ab")
    entries = [{"name": "dev"}, {"name": "prod", "params": {"b": "3"}}]
    done = build(params={"a": "1", "b": "2"}, namespaces=entries)
    assert [item["data"]["a"] for item in done.objects if "data" in item] == ["12", "13"]
    done = build(params={"a": "1"}, namespaces=entries)
    assert done.err.startswith(f"{at_line_of('name: dev')}: ")
    assert "for dev, spec.params.b is missing" in done.err


def test_a_label_whose_parameter_has_no_value_is_left_out():
    template(notes(a="${params.centre}", b="c"), params={"centre": TEXT}, namespace=CENTRE)
    done = build()
    assert "centre" not in done.one("Namespace")["metadata"]["labels"]
    assert data(done) == {"b": "c"}


@pytest.mark.parametrize(
    "item",
    [
        notes(a="cc-${params.x}"),
        notes(**{"${params.x}": "a"}),
        thing("ResourceQuota", spec={"hard": {"pods": "${params.x}"}}),
        thing("Secret", metadata={"labels": {"pod-security.kubernetes.io/enforce": "${params.x}"}}),
        thing("NetworkPolicy", spec={"ingress": [{"from": ["${params.x}"]}]}),
    ],
)
def test_anywhere_else_a_parameter_with_no_value_is_an_error(item):
    template(item, params={"x": {}})
    done = build()
    assert done.rules == ["error invalid-parameter"]
    assert f"spec.params.x is missing; the template uses it at {OBJECTS}:" in done.err


@pytest.mark.parametrize(
    ("written", "line", "message"),
    [
        ("centre: 0815", 9, 'fix: quote it: "0815"'),
        ("cenrte: a", 9, 'has no parameter "cenrte"; did you mean "centre"?'),
        ("size: 1", 7, "spec.params.centre is missing"),
        ("centre: a\n    size: 0", 10, "spec.params.size must be at least 1, not 0"),
        ("centre: a\n    plan: gld", 10, 'not "gld"; did you mean "gold"?'),
        ("centre: a\n    db: {sise: 1}", 10, 'no parameter "db.sise"; did you mean "size"?'),
        ("centre: a\n    mail: nobody", 10, 'spec.params.mail: "nobody" is not a "email"'),
        ("centre: a\n    any: [a]", 10, "spec.params.any is a list, and must be part of a text"),
        ("centre: a\n    any: 010", 10, "spec.params.any is the number 8, not 010"),
        ("centre: not a label", 9, "not a label"),
    ],
)
def test_a_wrong_parameter_is_an_error_at_the_members_line(written, line, message):
    params = {
        "centre": TEXT,
        "size": {"minimum": 1},
        "plan": {"enum": ["gold", 2]},
        "db": {"properties": {"size": {}}},
        "mail": {"format": "email"},
        "any": {"default": "a"},
    }
    template(notes(a="-${params.any}"), params=params, required=["centre"], namespace=CENTRE)
    request()
    write(MEMBER, f"{Path(MEMBER).read_text()}  params:\n    # Ours.\n    {written}\n")
    done = krmfn("build")
    assert (done.code, len(done.rules), done.out) == (1, 1, ""), done.err
    assert done.err.startswith(f"{MEMBER}:{line}: error"), done.err
    assert message in done.err


def test_params_for_a_template_that_has_none_are_an_error():
    done = krmfn(stdin=stream(member(params={"centre": "a"})))
    assert done.rules == ["error invalid-parameter"]
    assert 'the template builtin:member has no parameter "centre"' in done.err


@pytest.mark.parametrize(
    ("patch", "value"),
    [
        (json_patch("Namespace", ("add", "/metadata/labels/b", "x-${params.x}")), "a wrong one"),
        (json_patch("Namespace", ("add", "/metadata/labels/${params.x}", "b")), "a wrong one"),
        (thing("Namespace", "team", metadata={"labels": {"${params.x}": "b"}}), "a wrong one"),
        (thing("Namespace", "team", metadata={"labels": "${params.x}"}), {"b": "a wrong one"}),
    ],
)
def test_an_error_that_a_value_causes_through_a_patch_is_at_the_members_line(patch, value):
    entry = patch if "target" in patch else {"patch": stream(patch)}
    template(params={"x": {}}, namespace={"labels": {"a": "b"}}, patches=[entry])
    assert build(params={"x": value}).err.startswith(at_line_of("a wrong one"))


@pytest.mark.parametrize(
    "key", ["pod-security.kubernetes.io/enforce", "krmfn.dev/keep-namespace", "$patch"]
)
@pytest.mark.parametrize("is_map", [True, False])
def test_a_value_cannot_bring_a_key_that_steers_a_guard_or_a_patch(key, is_map):
    labels = "${params.x}" if is_map else {"${params.x}": "delete"}
    template(params={"x": {}}, namespace={"labels": labels})
    done = build(params={"x": {key: "delete"} if is_map else key})
    assert done.rules == ["error invalid-parameter"]
    assert f"makes the key {key}, which only the template may set" in done.err


def test_a_value_cannot_take_the_place_of_another_key():
    template(notes(**{"${params.x}": "a", "fixed": "b"}), params={"x": TEXT})
    assert 'makes a second key "fixed"' in build(params={"x": "fixed"}).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("${params.cenrte}", 'declares no "cenrte"; did you mean "centre"?'),
        ("${centre}", 'names nothing; did you mean "params.centre"?'),
        ("${params.centre.code}", 'declares no "code"'),
        ("${member", "starts no placeholder"),
        ("in ${params.zones}", "is an array, so it can only be a whole value"),
    ],
)
def test_a_placeholder_that_names_nothing_is_an_error_at_the_templates_line(text, message):
    template(notes(a=text), params={"centre": TEXT, "zones": {"type": "array"}})
    done = build()
    assert done.rules == ["error invalid-placeholder"]
    assert done.err.startswith(at_line_of(text, OBJECTS))
    assert message in done.err


@pytest.mark.parametrize("path", ["tiers/big.yaml", "addons/more/notes.yaml"])
def test_a_repo_is_told_of_a_wrong_placeholder_that_no_member_has_chosen(path):
    template(notes(), params={})
    write(f"{FOLDER}/{path}", notes(a="${nothing}"))
    assert build().err.startswith(at_line_of("nothing", f"{FOLDER}/{path}"))


@pytest.mark.parametrize(
    ("part", "marker", "message"),
    [
        ({"type": "strng"}, "strng", 'did you mean "string"?'),
        ({"required": True}, "required", "is not of type"),
        ({"defualt": 1}, "defualt", 'did you mean "default"?'),
        ({"pattern": "("}, "pattern", "is not a regular expression"),
        ({"type": "string", "default": 815}, "815", "the default breaks its own schema"),
        ({"$ref": "https://schemas.example/a.json"}, "$ref", "nothing is fetched"),
        ({"$ref": "other.json#/a"}, "$ref", "nothing is fetched"),
        ({"$ref": "#/$defs/missing"}, "$ref", "there is no schema at"),
        ({"items": {"$ref": "#/properties/a"}}, "$ref", "contains itself"),
    ],
)
def test_a_wrong_schema_is_an_error_at_its_line(part, marker, message):
    define({"$schema": "https://schemas.example/meta", "properties": {"a": part}})
    (finding,) = schemas.check(*objects_in(DiskTree(), DEFINITION))
    assert f"{finding.place}: {finding.severity}" == at_line_of(marker, DEFINITION)
    assert message in finding.message


def test_a_wrong_schema_is_reported_once_by_build_and_by_validate():
    template(params={"a": {"type": "strng"}})
    for done in (build(), krmfn("validate", DEFINITION)):
        assert done.rules == ["error invalid-parameter-schema"]


def test_references_that_multiply_are_stopped():
    def twice(level):
        return {"allOf": [{"$ref": f"#/$defs/{level + 1}"} for _ in "ab"]}

    template()
    define({"$defs": {str(level): twice(level) for level in range(30)} | {"30": {}}})
    assert "the schema is too large" in build().err


def test_a_definition_is_read_only_from_its_own_file():
    template(patches=[])
    write(f"{FOLDER}/template.yml", config("Template"))
    assert f"move it to {DEFINITION}" in build().err


def test_a_template_cannot_include_anothers_placeholders_and_leave_them_unfilled():
    template(notes(a="${member}"), params={}, patches=[])
    write("templates/outer/kustomization.yaml", {"components": ["../team"]})
    write(MEMBER, member(template="../../templates/outer"))
    assert krmfn("build").rules == ["error invalid-placeholder"]
    define({}, "templates/outer")
    assert data(krmfn("build")) == {"a": "velo"}


def test_explain_and_schema_know_the_kind():
    assert "A JSON Schema for a Member's" in krmfn("explain", "Template").out
    assert json.loads(krmfn("schema", "Template").out)["title"] == "Template"


def test_a_value_of_the_wrong_shape_for_a_role_is_a_finding():
    template(thing("Role", rules="${params.rules}"), params={"rules": {}})
    assert build(params={"rules": {"verbs": {}}}).rules == ["error field-type"]
