"""The line of progress, on a real terminal. A run waits for the test, so nothing is timed."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress

import pytest

from support import config, stream, thing, write

# Runs a script in which `tick()` is the timer, long after the start.
SCRIPT = """
import io, os, signal, sys
from krmfn.cli import console, main
from krmfn.core import progress
progress._DELAY = 0
def tick():
    if callable(signal.getsignal(signal.SIGALRM)):
        signal.raise_signal(signal.SIGALRM)
"""


class Terminal:
    def __init__(self, end):
        self._end, self.sent = end, b""

    def read_until(self, pattern):
        while not re.search(pattern, self.sent.decode(errors="ignore")):
            self.sent += self._read()

    def _read(self):
        assert len(self.sent) < 3000, self.sent
        assert select.select([self._end], [], [], 60)[0], self.sent
        return os.read(self._end, 4096)

    def screen(self):
        """Returns the lines that are left when the program has ended."""
        with suppress(OSError):
            while more := self._read():
                self.sent += more
        lines = []
        for row in self.sent.decode().split("\n"):
            line = ""
            for text in row.split("\r"):
                line = text + line[len(text) :]
            lines.append(line.rstrip())
        return "\n".join(lines)


@contextmanager
def on_a_terminal(*arguments, columns=80, **options):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    ends = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs} | options
    environment = os.environ | {"NO_COLOR": "1"}
    with subprocess.Popen([sys.executable, *arguments], env=environment, **ends) as process:
        os.close(theirs)
        try:
            yield process, Terminal(ours)
        finally:
            process.kill()
            os.close(ours)


def script(text, **options):
    with on_a_terminal("-c", SCRIPT + text, **options) as (process, terminal):
        screen = terminal.screen()
        assert process.wait() == 0, screen
        return terminal.sent.decode(), screen


def slow_file(name):
    os.mkfifo(name)
    return name


@pytest.mark.parametrize(
    ("content", "code", "start"),
    [(stream([config("Validate")]), 0, "passed: "), ("a: [", 1, "config.yaml:")],
)
def test_a_long_run_shows_its_phase_and_clears_it_before_the_result(content, code, start):
    command = ("-m", "krmfn", "validate", "--format=text", "--config", slow_file("config.yaml"))
    write("all.yaml", [thing("ConfigMap")])
    with on_a_terminal(*command, "all.yaml") as (process, terminal):
        terminal.read_until(r"\rreading \d+ s")
        with open("config.yaml", "w", encoding="utf-8") as file:
            file.write(content)
        screen = terminal.screen()
        assert process.wait() == code
    assert screen.startswith(start)
    assert "reading" not in screen


def test_ctrl_c_leaves_an_empty_line():
    # A shell starts a background job with Ctrl-C ignored, which krmfn would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = ("-m", "krmfn", "validate", "--config", slow_file("config.yaml"), "config.yaml")
    with on_a_terminal(*command) as (process, terminal):
        terminal.read_until(r"\rreading \d+ s")
        process.send_signal(signal.SIGINT)
        assert terminal.screen() == ""
        assert process.wait() == 130


COUNTING = """
with progress.shown():
    count = console.progress_bar()
    count(1, 4), tick(), count(4, 4), tick(), console.note("ok"), tick()
"""


def test_a_known_total_gives_a_bar_until_it_is_reached():
    sent, screen = script(COUNTING)
    assert re.search(r"\rworking █{5}░{15} 1 of 4, \d+ s.*\rworking \d+ s  ", sent)
    assert screen == "ok\n"


def test_the_line_fits_a_narrow_terminal():
    sent, _ = script(COUNTING, columns=20)
    assert max(map(len, sent.split("\r"))) == 19


def test_a_pipe_gets_no_line():
    with open("log", "wb") as log:
        sent, _ = script(COUNTING, stderr=log)
    with open("log", "rb") as log:
        assert (sent, log.read()) == ("", b"ok\n")


@pytest.mark.parametrize("command", ["[]", "['validate']"])
def test_nothing_is_drawn_while_it_waits_for_stdin(command):
    sent, _ = script(f"""
class Slow(io.BytesIO):
    def read(self, size):
        os.write(2, b"["), tick(), os.write(2, b"]")
        return super().read(size)
sys.stdin = io.TextIOWrapper(Slow(b"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}"))
sys.argv[1:] = {command}
main.run()
""")
    assert sent.startswith("[][]")


def test_nothing_is_drawn_over_a_question_or_in_a_server():
    sent, screen = script("""
from krmfn.cli import live, operate
class Person(io.StringIO):
    def readline(self):
        tick()
        return "y"
sys.stdin = Person()
with progress.shown():
    tick(), live._ask("Sure?"), operate._start_service(), tick()
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)
""")
    assert "working" in sent
    assert screen == "Sure? [y/N]"


def test_a_forked_child_has_no_timer_and_leaves_the_line_alone():
    sent, _ = script("""
progress._DELAY = 1000
with progress.shown():
    progress._DELAY = 0
    tick()
    if (child := os.fork()) == 0:
        console.note("child")
        os._exit(int(signal.getitimer(signal.ITIMER_REAL) != (0, 0)))
    assert os.waitpid(child, 0)[1] == 0
""")
    assert re.match(r"\rworking \d+ schild", sent)
