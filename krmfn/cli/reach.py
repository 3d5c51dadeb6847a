"""`krmfn reach`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.analysis import connectivity
from krmfn.analysis.connectivity import PortQuery
from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core.errors import UsageError
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube import names
from krmfn.kube.network.overview import overview
from krmfn.kube.network.policy import PROTOCOLS
from krmfn.kube.network.samples import LAST_PORT
from krmfn.repo.deployment import deployment_of
from krmfn.report.views.connectivity import overview_to_report, to_report


class ConnectivityOptions(NamedTuple):
    ends: Sequence[str] = ()
    port: str | None = None
    dir: str = "."
    strict: bool = False
    offline: bool = False
    output: Output = Output()


def run(options: ConnectivityOptions) -> int:
    if len(options.ends) not in (0, 2) or (options.port and not options.ends):
        raise UsageError("give both FROM and TO, or neither for an overview of all ports")
    context = RunContext("files", DiskTree(), inputs.settings(offline=options.offline))
    objects = deployment_of([options.dir], (), context, evaluates=False).objects
    if not objects:
        raise UsageError(
            f"there are no objects in {options.dir}; name the platform repo with --repo"
        )
    network = connectivity.build_network(objects)
    if options.ends:
        source, target = options.ends
        report = to_report(connectivity.check(network, source, target, _parse_port(options.port)))
    else:
        report = overview_to_report(overview(network))
    return console.print_report(options.output, report, strict=options.strict)


def _parse_port(text: str | None) -> PortQuery:
    if text is None:
        return PortQuery()
    port, _, protocol = text.partition("/")
    is_number = re.fullmatch("[0-9]{1,5}", port) and 1 <= int(port) <= LAST_PORT
    if not (is_number or names.port_name(port) is None) or protocol.upper() not in ("", *PROTOCOLS):
        raise UsageError(f"--port takes a port like 80, 53/UDP or http, not {text!r}")
    if is_number:
        return PortQuery(text, int(port), protocol.upper() or "TCP")
    return PortQuery(text, port, protocol.upper() or None)
