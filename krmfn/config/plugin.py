"""krmfn as a plugin of kustomize, helm and kubectl."""

import os
import shlex
import sys
from collections.abc import Callable
from typing import NamedTuple

from krmfn import __version__
from krmfn.config import extensions, kinds
from krmfn.core import atomic
from krmfn.yaml import writer


class Tool(NamedTuple):
    searched: Callable[[], list[str]]  # Where the tool looks; the first is the default.
    install: Callable[[str], None]
    advice: str

    def default_home(self) -> str:
        return self.searched()[0] if self.searched() else os.path.expanduser("~/.local/bin")


def launcher(*arguments: str) -> str:
    """A script that runs this very krmfn, whatever the PATH.

    `-P` keeps Python from importing modules out of the kustomization's folder.
    """
    command = shlex.join([sys.executable, "-P", "-m", "krmfn", *arguments])
    return f'#!/bin/sh\nexec {command} "$@"\n'


def install_for_kustomize(home: str) -> None:
    """One script for each kind. It needs neither --enable-exec nor a container engine."""
    for kind in (*kinds.KINDS, *extensions.names(extensions.FUNCTIONS)):
        path = os.path.join(home, *kinds.api_version_of(kind).split("/"), kind.lower(), kind)
        atomic.write(path, launcher("kustomize-plugin"), executable=True)


def _install_for_helm(home: str) -> None:
    """helm splits a command at its spaces, and not an argument."""
    script = {"command": "sh", "args": ["${HELM_PLUGIN_DIR}/post-render"]}
    manifest = {
        "apiVersion": "v1",
        "type": "postrenderer/v1",
        "name": "krmfn",
        "version": __version__,
        "runtime": "subprocess",
        "runtimeConfig": {"platformCommand": [script]},
    }
    folder = os.path.join(home, "krmfn")
    atomic.write(os.path.join(folder, "post-render"), launcher("post-render"), executable=True)
    atomic.write(os.path.join(folder, "plugin.yaml"), writer.write(manifest, None))


def _install_for_kubectl(home: str) -> None:
    atomic.write(os.path.join(home, "kubectl-krmfn"), launcher(), executable=True)


def _kustomize_homes() -> list[str]:
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [os.environ.get("KUSTOMIZE_PLUGIN_HOME") or os.path.join(config, "kustomize", "plugin")]


def _helm_homes() -> list[str]:
    usual = "~/TemplateLoader" if sys.platform == "darwin" else "~/.local/share"
    shared = os.environ.get("XDG_DATA_HOME") or os.path.expanduser(usual)
    data = os.environ.get("HELM_DATA_HOME") or os.path.join(shared, "helm")
    return (os.environ.get("HELM_PLUGINS") or os.path.join(data, "plugins")).split(os.pathsep)


def _kubectl_homes() -> list[str]:
    """The PATH, with the user's own folder first, and else the one that krmfn is in."""
    liked = [os.path.expanduser("~/.local/bin"), os.path.dirname(sys.executable)]
    on_path = os.get_exec_path()
    first = [folder for folder in liked if folder in on_path and os.access(folder, os.W_OK)]
    return first + on_path


TOOLS = {
    "kustomize": Tool(
        _kustomize_homes, install_for_kustomize, "set KUSTOMIZE_PLUGIN_HOME to that folder"
    ),
    "helm": Tool(_helm_homes, _install_for_helm, "set HELM_PLUGINS to that folder"),
    "kubectl": Tool(_kubectl_homes, _install_for_kubectl, "put that folder on the PATH"),
}
