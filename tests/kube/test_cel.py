"""CEL with no server. tests/oracle/test_cel.py holds the table to real ones."""

import pytest

from krmfn.kube.cel import types
from krmfn.kube.cel.environment import Environment
from krmfn.kube.cel.errors import UnknownError
from krmfn.kube.cel.values import Unknown
from support import admission_policy, cel, krmfn, stream, workload, write

MINORS = range(30, 35)


@pytest.mark.parametrize("expression", cel.TABLE)
def test_each_version_gives_the_recorded_answer(expression):
    answers = [cel.brief(cel.answer(expression, minor)) for minor in MINORS]
    assert answers == [cel.recorded(expression, minor) for minor in MINORS]


def evaluate(expression):
    program = Environment({"a": types.DYN}, 34).compile(expression)
    return program.evaluate({"a": {"known": 1, "hidden": Unknown("it is hidden")}})


@pytest.mark.parametrize(
    "expression",
    [
        "a.hidden == 1",
        "a.hidden || a.absent",
        "a.?hidden.orValue(1) == 1",
        "has(a.hidden.more)",
        "1 in [dyn(2), a.hidden]",
        "a.all(key, a[key] == 1)",
        "[1].filter(n, a.hidden).size() == 0",
        "'%s'.format([a]) == ''",
    ],
)
def test_what_depends_on_an_unknown_value_is_unknown(expression):
    with pytest.raises(UnknownError, match="it is hidden"):
        evaluate(expression)


@pytest.mark.parametrize(
    "expression",
    ["a.hidden || true", "!(a.hidden && false)", "a.exists(key, a[key] == 1)", "a.size() == 2"],
)
def test_an_unknown_value_that_decides_nothing_is_passed_over(expression):
    assert evaluate(expression) is True


def loops(depth):
    return "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(n, " * depth + "true" + ")" * depth


def doubled(times, first, step="x + x"):
    return f"size([{first}]" + f".map(x, {step})" * times + "[0]) > 0"


REFUSED, DENIED = ["error policy-not-evaluated"], ["error policy-denied"]
GIVEN_UP = ["warning policy-not-evaluated"]
HOSTILE = {
    "deepest brackets": (["(" * 249 + "true" + ")" * 249], [], ""),
    "longest chain": (["'a'" + ".trim()" * 240 + " == 'a'"], [], ""),
    "many terms": ([" && ".join(["object.kind != ''"] * 4000)], [], ""),
    "deep brackets": (["(" * 9000 + "true" + ")" * 9000], REFUSED, "recursion limit exceeded: 250"),
    "long chain": (["object" + ".a" * 9000], REFUSED, "max recursion depth exceeded"),
    "long text": ([f"'{'a' * 100_000}' != ''"], REFUSED, "size exceeds limit"),
    "long number": (["9" * 9000 + " > 0"], REFUSED, "invalid int literal"),
    "growing type": ([doubled(40, "1", "{x: x}")], REFUSED, "too large to check"),
    "long loop": ([loops(5)], [], ""),
    "endless loop": ([f"{loops(12)} || true"], DENIED, "actual cost limit exceeded"),
    "many loops": ([loops(5)] * 500, DENIED, "running out of cost budget"),
    "growing text": ([doubled(60, "'aa'")], DENIED, "actual cost limit exceeded"),
    "growing list": ([doubled(60, "[1]")] * 500, GIVEN_UP, "too much work"),
    "huge quantity": (["quantity('1e999999999').add(1).isInteger()"], GIVEN_UP, "too many digits"),
    "backtracking": ([f"!'{'a' * 5000}!'.matches('^(a+)+$')"], [], ""),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_policy_ends_with_an_answer(name):
    expressions, rules, words = HOSTILE[name]
    write("policy.yaml", admission_policy(*expressions))
    done = krmfn("validate", "--config", "policy.yaml", stdin=stream(workload()))
    assert (done.rules, words in done.err) == (rules, True)
