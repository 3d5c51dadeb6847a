"""Sends one request as the user. Only here is the kubernetes package imported."""

import os
import re
import ssl
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urljoin

import urllib3
from kubernetes import client

from krmfn.core import urls
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.live import credentials
from krmfn.live.access import Access
from krmfn.live.credentials import Credentials
from krmfn.live.kubeconfig import refusal

_CONNECTIONS = 32
_REDIRECTS = 10
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


class Transport:
    """Threads may share one."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._headers = urllib3.HTTPHeaderDict({"Accept": "application/json"})
        if not access.cluster["disable-compression"]:
            self._headers["Accept-Encoding"] = "gzip"
        self._headers.extend(credentials.impersonation(access.user))
        self._lock = threading.Lock()
        self._api: Any = None
        self._made_with = (b"", b"", b"")
        self._check_proxy()

    def send(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        """Gives urllib3's response, unread, and raises its errors."""

        def attempt(url: str, shown: Credentials) -> Any:
            api, headers = self._client(shown), self._headers.copy()
            headers.update(api.default_headers | {"Content-Type": content_type})
            if shown.authorization:
                headers["Authorization"] = shown.authorization
            timeouts = (min(seconds, 10), seconds)
            try:
                return api.rest_client.request(method, url, headers, body, None, timeouts).response
            except client.ApiException as error:  # Its wrapping of a failure of TLS.
                raise urllib3.exceptions.SSLError(error.reason) from None

        shown = self._access.provider(None)
        pairs = [pair for pair in query.items() if pair[1] != ""]
        encoded = self._client(shown).parameters_to_url_query(pairs, None)
        url = f"{self._access.server}/{path.removeprefix('/')}{encoded and '?' + encoded}"
        response = attempt(url, shown)
        if response.status == 401 and (renewed := self._access.provider(shown)) != shown:
            response.drain_conn()
            response = attempt(url, shown := renewed)
        for _ in range(_REDIRECTS):
            if not (url := _redirect(response, method, url)):
                break
            response.drain_conn()
            response = attempt(url, shown)
        return response

    def _check_proxy(self) -> None:
        proxy, user = self._access.proxy, self._access.user
        if proxy and proxy.scheme.startswith("socks"):
            if find_spec("socks") is None:
                raise UsageError("a SOCKS proxy needs PySocks: pip install PySocks")
        elif proxy and self._access.server.startswith("http:"):
            # urllib3 would join the values with commas, which the server takes for one name.
            for field in (user["as-groups"], *user["as-user-extra"]):
                if len(field.data or ()) > 1:
                    raise refusal(field, "through a proxy, several values need an https server")

    def _client(self, shown: Credentials) -> Any:
        """A connection keeps the certificates that it began with, so new ones get a new pool."""
        material = (self._access.authority(), shown.certificate, shown.key)
        with self._lock:
            if self._api is None or material != self._made_with:
                try:
                    self._api, self._made_with = self._connect(*material), material
                except UsageError:
                    # Files that are half replaced are no reason to give up those that work.
                    if self._api is None or (shown.key and not self._made_with[2]):
                        raise
            return self._api

    def _connect(self, authority: bytes, certificate: bytes, key: bytes) -> Any:
        cluster, proxy = self._access.cluster, self._access.proxy
        settings = client.Configuration(host=self._access.server)
        settings.retries, settings.connection_pool_maxsize = False, _CONNECTIONS
        settings.verify_ssl = not cluster["insecure-skip-tls-verify"]
        settings.tls_server_name = cluster["tls-server-name"].text
        settings.proxy, settings.no_proxy = None, ""  # It has read the environment its own way.
        if proxy and proxy.scheme.startswith("socks"):
            settings.proxy = proxy._replace(scheme="socks5h").geturl()  # The proxy finds the name.
        elif proxy:
            settings.proxy = f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"
            login = urls.basic_auth_in(proxy)
            settings.proxy_headers = {"Proxy-Authorization": login} if login else None
            if proxy.scheme == "https":
                settings.proxy_ssl_context = self._trusting(authority)
        api = client.ApiClient(settings)
        if self._access.server.startswith("https:"):
            # Its settings take a key only as a file's name.
            context = self._trusting(authority)
            if certificate:
                self._present(context, certificate, key)
            api.rest_client.pool_manager.connection_pool_kw["ssl_context"] = context
        return api

    def _trusting(self, authority: bytes) -> ssl.SSLContext:
        cluster, context = self._access.cluster, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # As in Go, an intermediate authority is enough, and a common name is no host name.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.hostname_checks_common_name = False
        if cluster["insecure-skip-tls-verify"]:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        elif not authority:
            context.load_default_certs()
        for block in _PEM.findall(authority):
            with suppress(ssl.SSLError):
                context.load_verify_locations(cadata=block.decode())
        if authority and not context.cert_store_stats()["x509"]:
            field = cluster["certificate-authority"] or cluster["certificate-authority-data"]
            raise refusal(field, "holds no certificate in PEM")
        return context

    def _present(self, context: ssl.SSLContext, certificate: bytes, key: bytes) -> None:
        try:
            with _unnamed(certificate) as public, _unnamed(key) as private:
                context.load_cert_chain(public, private, password=b"")
        except OSError:
            problem = "the client certificate and its key must be a pair, in PEM, with no password"
            raise refusal(self._access.user, problem) from None


def _redirect(response: Any, method: str, url: str) -> str:
    """Where the same request is to go next. It never leaves the server."""
    location = response.get_redirect_location()
    if location and (method == "GET" or response.status in (307, 308)):
        with suppress(ValueError):
            if urls.origin(target := urljoin(url, location)) == urls.origin(url):
                return str(target)
    return ""


@contextmanager
def _unnamed(content: bytes) -> Iterator[str]:
    """A path for OpenSSL that no folder lists, so not even a crash leaves a key behind."""
    in_memory = getattr(os, "memfd_create", None)
    with open(in_memory("pem"), "w+b") if in_memory else tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield f"/dev/fd/{file.fileno()}"
