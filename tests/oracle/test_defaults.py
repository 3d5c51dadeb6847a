"""Random valid objects of every kind are, field for field, what a real API server makes of them."""

import os
import random

import pytest

from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import created, defaulted, stored
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import admitted, thing
from support.differences import compare, differences
from support.valid_objects import Grower, seeds

pytestmark = pytest.mark.programs

STEPS = int(os.environ.get("KRMFN_TEST_DEFAULTS", "8"))  # Changes to each seed.
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
WALK = 60  # Then it starts from the seed again.


class Comparison:
    """`faults` has each difference, with the first object that showed it."""

    def __init__(self, server, seen, api):
        self.faults = {}
        self._server, self._seen, self._api = server, seen, api

    def accepts(self, item):
        self._seen.clear()
        is_valid, answer = self._server.create(item, dry_run=True)
        if is_valid:
            for fault in self._faults(item, answer):
                self.faults.setdefault(f"{item['kind']} {fault}", item)
        return is_valid

    def _faults(self, item, answer):
        decoded, new = (step(Resource(item), self._api) for step in (defaulted, created))
        again = defaulted(Resource(decoded), self._api)
        yield from (f"defaulted twice, {line}" for line in differences(again, decoded))
        for seen in self._seen:  # No webhook sees the kinds that configure admission.
            yield from (f"at admission, {line}" for line in compare(item, new, seen))
        if "uid" in answer["metadata"] and not item["kind"].endswith("Review"):
            kept = stored(Resource(new), self._api)
            yield from (f"stored, {line}" for line in compare(item, kept, answer))


@pytest.mark.parametrize("version", versions.BUNDLED)
def test_random_objects_of_every_kind_are_the_servers(api_servers, version):
    server, schema = api_servers(version), Schema(version)
    spec = {"containers": [{"name": "a", "image": "a"}]}
    server.create(thing("Pod", "unbound", "default", spec=spec))  # For the Binding.
    grower, kinds = Grower(schema, random.Random(f"{SEED} {version}")), set()
    with admitted.recording(server) as seen:
        comparison = Comparison(server, seen, KubeAPI(schema=schema))
        for seed in seeds(schema):
            if comparison.accepts(seed):
                kinds.add((seed["apiVersion"], seed["kind"]))
                for done in range(0, STEPS, WALK):
                    list(grower.grow(seed, min(WALK, STEPS - done), comparison.accepts))
    assert not comparison.faults, "\n".join(sorted(comparison.faults))
    assert set(schema.served) - kinds == {("v1", "ComponentStatus")}  # It cannot be created.
    assert len(grower.covered) > 100
