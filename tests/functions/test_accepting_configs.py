"""A config that is accepted without a JSON Schema library is one that the library accepts."""

import random

import jsonschema_rs
import pytest
import yaml

from krmfn.config import schemas
from krmfn.config.acceptance import acceptor
from krmfn.config.kinds import WITH_SCHEMA
from support import ROOT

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


def test_an_unknown_keyword_is_left_to_the_library():
    accepts = acceptor({"properties": {"name": {"type": "string", "pattern": "^a"}}})
    assert accepts({"other": "b"})
    assert not accepts({"name": "b"})
