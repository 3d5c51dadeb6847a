"""Reads what the flags name, and stdin."""

import sys
from functools import cache
from typing import TYPE_CHECKING

from krmfn.cli.options import Options
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import STDIN
from krmfn.functions.registry import config_first
from krmfn.kube import stream
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.context import Reach, platform_in
from krmfn.files.manifests import (
    MANIFEST_ENDINGS,
    is_manifest,
    kustomization_in,
    manifests_below,
    objects_in,
    read_files,
)
from krmfn.files.tree import DiskTree, PackageTree, Parsed, Tree, is_inside
from krmfn.yaml import reader, source
from krmfn.yaml.document import Document

if TYPE_CHECKING:
    from krmfn.live.client import Client
    from krmfn.repo.contents import Contents


def configs(path: str, name: str | None = None) -> list[Resource]:
    return config_first(stream.read(source.from_file(path, name)), name or path)


def platform(options: Options) -> Resource | None:
    return platform_in(Disk(), options.platform) if options.platform else None


def cluster(options: Options) -> "Client":
    return _connected(options.kubeconfig, options.context)


@cache
def _connected(kubeconfig: str | None, context: str | None) -> "Client":
    from importlib.util import find_spec

    if find_spec("kubernetes") is None:
        raise UsageError("this installation cannot reach a cluster: pip install kubernetes")
    from krmfn.live.client import Client

    return Client(kubeconfig, context)


def deployable(options: Options, judged_with: Reach | None = None) -> "Contents":
    """What the paths, or else stdin, would put into a cluster."""
    from krmfn.repo.contents import contents

    named = [*options.paths, *options.filename]
    paths = [path for path in named if path != "-"]
    documents = stdin() if "-" in named or not paths else []
    piped = [item for one in documents for item in stream.unwrap(one.value, one.spot)]
    found = contents(paths, piped, judged_with, trusts_kcl=options.trust_kcl)
    if not found.objects:
        raise InputError(*found.findings, rules.EMPTY_INPUT.found("the input holds no objects"))
    return found


def crds(options: Options) -> list[Resource]:
    """The cluster's with --live, and over them those of --crds."""
    if not options.live:
        return _crds_in_files(options)
    client = cluster(options)
    from krmfn.live import facts

    live = facts.definitions(client)
    facts.use_schemas(client, live)
    return live + _crds_in_files(options)


def _crds_in_files(options: Options) -> list[Resource]:
    if not options.crds:
        return []
    from krmfn.repo.inputs import read_paths

    found = KubeAPI(read_paths(options.crds, with_workloads=False)).crds
    if not found:
        raise UsageError(f"there is no CustomResourceDefinition in {', '.join(options.crds)}")
    return found


def stdin() -> list[Document]:
    if is_terminal():
        raise UsageError("there is no input; name files or folders, or pipe objects in")
    return reader.read(source.from_stream(sys.stdin.buffer, STDIN))


def is_terminal() -> bool:
    return sys.stdin is None or sys.stdin.isatty()
