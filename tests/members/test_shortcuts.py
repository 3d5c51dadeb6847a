"""What saves work on a member gives the result of the long way."""

import random
from contextlib import suppress

import pytest

from krmfn.core.data import dig, put
from krmfn.core.errors import InputError
from krmfn.kube import stream
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Cause, Credited, Resource
from krmfn.tenancy.guards import amounts, namespace, network, rbac
from krmfn.tenancy.guards.comparison import GuardDiff
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant
from support import config, krmfn, member, thing, write
from support.templates import KEEP, notes, template

PEERS = [{"podSelector": {}}, {"namespaceSelector": {"matchLabels": {"team": "a"}}}]


def random_value(rng, depth=0):
    if depth == 3 or (depth and rng.random() < 0.3):
        return rng.choice(["a", "b", 1, True, None])
    return {key: random_value(rng, depth + 1) for key in "pq" if rng.random() < 0.8}


def paths_in(value, at=()):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield (*at, key)
        yield from paths_in(inner, (*at, key))


def test_causes_of_one_edit_locate_as_an_edit_for_each_would():
    rng, (source,) = random.Random(0), stream.loads("a: {p: 1}\nb: {q: 2}\nc: 3\nd: 4\n")
    for _ in range(300):
        earlier, data = random_value(rng), random_value(rng)
        stepwise = edited = Resource(earlier, source.spot.at("d")).edited(data)
        filled = [path for path in paths_in(data) if dig(data, *path) is not None]
        causes = {
            path: Cause(source.spot.at(rng.choice("abc")), rng.choice([None, path]))
            for path in rng.sample(filled, min(3, len(filled)))
        }
        for path, cause in causes.items():
            stepwise = stepwise.edited(put(data, path, dig(earlier, *path))).edited(data, cause)
        for path in (*paths_in(data), *paths_in(earlier)):
            assert Credited(edited, earlier, causes).locate(*path) == stepwise.locate(*path)


def test_an_edit_that_keeps_only_its_own_part_locates_as_a_whole_one_would():
    rng, (source,) = random.Random(0), stream.loads("a: {p: 1}\nb: {q: 2}\nc: 3\nd: 4\n")
    for _ in range(500):
        partial = whole = first = Resource(random_value(rng), source.spot.at("d"))
        for _ in range(3):
            path, entries = tuple(rng.choices("pq", k=rng.randrange(3))), random_value(rng)
            cause = rng.choice([None, Cause(source.spot.at(rng.choice("abc")), path)])
            with suppress(InputError):
                partial = with_entries(partial, path, entries, cause)
                whole = whole.edited(partial.data, cause)
        for path in (*paths_in(partial.data), *paths_in(first.data)):
            assert partial.locate(*path) == whole.locate(*path)


def random_guard(rng):
    kind = rng.choice(["Namespace", "ResourceQuota", "NetworkPolicy", "RoleBinding", "Role"])
    hook = {"annotations": {"helm.sh/hook": "test"}} if rng.random() < 0.1 else {}
    rules = [{"from": rng.sample(PEERS, rng.randrange(3)), "ports": []} for _ in range(2)]
    level = {"pod-security.kubernetes.io/enforce": rng.choice(["baseline", "restricted"])}
    bodies = {
        "Namespace": {"metadata": {"labels": level | rng.choice([{}, {"team": "a"}])}},
        "ResourceQuota": {
            "spec": {"hard": dict.fromkeys(rng.sample(["cpu", "requests.cpu", "pods"], 2), "1")}
            | rng.choice([{}, {}, {"scopes": ["Terminating"]}])
        },
        "NetworkPolicy": {
            "spec": {"podSelector": rng.choice([{}, {"matchLabels": level}]), "ingress": rules}
        },
        "RoleBinding": {
            "roleRef": {"kind": rng.choice(["Role", "ClusterRole"]), "name": "admin"},
            "subjects": [{"kind": "User", "name": rng.choice("ab")}],
        },
        "Role": {"rules": [{"apiGroups": [""], "resources": ["*"], "verbs": rng.sample("*a", 1)}]},
    }
    name, within = ("velo", None) if kind == "Namespace" else ("admin", "velo")
    return Resource(thing(kind, name, within, **{"metadata": hook} | bodies[kind]))


def rewritten(value):
    """The same value, sharing no part and with its keys in the other order."""
    if isinstance(value, dict):
        return {key: rewritten(value[key]) for key in reversed(value)}
    return list(map(rewritten, value)) if isinstance(value, list) else value


def breaches(objects, baseline):
    diff = GuardDiff(Tenant("velo", Resource({}).at(), objects, baseline))
    checks = (rbac.breaches, amounts.quota_breaches, network.breaches, namespace.breaches)
    return [(one.rule.id, one.resource, one.field) for check in checks for one in check(diff)]


def test_guards_say_the_same_of_the_templates_objects_and_of_copies(monkeypatch):
    rng, cases = random.Random(0), []
    for _ in range(300):
        baseline = [random_guard(rng) for _ in range(5)]
        objects = [item for item in baseline if rng.random() < 0.85]
        objects += (random_guard(rng) for _ in range(rng.randrange(3)))
        cases.append((objects, baseline, breaches(objects, baseline)))
    monkeypatch.setattr(amounts, "_has_all_keys", lambda *_: False)
    for objects, baseline, found in cases:
        assert breaches([Resource(rewritten(item.data)) for item in objects], baseline) == found
    assert len({rule for *_, found in cases for rule, *_ in found}) >= 5


@pytest.mark.parametrize(
    ("name", "ceiling"),
    [("a", "1"), ("ab", "2"), ("abc", "3"), ("b", "1"), ("bb", "4"), ("abcd", "5"), ("cd", "5")],
)
def test_the_last_override_that_matches_counts_however_its_glob_starts(name, ceiling):
    globs = ["*", "a?*", "ab[cd]", "[!a]b", "*d"]
    overrides = [
        {"members": [glob], "ceilings": {"pods": str(number)}}
        for number, glob in enumerate(globs, 1)
    ]
    platform = Platform(Resource(config("Platform", overrides=overrides)))
    assert platform.for_member(name).ceilings["pods"].text == ceiling


def test_a_collision_names_the_first_of_the_siblings_that_are_alike():
    kept = notes(owner="${params.owner}") | {"metadata": {"name": "a", "namespace": "ops", **KEEP}}
    template(kept, params={"owner": {"type": "string", "default": "same"}})
    entries = [{"name": "velo-a"}, {"name": "velo-b"}, {"name": "velo-c", "params": {"owner": "c"}}]
    write("members/velo/member.yaml", member(template="../../templates/team", namespaces=entries))
    done = krmfn("build")
    assert done.rules == ["error siblings-collide"]
    assert "velo-a and velo-c both get" in done.err


def test_members_of_one_template_get_what_each_gets_alone():
    subjects = [{"kind": "ServiceAccount", "name": "robot"}]
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    template(
        thing("ServiceAccount", "robot"), thing("RoleBinding", roleRef=role, subjects=subjects)
    )
    for name in ("tram", "velo"):
        write(f"members/{name}/member.yaml", member(name, template="../../templates/team"))
    together = krmfn("build").objects
    assert together[3:] == krmfn("build", "members/velo").objects
    assert together[-1]["subjects"][0]["namespace"] == "velo"


def test_objects_without_annotations_share_none():
    first, second = (Resource({"metadata": {"name": name}}) for name in "ab")
    first.annotations["a"] = "b"
    assert second.annotations == {}
