"""Finds the credentials that `podman login` or `docker login` stored for a repository."""

import base64
import json
import os
import re
import shutil
from collections.abc import Iterator
from typing import Any

from krmfn.core import limits
from krmfn.core.data import Data, dig_map, dig_text
from krmfn.sources import process
from krmfn.sources.address import Login, host_of
from krmfn.sources.failure import SourceError

_HUB = ("docker.io", "index.docker.io", "registry-1.docker.io")
_HUB_FOR_DOCKER = "https://index.docker.io/v1/"
_CONFIG_VARIABLE = "DOCKER_AUTH_CONFIG"
_NOT_FOUND = b"credentials not found in native keychain"


def stored(host: str, repository: str, seconds: int) -> Login | None:
    """Returns the login from the first file that has one, or None.

    Raises SourceError for a corrupt file, or a credential helper that fails or exceeds `seconds`.
    """
    logins = (_in_file(name, settings, host, repository, seconds) for name, settings in _files())
    return next(filter(None, logins), None)


def _files() -> Iterator[tuple[str, Data]]:
    """In the order of containers-auth.json(5), and each is read only when it is needed."""
    getenv, home = os.environ.get, os.path.expanduser("~")
    runtime = getenv("XDG_RUNTIME_DIR")
    runtime_folder = f"{runtime}/containers" if runtime else f"/run/containers/{os.getuid()}"
    yield _read(getenv("REGISTRY_AUTH_FILE") or f"{runtime_folder}/auth.json")
    yield _read(f"{getenv('XDG_CONFIG_HOME') or home + '/.config'}/containers/auth.json")
    yield _CONFIG_VARIABLE, _parse(os.fsencode(getenv(_CONFIG_VARIABLE, "")), _CONFIG_VARIABLE)
    yield _read(f"{getenv('DOCKER_CONFIG') or home + '/.docker'}/config.json")
    path, entries = _read(f"{home}/.dockercfg")
    yield path, {"auths": {host_of(key): entry for key, entry in entries.items()}}


def _read(path: str) -> tuple[str, Data]:
    if not os.path.exists(path):
        return path, {}
    try:
        with open(path, "rb") as file:
            return path, _parse(file.read(), path)
    except OSError as error:
        raise SourceError(f"cannot read the logins in {path}: {error.strerror}") from None


def _parse(content: bytes, name: str) -> Data:
    try:
        settings = json.loads(content) if content.strip() else {}
    except (ValueError, RecursionError) as error:
        line = f":{error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise SourceError(f"{name}{line} is not JSON", "repair it, or log in again") from None
    return _lowercase_keys(settings)


def _lowercase_keys(value: Any) -> Data:
    """Go matches JSON field names case-insensitively."""
    return {key.lower(): item for key, item in dig_map(value).items()}


def _in_file(file: str, settings: Data, host: str, repository: str, seconds: int) -> Login | None:
    """Supports both podman's per-repository entries and Docker's credsStore, in any file."""
    registry, entries = _canonical(host), _lowercase_keys(settings.get("auths"))
    helpers = _lowercase_keys(settings.get("credhelpers"))
    names = (host, _HUB_FOR_DOCKER, *_HUB) if host in _HUB else (host,)
    named = next((name for name in names if name in helpers), None)
    if named and (helper := dig_text(helpers, named)):
        return _from_helper(helper, named, host, file, seconds)

    steps = repository.split("/")
    for length in range(len(steps), 0, -1):
        for name in names:
            if (key := "/".join([name, *steps[:length]])) in entries:
                return _from_entry(entries[key], host, file)

    keys = (key for key in (host, *entries) if key in entries and _registry_in(key) == registry)
    from_entry = _from_entry(entries.get(next(keys, "")), host, file)
    if named or not (store := dig_text(settings, "credsstore")):
        return from_entry
    server = _HUB_FOR_DOCKER if host in _HUB else host
    try:
        return _from_helper(store, server, host, file, seconds) or from_entry
    except SourceError:
        if not from_entry:
            raise
        return from_entry


def _canonical(host: str) -> str:
    return _HUB[0] if host in _HUB else host


def _registry_in(key: str) -> str:
    """The host of a key that is for a whole registry, which may be written as a URL."""
    is_whole = re.fullmatch(r"https?://.*|[^/]+(/|/v[12]/)?", key)
    return _canonical(host_of(key)) if is_whole else ""


def _from_entry(entry: Any, host: str, file: str) -> Login | None:
    fields = _lowercase_keys(entry)
    username, password, *tokens = (
        dig_text(fields, key) for key in ("username", "password", "identitytoken", "registrytoken")
    )
    if fields.get("auth"):
        try:
            pair = base64.b64decode(fields["auth"]).decode(errors="surrogateescape")
            username, password = pair.rstrip("\0").split(":", 1)
        except (ValueError, TypeError):
            message = f"the login for {host} in {file} is damaged"
            raise SourceError(message, f"run `docker login {host}`") from None
    return Login(host, username, password, *tokens) if username or password or any(tokens) else None


def _from_helper(name: str, server: str, host: str, file: str, seconds: int) -> Login | None:
    """A helper's output is never shown, because it may contain the credentials."""
    program = f"docker-credential-{name}"
    subject = f"the credential helper {program}, which {file} names,"
    if os.sep in name or not (path := shutil.which(program)) or not os.path.isabs(path):
        raise SourceError(f"{subject} is not on the PATH", "install it, or take it out of the file")
    fix = f"`echo {server} | {program} get` shows why"
    try:
        result = process.run([path, "get"], seconds, server.encode())
    except TimeoutError:
        fix = f"unlock its store, or raise {limits.FETCH_TIME.variable}"
        raise SourceError(f"{subject} took more than {seconds} seconds", fix) from None
    except OSError as error:
        raise SourceError(f"{subject} cannot be run: {error.strerror}", fix) from None
    if result.returncode and result.stdout.strip() == _NOT_FOUND:
        return None
    if result.returncode:
        raise SourceError(f"{subject} failed with exit code {result.returncode}", fix)
    try:
        answer = _lowercase_keys(json.loads(result.stdout))
    except (ValueError, RecursionError):
        raise SourceError(f"{subject} gave no JSON", fix) from None
    username, secret = dig_text(answer, "username"), dig_text(answer, "secret")
    if username == "<token>":
        return Login(host, "", "", secret)
    return Login(host, username, secret) if username or secret else None
