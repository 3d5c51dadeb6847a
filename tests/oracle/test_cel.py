"""Real API servers and krmfn agree on the values, errors, refusals and costs of expressions."""

import os
import random
from functools import cache

import pytest

from krmfn.kube import versions
from support import cel
from support.expressions import random_expression

pytestmark = [pytest.mark.programs, pytest.mark.parametrize("version", versions.BUNDLED)]

COUNT = int(os.environ.get("KRMFN_TEST_EXPRESSIONS", "200"))  # For each version.
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
IN_ONE_POLICY = 200
RULES = [
    "self.ints.all(a, self.ints.exists(b, a + b == self.int))",
    "self.texts.all(t, t.matches('^[a-z]+$') && self.text.contains(t))",
    "self.texts.map(t, t + self.text).filter(t, t.startsWith('a')).size() > 1",
    "self.texts.join('-').lowerAscii().split('-').size() > 1",
    "self.text.replace('a', 'bb').find('b+') in self.texts",
    "self.one.all(k, self.one[k] != self.text)",
    "self.nested.items.exists_one(i, has(i.port) && i.?name.orValue('') == 'a')",
    "self.yes ? self.texts.isSorted() : self.ints.sum() > 1",
    "sets.equivalent(self.texts, ['a']) || isURL(self.text) && url(self.text).getHost() != ''",
    "quantity(self.text).isInteger()",
    "cidr(self.text).containsIP(self.text)",
    "self.texts.all(i, t, t.size() > i)",
]

oracle_of = cache(cel.Oracle)


@pytest.fixture
def oracle(api_servers, version):
    return oracle_of(api_servers(version))


def answers(oracle, expressions):
    found = {}
    for start in range(0, len(expressions), IN_ONE_POLICY):
        part = expressions[start : start + IN_ONE_POLICY]
        found |= zip(part, map(cel.brief, oracle.answers(part)), strict=True)
    return found


def test_the_table_has_the_servers_answers(oracle):
    recorded = {text: cel.recorded(text, oracle.minor) for text in cel.TABLE}
    assert answers(oracle, list(recorded)) == recorded


def test_random_expressions_give_the_same_answers(oracle):
    generator = random.Random(f"{SEED} {oracle.minor}")
    expressions = [random_expression(generator) for _ in range(COUNT)]
    ours = {text: cel.brief(cel.answer(text, oracle.minor)) for text in expressions}
    assert sum(answer.startswith("= ") for answer in ours.values()) > len(ours) / 3
    assert ours == answers(oracle, list(ours))


def test_the_estimated_costs_are_the_same(oracle):
    assert sum(bool(cel.estimate(rule, oracle.minor)) for rule in RULES) >= len(RULES) - 2
    assert oracle.cost_disagreements(RULES) == []
