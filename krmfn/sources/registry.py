"""Speaks OCI distribution to one repository: the scheme, the login and the errors."""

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
    """The login goes to the registry and to the token service that the registry itself names."""

    def __init__(
        self, address: Address, login: Login | None, seconds: int, *, plain_http: bool
    ) -> None:
        self._host, self._repository = address.host, address.location.split("/", 3)[3]
        self._server = "registry-1.docker.io" if address.host == "docker.io" else address.host
        self._scheme, self._authorization = "https", ""
        self._login, self._has_looked = login, bool(login)
        self._seconds = seconds
        self._trouble: SourceError | None = None
        name = re.sub(r":\d+$", "", self._host).strip("[]")
        self._may_be_plain = plain_http or os.environ.get(web.PLAIN_HTTP) or urls.is_loopback(name)

    @property
    def _url(self) -> str:
        return f"{self._scheme}://{self._server}/v2/{self._repository}/"

    def call(self, method: str, path: str, *expected: int, **options: Any) -> web.Answer:
        """`path` is from the repository, or a Location that the registry gave."""
        try:
            answer = self._send(method, path, options)
        except web.NoTlsError:
            if not self._may_be_plain:
                raise
            self._scheme = "http"
            answer = self._send(method, path, options)
        self._may_be_plain = False  # The first answer has settled the scheme.
        if answer.status == 401 and web.is_at(answer.url, self._url):
            self._authorization = self._meet(answer.headers.get("WWW-Authenticate", ""))
            answer = self._send(method, path, options)
        if answer.status in expected:
            return answer
        if answer.status in (401, 403) and not web.is_at(answer.url, self._url):
            message = (
                f"the registry sends on to {host_of(answer.url)}, which answers {answer.status}"
            )
            raise SourceError(
                message, "a login goes to no other host; name that one in the address"
            )
        raise self._refusal(answer)

    def _send(self, method: str, path: str, options: dict[str, Any]) -> web.Answer:
        try:
            url = urljoin(self._url, path)
        except ValueError:
            raise SourceError("the registry or its address gives a malformed URL") from None
        authorizer = web.only_for(self._url, self._authorization)
        return web.request(method, url, authorizer, self._seconds, **options)

    def _meet(self, challenge: str) -> str:
        """The Authorization header that the challenge asks for."""
        login = self._found_login() or Login(self._host, "", "")
        has_pair = login.username or login.password
        basic = urls.basic_auth(login.username, login.password) if has_pair else ""
        if login.registry_token:
            return f"Bearer {login.registry_token}"
        if not challenge.lower().startswith("bearer "):
            return basic
        asked = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        realm = asked.pop("realm", "")
        if not realm.startswith(("https://", f"{self._scheme}://")):
            raise SourceError("the registry sends for its token to an address without TLS")
        query = {"service": asked.get("service"), "scope": asked.get("scope", "").split()}
        if login.identity_token:
            grant = {"grant_type": "refresh_token", "refresh_token": login.identity_token}
            form = query | grant | {"scope": asked.get("scope"), "client_id": "krmfn"}
            # A redirect would take the form, and the token in it, anywhere.
            answer = web.request(
                "POST", realm, lambda _: "", self._seconds, data=form, allow_redirects=False
            )
        else:
            answer = web.request(
                "GET", realm, web.only_for(realm, basic), self._seconds, params=query
            )
        if answer.status != 200:
            raise self._refusal(answer)
        body = decoded(answer.content)
        return f"Bearer {dig_text(body, 'token') or dig_text(body, 'access_token')}"

    def _found_login(self) -> Login | None:
        """Public repositories ask for a token too, so a broken store matters only at a refusal."""
        if not self._has_looked:
            self._has_looked = True
            try:
                self._login = logins.stored(self._host, self._repository, self._seconds)
            except SourceError as error:
                self._trouble = error
        return self._login

    def _refusal(self, answer: web.Answer) -> SourceError:
        said = dig_text(decoded(answer.content), "errors", 0, "message")
        for secret in filter(None, self._secrets()):
            said = said.replace(secret, "***")
        message = f"the registry answers {answer.status}{said and ': ' + said}"
        if self._trouble and answer.status in (401, 403, 404):  # Some hide what is private.
            return SourceError(f"{message}, and {self._trouble}", self._trouble.fix)
        if answer.status not in (401, 403):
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


def decoded(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None
