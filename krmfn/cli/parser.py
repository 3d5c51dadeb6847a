"""Parses the command line.

It uses argparse directly: a CLI library would add 30 to 240 ms to each start.
"""

import argparse
import sys
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

from krmfn import __version__
from krmfn.cli import console
from krmfn.cli.commands import COMMANDS, FILTER, GROUPS
from krmfn.cli.options import Output
from krmfn.cli.plain_words import command_in
from krmfn.core.errors import UsageError
from krmfn.core.suggest import did_you_mean


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def _print_message(self, message: str, file: object = None) -> None:
        """Raises if the output cannot be written, which argparse would ignore."""
        is_stdout = file is sys.stdout
        print(message, end="", file=sys.stdout if is_stdout else sys.stderr, flush=True)


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, object]]:
    """Returns the command's handler and the values of the flags that were given.

    Raises SystemExit once it has printed help, the version, or what is wrong with the arguments.
    """
    name = command_in(arguments)
    parser = build_parser(name)
    if not arguments:
        parser.print_help(sys.stderr)
        parser.exit(2)
    words = list(arguments[len(name.split()) :])
    # argparse accepts paths on both sides of a flag only in its intermixed mode.
    read = parser.parse_args if "--" in words else parser.parse_intermixed_args
    try:
        if not name and not arguments[0].startswith("-"):
            _reject_command(arguments, parser)
        values = {key: value for key, value in vars(read(words)).items() if value is not None}
        if values.get("check") and not values.get("out"):
            parser.error("--check needs --out DIR")
    except UsageError as error:
        output = Output(format=_requested_format(name, words), command=name)
        console.write_usage_error(output, str(error))
        parser.exit(2, f"{parser.prog}: {error}\nsee `{parser.prog} --help`\n")
    if values.get("dir") == "":
        del values["dir"]  # An empty variable in a script means the default.
    return COMMANDS.get(name, FILTER).run, values | {"command": name}


def _requested_format(name: str, words: Sequence[str]) -> str:
    """Finds a valid --format on a command line that could not be parsed."""
    flags = COMMANDS.get(name, FILTER).flags
    choices = next((flag.settings["choices"] for flag in flags if "--format" in flag.names), ())
    pairs = pairwise(part for word in words for part in word.split("=", 1))
    requested = [value for flag, value in pairs if flag == "--format" and value in choices]
    return requested[-1] if requested else "text"


def build_parser(name: str) -> argparse.ArgumentParser:
    command = COMMANDS.get(name, FILTER)
    parser = _Parser(
        prog=f"krmfn {name}".strip(),
        usage=None if name else "krmfn [COMMAND] [FLAGS]",
        description=_description(name),
        epilog=f"examples:\n{textwrap.indent(command.examples, '  ')}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if not name:
        parser.add_argument("--version", action="version", version=f"krmfn {__version__}")
    for flag in command.flags:
        parser.add_argument(*flag.names, **flag.settings)
    return parser


def _reject_command(arguments: Sequence[str], parser: argparse.ArgumentParser) -> NoReturn:
    first = arguments[0]
    family = [name for name in COMMANDS if name.startswith(f"{first} ")]
    if family and {"-h", "--help"} & set(arguments):
        print("\n".join(build_parser(name).format_help() for name in family), end="", flush=True)
        parser.exit(0)
    if family:
        parser.error(f"use {' or '.join(f'`krmfn {name}`' for name in family)}")
    hint = did_you_mean(first, (name.split()[0] for name in COMMANDS))
    parser.error(f"unknown command {first!r}{hint or '; for a file, use `krmfn generate FILE`'}")


def _description(name: str) -> str:
    if command := COMMANDS.get(name):
        return f"{command.summary[0].upper()}{command.summary[1:]}."
    lines = [FILTER.summary]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {word:<16}{group[word].summary}" for word in group)]
    return "\n".join(lines)
