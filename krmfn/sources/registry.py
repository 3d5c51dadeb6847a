"""An OCI distribution client for one repository: scheme, authentication and errors."""

import json
import os
import re
from typing import Any
from urllib.parse import urljoin

from krmfn.core import urls
from krmfn.core.data import dig_text
from krmfn.sources import logins, web
from krmfn.sources.address import Address, Login, host_of
from krmfn.sources.failure import SourceError


class Registry:
    """Credentials go only to the registry, and to the token service that it names."""

    def __init__(
        self, address: Address, login: Login | None, seconds: int, *, plain_http: bool
    ) -> None:
        self._host, self._repository = address.host, address.location.split("/", 3)[3]
        self._server = "registry-1.docker.io" if address.host == "docker.io" else address.host
        self._scheme, self._authorization = "https", ""
        self._login, self._is_login_loaded = login, bool(login)
        self._seconds = seconds
        self._login_error: SourceError | None = None
        name = re.sub(r":\d+$", "", self._host).strip("[]")
        self._may_use_http = plain_http or os.environ.get(web.PLAIN_HTTP) or urls.is_loopback(name)

    @property
    def _url(self) -> str:
        return f"{self._scheme}://{self._server}/v2/{self._repository}/"

    def call(self, method: str, path: str, *expected: int, **options: Any) -> web.Response:
        """Sends a request, and raises SourceError unless the status is one of `expected`.

        `path` is relative to the repository, or is a Location that the registry returned.
        """
        try:
            response = self._send(method, path, options)
        except web.NoTlsError:
            if not self._may_use_http:
                raise
            self._scheme = "http"
            response = self._send(method, path, options)
        self._may_use_http = False  # The first response has settled the scheme.
        if response.status == 401 and web.is_same_server(response.url, self._url):
            self._authorization = self._authenticate(response.headers.get("WWW-Authenticate", ""))
            response = self._send(method, path, options)
        if response.status in expected:
            return response
        if response.status in (401, 403) and not web.is_same_server(response.url, self._url):
            host = host_of(response.url)
            message = f"the registry redirects to {host}, which answers {response.status}"
            fix = "credentials are not sent to other hosts; put that host in the address"
            raise SourceError(message, fix)
        raise self._error_for(response)

    def _send(self, method: str, path: str, options: dict[str, Any]) -> web.Response:
        try:
            url = urljoin(self._url, path)
        except ValueError:
            raise SourceError("the registry or its address gives a malformed URL") from None
        authorizer = web.authorizer_for(self._url, self._authorization)
        return web.request(method, url, authorizer, self._seconds, **options)

    def _authenticate(self, challenge: str) -> str:
        """The Authorization header that the challenge asks for."""
        login = self._load_login() or Login(self._host, "", "")
        has_pair = login.username or login.password
        basic = urls.basic_auth(login.username, login.password) if has_pair else ""
        if login.registry_token:
            return f"Bearer {login.registry_token}"
        if not challenge.lower().startswith("bearer "):
            return basic
        parameters = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        realm = parameters.pop("realm", "")
        if not realm.startswith(("https://", f"{self._scheme}://")):
            raise SourceError("the registry's token service does not use TLS")
        query = {"service": parameters.get("service"), "scope": parameters.get("scope", "").split()}
        if login.identity_token:
            grant = {"grant_type": "refresh_token", "refresh_token": login.identity_token}
            form = query | grant | {"scope": parameters.get("scope"), "client_id": "krmfn"}
            # A redirect would take the form, and the token in it, anywhere.
            response = web.request(
                "POST", realm, lambda _: "", self._seconds, data=form, allow_redirects=False
            )
        else:
            authorizer = web.authorizer_for(realm, basic)
            response = web.request("GET", realm, authorizer, self._seconds, params=query)
        if response.status != 200:
            raise self._error_for(response)
        body = parse_json(response.content)
        return f"Bearer {dig_text(body, 'token') or dig_text(body, 'access_token')}"

    def _load_login(self) -> Login | None:
        """Public repositories need a token too, so a broken store is reported only on denial."""
        if not self._is_login_loaded:
            self._is_login_loaded = True
            try:
                self._login = logins.stored(self._host, self._repository, self._seconds)
            except SourceError as error:
                self._login_error = error
        return self._login

    def _error_for(self, response: web.Response) -> SourceError:
        detail = dig_text(parse_json(response.content), "errors", 0, "message")
        for secret in filter(None, self._secrets()):
            detail = detail.replace(secret, "***")
        message = f"the registry answers {response.status}{detail and ': ' + detail}"
        if self._login_error and response.status in (401, 403, 404):  # Some hide what is private.
            return SourceError(f"{message}, and {self._login_error}", self._login_error.fix)
        if response.status not in (401, 403):
            return SourceError(message)
        fix = "check the user name and the password"
        return SourceError(message, fix if self._login else f"run `docker login {self._host}`")

    def _secrets(self) -> list[str]:
        """What a registry could repeat in an error."""
        if not (login := self._login):
            return []
        headers = (self._authorization, urls.basic_auth(login.username, login.password))
        sent = [header.partition(" ")[2] for header in headers]
        return [*sent, login.identity_token, login.password]


def parse_json(content: bytes) -> Any:
    """Returns the parsed content, or None if it is not JSON."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None
