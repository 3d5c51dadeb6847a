"""Valid objects of every built-in kind, grown one random field at a time.

The schema says which fields there are, and the caller's server which changes leave an object valid.
"""

from collections import Counter

import yaml

from krmfn.core.data import dig, drop, put
from krmfn.kube.resource import Resource
from support import CASES

ABSENT = object()
EMPTY = {"string": "", "boolean": False, "base64": "", "any": {}, "time": None}
RESOURCE_NAMES = (["cpu"], ["cpu", "memory"], ["storage"], ["memory", "ephemeral-storage"])
# The server writes or demands these itself.
UNTOUCHED = {"managedFields", "resourceVersion"}
# The server defaults this only when it reads the Node back, and krmfn does so at once.
UNMODELLED = [("allocatable", {})]


def _load(name):
    return yaml.load((CASES / "defaults" / name).read_text(), yaml.CSafeLoader)


def seeds(schema):
    """A few small valid objects of each kind that can be created."""
    named = ({"metadata": {}} | seed for seed in _load("seeds.yaml"))
    return [
        seed if seed["kind"].endswith("Review") else _named(seed)
        for seed in named
        if schema.type_of(Resource(seed))
    ]


def _named(seed):
    return seed | {"metadata": {"name": "a"} | seed["metadata"]}


class Grower:
    """It prefers the fields that it has changed least. `covered` has those that were accepted."""

    def __init__(self, schema, random):
        self.covered = set()
        self._schema, self._random = schema, random
        self._values = _load("values.yaml")
        self._tries = Counter()

    def grow(self, item, steps, is_valid):
        """Yields each valid object on a walk of that many changes."""
        for _ in range(steps):
            places = list(self._places(item, self._schema.type_of(Resource(item)), ()))
            weights = [self._weight(item, *place) for place in places]
            ((path, struct, field),) = self._random.choices(places, weights)
            self._tries[struct, field] += 1
            changed = self._changed(item, path, struct, field)
            if changed != item and is_valid(changed):
                item = changed
                self.covered.add((struct, field))
                yield item

    def _places(self, value, kind, path):
        """Each field, set or not, of each struct in the value."""
        if type(value) is list:
            for index, entry in enumerate(value):
                yield from self._places(entry, kind[2:], (*path, index))
        elif type(value) is dict and kind[:2] == "{}":
            for key, entry in value.items():
                yield from self._places(entry, kind[2:], (*path, key))
        elif type(value) is dict:
            for field, inner in self._schema.structs.get(kind, {}).items():
                if field not in UNTOUCHED and (path or field not in ("apiVersion", "kind")):
                    yield path, kind, field
                    yield from self._places(value.get(field), inner, (*path, field))

    def _weight(self, item, path, struct, field):
        is_dropped = path[:1] == ("status",) and item["kind"] != "Node"
        is_struct = "." in self._schema.structs[struct][field]
        opens_more = is_struct and not dig(item, *path, field)
        return (0.05 if is_dropped else 10 if opens_more else 1) / (1 + self._tries[struct, field])

    def _changed(self, item, path, struct, field):
        kind, parent = self._schema.structs[struct][field], dig(item, *path)
        empty = (
            [] if kind[0] == "[" else {} if kind[0] == "{" or "." in kind else EMPTY.get(kind, 0)
        )
        value = self._value(struct, field, kind)
        if kind[0] == "[" and self._random.random() < 0.3:
            value = [*(parent.get(field) or ()), *self._random.choice([value, value, [None]])]
        value = self._random.choice([None, empty, empty, value, value, value, value, ABSENT])
        if value is ABSENT or (field, value) in UNMODELLED:
            return drop(item, (*path, field)) if field in parent else item
        if struct.endswith((".Volume", ".PersistentVolumeSpec")) and kind.endswith("Source"):
            fields = self._schema.structs[struct]  # A volume has one source.
            parent = {key: old for key, old in parent.items() if not fields[key].endswith("Source")}
        return put(item, path, parent | {field: value})

    def _value(self, struct, field, kind):
        pick, short = self._random.choice, kind.rpartition(".")[2]
        if kind[0] == "[":
            return [self._value(struct, field, kind[2:])]
        choices = (
            self._values.get(f"{struct.rpartition('.')[2]}.{field}")
            or ("." not in kind and self._values.get(field))
            or self._schema.enums.get(struct, {}).get(field)
            or ((kind[0] != "{" or "." not in kind) and self._values.get(short))
        )
        if choices:
            return pick(choices)
        if kind[0] == "{":
            keys = pick(RESOURCE_NAMES) if kind == "{}quantity" else ["a"]
            return {key: self._value(struct, "", kind[2:]) for key in keys}
        fields = self._schema.structs[kind]
        required = self._schema.required.get(kind, ())
        return {name: self._value(kind, name, fields[name]) for name in required}
