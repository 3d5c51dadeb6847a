"""Sends one request as the user. Only this module imports the kubernetes package."""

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

_POOL_SIZE = 32
_MAX_REDIRECTS = 10
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


class Transport:
    """Handles TLS, proxies, credentials and redirects. It is thread-safe."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._headers = urllib3.HTTPHeaderDict({"Accept": "application/json"})
        if not access.cluster["disable-compression"]:
            self._headers["Accept-Encoding"] = "gzip"
        self._headers.extend(credentials.impersonation(access.user))
        self._lock = threading.Lock()
        self._api: Any = None
        self._tls_material = (b"", b"", b"")
        self._check_proxy()

    def send(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        """Returns urllib3's response, unread, and raises its errors."""

        def attempt(url: str, identity: Credentials) -> Any:
            api, headers = self._client(identity), self._headers.copy()
            headers.update(api.default_headers | {"Content-Type": content_type})
            if identity.authorization:
                headers["Authorization"] = identity.authorization
            timeouts = (min(seconds, 10), seconds)
            try:
                return api.rest_client.request(method, url, headers, body, None, timeouts).response
            except client.ApiException as error:  # The package wraps TLS errors in this.
                raise urllib3.exceptions.SSLError(error.reason) from None

        identity = self._access.provider(None)
        pairs = [pair for pair in query.items() if pair[1] != ""]
        encoded = self._client(identity).parameters_to_url_query(pairs, None)
        url = f"{self._access.server}/{path.removeprefix('/')}{encoded and '?' + encoded}"
        response = attempt(url, identity)
        if response.status == 401 and (renewed := self._access.provider(identity)) != identity:
            response.drain_conn()
            response = attempt(url, identity := renewed)
        for _ in range(_MAX_REDIRECTS):
            if not (url := _redirect(response, method, url)):
                break
            response.drain_conn()
            response = attempt(url, identity)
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

    def _client(self, identity: Credentials) -> Any:
        """A connection keeps the certificates that it began with, so new ones get a new pool."""
        material = (self._access.authority(), identity.certificate, identity.key)
        with self._lock:
            if self._api is None or material != self._tls_material:
                try:
                    self._api, self._tls_material = self._connect(*material), material
                except UsageError:
                    # Keep the working pool while the files are only half replaced.
                    if self._api is None or (identity.key and not self._tls_material[2]):
                        raise
            return self._api

    def _connect(self, authority: bytes, certificate: bytes, key: bytes) -> Any:
        cluster, proxy = self._access.cluster, self._access.proxy
        settings = client.Configuration(host=self._access.server)
        settings.retries, settings.connection_pool_maxsize = False, _POOL_SIZE
        settings.verify_ssl = not cluster["insecure-skip-tls-verify"]
        settings.tls_server_name = cluster["tls-server-name"].text
        settings.proxy, settings.no_proxy = None, ""  # Drop what it read from the environment.
        if proxy and proxy.scheme.startswith("socks"):
            settings.proxy = proxy._replace(scheme="socks5h").geturl()  # The proxy resolves DNS.
        elif proxy:
            settings.proxy = f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"
            login = urls.basic_auth_in(proxy)
            settings.proxy_headers = {"Proxy-Authorization": login} if login else None
            if proxy.scheme == "https":
                settings.proxy_ssl_context = self._tls_context(authority)
        api = client.ApiClient(settings)
        if self._access.server.startswith("https:"):
            # The package's settings accept a key only as a file name.
            context = self._tls_context(authority)
            if certificate:
                self._load_client_certificate(context, certificate, key)
            api.rest_client.pool_manager.connection_pool_kw["ssl_context"] = context
        return api

    def _tls_context(self, authority: bytes) -> ssl.SSLContext:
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

    def _load_client_certificate(
        self, context: ssl.SSLContext, certificate: bytes, key: bytes
    ) -> None:
        try:
            with _anonymous_file(certificate) as public, _anonymous_file(key) as private:
                context.load_cert_chain(public, private, password=b"")
        except OSError:
            problem = "the client certificate and its key must be a pair, in PEM, with no password"
            raise refusal(self._access.user, problem) from None


def _redirect(response: Any, method: str, url: str) -> str:
    """Returns the URL to follow, or "" if there is none on the same server."""
    location = response.get_redirect_location()
    if location and (method == "GET" or response.status in (307, 308)):
        with suppress(ValueError):
            if urls.origin(target := urljoin(url, location)) == urls.origin(url):
                return str(target)
    return ""


@contextmanager
def _anonymous_file(content: bytes) -> Iterator[str]:
    """Yields a path for OpenSSL to an unlinked file, so a crash leaves no key behind."""
    in_memory = getattr(os, "memfd_create", None)
    with open(in_memory("pem"), "w+b") if in_memory else tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield f"/dev/fd/{file.fileno()}"
