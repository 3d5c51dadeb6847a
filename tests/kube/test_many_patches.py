"""A long list of patches takes shortcuts. They give what the plain way does."""

import json
import random
import tracemalloc

import pytest

from krmfn.kube.patches import engine, history, objects, strategic
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED
from krmfn.kube.stream import read
from krmfn.kube.target import Target
from krmfn.kube.updates import ownership, three_way
from krmfn.yaml.source import Source
from support import config, stream, thing
from support.random_patches import paths_in, some_objects, some_patch


def given(items, patches):
    *resources, patch = read(Source(stream([*items, config("Patch", patches=patches)]), "all.yaml"))
    return resources, patch.at("spec", "patches")


@pytest.mark.parametrize("seed", range(8))
def test_the_objects_the_findings_and_each_fields_line_stay_the_same(seed, monkeypatch):
    chance = random.Random(seed)
    resources, patches = given(some_objects(chance), [some_patch(chance) for _ in range(25)])

    def outcome():
        patched, findings = engine.apply_all(resources, patches)
        paths = ({*paths_in(one.data), *paths_in(one.original.data)} for one in patched)
        places = [
            {at: one.place(*at) for at in own} for one, own in zip(patched, paths, strict=True)
        ]
        return json.dumps([one.data for one in patched]), findings, places

    quick = outcome()
    monkeypatch.setattr(objects, "_FEW", 1000)
    monkeypatch.setattr(strategic, "_FEW", 1000)
    monkeypatch.setattr(history, "edit", lambda old, new, _, cause: history.Edit(old, new, cause))
    assert quick == outcome()
    assert len(quick[1]) < 25


@pytest.mark.parametrize("seed", range(50))
def test_entries_that_a_patch_does_not_name_go_before_the_first_old_one_behind_them(seed):
    chance = random.Random(seed)
    named, old_count = chance.choices(range(9), k=chance.randrange(6)), chance.randrange(10)
    others, expected = [slot for slot in range(9) if slot not in named], []
    for slot in dict.fromkeys(named):
        while others and others[0] < slot < old_count:
            expected.append(others.pop(0))
        expected.append(slot)
    assert strategic.in_kubectl_order([*range(9)], named, old_count) == expected + others


def adding(name, key):
    operation = {"op": "add", "path": f"/data/{key}", "value": "1"}
    return {"target": {"kind": "ConfigMap", "name": name}, "patch": json.dumps([operation])}


def test_a_patch_looks_only_at_the_object_that_it_names(monkeypatch):
    calls, selects = [], Target.selects
    monkeypatch.setattr(Target, "selects", lambda *both: calls.append(1) or selects(*both))
    names = [f"c{number}" for number in range(50)]
    items = [thing("ConfigMap", name, data={}) for name in names]
    patched, _ = engine.apply_all(*given(items, [adding(name, "a") for name in names]))
    assert [one.data["data"] for one in patched] == [{"a": "1"}] * 50
    assert len(calls) == 50


def test_an_object_is_not_kept_once_for_each_of_its_patches():
    def kept_bytes(size):
        item = thing("ConfigMap", data={f"old{number}": "" for number in range(size)})
        both = given([item], [adding("a", f"new{number}") for number in range(50)])
        tracemalloc.start()
        try:
            patched, _ = engine.apply_all(*both)
            assert len(patched[0].data["data"]) == size + 50
            return tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()

    kept_bytes(1)  # It pays for the imports.
    assert kept_bytes(1000) < 1.5 * kept_bytes(100)


@pytest.mark.parametrize("seed", range(10))
def test_an_update_orders_a_long_list_as_a_search_through_it_would(seed):
    chance, shape = random.Random(seed), ownership.Shape(BUNDLED, "[]string", [])
    for _ in range(50):
        last, live, new = (chance.sample("abcdef", chance.randrange(1, 6)) for _ in range(3))
        kept = [entry for entry in live if entry in new or entry not in last]
        order, rest = [], kept
        for entry in new:
            while rest and rest[0] not in new:
                order, rest = [*order, rest[0]], rest[1:]
            order, rest = [*order, entry], [other for other in rest if other != entry]
        assert ownership.merge(last, live, new, shape) == order + rest

        entries = kept + [entry for entry in new if entry not in kept]
        expected = strategic.in_kubectl_order(entries, [*map(entries.index, new)], len(kept))
        pods = (thing("Pod", metadata={"finalizers": side}) for side in (last, live, new))
        merged = three_way.merge(*pods, BUNDLED.type_of(Resource(thing("Pod"))), BUNDLED)
        assert merged["metadata"]["finalizers"] == expected
