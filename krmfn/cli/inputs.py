"""Reads what the flags name, and stdin."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from krmfn.cli import console
from krmfn.cli.options import ClusterOptions, LiveOptions, RepoOptions
from krmfn.core import progress, rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import STDIN
from krmfn.core.settings import OFFLINE, Settings
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.functions.registry import config_first
from krmfn.kube import stream
from krmfn.kube.resource import Resource
from krmfn.yaml import reader, source
from krmfn.yaml.document import Document

if TYPE_CHECKING:
    from krmfn.engine.cluster import Cluster
    from krmfn.live.client import Client
    from krmfn.repo.build import Build
    from krmfn.repo.desired_state import ChooseCluster, DesiredState


def configs(path: str, name: str | None = None) -> list[Resource]:
    return config_first(stream.read(source.from_file(path, name)), name or path)


def settings(*, offline: bool = False, trust_kcl: bool = False) -> Settings:
    return Settings(offline, trust_kcl).with_environment()


def settings_to_fetch(*, offline: bool) -> Settings:
    if (chosen := settings(offline=offline)).offline:
        raise UsageError(f"--fetch needs the network; drop it, or --offline and {OFFLINE}")
    return chosen


def platform(path: str | None) -> Resource | None:
    if not path:
        return None
    from krmfn.tenancy.platform_repo import read_platform

    return read_platform(DiskTree(), path)


def build(options: RepoOptions) -> "Build":
    """Renders a platform repo, or one member's folder."""
    from krmfn.repo.build import build

    run_settings, config = settings(offline=options.offline), platform(options.platform)
    return build(DiskTree(), options.dir, run_settings, config, console.progress_bar())


def build_any(options: RepoOptions, cluster: "Cluster") -> "Build":
    """As `build`, and for any other repo, renders its units."""
    return build_other(options, cluster) or build(options)


def build_other(options: RepoOptions, cluster: "Cluster") -> "Build | None":
    """Renders the units of a repo that has more than members."""
    from krmfn.repo.units import build_units

    run_settings, config = settings(offline=options.offline), platform(options.platform)
    progress = console.progress_bar()
    return build_units(
        options.dir, run_settings, config, progress, cluster=lambda: cluster, takes_any_folder=True
    )


def connect(options: ClusterOptions, retry_seconds: int | None = None) -> "Client":
    """Returns a new client. A command makes one, and passes it on."""
    from importlib.util import find_spec

    if find_spec("kubernetes") is None:
        raise UsageError("this installation cannot reach a cluster: pip install kubernetes")
    from krmfn.live.client import Client

    retry_seconds = retry_seconds or settings().retry_seconds
    return Client(options.kubeconfig, options.context, retry_seconds=retry_seconds)


def connect_if_live(options: LiveOptions) -> "Client | None":
    return connect(options) if options.live else None


def desired_state(
    named: Sequence[str],
    context: RunContext,
    *,
    evaluates: bool,
    choose: "ChooseCluster | None" = None,
) -> "DesiredState":
    """Returns what the named paths, or else stdin, would put into a cluster."""
    from krmfn.repo.desired_state import load_desired_state

    paths = [path for path in named if path != "-"]
    placeholders = isinstance(context.tree, DiskTree) and context.tree.placeholders
    documents = stdin(placeholders=placeholders) if "-" in named or not paths else []
    piped = objects_of(documents)
    loaded = load_desired_state(paths, piped, context, evaluates=evaluates, choose=choose)
    if not (loaded.objects or loaded.members):
        raise InputError(*loaded.findings, rules.EMPTY_INPUT.found("the input holds no objects"))
    if not loaded.objects:
        console.note("the input has no namespace for this cluster")
    return loaded


def objects_of(documents: Sequence[Document]) -> list[Resource]:
    return [item for document in documents for item in stream.unwrap(document.value, document.spot)]


def stdin(*, placeholders: bool = False) -> list[Document]:
    if is_terminal():
        raise UsageError("there is no input; name files or folders, or pipe objects in")
    return reader.read(stdin_source(placeholders=placeholders))


def stdin_source(*, placeholders: bool = False) -> source.Source:
    """No progress is shown while it waits."""
    with progress.paused():
        return source.from_stream(sys.stdin.buffer, STDIN, placeholders=placeholders)


def is_terminal() -> bool:
    return sys.stdin is None or sys.stdin.isatty()
