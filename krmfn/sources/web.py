"""HTTP, with a limit on the time and on the size of each answer."""

import netrc
import os
import re
import ssl
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from krmfn.core import limits, urls
from krmfn.sources import archive
from krmfn.sources.address import Address, Login, host_of
from krmfn.sources.failure import SourceError

PLAIN_HTTP = "KRMFN_PLAIN_HTTP"

# Gives the Authorization header for a URL, or nothing. It is asked again at each redirect.
Authorizer = Callable[[str], str]

_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".zip")


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    url: str  # Of the server that answered, after any redirects.


class NoTlsError(SourceError):
    """The server speaks plain HTTP."""


class _Session(requests.Session):
    """requests would put a login from ~/.netrc over the caller's, and again at each redirect."""

    def __init__(self, authorizer: Authorizer) -> None:
        super().__init__()
        self._authorizer, self.auth = authorizer, self._authorize

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        if response.url.startswith("https:") and not prepared_request.url.startswith("https:"):
            raise SourceError("the server redirects from HTTPS to plain HTTP")
        self._authorize(prepared_request)

    def _authorize(self, prepared: Any) -> Any:
        prepared.headers.pop("Authorization", None)
        if header := self._authorizer(prepared.url):
            prepared.headers["Authorization"] = header
        return prepared


def only_for(home: str, header: str) -> Authorizer:
    return lambda url: header if is_at(url, home) else ""


def is_at(url: str, home: str) -> bool:
    """Whether it is the same server, or the same host that has moved from port 80 to TLS."""
    found, (scheme, host, port) = urls.origin(url), urls.origin(home)
    return found == (scheme, host, port) or (port == 80 and found == ("https", host, 443))


def download(address: Address, login: Login | None, seconds: int) -> tuple[str, archive.FileMap]:
    def authorizer(url: str) -> str:
        given = urls.basic_auth(login.username, login.password) if login else ""
        own = given or urls.basic_auth_in(urlsplit(address.location))
        return own if own and is_at(url, address.location) else _from_netrc(url)

    answer = request("GET", address.location, authorizer, seconds)
    if answer.status != 200:
        raise SourceError(f"the server answers {answer.status}")
    pin = address.version or archive.digest(answer.content)
    content = archive.verified(answer.content, pin, "the download")
    name = unquote(os.path.basename(urlsplit(address.location).path)) or "main.k"
    is_archive = name.endswith(_ARCHIVES)
    return pin, archive.unpacked(content) if is_archive else {archive.safe_path(name): content}


def request(method: str, url: str, authorizer: Authorizer, seconds: int, **options: Any) -> Answer:
    deadline, room, chunks = time.monotonic() + seconds, limits.SIZE.value(), []
    try:
        with (
            _Session(authorizer) as session,
            session.request(
                method, url, timeout=seconds, stream=True, verify=_authorities(), **options
            ) as response,
        ):
            # read1 returns what has come, so a server that drips cannot outlast the deadline.
            while chunk := response.raw.read1(1 << 16, decode_content=True):
                chunks.append(chunk)
                room -= len(chunk)
                if time.monotonic() > deadline:
                    raise TimeoutError
                if room < 0:
                    fix = f"if that is meant, raise {limits.SIZE.variable}"
                    raise SourceError(f"the answer is more than {limits.SIZE.value():,} bytes", fix)
            return Answer(response.status_code, response.headers, b"".join(chunks), response.url)
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise TimeoutError from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise _explained(error, host_of(url)) from None


def _from_netrc(url: str) -> str:
    """Only an entry that names the host: `default` would go to any address of any input."""
    scheme, host, _ = urls.origin(url)
    if scheme != "https" and not (urls.is_loopback(host) or os.environ.get(PLAIN_HTTP)):
        return ""
    names = [os.environ["NETRC"]] if "NETRC" in os.environ else ["~/.netrc", "~/_netrc"]
    path = next(filter(os.path.exists, map(os.path.expanduser, names)), os.devnull)
    try:
        entry = netrc.netrc(path).hosts.get(host) if host != "default" else None
    except (netrc.NetrcParseError, OSError, UnicodeError):
        return ""  # As for curl and Git. The file is not krmfn's, and may not be needed.
    return urls.basic_auth(entry[0] or entry[1], entry[2]) if entry else ""


def _explained(error: Exception, host: str) -> SourceError:
    if re.search("WRONG_VERSION_NUMBER|RECORD_LAYER_FAILURE|record layer failure", str(error)):
        fix = f"if plain HTTP is meant, set {PLAIN_HTTP}=1"
        return NoTlsError(f"{host} does not speak TLS", fix)
    if match := re.search(r"certificate verify failed: ([^(]*)", str(error)):
        fix = "set SSL_CERT_FILE to the certificate of its authority"
        return SourceError(f"the certificate of {host} is not trusted: {match[1].strip()}", fix)
    cause = re.search(r"\[Errno -?\d+\] ([\w ]+)", str(error))
    fix = "with no network, fill the cache with `krmfn fetch` and use --offline"
    return SourceError(f"cannot reach {host}: {cause[1] if cause else type(error).__name__}", fix)


def _authorities() -> str | bool:
    """The system's, as for Git, where requests would take its own list."""
    own = os.environ.get("SSL_CERT_FILE") or os.environ.get("REQUESTS_CA_BUNDLE")
    return own or ssl.get_default_verify_paths().cafile or True
