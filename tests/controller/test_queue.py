"""The controller's work queue, on a clock that the test sets."""

from types import SimpleNamespace

from krmfn.controller import queue


def test_only_the_latest_failure_of_a_name_schedules_a_retry(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(queue, "time", SimpleNamespace(monotonic=lambda: clock.now))
    names = queue.WorkQueue()
    for _ in range(3):  # The backoffs are 0.25, 0.5 and 1 second.
        names.add("a")
        names.done(names.take(0), failed=True)
    clock.now = 0.9
    assert names.take(0) is None
    clock.now = 1.0
    assert names.take(0) == "a"
    names.done("a", failed=False)
    assert names.take(0) is None
