"""Rejects a kuberc that would give kubectl another cluster, user or namespace than krmfn."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from krmfn.core.errors import KrmfnError, UsageError
from krmfn.yaml import lenient, source
from krmfn.yaml.lenient import Value

_COMMANDS = ("apply", "delete", "diff")
_OPTIONS = (
    *("kubeconfig", "context", "cluster", "server", "namespace", "user", "token"),
    *("username", "password", "client-certificate", "client-key", "as", "as-uid", "as-group"),
    *("as-user-extra", "certificate-authority", "tls-server-name"),
)


def check(flags: Mapping[str, str | None], chosen: Mapping[str, str | None]) -> None:
    """Raises UsageError for a default that `flags` do not override and `chosen` does not equal."""
    for command, option in _defaults():
        name = option["name"].text
        if name in _OPTIONS and not flags.get(name) and option["default"].text != chosen.get(name):
            fix = f"pass --{name}" if name in flags else "put it into a context"
            raise UsageError(
                f"{option.place}: `kubectl {command}` gets --{name} from this kuberc, and krmfn "
                f"does not; {fix}, or set KUBERC=off to use only the kubeconfig"
            )


def _defaults() -> Iterator[tuple[str, Value]]:
    named = os.environ.get("KUBERC", "")
    if named == "off" or os.environ.get("KUBECTL_KUBERC", "").lower() == "false":
        return
    # kubectl documents the variable as a path, but 1.34 reads the default file even then.
    for path in filter(os.path.isfile, (named, os.path.expanduser("~/.kube/kuberc"))):
        with suppress(KrmfnError):  # kubectl also ignores a kuberc that it cannot read.
            for document in lenient.documents(source.from_file(path)):
                for entry in (*document["defaults"], *document["overrides"]):  # v1beta1, v1alpha1
                    if (command := entry["command"].text.strip()) in _COMMANDS:
                        for option in entry["options"] or entry["flags"]:
                            yield command, option
