"""`krmfn plugin install`, and the calls that kustomize and helm make to an installed plugin."""

import os
import sys
from contextlib import redirect_stderr
from io import StringIO

from krmfn.cli import console, function, inputs
from krmfn.cli.options import Options
from krmfn.config import plugin
from krmfn.core import atomic, progress
from krmfn.core.errors import InputError, KrmfnError
from krmfn.core.text import printable
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube import stream


class InstallOptions(Options):
    tool: str = ""
    dir: str | None = None


class PostRenderOptions(function.FunctionOptions):
    results: str | None = None


def install(options: InstallOptions) -> int:
    tool = plugin.TOOLS[options.tool]
    folder = os.path.abspath(options.dir or tool.default_home())
    tool.install(folder)
    console.note(f"installed the {options.tool} plugin in {printable(folder)}")
    if folder not in map(os.path.abspath, tool.searched()):
        console.note(f"{tool.advice}, so that {options.tool} finds it")
    return 0


def serve(options: function.FunctionOptions) -> int:
    """Runs as kustomize's exec plugin: the config is a file, and the objects are plain YAML."""
    configs = inputs.configs(options.config or "", "<config>")
    items = stream.read(inputs.stdin_source())
    answer = function.call(items, RunContext("kustomize", DiskTree()), configs, options)
    return console.print_objects(options, answer.results, answer.items)


def post_render(options: PostRenderOptions) -> int:
    """Runs as helm's post-renderer. helm hides stderr, so usage errors also go to --results."""
    captured = StringIO()
    with redirect_stderr(captured):
        try:
            code = function.run(options)
        except InputError as error:
            code = console.print_objects(options, error.findings)
        except KrmfnError as error:
            console.print_error(options, str(error))
            code = 2
    progress.stop()
    sys.stderr.write(captured.getvalue())
    if options.results:
        atomic.write(options.results, captured.getvalue())
    return code
