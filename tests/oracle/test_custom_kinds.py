"""Random definitions, objects and updates get the real server's verdict, for the same causes."""

import os
import random
import re
from contextlib import suppress

import pytest

from krmfn.core.data import put
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import random_schemas as some
from support import thing
from support.random_schemas import definition, holding

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_CUSTOM", "400"))
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
VERSION = os.environ.get("KRMFN_TEST_KUBERNETES", "1.34")
API = KubeAPI((), Schema(VERSION))
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
FIELDS_OF_A_KIND = 40
ANY_OBJECT = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}

SERVICE = {"name": "a", "namespace": "a"}
WEBHOOK = {"clientConfig": {"service": SERVICE}, "conversionReviewVersions": ["v1"]}
SCALE = {"specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a"}
COLUMN = {"name": "a", "type": "string", "jsonPath": ".a"}
PLAIN = holding(spec=holding(a={"type": "integer"}, b={"type": "number"}))
SECOND = {"name": "v2", "served": True, "storage": False, "schema": {"openAPIV3Schema": PLAIN}}
NAMES = [None, "", "a", "A", "a.b", "1a", "Part", "a" * 60]
PATHS = [None, "", "a", ".", ".spec", ".spec.a", ".spec.b", ".status.a", ".spec['a']", ".spec.z"]
# By the path under `spec`, the values to try.
SETTINGS = {
    "group": [None, "example", "A.b", "example.org"],
    "scope": [None, "Namespaced", "cluster"],
    "preserveUnknownFields": [True, False],
    **{f"names {key}": NAMES for key in ("kind", "plural", "singular", "listKind")},
    **{f"names {key}": [[name] for name in NAMES] for key in ("shortNames", "categories")},
    **{f"versions {index} name": ["v1", "v2", "V1", None] for index in (0, 1)},
    **{f"versions {index} storage": [True, False, None] for index in (0, 1)},
    "versions 0 deprecated": [True],
    "versions 0 deprecationWarning": ["", "old", "a\tb", "é" * 129],
    "versions 0 schema": [None, {}, {"openAPIV3Schema": {}}, {"openAPIV3Schema": ANY_OBJECT}],
    "versions 0 subresources": [
        {"status": {}},
        *(
            {"scale": SCALE | {key: path}}
            for key in (*SCALE, "labelSelectorPath")
            for path in PATHS
        ),
    ],
    "versions 0 additionalPrinterColumns": [
        [COLUMN | {key: text}] for key in (*COLUMN, "format") for text in ("", "date", ".b")
    ],
    **{
        f"versions {index} selectableFields": [
            [{"jsonPath": path}, {"jsonPath": ".spec.a"}] for path in PATHS
        ]
        for index in (0, 1)
    },
    "conversion": [
        {},
        *({"strategy": name, "webhook": WEBHOOK} for name in ("None", "Webhook", "Other")),
        *(
            {"strategy": "Webhook", "webhook": WEBHOOK | change}
            for change in (
                *({"conversionReviewVersions": names} for names in ([], ["v2"], ["v1", "v1"])),
                *({"clientConfig": config} for config in (None, {}, {"url": "http://127.0.0.1"})),
                {"clientConfig": {"service": SERVICE | {"port": 0, "path": "/A"}}},
                {"clientConfig": {"service": SERVICE, "caBundle": "Cg=="}},
            )
        ),
    ],
}


@pytest.fixture(scope="module")
def server(api_servers):
    return api_servers(VERSION)


class Comparison:
    def __init__(self):
        self.verdicts, self.differences = [], []

    def add(self, case, accepted, answer, findings, essence):
        """`essence` reduces a cause to what both must say alike."""
        ours = {finding.message for finding in findings if finding.severity == "error"}
        causes = answer.get("details", {}).get("causes", ()) if answer.get("code") == 422 else ()
        theirs = {f"{one.get('field')}: {one['message'].splitlines()[0]}" for one in causes}
        is_alike = not theirs or essence(ours, theirs)
        unchecked = [finding for finding in findings if finding.message.startswith("cannot check")]
        self.verdicts.append(accepted)
        if accepted == bool(ours) or not is_alike or unchecked:
            said = sorted(theirs - ours) if theirs else answer.get("message")
            self.differences.append(f"{case}\n  krmfn: {sorted(ours - theirs)}\n  server: {said}")

    def conclude(self):
        count, refused = len(self.verdicts), self.verdicts.count(False)
        print(f"{count} cases, {refused} refused, {len(self.differences)} differ")
        assert count / 10 < refused < count * 9 / 10
        assert not self.differences, "\n".join(sorted(self.differences, key=len)[:12])


def same_messages(ours, theirs):
    """Labels and undecodable metadata have krmfn's own words. Before 1.34 values are in Go's."""

    def plain(messages):
        kept = (
            re.sub(r"\.metadata\b.*|(unsupported conv|Invalid [-a-z]+ formatted).*", "", message)
            for message in messages
        )
        return {re.sub(r"(value: )(\[|\{|map\[).*", r"\1", message) for message in kept}

    return plain(ours) == plain(theirs)


def same_reasons(ours, theirs):
    """krmfn has fewer causes that only follow from others, and prints no struct of Go's."""

    def is_among(message, others):
        field, reason, *rest = message.split(": ")
        ending = re.sub(r"selfType.*", "", rest[-1]) if rest else ""
        return any(other.startswith(f"{field}: {reason}") and ending in other for other in others)

    is_reworded = re.search(
        "rule compile|declType|default.*(meta|a string)|single sch|Schema:.a", " ".join(theirs)
    )
    return is_reworded or all(is_among(message, theirs) for message in ours)


def test_definitions_with_a_mistake_in_the_schema(server):
    generator, comparison = random.Random(SEED), Comparison()
    for _ in range(COUNT):
        schema = holding(spec=some.schema(generator))
        for _ in range(generator.randrange(3)):
            schema = some.with_mistake(generator, schema)
        crd = definition("part", schema, subresources=generator.choice([{}, {"status": {}}]))
        found = objects.check(Resource(crd), API)
        with suppress(OSError):  # The server drops the connection over a few absurd schemas.
            comparison.add(schema, *server.create(crd, dry_run=True), found, same_reasons)
    comparison.conclude()


def with_two_versions(name):
    crd = definition(name, PLAIN)
    crd["spec"]["versions"].append(SECOND)
    return crd


def with_settings(generator, crd):
    settings = {
        path: generator.choice(SETTINGS[path])
        for path in generator.sample([*SETTINGS], generator.choice([1, 1, 2]))
    }
    for path, setting in settings.items():
        steps = [int(step) if step.isdigit() else step for step in path.split()]
        crd = put(crd, ("spec", *steps), setting)
    return settings, crd


def test_definitions_with_other_settings_new_and_as_updates(server):
    generator, comparison = random.Random(SEED), Comparison()
    crd = with_two_versions("setting")
    install(server, crd)
    for _ in range(COUNT // 2):
        settings, new = with_settings(generator, with_two_versions("a"))
        found = objects.check(Resource(new), API)
        comparison.add(settings, *server.create(new, dry_run=True), found, same_reasons)
        path = f"{DEFINITIONS}/{crd['metadata']['name']}"
        old = server.request("GET", path)[1]
        settings, new = with_settings(generator, old)
        found = objects.check(Resource(new), API, old=Resource(old))
        comparison.add(("update", settings), *replace(server, path, new), found, same_reasons)
    comparison.conclude()


def install(server, crd):
    accepted, answer = server.create(crd)
    assert accepted, answer
    sample = thing(crd["spec"]["names"]["kind"], api_version="example.com/v1")
    server.wait_for(
        lambda: (path := server.collection(sample)) and server.request("GET", path)[0] == 200
    )


def replace(server, path, item):
    status, answer = server.request("PUT", f"{path}?dryRun=All&fieldValidation=Strict", item)
    return status < 300, answer


def kinds(server, generator, name):
    """Yields kinds with random fields. Their version v0 stores any object."""
    for number in range(max(COUNT // 400, 1)):
        fields = {}
        while len(fields) < FIELDS_OF_A_KIND:
            field = some.schema(generator)
            if (
                "default" not in field
                and server.create(definition("part", holding(a=field)), True)[0]
            ):
                fields[f"f{len(fields)}"] = field
        crd = definition(f"{name}{number}", holding(spec=holding(**fields)))
        crd["spec"]["versions"].append(
            SECOND | {"name": "v0", "schema": {"openAPIV3Schema": ANY_OBJECT}}
        )
        install(server, crd)
        yield crd["spec"]["names"]["kind"], fields, API.with_crds([Resource(crd)])


def test_new_objects(server):
    generator, comparison = random.Random(SEED), Comparison()
    for kind, fields, api in kinds(server, generator, "fresh"):
        for key in [*fields] * 10:
            spec = {key: some.value(generator, fields[key])}
            item = thing(kind, api_version="example.com/v1", spec=spec)
            found = objects.check(Resource(item), api)
            comparison.add((fields[key], spec), *server.create(item, True), found, same_messages)
    comparison.conclude()


def test_updates_of_objects_that_may_be_invalid(server):
    generator, comparison = random.Random(SEED), Comparison()
    for kind, fields, api in kinds(server, generator, "stored"):
        collection = server.collection(thing(kind, api_version="example.com/v1"))
        for number, key in enumerate([*fields] * 10):
            spec = {key: some.value(generator, fields[key], noise=0)}
            if not server.create(thing(kind, f"a{number}", None, "example.com/v0", spec=spec))[0]:
                continue
            old = server.request("GET", path := f"{collection}/a{number}")[1]
            new = old | {"spec": {key: some.changed(generator, spec[key], fields[key])}}
            found = objects.check(Resource(new), api, old=Resource(old))
            case = (fields[key], old["spec"], new["spec"])
            comparison.add(case, *replace(server, path, new), found, same_messages)
    comparison.conclude()
