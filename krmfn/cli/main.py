"""The entry point. Only here does an error become an exit code."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import TYPE_CHECKING, NoReturn

from krmfn.cli import report
from krmfn.cli.options import Options
from krmfn.core import limits
from krmfn.core.errors import InputError, UsageError

if TYPE_CHECKING:
    from krmfn.functions.registry import Run

_FILTER = "function.run"
_FRAMES_PER_LEVEL = 10


def run(function: "Run | None" = None) -> NoReturn:
    """Runs the command line and exits. With a function, the program is that KRM function."""
    if isinstance(sys.stderr, TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if function:
        sys.exit(main(sys.argv[1:], function))
    # A run is short and makes no cycles worth collecting; collecting would double its time.
    gc.disable()
    os._exit(main(sys.argv[1:]))  # Freeing a large input object by object takes as long as reading.


def main(arguments: Sequence[str], function: "Run | None" = None) -> int:
    options = Options()
    try:
        sys.setrecursionlimit(min(1000 + _FRAMES_PER_LEVEL * limits.DEPTH.value(), 10**6))
        runner, options = _parse(arguments)
        return _dispatch(runner, options._replace(function=function))
    except SystemExit as done:  # From argparse: --help, --version or a wrong flag.
        return int(done.code or 0)
    except BrokenPipeError:
        return 2
    except KeyboardInterrupt:
        return 130
    except UsageError as error:
        message = str(error)
    except OSError as error:
        message = ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
    except MemoryError:
        message = "out of memory; split the input, or give krmfn more"
    except Exception as error:
        if os.environ.get("KRMFN_DEBUG"):
            raise
        # Not its text, which could hold any value of the input.
        message = (
            f"internal error ({type(error).__name__}); KRMFN_DEBUG=1 shows where, for a report"
        )
    with suppress(OSError):
        report.failure(options, message)
    return 2


def _dispatch(runner: str, options: Options) -> int:
    if options.function and runner not in (_FILTER, "plugin.post_render"):
        raise UsageError("this program is one function; its commands are the three modes")
    if options.offline:
        os.environ["KRMFN_OFFLINE"] = "1"
    module, _, name = runner.partition(".")
    try:
        return int(getattr(import_module(f"krmfn.cli.{module}"), name)(options))
    except InputError as error:
        return report.finish(options, error.findings)


def _parse(arguments: Sequence[str]) -> tuple[str, Options]:
    if not arguments and sys.stdin and not sys.stdin.isatty():
        return _FILTER, Options()  # How an orchestrator calls; argparse is not worth its import.
    from krmfn.cli import parser

    return parser.parse(arguments)
