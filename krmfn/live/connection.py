"""Requests to the API server: their answers, their errors, and when to try again."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import urllib3

from krmfn.core.data import Data, dig_text
from krmfn.core.errors import UsageError
from krmfn.core.limits import RETRY_TIME
from krmfn.live import access
from krmfn.live.transport import Transport

_SECONDS = 30
_PAUSES = (0.1, 0.4, 1.0, 2.5)
_RETRIES_AS_TOLD = 10
# A controller has yet to catch up, or the storage stumbled. An unknown field is a 500 too.
_PASSING = re.compile(
    r'status unknown for quota|serviceaccount "default" not found|etcdserver|context deadline|'
    r"too many conflicts"
)
_CAUSE = (
    r"certificate verify failed: [^(]*|(?<=\] )[A-Z][a-z ]+|timed out|tls[\w.]* alert [a-z ]+|"
    r"Tunnel connection failed: \d+|SOCKS5 authentication failed"
)


class ApiError(UsageError):
    """The server's own refusal. Where it is about no object of the input, the call is wrong."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def retryable(self) -> bool:
        return self.status in (429, 502, 503, 504) or bool(_PASSING.search(str(self)))

    @property
    def is_about_rights(self) -> bool:
        return self.status == 403 and bool(
            re.search(r'User ".*" cannot |not currently held', str(self))
        )


class UnreachableError(UsageError):
    """There is no answer, or the server does not know the user."""


class Connection:
    """Threads may share one.

    `namespace` is the context's, or in a pod the pod's own. `context` is None for a pod's own
    account. `description` says in one line where requests go and as whom, and holds no secret.
    """

    def __init__(self, kubeconfig: str | None = None, context: str | None = None) -> None:
        self._access = found = access.find(kubeconfig, context)
        self._transport = Transport(found)
        self.server, self.namespace = found.server, found.namespace
        self.context, self.description = found.context, found.description

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, **query)

    def call(
        self, method: str, path: str, body: Any = None, content_type: str = "", **query: Any
    ) -> Any:
        """Tries again where that can help. A POST may have arrived, so only if the server asks."""
        return _retried(
            lambda: self.once(method, path, body, content_type, query, _SECONDS),
            () if method == "POST" else _PAUSES,
        )

    def once(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        """Never waits to try again."""
        content = self._read(self._open(method, path, body, content_type, query, seconds))
        try:
            return json.loads(content)
        except ValueError:
            raise UnreachableError(f"{self.server} answers, but not as an API server") from None

    def lines(self, path: str, query: Data, seconds: float) -> Iterator[Any]:
        """Each value of an answer that keeps coming, and that the server ends after `seconds`."""
        response = _retried(lambda: self._open("GET", path, None, "", query, seconds + _SECONDS))
        try:
            yield from map(json.loads, filter(bytes.strip, response))
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise self._unreachable(error) from None
        finally:
            response.close()

    def _open(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        try:
            response = self._transport.send(
                method, path, body, content_type or "application/json", query, seconds
            )
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None
        if not 200 <= response.status < 300:
            raise self._refusal(response)
        return response

    def _read(self, response: Any) -> bytes:
        try:
            return bytes(response.data or b"")
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None

    def _refusal(self, response: Any) -> UsageError:
        status = response.status
        message = _message_in(self._read(response)) or str(response.reason)
        if status == 401 and self._access.withholds_credentials:
            fix = "credentials are not sent over plain HTTP, so use https://"
            return UnreachableError(f"{self.server} asks who the user is; {fix}")
        if status == 401:
            return UnreachableError(f"{self.server} does not accept the credentials; log in again")
        if response.get_redirect_location():
            fix = "credentials go to no other server, so correct `server` in the kubeconfig"
            return ApiError(status, f"{self.server} redirects the request; {fix}")
        told = response.headers.get("Retry-After", "").strip()
        is_told = (status == 429 or status >= 500) and re.fullmatch("[0-9]{1,18}", told)
        return ApiError(status, message, int(told) if is_told else None)

    def _unreachable(self, error: Exception) -> UnreachableError:
        text, proxy = str(getattr(error, "reason", None) or error), self._access.proxy
        cause = re.search(_CAUSE, text)
        way = f" through the proxy {proxy.hostname}" if proxy else ""
        return UnreachableError(
            f"cannot reach {self.server}{way}: "
            f"{cause[0].strip() if cause else 'the connection was cut'}"
        )


def _retried(send: Callable[[], Any], pauses: Sequence[float] = ()) -> Any:
    """Waits as long as the server's Retry-After says, and without one for the next of `pauses`."""
    unused, retries, waited = list(pauses), 0, 0
    while True:
        try:
            return send()
        except (ApiError, UnreachableError) as error:
            if isinstance(error, ApiError) and error.retry_after is not None:
                retries, waited = retries + 1, waited + error.retry_after
                if retries > _RETRIES_AS_TOLD:
                    raise
                if waited > RETRY_TIME.value():
                    fix = f"try again later, or raise {RETRY_TIME.variable}"
                    message = f"{error}; the server asks to wait {waited} s in all; {fix}"
                    raise ApiError(error.status, message, error.retry_after) from None
                time.sleep(error.retry_after)
            elif unused and (error.retryable if isinstance(error, ApiError) else _is_cut(error)):
                time.sleep(unused.pop(0))
            else:
                raise


def _is_cut(error: UnreachableError) -> bool:
    return bool(re.search("refused|reset|was cut", str(error)))


def _message_in(body: bytes) -> str:
    try:
        return dig_text(json.loads(body), "message")
    except ValueError:
        return ""
