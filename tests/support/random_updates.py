"""Random pairs of manifests: a valid one, and the same after a few edits."""

import json
import re

from krmfn.core.data import dig, drop, put
from krmfn.core.findings import has_errors
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from support import CASES, damage
from support.valid_objects import Grower, seeds

# Once created, these would act on other requests, or have the server call out or change them.
LEFT_OUT = (
    "admissionregistration",
    "apiregistration",
    "apiextensions",
    "flowcontrol",
    "authentication",
    "authorization",
)
OF_THE_SERVER = [
    *(("metadata", key) for key in ("uid", "namespace", "generateName", "deletionTimestamp")),
    ("metadata", "deletionGracePeriodSeconds"),
    ("spec", "extra"),
]
# Two known limits: a fraction of a second, which storage drops, and a list's key that is null.
NOT_MODELLED = re.compile(r'Timestamp": "[^"]*\.|"name": null')
FIXED = {("apiVersion",), ("kind",), ("metadata",), ("metadata", "name"), ("metadata", "namespace")}


def paths(item):
    return (path for path in damage.paths(item) if path not in FIXED)


class Pairs:
    """The recorded updates and the seeds of each kind are the stock that edits draw on."""

    def __init__(self, api, random):
        self._api, self._random = api, random
        self._grower = Grower(api.schema, random)
        recorded = map(json.loads, (CASES / "updates.jsonl").read_text().splitlines())
        stock = [*seeds(api.schema), *(pair[side] for pair in recorded for side in ("old", "new"))]
        # With one name for all, a part of one fits another.
        stock = [json.loads(json.dumps(one).replace(self._label(one), '"a"')) for one in stock]
        self._stock = [one for one in stock if self._is_stored(one) and self._is_valid(one)]

    def make(self, number):
        old = self._random.choice(self._stock)
        for _ in range(self._random.choice([0, 1, 3, 8])):
            old = self._edited(old, valid=True)
        new = old
        for _ in range(self._random.choice([1, 1, 1, 2, 3])):
            new = self._edited(new, valid=self._random.random() < 0.85)
        if self._random.random() < 0.5 and self._is_valid(new):
            old, new = new, old
        is_address = old["kind"] == "IPAddress"
        name = f"10.0.{number // 250}.{number % 250}" if is_address else f"n{number}"
        return [self._named(one, name) for one in (old, new)]

    def _label(self, item):
        name = Resource(item).name
        return f'"{name}"' if "-" in name else '"a"'

    def _named(self, item, name):
        for path in OF_THE_SERVER:
            item = drop(item, path) if path[1] in (item.get(path[0]) or ()) else item
        if self._api.is_namespaced(Resource(item)):
            item = put(item, ("metadata", "namespace"), "default")
        # These would act on the other objects.
        item = drop(item, ("globalDefault",)) if "globalDefault" in item else item
        if item["kind"] in ("LimitRange", "ResourceQuota"):
            item = put(item, ("metadata", "namespace"), "kube-public")
        return put(item, ("metadata", "name"), name)

    def _is_stored(self, item):
        one = Resource(item)
        is_left_out = one.group.partition(".")[0] in LEFT_OUT or one.kind == "Binding"
        return bool(self._api.plural(one)) and not is_left_out

    def _is_valid(self, item):
        return not has_errors(objects.check(Resource(item), self._api))

    def _edited(self, item, *, valid):
        edits = [self._grafted] * 4 + [self._dropped, self._dropped, self._shuffled, self._emptied]
        if not self._api.defines(Resource(item)):
            edits += [self._grown] * 4
        for _ in range(30):
            edited = self._random.choice(edits)(item)
            is_whole = all(
                dig(edited, *path) == dig(item, *path) for path in FIXED - {("metadata",)}
            )
            is_whole = is_whole and not NOT_MODELLED.search(json.dumps(edited))
            if edited != item and is_whole and (not valid or self._is_valid(edited)):
                return edited
        return item

    def _grown(self, item):
        return next(self._grower.grow(item, 1, lambda _: True), item)

    def _grafted(self, item):
        kind = item["apiVersion"], item["kind"]
        donor = self._random.choice(
            [o for o in self._stock if (o["apiVersion"], o["kind"]) == kind]
        )
        fitting = [
            path
            for path in paths(donor)
            if type(dig(item, *path[:-1])) is type(dig(donor, *path[:-1]))
            and dig(item, *path) != dig(donor, *path)
        ]
        if not fitting:
            return item
        path = self._random.choice(fitting)
        if type(parent := dig(item, *path[:-1])) is list:
            at = self._random.randrange(len(parent) + 1)
            return put(item, path[:-1], [*parent[:at], dig(donor, *path), *parent[at:]])
        return put(item, path, dig(donor, *path))

    def _dropped(self, item):
        return drop(item, path) if (path := self._any(item)) else item

    def _emptied(self, item):
        if not (path := self._any(item)) or type(path[-1]) is int:
            return item
        value = dig(item, *path)
        return put(
            item, path, self._random.choice([None, None if value is None else type(value)()])
        )

    def _shuffled(self, item):
        """It may also repeat an entry."""
        if not (lists := [path for path in paths(item) if type(dig(item, *path)) is list]):
            return item
        path = self._random.choice(lists)
        entries = dig(item, *path) + dig(item, *path)[: self._random.choice([0, 0, 1])]
        return put(item, path, self._random.sample(entries, len(entries)))

    def _any(self, item):
        return self._random.choice([*paths(item)] or [()])
