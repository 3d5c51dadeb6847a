"""Work is shared out among forked processes, and a child that fails loses nothing."""

import json
import os
import sys

import pytest

from support import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

START = """
import json, multiprocessing, os, threading
from krmfn.core import rules
from krmfn.core.processes import map_shares
os.sched_getaffinity = lambda _: range(3)
parent = os.getpid()
def where(share):
    return [list(share), os.getpid() == parent]
def together(count, work):
    # Each process waits in its first share for the others, so none takes them all.
    barriers = [multiprocessing.Barrier(count)]
    def waiting(share):
        if barriers:
            barriers.pop().wait(60)
        return work(share)
    return waiting
"""


def result(expression, before="", **variables):
    code = f"{START}\n{before}\nprint(json.dumps({expression}))"
    done = run(sys.executable, "-c", code, env=os.environ | variables)
    return json.loads(done.out) if done.code == 0 else done.err.splitlines()[-1]


def test_the_shares_come_back_in_order_from_all_processes():
    work = "together(3, lambda share: [list(share), os.getpid()])"
    shares = result(f"map_shares({work}, range(100), 2)")
    assert [item for share, _ in shares for item in share] == list(range(100))
    assert len({process for _, process in shares}) == 3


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
    inner = "lambda _: len(map_shares(list, range(9), 1))"
    assert result(f"map_shares({inner}, range(3), 1)") == [1, 1, 1]


def test_the_share_of_a_child_that_dies_is_done_by_the_parent():
    work = "lambda share: where(share) if os.getpid() == parent else os.kill(os.getpid(), 9)"
    assert result(f"map_shares(together(2, {work}), range(2), 1)") == [[[0], True], [[1], True]]


def test_the_first_error_is_raised_in_the_parent():
    work = "lambda share: 1 / 0 if share[0] == 0 else {}['key']"
    assert "ZeroDivisionError" in result(f"map_shares(together(2, {work}), range(2), 1)")


def test_a_rule_comes_back_as_itself():
    shares = "map_shares(together(2, lambda _: rules.NO_MATCH), range(2), 1)"
    assert result(f"[rule is rules.NO_MATCH for rule in {shares}]") == [True, True]
    shares = "map_shares(together(2, lambda _: rules.of_policy('few')), range(2), 1)"
    assert result(f"[rule.id for rule in {shares}]") == ["policy/few"] * 2
