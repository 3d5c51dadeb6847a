"""Damaged policies, bindings and webhook configurations get the causes that a server gives."""

import os
import re
from random import Random

import pytest
import yaml

from krmfn.core.data import dig, drop, put
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import CASES, admission_policy, damage

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_DAMAGED_ADMISSION", "400"))
SOUND = list(yaml.safe_load_all((CASES / "admission.yaml").read_text()))
EXPRESSIONS = [
    " ",
    " 1 + \n",
    "true",
    "'text'",
    "null",
    "[1, 'a'] == []",
    "object.spec",
    "optional.of(1)",
    "{'a': [request.kind]}",
    "params == null",
    "variables.most > 1",
    "variables.names[0]",
    "has(variables.absent)",
    "request.uid != ''",
    "request.options.kind == 'CreateOptions'",
    "request.userInfo.extra['a'][0]",
    "namespaceObject.metadata.uid == ''",
    "namespaceObject.metadata.creationTimestamp.getHours() > 1",
    "authorizer.path('/').check('get').reason()",
    "authorizer.requestResource.labelSelector('a').check('get').allowed()",
    "object.kind.matches('(')",
    "object.kind == 'a' ? 'a' : null",
    "isIP('a')",
    "format.named('uri').hasValue()",
    "{'a': 1}.all(key, value, value > 0)",
    "isSemver('1')",
    f"'{'a' * 5200}'",
]
URLS = ["http://a", "https://", "a/b", "https://me@a", "https://a?b", "https://a#b", "https://a:b"]
NEAR_MISSES = {
    **dict.fromkeys(("expression", "messageExpression", "valueExpression"), EXPRESSIONS),
    "url": [*URLS, "HTTPS://a/?#", "https://a b", "https://[::1]:1/%zz", "https:a", "//a"],
    "path": ["/", "//", "/a//b", "/a/", "/A", "ab"],
    "resources": ["*", "*/*", "pods/*", "*/exec", "pods/log", "a/scale"],
    "apiVersion": ["a/b/c", "/", "a/", "/v1", "A/v1", "apps/1"],
    "message": [" ", "a\nb", "a\n"],
    "name": ["in", "_a", " ", "a.b.c", "most", "real", "second.checks.example", ".."],
    "reason": ["Unauthorized", "Invalid"],
    "key": ["replicas"],
    "validationActions": ["Warn", "Deny"],
    "sideEffects": ["Some"],
}


def damaged(random):
    sound = random.choices(SOUND, [len(str(item)) for item in SOUND])[0]
    path = random.choice([path for path in damage.paths(sound) if path[0] in ("spec", "webhooks")])
    value, action = dig(sound, *path), random.random()
    key = next(step for step in reversed(path) if isinstance(step, str))
    if action < 0.15:
        return drop(sound, path)
    if action < 0.2:
        return put(sound, path, None)
    if isinstance(value, str) and action < 0.75:
        return put(sound, path, random.choice(NEAR_MISSES.get(key, ["*", ""])))
    if isinstance(value, dict):
        others = [{"url": "https://a"}, {"selector": {}}, {"name": "a"}]
        return put(sound, path, random.choice([{}, value | random.choice(others)]))
    if isinstance(value, list) and action < 0.3:
        return put(sound, path, value[:1] * 65)
    return put(sound, path, damage.other_than(value, random, SOUND, damage.TEXTS))


def errors_in(item, version):
    findings = objects.check(Resource(item), KubeAPI(schema=Schema(version)))
    return [finding for finding in findings if finding.severity == "error"]


def comparable(cause):
    """Without the value, which may be long, and without the lines that point into an expression."""
    cause = re.sub(r"\n \| .*", "", cause).replace("\n", "; ")
    cause = re.sub(r"(Syntax error).*|(service)\b.*(?:Required value|')$", r"\1\2", cause)
    return re.sub(
        r"(Invalid value): .*?(: comp|: must not have|: program|: must eval)", r"\1\2", cause
    )


def test_the_sound_objects_pass(cluster):
    for item in SOUND:
        assert cluster.create(item, dry_run=True)[0]
        assert objects.check(Resource(item)) == []


def test_the_causes_are_the_servers(cluster):
    random, refused = Random(damage.SEED), 0
    for item in (damaged(random) for _ in range(COUNT)):
        accepted, answer = cluster.create(item, dry_run=True)
        errors = errors_in(item, "1.34")
        assert accepted == (not errors), (item, answer, errors)
        refused += not accepted
        if errors and all(finding.rule.id in damage.Comparison.WORDED for finding in errors):
            ours = {comparable(finding.message) for finding in errors}
            assert ours == set(map(comparable, damage.causes(answer)))
    assert COUNT / 4 < refused < COUNT


@pytest.mark.parametrize("version", ["1.30", "1.32"])
def test_an_older_server_compiles_the_same_expressions(api_servers, version):
    for expression in EXPRESSIONS:
        variables = [{"name": "it", "expression": expression}]
        for item in (
            admission_policy(expression),
            admission_policy("variables.it", variables=variables),
            admission_policy("variables.it.a[0].b", variables=variables),
        ):
            accepted, answer = api_servers(version).create(item, dry_run=True)
            assert accepted == (not errors_in(item, version)), (expression, answer)
