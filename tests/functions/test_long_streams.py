"""What keeps a long stream quick changes no result."""

import base64
import os
import random
from functools import reduce

import pytest

from krmfn.functions import default, placement, registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import secrets
from krmfn.kube import stream as objects
from support import config, krmfn, stream, thing, workload


def test_objects_checked_on_several_cores_give_the_same_findings_in_order():
    rng, good, bad = random.Random(1), stream(workload()), stream(workload(replicas=-1))
    secret = stream(thing("Secret", "fill", data={"a": "not base64"}))
    texts = rng.choices([good, bad, secret, f"{good}status: no\n"], [20, 1, 1, 1], k=900)
    text = "---\n".join(one.replace("fill", f"a{at % 890}") for at, one in enumerate(texts))
    alone, shared = (
        krmfn("validate", stdin=text, env=os.environ | {"KRMFN_MAX_PROCESSES": count})
        for count in "12"
    )
    assert alone == shared
    assert alone.err.count("spec.replicas: Invalid value") == texts.count(bad)


@pytest.mark.parametrize("seed", range(20))
def test_web_services_give_what_they_give_one_after_the_other(seed):
    rng, names = random.Random(seed), ["a", "b", "c", "NotAName"]
    services = [
        config("WebService", rng.choice(names), image="a:1", port=rng.choice([80, 81]))
        for _ in range(4)
    ]
    others = [thing(rng.choice(["Service", "Deployment"]), rng.choice(names)) for _ in range(4)]
    others.append(thing("Secret", "s", stringData={"a": "NotAName"}))
    items = objects.loads(stream(rng.sample([*services, *others], 9)))
    expected = ResourceList([item for item in items if item.kind != "WebService"])
    for service in (item for item in items if item.kind == "WebService"):
        expected = registry.call(registry.prepare(expected._replace(config=service)))
    answer = default.run_embedded_configs(ResourceList(items))
    assert objects.dumps(answer.items) == objects.dumps(expected.items)
    assert answer.results == expected.results


def test_a_web_service_looks_only_at_the_items_of_its_name(monkeypatch):
    sizes, place = [], placement.with_generated

    def counted(given, generated):
        sizes.append(len(given.items))
        return place(given, generated)

    monkeypatch.setattr(placement, "with_generated", counted)
    services = [config("WebService", name, image="a:1", port=80) for name in "abca"]
    default.run_embedded_configs(ResourceList(objects.loads(stream(services))))
    assert sizes == [0, 0, 0, 2]


def test_many_secret_values_are_hidden_as_if_each_were_tried():
    rng = random.Random(1)
    values = {"".join(rng.choices("abc", k=rng.choice([3, 4, 9, 30]))) for _ in range(1500)}
    values |= {"hidden", "n)ab"}
    hide, known = secrets.hider(values), sorted(values)
    assert len(hide._forms) > 1000
    for _ in range(150):
        value = rng.choice(known)
        shown = rng.choice([value, f"{value[:25]}...", base64.b64encode(value.encode()).decode()])
        text = shown + "".join(rng.choices("abc ", k=12))
        assert hide(text) == reduce(secrets._without, hide._forms, text)


def test_no_object_that_holds_a_secret_is_passed_over():
    rng, holders = random.Random(1), 0
    keys = ["kind", "kind", "data", "metadata", "spec", "StringData", "type", *"abcdefgh"]
    scalars = ["Secret", " secrets", "KCLRun", "v1", "a", 1, {"credentials": {"password": "a"}}]

    def value(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice(scalars)
        return mapping(depth - 1) if rng.random() < 0.7 else [value(depth - 1)]

    def mapping(depth):
        return {key: value(depth) for key in rng.sample(keys, 3)}

    for _ in range(3000):
        if any(secrets._hidden(data := mapping(2))):
            holders += 1
            assert secrets._may_hold_any(data), data
    assert 500 < holders < 2500
    assert not secrets._may_hold_any(workload())
