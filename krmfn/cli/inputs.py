"""Reads what the flags name, and stdin."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from krmfn.cli.options import ClusterOptions
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import STDIN
from krmfn.functions.registry import config_first
from krmfn.kube import stream
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.context import Reach, platform_in
from krmfn.tenancy.files import Disk
from krmfn.yaml import reader, source
from krmfn.yaml.document import Document

if TYPE_CHECKING:
    from krmfn.live.client import Client
    from krmfn.repo.contents import Contents


def configs(path: str, name: str | None = None) -> list[Resource]:
    return config_first(stream.read(source.from_file(path, name)), name or path)


def platform(path: str | None) -> Resource | None:
    return platform_in(Disk(), path) if path else None


@cache
def cluster(options: ClusterOptions) -> "Client":
    from importlib.util import find_spec

    if find_spec("kubernetes") is None:
        raise UsageError("this installation cannot reach a cluster: pip install kubernetes")
    from krmfn.live.client import Client

    return Client(options.kubeconfig, options.context)


def deployable(
    named: Sequence[str], judged_with: Reach | None = None, *, trusts_kcl: bool | None = None
) -> "Contents":
    """Returns what the named paths, or else stdin, would put into a cluster."""
    from krmfn.repo.contents import contents

    paths = [path for path in named if path != "-"]
    documents = stdin() if "-" in named or not paths else []
    piped = [
        item for document in documents for item in stream.unwrap(document.value, document.spot)
    ]
    found = contents(paths, piped, judged_with, trusts_kcl=trusts_kcl)
    if not found.objects:
        raise InputError(*found.findings, rules.EMPTY_INPUT.found("the input holds no objects"))
    return found


def crds(paths: Sequence[str], live_cluster: ClusterOptions | None = None) -> list[Resource]:
    """Returns the CRDs of the cluster, if given, then those in `paths`, which take priority."""
    if live_cluster is None:
        return _crds_in_files(paths)
    client = cluster(live_cluster)
    from krmfn.live import facts

    live = facts.definitions(client)
    facts.use_schemas(client, live)
    return live + _crds_in_files(paths)


def _crds_in_files(paths: Sequence[str]) -> list[Resource]:
    if not paths:
        return []
    from krmfn.repo.inputs import read_paths

    found = KubeAPI(read_paths(paths, with_workloads=False)).crds
    if not found:
        raise UsageError(f"there is no CustomResourceDefinition in {', '.join(paths)}")
    return found


def stdin() -> list[Document]:
    if is_terminal():
        raise UsageError("there is no input; name files or folders, or pipe objects in")
    return reader.read(source.from_stream(sys.stdin.buffer, STDIN))


def is_terminal() -> bool:
    return sys.stdin is None or sys.stdin.isatty()
