"""URLs, read as Go reads them: absolute, or an absolute path."""

import re
from urllib.parse import quote as escape
from urllib.parse import unquote, unquote_plus, unquote_to_bytes

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.libraries.addresses import read_address
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.printing import quote, utf8
from krmfn.kube.cel.values import Opaque

_BAD_ESCAPE = r"(?s)%(?![0-9a-fA-F]{2}).{0,2}"
_HOST_LETTERS = r"""-\w.~!$&'()*+,;=:\[\]<>"%\x80-\U0010ffff"""


class _Url(Opaque):
    """Raises ValueError in Go's words. A request has no fragment, so `#` is part of the rest."""

    TYPE = types.URL

    def __init__(self, text: str, *, is_request: bool, checks_address: bool) -> None:
        spend(20 + len(text) // 10)
        self.scheme = self.host = self._path = self._query = self._user = self._opaque = ""
        self._is_request, self._checks_address = is_request, checks_address
        rest, _, self._fragment = (text, "", "") if is_request else text.partition("#")
        try:
            self._read(rest)
            rest = text
            _check_escapes(self._fragment)
        except ValueError as error:
            raise ValueError(f"parse {quote(rest)}: {error}") from None

    def _read(self, text: str) -> None:
        if re.search(r"[\0-\x1f\x7f]", text):
            raise ValueError("net/url: invalid control character in URL")
        if text in ("", "*"):
            self._path = _fail("empty url") if self._is_request and not text else text
            return
        if scheme := re.match(r"([a-zA-Z][-+.a-zA-Z0-9]*)?:", text):
            self.scheme = (scheme[1] or _fail("missing protocol scheme")).lower()
            text = text[scheme.end() :]
        rest, mark, query = text.partition("?")
        self._query = mark + query
        if not rest.startswith("/") and (self.scheme or self._is_request):
            self._opaque = rest if self.scheme else _fail("invalid URI for request")
            return
        if ":" in rest.partition("/")[0]:
            raise ValueError("first path segment in URL cannot contain colon")
        has_authority = self.scheme or not (self._is_request or rest.startswith("///"))
        if rest.startswith("//") and has_authority:
            authority, slash, rest = rest[2:].partition("/")
            rest = slash + rest
            self._read_authority(authority)
        self._path = _check_escapes(rest)

    def _read_authority(self, authority: str) -> None:
        user, at, host = authority.rpartition("@")
        self.host = _read_host(host, self._checks_address)
        if not re.fullmatch(r"(?a)[-\w.:~!$&'()*+,;=%@]*", user):
            raise ValueError("net/url: invalid userinfo")
        self._user = "//" + unquote(_check_escapes(user)) + at

    def __str__(self) -> str:
        scheme = self.scheme and f"{self.scheme}:"
        place = self._opaque + self._user + self.host + self.escaped_path()
        return scheme + place + self._query + (self._fragment and f"#{self._fragment}")

    def split_host(self) -> tuple[str, str]:
        match = re.fullmatch(r"(?s)(.*):([0-9]*)", self.host)
        name, port = match.groups() if match else (self.host, "")
        return name[1:-1] if name[:1] == "[" and name[-1:] == "]" else name, port

    def escaped_path(self) -> str:
        if re.fullmatch(r"(?a)[-\w.~!$&'()*+,;=:@\[\]%/]*", self._path):
            return self._path
        return escape(unquote_to_bytes(utf8(self._path)), safe="$&+,/:;=@")

    def query(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for pair in self._query[1:].split("&"):
            if pair and ";" not in pair and not re.search(_BAD_ESCAPE, pair):
                key, _, value = pair.partition("=")
                values.setdefault(unquote_plus(key), []).append(unquote_plus(value))
        return values


def _fail(message: str) -> str:
    raise ValueError(message)


def _check_escapes(text: str, form: str = _BAD_ESCAPE) -> str:
    if bad := re.search(form, text):
        raise ValueError(f"invalid URL escape {quote(bad[0])}")
    return text


def _read_host(host: str, checks_address: bool) -> str:
    """With `checks_address`, what is in brackets must be an IPv6 address."""
    has_address = "[" in host if checks_address else host.startswith("[")
    if has_address:
        if "]" not in host:
            raise ValueError("missing ']' in host")
        port = host[host.rindex("]") + 1 :]
    else:
        port = host[host.rindex(":") :] if ":" in host else ""
    if not re.fullmatch("(:[0-9]*)?", port):
        raise ValueError(f"invalid port {quote(port)} after host")
    # Only what is not ASCII may be escaped, and the `%` before an address's zone.
    bad = re.search(rf"(?a){_BAD_ESCAPE[4:]}|%(?!25)[0-7].|[^{_HOST_LETTERS}]", host)
    if bad and bad[0].startswith("%"):
        raise ValueError(f"invalid URL escape {quote(bad[0])}")
    if bad:
        raise ValueError(f"invalid character {quote(bad[0])} in host name")
    if has_address and checks_address:
        host = host[host.rindex("[") :]
        _check_address(unquote(host[1:].rpartition("]")[0]))
    return unquote(host)


def _check_address(text: str) -> None:
    try:
        version = read_address(text).version
    except ValueError as error:
        raise ValueError(f"invalid host: {error}") from None
    if version == 4:
        raise ValueError("invalid IP-literal")


def explain_url(text: str, checks_address: bool = False, *, is_request: bool = True) -> str | None:
    """Why the text is no URL. That of a request may not be relative."""
    try:
        _Url(text, is_request=is_request, checks_address=checks_address)
    except ValueError as error:
        return str(error)
    return None


def _parse(text: str, checks_address: bool = False) -> _Url:
    try:
        _Url(text, is_request=True, checks_address=checks_address)
        return _Url(text, is_request=False, checks_address=checks_address)
    except ValueError as error:
        raise EvaluationError(f"URL parse error during conversion from string: {error}") from None


FUNCTIONS: Library = {
    "url(string) -> url": _parse,
    "isURL(string) -> bool": lambda text: explain_url(text) is None,
    "url. getScheme() -> string": lambda url: url.scheme,
    "url. getHost() -> string": lambda url: url.host,
    "url. getHostname() -> string": lambda url: url.split_host()[0],
    "url. getPort() -> string": lambda url: url.split_host()[1],
    "url. getEscapedPath() -> string": _Url.escaped_path,
    "url. getQuery() -> map(string, list(string))": _Url.query,
}
FROM_1_34: Library = {
    "url(string) -> url": lambda text: _parse(text, checks_address=True),
    "isURL(string) -> bool": lambda text: explain_url(text, checks_address=True) is None,
}
