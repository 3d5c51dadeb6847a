"""Random schemas of custom kinds, and values that fit them or nearly do."""

import copy
import re

# For each format, texts on both sides of what the server takes.
FORMATS = {
    "bsonobjectid": ["507f1f77bcf86cd799439011", "507f1f77bcf86cd79943901"],
    "byte": ["YQ==", "YWJj", "YQ", "", "YQ==\n", "a-b_"],
    "cidr": ["10.0.0.0/8", "010.0.0.1/8", "10.0.0.0", "::1/129", "fd00::/08", "1.2.3.4/255.0.0.0"],
    "creditcard": ["4111 1111 1111 1111", "4111111111111112", "378282246310005", "0"],
    "date": ["2024-02-29", "2023-02-29", "2024-2-9"],
    "date-time": ["2024-01-31T12:00:00Z", "2024-01-31T13:00:00.5+01:00", "2024-01-31T24:00:00Z"],
    "datetime": ["2024-01-31t12:00:00z", "2024-01-31T12:00:00", "2024-01-31"],
    "duration": ["1h", "60m", "3 days", "1.5h", "P1D", "1y", "0", "10", "-2w", "007 secs", ""],
    "email": ["a@b", "A B <a@b.c>", '"a b"@c', "a", "a..b@c", "a@b (c)", "a@b, c@d", "é@b", "a@"],
    "hexcolor": ["#fff", "a0b1c2", "#ffff"],
    "hostname": [
        "a",
        "a-b",
        "ab-c",
        "a.example",
        "a.b",
        "1.2.3.4",
        "é.fr",
        "a_b",
        "a$.io",
        "a.io.",
    ],
    "int32": ["a"],
    "ipv4": ["1.2.3.4", "01.2.3.4", "1.2.3", "::ffff:1.2.3.4", "::1", "1.2.3.256"],
    "ipv6": ["::1", "fe80::1%a", "1.2.3.4", "::ffff:1.2.3.4", "::ffff:01.2.3.4"],
    "isbn": ["0321751043", "978-0321751041", "0321751044", "080442957X"],
    "k8s-short-name": ["a", "A"],
    "mac": ["00:00:5e:00:53:01", "0000.5e00.5301", "00-00-5e:00:53:01", "00:00:5e:00:53"],
    "rgbcolor": ["rgb(0, 10,255)", "rgb(0,0,256)", "rgb(01,0,0)"],
    "ssn": ["111-22-3333", "111223333"],
    "uri": ["https://a.example/b?c", "/a", "a", "a:b", "http://a b", ""],
    "uuid": ["123e4567-e89b-12d3-a456-426614174000", "123E4567E89B12D3A456426614174000", "123"],
    "uuid4": ["123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"],
}
KEYS = ["a", "b", "namespace", "c-d", "e.f", "1g"]
ESCAPED = {"namespace": "__namespace__", "c-d": "c__dash__d", "e.f": "e__dot__f"}
ANYTHING = [None, "", "a", 0, 3, -1, 1.5, 2**53, 1e30, True, [], ["a"], [None], {}, {"a": 1}]
SCALARS = {
    "string": ["", "a", "ab", "High", "abc", "ééé", "a\n", "10%"],
    "integer": [0, 1, 2, 3, 4, -2, 100, 2**40],
    "number": [0, 1, 0.3, 1.5, 2, 2.5, -0.5, 1e-7],
    "boolean": [True, False],
}
BOUNDS = {
    "minimum": [0, 1.5, 2],
    "maximum": [2, 2.5, 1e10],
    "exclusiveMinimum": [True],
    "exclusiveMaximum": [True],
    "multipleOf": [2, 0.1, 0.5],
}
LIMITS = {
    "string": {
        "minLength": [1, 2],
        "maxLength": [1, 2, 3],
        "pattern": ["^a", "(?i)^high$", r"^\pL+$", "^a$", r"^\d+%\z"],
        "enum": [["a", "ab"], ["High", ""]],
    },
    "integer": {**BOUNDS, "enum": [[1, 2]], "format": ["int32", "int64"]},
    "number": {**BOUNDS, "enum": [[1, 2.5]], "format": ["double"]},
    "boolean": {"enum": [[True]]},
    "array": {"minItems": [1, 2], "maxItems": [1, 2, 3]},
    "object": {"minProperties": [1], "maxProperties": [1, 2]},
}
RULES = {
    "string": ["self.size() < 3", "self.startsWith('a')", "self.matches('^[a-z]*$')"],
    "integer": ["self > 1", "6 / self > 1", "self >= oldSelf"],
    "number": ["self < 2.0", "self * 2.0 != 2.0"],
    "boolean": ["self", "self || !oldSelf"],
    "array": [
        "size(self) != 2",
        "self.all(x, self.exists_one(y, x == y))",
        "self[0] == self[1]",
        "oldSelf.all(x, x in self)",
        "size(self + oldSelf) < 4",
    ],
    "map": ["'a' in self", "self.all(k, k.size() < 2)", "self.a == self.b"],
    "": ["type(self) == int ? self > 1 : self.endsWith('%')", "self > 1"],
    "byte": ["size(self) == 1"],
    "date": ["self.getDayOfWeek() == 4"],
    "date-time": ["self > timestamp('2024-01-31T12:00:00Z')"],
    "duration": ["self <= duration('1h')"],
}
RULE_EXTRAS = {
    "message": ["not so", " padded "],
    "messageExpression": ["'is ' + string(self == self)", "''", "'a\\nb'", "string(1 / 0)"],
    "reason": ["FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"],
}
# Each is put on a random part of a schema.
MISTAKES = [
    *({"type": name} for name in ("string", "object", "array", "text", "null", None)),
    *({"default": value} for value in ANYTHING),
    *({"items": value} for value in (None, [{"type": "string"}], [], True, {"maxLength": "1"})),
    *({"additionalProperties": value} for value in (True, False, {}, {"type": "string"}, "no")),
    *({"x-kubernetes-list-type": name} for name in ("set", "map", "atomic", "bag", None)),
    *({"x-kubernetes-map-type": name} for name in ("atomic", "granular", "")),
    *({"x-kubernetes-list-map-keys": keys} for keys in (["a"], ["b"], ["a", "a"], ["z"], None)),
    *({"x-kubernetes-preserve-unknown-fields": flag} for flag in (True, False, None)),
    *({key: True} for key in ("x-kubernetes-int-or-string", "x-kubernetes-embedded-resource")),
    *({key: True} for key in ("nullable", "uniqueItems", "additionalItems")),
    *({key: "a"} for key in ("id", "$ref", "$schema", "title", "description", "example")),
    *({key: {"a": {}}} for key in ("definitions", "patternProperties", "dependencies")),
    *({key: None} for key in ("maxItems", "maxLength", "maxProperties", "required", "properties")),
    *({"pattern": text} for text in ("(", "(?=a)", r"\1", "a{1001}", "[[:word:]]")),
    *({"anyOf": [{"type": "integer"}, {"type": last}]} for last in ("string", "boolean")),
    {"allOf": [{"anyOf": [{"type": "integer"}, {"type": "string"}]}, {"maxLength": 1}]},
    {"oneOf": [{"properties": {"z": {"minLength": 1}}}, {"items": {}}]},
    {"not": {"properties": {"metadata": {}}, "additionalProperties": False}},
    {"properties": {"metadata": {"type": "object", "default": {"labels": {"a b": "c"}}}}},
    {"properties": {"metadata": {"type": "object", "properties": {"name": {"type": "string"}}}}},
    {"properties": {"kind": {"type": "string", "default": "A"}, "apiVersion": {"type": "integer"}}},
    *(
        {"x-kubernetes-validations": [{"rule": "self == self"} | change]}
        for change in (
            *({"rule": text} for text in (" ", "self", "self.z == 1", "true &&\ntrue", "1 +")),
            *({"rule": text} for text in ("self == oldSelf", "has(self.namespace)", "self.a > 0")),
            {"rule": "self.all(x, self.all(y, x == y))"},
            {"rule": "self.all(x, x.contains(x))"},
            {"rule": "self.matches('^(a|b)+$') && self.split('/').all(x, x.lowerAscii() == x)"},
            {"rule": "oldSelf.hasValue()", "optionalOldSelf": True},
            {"optionalOldSelf": False},
            {"reason": "Because"},
            *({"message": text} for text in (" ", "a\nb")),
            *({"messageExpression": text} for text in (" ", "1", "'a' + self", "string(self)")),
            *({"fieldPath": text} for text in (".a", "a", ".z", "['e.f']", ".a[0]", ".", " ")),
        )
    ),
]


def definition(name, schema, **version):
    """Defines the kind `name.title()` of example.com/v1."""
    entry = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{name}s.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": name.title(), "plural": f"{name}s"},
            "versions": [entry | version],
        },
    }


def holding(**properties):
    return {"type": "object", "properties": properties}


def ruled(schema, rule, **more):
    return schema | {"x-kubernetes-validations": [{"rule": rule, **more}]}


def schema(random, depth=2):
    """Most of them are ones that the server takes."""
    makers = [_scalar, _scalar, _formatted, _loose] + [_list, _map, _object, _object] * bool(depth)
    made, topic = random.choice(makers)(random, depth - 1)
    made |= _some(random, LIMITS.get(made.get("type"), {}), 0.15 if topic in SCALARS else 0.1)
    made |= _some(random, {"nullable": [True]}, 0.1)
    if random.random() < 0.15 and made.get("type") in LIMITS:
        made |= _conditions(random, made)
    if random.random() < 0.5 and topic is not None:
        made["x-kubernetes-validations"] = [_rule(random, made, topic)]
    if random.random() < 0.1:
        made["default"] = value(random, made, 0)
    return made


def with_mistake(random, root):
    root = copy.deepcopy(root)
    part = random.choice(list(_parts(root)))
    for key, setting in copy.deepcopy(random.choice(MISTAKES)).items():
        part[key] = setting
        if setting is None:
            del part[key]
    return root


def value(random, of, noise=0.04):
    if random.random() < noise:
        return random.choice(ANYTHING)
    if of.get("x-kubernetes-embedded-resource"):
        return _resource(random)
    if of.get("type") == "array":
        return [value(random, of["items"], noise) for _ in range(random.randrange(4))]
    if of.get("type") == "object":
        fields = of.get("properties") or dict.fromkeys(KEYS[:4], of.get("additionalProperties", {}))
        kept = (
            key for key in fields if random.random() < 0.7 + 0.25 * (key in of.get("required", ()))
        )
        return {key: value(random, fields[key], noise) for key in kept}
    if of.get("x-kubernetes-int-or-string"):
        return random.choice([1, 2, "1", "10%"])
    if of.get("type") == "string" and "format" in of:
        return random.choice(FORMATS[of["format"]])
    return random.choice(SCALARS.get(of.get("type"), ANYTHING))


def changed(random, old, of):
    """Keeps most of the value."""
    if random.random() < 0.2:
        return value(random, of)
    if type(old) is list and "items" in of:
        items = [changed(random, item, of["items"]) for item in old]
        return items[::-1] if random.random() < 0.3 else items
    if type(old) is dict and of.get("type") == "object":
        known, others = of.get("properties", {}), of.get("additionalProperties", {})
        return {key: changed(random, item, known.get(key, others)) for key, item in old.items()}
    return old


def _some(random, choices, chance):
    return {
        key: random.choice(values) for key, values in choices.items() if random.random() < chance
    }


def _scalar(random, _):
    name = random.choice(list(SCALARS))
    return {"type": name}, name


def _formatted(random, _):
    name = random.choice([*FORMATS, *(name for name in RULES if name in FORMATS)])
    return {"type": "string", "format": name}, name if name in RULES else None


def _loose(random, _):
    keeps = {"x-kubernetes-preserve-unknown-fields": True}
    embedded = {"type": "object", "x-kubernetes-embedded-resource": True, **keeps}
    return random.choice(
        [
            ({"x-kubernetes-int-or-string": True}, ""),
            (keeps, None),
            ({"type": "object", **keeps}, "object"),
            (embedded, "resource"),
        ]
    )


def _list(random, depth):
    made = {"type": "array", "items": schema(random, depth), "maxItems": 5}
    style = random.choice(["atomic", "set", "map", "map"])
    if style == "map":
        keys = KEYS[: random.choice([1, 1, 2])]
        fields = {key: {"type": "boolean"} for key in keys} | {"c-d": made["items"]}
        made["items"] = holding(**fields) | {"required": keys}
        made["x-kubernetes-list-map-keys"] = keys
    return made | {"x-kubernetes-list-type": style}, "array"


def _map(random, depth):
    return {
        "type": "object",
        "additionalProperties": schema(random, depth),
        "maxProperties": 5,
    }, "map"


def _object(random, depth):
    keys = random.sample(KEYS, random.randint(1, 3))
    made = holding(**{key: schema(random, depth) for key in keys})
    return made | _some(random, {"required": [keys[:1]]}, 0.4), "object"


def _resource(random):
    metadata = {
        "name": ["a", "A b", "a/b", 1],
        "namespace": ["a", "a.b"],
        "labels": [{"a": "b"}, {"a": "b c"}],
        "finalizers": [["a"], ["a b"]],
        "label": [{}],
    }
    resource = {"apiVersion": "v1", "kind": "A", "metadata": _some(random, metadata, 0.2)}
    resource |= _some(random, {"apiVersion": ["a/b/c", "", 1], "kind": ["a b", "B"]}, 0.1)
    return {key: item for key, item in resource.items() if random.random() < 0.95}


def _conditions(random, of):
    def branch():
        fields = list(of.get("properties", {}).items())
        if not fields:
            return _some(random, LIMITS[of["type"]], 0.4)
        key, field = random.choice(fields)
        limits = _some(random, LIMITS.get(field.get("type"), {}), 0.4)
        return _some(random, {"required": [[key]], "properties": [{key: limits}]}, 0.7)

    keyword = random.choice(["allOf", "anyOf", "oneOf", "not"])
    return {keyword: branch() if keyword == "not" else [branch(), branch()]}


def _rule(random, of, topic):
    key = random.choice([*of.get("properties", ["a"])])
    name = ESCAPED.get(key, key).lstrip("1")
    texts = RULES.get(topic) or [f"has(self.{name})", f"self.{name} == oldSelf.{name}"]
    if topic == "resource":
        texts = ["self.kind == 'A'", "self.metadata.name == 'a'"]
    rule = {"rule": random.choice([*texts, *texts, "self == oldSelf"])}
    if random.random() < 0.1 and not re.search("preserve|format", repr(of)):
        rule = {"rule": "oldSelf.hasValue() && oldSelf.value() == self", "optionalOldSelf": True}
    paths = {"fieldPath": [f"['{key}']"]} if topic in ("map", "object") else {}
    return rule | _some(random, RULE_EXTRAS | paths, 0.2)


def _parts(part):
    yield part
    children = [
        *part.get("properties", {}).values(),
        *part.get("anyOf", ()),
        *part.get("oneOf", ()),
    ]
    for child in [*children, *map(part.get, ("items", "additionalProperties", "not"))]:
        if type(child) is dict:
            yield from _parts(child)
