"""Installs krmfn as a plugin of kustomize, helm or kubectl."""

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
    searched: Callable[[], list[str]]  # Returns the folders in which the tool looks for plugins.
    install: Callable[[str], None]
    advice: str  # How to make the tool find a plugin in any other folder.

    def default_home(self) -> str:
        """Returns the folder to install into if the user names none."""
        return self.searched()[0] if self.searched() else os.path.expanduser("~/.local/bin")


def launcher(*arguments: str) -> str:
    """Returns a shell script that runs this installation of krmfn, regardless of the PATH."""
    # `-P` keeps Python from importing modules from the kustomization's folder.
    command = shlex.join([sys.executable, "-P", "-m", "krmfn", *arguments])
    return f'#!/bin/sh\nexec {command} "$@"\n'


def install_for_kustomize(folder: str) -> None:
    """Writes one script per kind. They need neither --enable-exec nor a container engine."""
    for kind in (*kinds.KINDS, *extensions.names(extensions.FUNCTIONS)):
        path = os.path.join(folder, *kinds.api_version_of(kind).split("/"), kind.lower(), kind)
        atomic.write(path, launcher("kustomize-plugin"), executable=True)


def _install_for_helm(folder: str) -> None:
    # The path is an argument, because helm would split a command that contains spaces.
    script = {"command": "sh", "args": ["${HELM_PLUGIN_DIR}/post-render"]}
    manifest = {
        "apiVersion": "v1",
        "type": "postrenderer/v1",
        "name": "krmfn",
        "version": __version__,
        "runtime": "subprocess",
        "runtimeConfig": {"platformCommand": [script]},
    }
    plugin = os.path.join(folder, "krmfn")
    atomic.write(os.path.join(plugin, "post-render"), launcher("post-render"), executable=True)
    atomic.write(os.path.join(plugin, "plugin.yaml"), writer.write(manifest, None))


def _install_for_kubectl(folder: str) -> None:
    atomic.write(os.path.join(folder, "kubectl-krmfn"), launcher(), executable=True)


def _kustomize_folders() -> list[str]:
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [os.environ.get("KUSTOMIZE_PLUGIN_HOME") or os.path.join(config, "kustomize", "plugin")]


def _helm_folders() -> list[str]:
    default = "~/Library" if sys.platform == "darwin" else "~/.local/share"
    user_data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser(default)
    helm_data = os.environ.get("HELM_DATA_HOME") or os.path.join(user_data, "helm")
    return (os.environ.get("HELM_PLUGINS") or os.path.join(helm_data, "plugins")).split(os.pathsep)


def _kubectl_folders() -> list[str]:
    """The PATH. ~/.local/bin and krmfn's folder come first, if they are on it and writable."""
    preferred = [os.path.expanduser("~/.local/bin"), os.path.dirname(sys.executable)]
    path = os.get_exec_path()
    return [folder for folder in preferred if folder in path and os.access(folder, os.W_OK)] + path


TOOLS = {
    "kustomize": Tool(
        _kustomize_folders, install_for_kustomize, "set KUSTOMIZE_PLUGIN_HOME to that folder"
    ),
    "helm": Tool(_helm_folders, _install_for_helm, "set HELM_PLUGINS to that folder"),
    "kubectl": Tool(_kubectl_folders, _install_for_kubectl, "put that folder on the PATH"),
}
