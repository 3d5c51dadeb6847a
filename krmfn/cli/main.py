"""The entry point. Only here does an error become an exit code."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import TYPE_CHECKING, NoReturn

from krmfn.cli import console
from krmfn.cli.options import Options, Output
from krmfn.core import limits, progress
from krmfn.core.errors import InputError, KrmfnError, UsageError

if TYPE_CHECKING:
    from krmfn.functions.registry import Run

_FRAMES_PER_LEVEL = 10


def run(function: "Run | None" = None) -> NoReturn:
    """Runs the command line and exits. With a function, the program is that KRM function."""
    if isinstance(sys.stderr, TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if function:
        sys.exit(main(sys.argv[1:], function))
    # A run is short and makes no cycles worth collecting; collecting would double its time.
    gc.disable()
    with progress.shown():
        code = main(sys.argv[1:])
    os._exit(code)  # Skips freeing the input, which takes as long as reading it.


def main(arguments: Sequence[str], function: "Run | None" = None) -> int:
    """Runs one command line, prints its result or its error, and returns the exit code."""
    output = Output()
    try:
        sys.setrecursionlimit(min(1000 + _FRAMES_PER_LEVEL * limits.DEPTH.value(), 10**6))
        handler, values = _parse(arguments)
        output = Output(**values)
        if function and handler not in ("function.run", "plugin.post_render"):
            raise UsageError("this program is one function; use generate, mutate or validate")
        return _dispatch(handler, values | {"function": function})
    except SystemExit as done:  # From argparse: --help, --version or a wrong flag.
        return int(done.code or 0)
    except BrokenPipeError:
        return 2
    except KeyboardInterrupt:
        return 130
    except KrmfnError as error:
        message = str(error)
    except OSError as error:
        message = ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
    except (MemoryError, SystemError):  # Python can lose a MemoryError while it unwinds.
        message = "out of memory; split the input, or give krmfn more"
    except Exception as error:
        if os.environ.get("KRMFN_DEBUG"):
            raise
        # The error's text is left out, because it could hold a secret from the input.
        name = type(error).__name__
        message = f"internal error ({name}); KRMFN_DEBUG=1 shows where, for a report"
    with suppress(OSError):
        console.print_error(output, message)
    return 2


def load_handler(handler: str) -> tuple[Callable[[Options], int], type[Options]]:
    """Imports a command's function, and returns it with the class of its options."""
    module, _, name = handler.partition(".")
    command = getattr(import_module(f"krmfn.cli.{module}"), name)
    return command, command.__annotations__["options"]


def _dispatch(handler: str, values: dict[str, object]) -> int:
    command, options_type = load_handler(handler)
    try:
        return command(options_type(**values))
    except InputError as error:
        from krmfn.report.model import Report

        return console.print_report(Output(**values), Report(error.findings))


def _parse(arguments: Sequence[str]) -> tuple[str, dict[str, object]]:
    if not arguments and sys.stdin and not sys.stdin.isatty():
        return "function.run", {}  # As kustomize and kpt call it. Importing argparse is slow.
    # kustomize calls this command. The words after the config's path are not meant for krmfn.
    if len(arguments) > 1 and arguments[0] == "kustomize-plugin":
        return "plugin.serve", {"config": arguments[1]}
    from krmfn.cli import plain_words

    if parsed := plain_words.parse(arguments):
        return parsed
    from krmfn.cli import parser

    return parser.parse(arguments)
