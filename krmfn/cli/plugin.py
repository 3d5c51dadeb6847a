"""`krmfn plugin install`, and the calls that kustomize and helm make to an installed plugin."""

import os
import sys
from contextlib import redirect_stderr
from io import StringIO

from krmfn.cli import function, inputs, report
from krmfn.cli.options import Options
from krmfn.core import atomic
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import STDIN
from krmfn.config import plugin
from krmfn.kube import stream
from krmfn.tenancy.context import Reach
from krmfn.yaml import source


def install(options: Options) -> int:
    tool = plugin.TOOLS[options.tool]
    home = os.path.abspath(options.dir or tool.default_home())
    tool.install(home)
    report.note(f"installed the {options.tool} plugin in {report.printable(home)}")
    if home not in map(os.path.abspath, tool.searched()):
        report.note(f"{tool.advice}, so that {options.tool} finds it")
    return 0


def serve(options: Options) -> int:
    """No ResourceList here: the config is a temporary file, and the objects are a plain stream."""
    configs = inputs.configs(options.config or "", "<config>")
    items = stream.read(source.from_stream(sys.stdin.buffer, STDIN))
    answer = function.call(items, Reach("kustomize"), configs, options)
    return report.finish(options, answer.results, answer.items)


def post_render(options: Options) -> int:
    """helm shows no stderr, so a wrong call goes into the results file too."""
    said = StringIO()
    with redirect_stderr(said):
        try:
            code = function.run(options)
        except InputError as error:
            code = report.finish(options, error.findings)
        except UsageError as error:
            report.failure(options, str(error))
            code = 2
    sys.stderr.write(said.getvalue())
    if options.results:
        atomic.write(options.results, said.getvalue())
    return code
