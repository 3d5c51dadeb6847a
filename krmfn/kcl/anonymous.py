"""Fetches sources for a confined program, in a process without the caller's credentials."""

import ipaddress
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from krmfn.core import cache, rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.settings import Settings
from krmfn.kcl import runtime
from krmfn.kube.resource import Field
from krmfn.sources import address as addresses
from krmfn.sources import resolver
from krmfn.sources.address import Address, Login
from krmfn.sources.failure import SourceError

_FRESH_SECONDS = 60
_ALLOWED_PROTOCOLS = ("git", "http", "https")  # Not ssh (the caller's keys) or local paths.
_WEB_ENDINGS = (".k", ".tar", ".tar.gz", ".tgz", ".zip")
_CA_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO")
_INHERITED_VARIABLES = ("PATH", "TMPDIR", *_CA_VARIABLES)
# Where requests, Git and the tools of a registry would find logins.
_LOGIN_FOLDERS = ("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "DOCKER_CONFIG")
_CREDENTIAL_VARIABLES = (*_LOGIN_FOLDERS, "NETRC", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")


def login_for(source: str, url: str, username: str, password: str) -> Login | None:
    """Returns the KCLRun's login. The caller's is used only if the caller also named its host."""
    if from_environment := resolver.login_for("") if os.environ.get("KCL_SRC_URL") else None:
        return from_environment
    return Login(addresses.host_of(url or source), username, password) if username else None


def resolve(
    text: str, asked_by: Field, settings: Settings, login: Login | None, *, plain_http: bool = False
) -> resolver.Fetched:
    """Fetches the address in `text`. Raises InputError at `asked_by`, the field that holds it."""
    shown = addresses.without_password(text.strip())
    try:
        if reason := _why_forbidden(address := addresses.parse(text)):
            raise InputError(asked_by.breaks(rules.KCL_CONFINED, f"cannot fetch {shown}: {reason}"))
        period = int(time.monotonic() / _FRESH_SECONDS)
        return _fetch_in_child(address, settings, login, plain_http, period)
    except SourceError as error:
        fix = f"{error.fix or rules.SOURCE_UNAVAILABLE.fix}. "
        fix += f"A confined program is fetched without your logins; {rules.HOW_TO_TRUST_KCL}"
        message = f"cannot fetch {shown}: {error}"
        finding = asked_by.breaks(rules.SOURCE_UNAVAILABLE, message, fix)
        raise InputError(finding._replace(cause=rules.KCL_CONFINED.id)) from None


def serve() -> None:
    """Runs in the child process: reads a request from stdin, and prints the result as JSON."""
    address, settings, login, plain_http = json.load(sys.stdin)
    sys.addaudithook(_connection_guard())
    try:
        address, settings, login = Address(*address), Settings(*settings), login and Login(*login)
        fetched = resolver.fetch(address, settings, login, plain_http=plain_http)
        response: Any = {"fetched": [fetched.pinned.version, fetched.root, fetched.path]}
    except SourceError as error:
        response = {"failure": [str(error), error.fix]}
    except UsageError as error:
        response = {"usage": str(error)}
    print(json.dumps(response))


def may_follow(first: str, later: str) -> bool:
    """Returns whether a fetch that began at the IP address `first` may connect to `later`.

    A server must not redirect a fetch to an address that is more internal than its own.
    """
    parsed = map(ipaddress.ip_address, (first, later))
    origin, target = (getattr(ip, "ipv4_mapped", None) or ip for ip in parsed)
    if target.is_loopback or target.is_unspecified:
        return origin.is_loopback
    return target.is_global or not (origin.is_global or target.is_link_local)


def _connection_guard() -> Callable[[str, tuple[Any, ...]], None]:
    hosts: list[str] = []

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and isinstance(arguments[1], tuple):
            hosts.append(arguments[1][0])
            if not may_follow(hosts[0], hosts[-1]):
                raise SourceError(f"it leads to the internal address {hosts[-1]}")

    return check


def _why_forbidden(address: Address) -> str:
    if address.scheme == "git" and address.location.partition("://")[0] not in _ALLOWED_PROTOCOLS:
        return "a confined program can use Git only over git://, http:// and https://"
    path = urlsplit("//host/" + address.location.partition("://")[2]).path
    if address.scheme == "web" and not path.endswith(_WEB_ENDINGS):
        return "a confined program can download only a .k file or an archive"
    return ""


@lru_cache(maxsize=256)
def _fetch_in_child(
    address: Address, settings: Settings, login: Login | None, plain_http: bool, _: int
) -> resolver.Fetched:
    """The last argument expires the cache entry, so that the webhook sees a tag move."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED_VARIABLES
        or name.startswith("KRMFN_")
        or name.lower().endswith("_proxy")
    }
    environment |= dict.fromkeys(_CREDENTIAL_VARIABLES, os.devnull)
    environment[cache.VARIABLE] = cache.directory()
    environment["GIT_ALLOW_PROTOCOL"] = ":".join(_ALLOWED_PROTOCOLS)
    command = runtime.command("anonymous.serve")
    stdin = json.dumps([address, settings, login, plain_http]).encode()
    result = subprocess.run(command, input=stdin, env=environment, capture_output=True, check=False)
    if result.returncode:
        raise SourceError("the fetch crashed")
    response = json.loads(result.stdout)
    if "usage" in response:
        raise UsageError(response["usage"])
    if "failure" in response:
        raise SourceError(*response["failure"])
    pin, *paths = response["fetched"]
    return resolver.Fetched(address, address._replace(version=pin), *map(os.path.realpath, paths))
