"""A command line means the same with and without argparse."""

import random

import pytest

from krmfn.cli import parser, plain_words
from krmfn.cli.commands import COMMANDS, FILTER

ODD = ["", "-", "--", "-x", "--help", "-1", "--form", "-nvelo", "a=b", "a b", "- a", "build"]


def command_lines(name):
    rng = random.Random(name)
    flags = [flag for flag in COMMANDS.get(name, FILTER).flags if flag.names[0][0] == "-"]
    for _ in range(40):
        words = name.split()
        for _ in range(rng.randrange(5)):
            if not flags or rng.random() < 0.25:
                words.append(rng.choice(ODD if rng.random() < 0.3 else ["a", "b/c"]))
                continue
            flag = rng.choice(flags)
            usual = flag.settings.get("choices", ["a", "7"])
            word, value = rng.choice(flag.names), rng.choice(ODD if rng.random() < 0.1 else usual)
            is_bare = (flag.settings.get("action") == "store_true") != (rng.random() < 0.1)
            words += [word] if is_bare else rng.choice([[word, value], [f"{word}={value}"]])
        yield words


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_what_is_read_plainly_is_what_argparse_reads(name):
    for words in command_lines(name):
        if read := plain_words.parse(words):
            assert read == parser.parse(words), words


@pytest.mark.parametrize(
    "line",
    [
        "build",
        "build repo --out rendered --check",
        "validate a.yaml --strict b.yaml --format=json",
        "mutate --config label.yaml apps.yaml",
        "review --base main",
    ],
)
def test_usual_command_lines_are_plain(line):
    assert plain_words.parse(line.split()) == parser.parse(line.split())
