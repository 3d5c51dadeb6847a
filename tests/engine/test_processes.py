"""Work is shared out among forked processes, and a child that fails loses nothing."""

import json
import os
import sys

import pytest

from support import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

START = """
import json, os, threading
from krmfn.core import rules
from krmfn.core.processes import map_shares
os.sched_getaffinity = lambda _: range(3)
parent = os.getpid()
def where(share):
    return [list(share), os.getpid() == parent]
"""


def result(expression, before="", **variables):
    code = f"{START}\n{before}\nprint(json.dumps({expression}))"
    done = run(sys.executable, "-c", code, env=os.environ | variables)
    return json.loads(done.out) if done.code == 0 else done.err.splitlines()[-1]


def test_the_shares_come_back_in_order():
    shares = [[[0, 1], True], [[2, 3], False], [[4, 5, 6], False]]
    assert result("map_shares(where, range(7), 2)") == shares


@pytest.mark.parametrize(
    ("least", "options"),
    [
        (3, {}),
        (1, {"KRMFN_MAX_PROCESSES": "1"}),
        (1, {"before": "threading.Thread(target=threading.Event().wait, daemon=True).start()"}),
    ],
)
def test_little_work_a_limit_or_a_thread_keeps_it_in_one_process(least, options):
    assert result(f"map_shares(where, range(4), {least})", **options) == [[[0, 1, 2, 3], True]]


def test_a_share_is_not_split_again():
    assert result("map_shares(lambda part: len(map_shares(list, part, 1)), range(9), 1)") == [1] * 3


def test_the_share_of_a_child_that_dies_is_done_by_the_parent():
    work = "lambda share: where(share) if os.getpid() == parent else os.kill(os.getpid(), 9)"
    assert result(f"map_shares({work}, range(2), 1)") == [[[0], True], [[1], True]]


def test_an_error_in_a_child_is_raised_in_the_parent():
    assert "ZeroDivisionError" in result("map_shares(lambda share: 1 / share[0], [1, 0], 1)")


def test_a_rule_comes_back_as_itself():
    shares = "map_shares(lambda _: rules.NO_MATCH, range(2), 1)"
    assert result(f"[rule is rules.NO_MATCH for rule in {shares}]") == [True, True]
    shares = "map_shares(lambda _: rules.of_policy('few'), range(2), 1)"
    assert result(f"[rule.id for rule in {shares}]") == ["policy/few"] * 2
