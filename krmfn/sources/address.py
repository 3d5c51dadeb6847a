"""Parses remote addresses into a location, a version and a folder inside."""

import re
from typing import Literal, NamedTuple

from krmfn.sources.failure import SourceError

_FORGES = ("github.com/", "gitlab.com/", "bitbucket.org/")
_REMOTE_PREFIXES = ("oci://", "git::", "git://", "git@", "ssh://", "http://", "https://", *_FORGES)
_DIGEST = "sha256:[0-9a-f]{64}"
_COMMIT = "[0-9a-f]{40}|[0-9a-f]{64}"
_REPOSITORY = r"oci://[\w.:\[\]-]+(?:/[a-z0-9]+(?:[._-]+[a-z0-9]+)*)+"


class Address(NamedTuple):
    scheme: Literal["oci", "git", "web"]
    location: str
    version: str = ""  # A tag, a branch, a commit or a digest.
    inner: str = ""

    @property
    def is_pinned(self) -> bool:
        return bool(re.fullmatch(_COMMIT if self.scheme == "git" else _DIGEST, self.version))

    @property
    def host(self) -> str:
        return host_of(self.location)

    def __str__(self) -> str:
        """Omits any password, so that the result can be shown."""
        location, separator, query = without_password(self.location).partition("?")
        inner = f"//{self.inner}" if self.inner else ""
        if self.scheme == "oci":
            sign = "@" if self.is_pinned else ":"
            return f"{location}{self.version and sign + self.version}{inner}"
        if self.scheme == "git":
            return f"git::{location}{inner}{self.version and '?ref=' + self.version}"
        checksum = self.version and f"{'&' if separator else '?'}checksum={self.version}"
        return f"{location}{inner}{separator}{query}{checksum}"


class Login(NamedTuple):
    """Credentials, which are sent only to `host`."""

    host: str
    username: str
    password: str
    identity_token: str = ""  # An OAuth refresh token, for the registry's token service.
    registry_token: str = ""  # A bearer token, for the registry itself.

    def __repr__(self) -> str:
        return f"Login({self.host})"


def is_remote(text: str) -> bool:
    """Returns whether the text is a remote address, and not a path or inline code."""
    return text.startswith(_REMOTE_PREFIXES) and "\n" not in text.strip()


def host_of(url: str) -> str:
    """Returns the URL's host and port, in lower case."""
    authority = url.removeprefix("git::").split("://", 1)[-1].split("/")[0]
    return authority.rpartition("@")[2].lower()


def without_password(text: str) -> str:
    """Removes `user:password@` from each HTTP URL in the text."""
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)


def parse(text: str) -> Address:
    """Parses an OCI, Git or web address. Raises SourceError if it is malformed."""
    text, _, query = text.strip().partition("?")
    parameters = dict(part.partition("=")[::2] for part in query.split("&") if part)
    location, inner = _split(text.removeprefix("git::"))
    if ".." in re.sub("(?i)%2e", ".", text).split("/") or not text.isprintable() or " " in text:
        raise SourceError("an address must not contain spaces or `..`")
    if location.startswith("oci://"):
        address = _parse_oci(location, parameters.pop("tag", ""), inner)
    elif re.match("https?://", text) and not (location.endswith(".git") or "ref" in parameters):
        return _parse_web(location, parameters, inner)
    else:
        address = Address("git", location, parameters.pop("ref", ""), inner)
        if location.startswith("-") or not re.fullmatch(r"(?:\w[\w./+@-]*)?", address.version):
            raise SourceError(f'"{address.version or location}" is not a valid Git ref or URL')
    if parameters:
        fix = "write git::URL//FOLDER?ref=COMMIT, or oci://HOST/NAME@sha256:DIGEST"
        raise SourceError(f'the setting "{next(iter(parameters))}" is unknown', fix)
    return address


def _split(text: str) -> tuple[str, str]:
    """The repository or file, and the path inside it."""
    location, *inner = re.split(r"(?<![:/])//", text, maxsplit=1)
    if location.startswith(_FORGES):
        parts = location.split("/")
        location, inner = (location, inner) if inner else ("/".join(parts[:3]), parts[3:])
        location = f"https://{location.removesuffix('.git')}.git"
    return location, "/".join(inner).strip("/")


def _parse_oci(text: str, tag: str, inner: str) -> Address:
    match = re.fullmatch(rf"({_REPOSITORY})(?::(\w[\w.-]{{0,127}}))?(?:@({_DIGEST}))?", text)
    if not match or not re.fullmatch(r"[\w.-]*", tag):
        fix = "write oci://HOST/NAME:TAG or oci://HOST/NAME@sha256:DIGEST, in lower case"
        raise SourceError("this is not a valid OCI address", fix)
    return Address("oci", match[1], match[3] or match[2] or tag, inner)


def _parse_web(location: str, parameters: dict[str, str], inner: str) -> Address:
    checksum = parameters.pop("checksum", "")
    if checksum and not re.fullmatch(_DIGEST, checksum):
        raise SourceError("a checksum is sha256: and 64 hexadecimal digits")
    query = "&".join(f"{key}={value}" for key, value in parameters.items())
    return Address("web", f"{location}?{query}" if query else location, checksum, inner)
