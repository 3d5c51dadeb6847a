"""Finds, reads and merges kubeconfig files by client-go's rules."""

import base64
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from krmfn.core.data import show, type_name
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place
from krmfn.core.suggest import did_you_mean
from krmfn.yaml import lenient, source
from krmfn.yaml.lenient import Value

_ANY_KEY = "*"
_EXEC = {
    **dict.fromkeys(("apiVersion", "command", "installHint", "interactiveMode"), str),
    "args": [str],
    "env": [{"name": str, "value": str}],
    "provideClusterInfo": bool,
}
_ENTRIES: dict[str, Any] = {
    "context": dict.fromkeys(("cluster", "user", "namespace"), str),
    "cluster": {
        **dict.fromkeys(("server", "tls-server-name", "certificate-authority", "proxy-url"), str),
        **dict.fromkeys(("insecure-skip-tls-verify", "disable-compression"), bool),
        "certificate-authority-data": bytes,
        "extensions": [{"name": str}],
    },
    "user": {
        **dict.fromkeys(("client-certificate", "client-key", "token", "tokenFile"), str),
        **dict.fromkeys(("username", "password", "as", "as-uid"), str),
        **dict.fromkeys(("client-certificate-data", "client-key-data"), bytes),
        "as-groups": [str],
        "as-user-extra": {_ANY_KEY: [str]},
        "auth-provider": {"name": str, "config": {_ANY_KEY: str}},
        "exec": _EXEC,
    },
}
# kubectl ignores any other key, even one that differs from these only in case.
_SHAPE = {"current-context": str} | {
    f"{kind}s": [{"name": str, kind: shape}] for kind, shape in _ENTRIES.items()
}
_UNSET = Value(None, Place(""), (), {})


class Kubeconfig(NamedTuple):
    """The first file wins: for `current-context`, and for each named entry as a whole."""

    paths: list[str]  # The files that were searched, whether or not they exist.
    exists: bool
    current_context: Value
    entries: dict[tuple[str, str], Value]  # By kind and name.

    def entry(self, kind: str, name: Value) -> Value:
        """Returns the context, cluster or user that a field names; empty if it names none."""
        if name and (kind, name.text) not in self.entries:
            raise refusal(name, self.lacks(kind, name.text))
        return self.entries.get((kind, name.text), _UNSET)

    def lacks(self, kind: str, name: str) -> str:
        names = [entry_name for entry_kind, entry_name in self.entries if entry_kind == kind]
        return f"there is no {kind} {show(name)} in {self}{did_you_mean(name, names)}"

    def __str__(self) -> str:
        return os.pathsep.join(self.paths)


def load(explicit: str | None = None) -> Kubeconfig:
    """Loads the file of --kubeconfig, else those of KUBECONFIG, else ~/.kube/config."""
    listed = os.environ.get("KUBECONFIG", "")
    paths = [explicit] if explicit else listed.split(os.pathsep) if listed else [_default_path()]
    paths = [path for path in dict.fromkeys(paths) if path]
    files = [file for file in map(_read, paths) if file is not None]
    if explicit and not files:
        is_list = os.pathsep in explicit
        fix = "; --kubeconfig takes one file, and KUBECONFIG a list" if is_list else ""
        raise UsageError(f"there is no kubeconfig {explicit}{fix}")
    current = next(filter(None, (file["current-context"] for file in files)), _UNSET)
    entries = {key: entry for file in reversed(files) for key, entry in _entries(file).items()}
    return Kubeconfig(paths, bool(files), current, entries)


def refusal(field: Value, problem: str) -> UsageError:
    """Returns the error for an invalid field. `problem` must not quote a possible secret."""
    name = "".join(f"[{step}]" if type(step) is int else f".{step}" for step in field.path)[1:]
    return UsageError(f"cannot use the kubeconfig {field.place}: {name and name + ': '}{problem}")


def path_in(field: Value) -> str:
    """Resolves a path against the folder of its kubeconfig, without following links."""
    if os.path.isabs(field.text):
        return field.text
    folder = os.path.dirname(field.place.file)
    start = "" if os.path.isabs(folder) else _working_folder()
    return os.path.normpath(os.path.join(start, folder, field.text))


def watched(field: Value, fallback: bytes = b"") -> Callable[[], bytes]:
    """Returns a reader of the named file, which keeps the last content while it is unreadable."""
    path, last = path_in(field), fallback

    def read() -> bytes:
        nonlocal last
        try:
            with open(path, "rb") as file:
                content = file.read()
            last = content if content.strip() else last
        except (OSError, ValueError) as error:
            if not last:
                cause = getattr(error, "strerror", error)
                raise refusal(field, f"cannot read {path}: {cause}") from None
        if not last:
            raise refusal(field, f"{path} is empty")
        return last

    read()
    is_pipe = os.path.exists(path) and not os.path.isfile(path)  # It can be read only once.
    return (lambda: last) if is_pipe else read


def file_or_data(entry: Value, key: str) -> Callable[[], bytes]:
    """Returns a reader of `key`, which names a file, or of `key-data`."""
    file, data = entry[key], entry[f"{key}-data"]
    if file and data:
        raise refusal(file, f"{key}-data is set too; keep one of them")
    content = _decode(data)
    return watched(file) if file else lambda: content


def _default_path() -> str:
    path, legacy = (os.path.expanduser(f"~/.kube/{name}") for name in ("config", ".kubeconfig"))
    return legacy if os.path.isfile(legacy) and not os.path.exists(path) else path


def _working_folder() -> str:
    """Prefers $PWD, as Go does. Behind a symlink, that decides where `..` leads."""
    named, real = os.environ.get("PWD", ""), os.getcwd()
    return named if os.path.isabs(named) and os.path.realpath(named) == real else real


def _read(path: str) -> Value | None:
    """Returns None if the file is missing."""
    try:
        with open(path, "rb") as stream:
            documents = lenient.documents(source.from_stream(stream, path))
            file = next(documents, _UNSET)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"cannot use the kubeconfig {path}: {error.strerror}") from None
    except InputError as error:
        place = error.findings[0].place
        raise UsageError(f"cannot use the kubeconfig {place}: {error}") from None
    _check(file, _SHAPE)
    for field in file:  # These two are the only keys that kubectl reads case-insensitively.
        expected = {"apiversion": "v1", "kind": "Config"}.get(str(field.path[0]).lower())
        if expected and field.data not in (None, "", expected):
            raise refusal(field, f"must be {expected}")
    return file


def _check(field: Value, shape: Any) -> None:
    if field.data is None:
        return
    example = shape if type(shape) in (dict, list) else False if shape is bool else ""
    if type(field.data) is not type(example):
        fix = "; quote it" if example == "" and type(field.data) not in (dict, list) else ""
        raise refusal(field, f"must be {type_name(example)}, not {type_name(field.data)}{fix}")
    if shape is bytes:
        _decode(field)
    for part in field:
        key = part.path[-1]
        inner = shape[0] if type(shape) is list else shape.get(key, shape.get(_ANY_KEY))
        if inner is not None:
            _check(part, inner)


def _decode(field: Value) -> bytes:
    try:
        return base64.b64decode(field.text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise refusal(field, "is not base64") from None


def _entries(file: Value) -> dict[tuple[str, str], Value]:
    entries: dict[tuple[str, str], Value] = {}
    for kind in _ENTRIES:
        for entry in file[f"{kind}s"]:
            name = entry["name"]
            if (kind, name.text) in entries:
                raise refusal(name, f"there are two {kind}s named {show(name.text)}; remove one")
            entries[kind, name.text] = entry[kind]
    return entries
