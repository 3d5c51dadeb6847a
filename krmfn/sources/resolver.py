"""Resolves a remote address to a local folder."""

import os
import time
from typing import NamedTuple

from krmfn.core import extras, limits, rules
from krmfn.core.cache import directory
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.kube.resource import Field
from krmfn.sources import address as addresses
from krmfn.sources import archive, cache
from krmfn.sources.address import Address, Login
from krmfn.sources.failure import SourceError

_FRESH_SECONDS = 60  # A build asks the remote once, and a controller still sees a tag move.


class Fetched(NamedTuple):
    asked: Address
    pinned: Address
    root: str  # The folder with everything that was fetched.
    path: str  # The folder or file in it that the address names.

    @property
    def label(self) -> str:
        """The name that findings show in place of `root`."""
        return f"{self.asked._replace(version='', inner='')}//"

    def warnings(self, asked_by: Field) -> list[Finding]:
        """Returns a warning if the address is not pinned to a commit or a digest."""
        if self.asked.is_pinned:
            return []
        message = f"{self.asked} can change; now it is {self.pinned.version}"
        return [asked_by.breaks(rules.SOURCE_NOT_PINNED, message, f"write {self.pinned}")]


_recent: dict[tuple[Address, Login | None], tuple[float, Fetched]] = {}


def resolve(
    text: str,
    asked_by: Field,
    settings: Settings,
    login: Login | None = None,
    *,
    plain_http: bool = False,
) -> Fetched:
    """Fetches the address in `text`. Raises InputError at `asked_by`, the field that holds it."""
    try:
        return fetch(addresses.parse(text), settings, login, plain_http=plain_http)
    except SourceError as error:
        message = f"cannot fetch {addresses.without_password(text.strip())}: {error}"
        raise InputError(asked_by.breaks(rules.SOURCE_UNAVAILABLE, message, error.fix)) from None


def fetch(
    address: Address, settings: Settings, login: Login | None = None, *, plain_http: bool = False
) -> Fetched:
    """Fetches an address, from the cache if it is pinned or offline. Raises SourceError."""
    fetched_at, fetched = _recent.get((address, login), (0, None))
    if fetched and time.monotonic() - fetched_at < _FRESH_SECONDS:
        return fetched
    if (address.is_pinned or settings.offline) and (cached := cache.find(address)):
        pin, root = cached
    elif settings.offline:
        message = f"this run is offline, and it is not in the cache {directory()}"
        raise SourceError(message, "run `krmfn fetch` where there is a network")
    else:
        pin, files = _download(address, login, settings.fetch_seconds, plain_http)
        root = cache.store(address, pin, files)
    fetched = Fetched(address, address._replace(version=pin), root, _inner_path(root, address))
    _recent[address, login] = (time.monotonic(), fetched)
    return fetched


def publish(folder: str, address: Address, settings: Settings) -> Address:
    """Pushes a folder to a registry, and returns the pinned address. Raises SourceError."""
    extras.require("oci", "a registry")
    from krmfn.sources import oci

    if not (files := archive.read(folder, hidden=False)):
        raise SourceError(f"there are no files in {folder}")
    login = _if_same_host(address, login_for(address.host))
    try:
        return address._replace(version=oci.push(address, files, login, settings.fetch_seconds))
    except TimeoutError:
        raise _timeout_error(address, settings.fetch_seconds) from None


def login_for(host: str, url: str = "", username: str = "", password: str = "") -> Login | None:
    """Returns the login for `url`, or else `host`. As in krm-kcl, the environment wins."""
    url, username, password = (
        os.environ.get(f"KCL_SRC_{name}") or configured
        for name, configured in (("URL", url), ("USERNAME", username), ("PASSWORD", password))
    )
    return Login(addresses.host_of(url or host), username, password) if username else None


def _if_same_host(address: Address, login: Login | None) -> Login | None:
    return login if login and login.host == address.host else None


def _download(
    address: Address, login: Login | None, seconds: int, plain_http: bool
) -> tuple[str, archive.FileMap]:
    login = _if_same_host(address, login)
    try:
        if address.scheme == "git":
            from krmfn.sources import git

            return git.download(address, login, seconds)
        extras.require("oci", str(address))
        from krmfn.sources import oci, web

        if address.scheme == "web":
            return web.download(address, login, seconds)
        return oci.pull(address, login, seconds, plain_http=plain_http)
    except TimeoutError:
        raise _timeout_error(address, seconds) from None


def _timeout_error(address: Address, seconds: int) -> SourceError:
    message = f"{address.host} took more than {seconds} seconds"
    return SourceError(message, f"if it is only slow, raise {limits.FETCH_TIME.variable}")


def _inner_path(root: str, address: Address) -> str:
    """If an archive wraps everything in one folder, that folder is its root."""
    names = os.listdir(root)
    only = os.path.join(root, names[0]) if len(names) == 1 else ""
    path = os.path.normpath(os.path.join(root, address.inner))
    is_wrapped = address.scheme != "git" and os.path.isdir(only)
    if is_wrapped and not (address.inner and os.path.exists(path)):
        path = os.path.normpath(os.path.join(only, address.inner))
    if not os.path.exists(path):
        raise SourceError(f"it has no {address.inner}")
    for _, _, files in os.walk(path):
        if link := next((name for name in files if name.endswith(archive.LINK_SUFFIX)), None):
            raise archive.not_a_file(link.removesuffix(archive.LINK_SUFFIX))
    return path
