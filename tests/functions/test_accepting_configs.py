"""A config that is accepted without a JSON Schema library is one that the library accepts."""

import random

import jsonschema_rs
import pytest
import yaml

from krmfn.config import schema_files, schemas
from krmfn.config.acceptance import acceptor, is_plain_pattern, is_plain_schema
from krmfn.config.kinds import WITH_SCHEMA
from support import ROOT, write

ANY_VALUE = [None, True, 0, 1, -1, 65536, 1.0, 0.5, 2**70, float("nan"), "", "a", [], [1], {}]
USUAL = {"string": ["a", "a", ""], "integer": [1, 80, 0], "number": [1.5, 2, 0], "null": [None]}


def near(schema, rng):
    """A value that mostly follows the schema."""
    if not isinstance(schema, dict) or rng.random() < 0.03:
        return rng.choice(ANY_VALUE)
    schema = schemas.resolve_ref(schema)
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return rng.choice(choices)
    kind = schema.get("type", "string")
    kind = kind if isinstance(kind, str) else rng.choice(kind)
    if kind == "array":
        return [near(schema.get("items"), rng) for _ in range(rng.randrange(3))]
    if kind != "object":
        return rng.choice(USUAL.get(kind, [True, False]))
    parts = dict.fromkeys(schema.get("required", ())) | schema.get("properties", {})
    parts["other"] = schema.get("additionalProperties")
    odds = {key: 0.3 if part else 0.03 for key, part in parts.items()}
    odds |= dict.fromkeys(("spec", *schema.get("required", ())), 0.97)
    return {key: near(part, rng) for key, part in parts.items() if rng.random() < odds[key]}


@pytest.mark.parametrize("kind", WITH_SCHEMA)
def test_nothing_invalid_is_accepted(kind):
    schema, rng = schemas.schema_of(kind), random.Random(kind)
    accepts, library = acceptor(schema), jsonschema_rs.validator_for(schema)
    values = [near(schema, rng) for _ in range(400)]
    accepted = list(filter(accepts, values))
    assert 0 < len(accepted) < len(values)
    assert [value for value in accepted if not library.is_valid(value)] == []


def test_the_valid_examples_need_no_library():
    configs = [
        document
        for path in ROOT.glob("functions/*/examples/*/*.yaml")
        for document in yaml.load_all(path.read_text(), yaml.CBaseLoader)
        if isinstance(document, dict) and document.get("kind") in WITH_SCHEMA
    ]
    valid = [
        (schema, config)
        for config in configs
        if jsonschema_rs.is_valid(schema := schemas.schema_of(config["kind"]), config)
    ]
    assert valid
    assert all(acceptor(schema)(config) for schema, config in valid)


def random_schema(rng, depth=0):
    def inner():
        return random_schema(rng, depth + 1) if depth < 2 else rng.random() < 0.7

    values = {
        "type": lambda: rng.choice(["object", "string", "array", ["integer", "null"], "text"]),
        "properties": lambda: {"a": inner(), "b": inner()},
        "required": lambda: rng.choices("ab", k=rng.randrange(3)),
        "enum": lambda: rng.choices(["a", "", 1], k=rng.randrange(3)),
        "allOf": lambda: [inner(), inner()],
        "pattern": lambda: rng.choice(["^a", "("]),
        **dict.fromkeys(("items", "additionalProperties"), inner),
        **dict.fromkeys(("minimum", "maximum", "minLength", "minItems"), lambda: rng.randrange(3)),
        **dict.fromkeys(("const", "default", "title", "examples"), lambda: "a"),
    }
    return {
        keyword: rng.choice(ANY_VALUE) if rng.random() < 0.1 else values[keyword]()
        for keyword in rng.sample(list(values), rng.randrange(4))
    }


def test_plain_schemas_are_valid_and_accept_nothing_invalid():
    rng, plain = random.Random(0), 0
    values = [*ANY_VALUE, {"a": "a"}, {"a": 1, "b": None}, {"c": []}, ["a", {}]]
    for schema in (random_schema(rng) for _ in range(2000)):
        try:
            jsonschema_rs.meta.validate(schema)
            library = jsonschema_rs.validator_for(schema, validate_formats=True)
        except jsonschema_rs.ValidationError:
            assert not is_plain_schema(schema), schema
            continue
        plain += is_plain_schema(schema)
        assert all(map(library.is_valid, filter(acceptor(schema), values))), schema
    assert plain > 500


def test_plain_patterns_are_valid():
    pieces = [*"^$[]-*+?(){}|.\\az0_ &~:é", "a-z", "0-9", "[^", "[a", "]", r"\s", r"\[", r"\]"]
    rng = random.Random(0)
    texts = {"".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(20000)}
    plain = list(filter(is_plain_pattern, texts))
    for text in plain:
        jsonschema_rs.validator_for({"pattern": text})
    assert sum("[" in text for text in plain) > 20


def test_an_unknown_keyword_is_left_to_the_library():
    accepts = acceptor({"properties": {"name": {"type": "string", "pattern": "^a"}}})
    assert accepts({"other": "b"})
    assert not accepts({"name": "b"})


def test_a_schema_that_changed_after_it_was_parsed_is_read_anew(tmp_path, monkeypatch):
    write(tmp_path / schema_files.DEFINITIONS, "strings: {type: object}\n")
    monkeypatch.setattr(schema_files, "CATALOG", str(tmp_path))
    uncached = schema_files.load.__wrapped__
    assert uncached(schema_files.DEFINITIONS) == {"strings": {"type": "object"}}
