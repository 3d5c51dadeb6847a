"""Requests to the API server, with their errors and retries."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import urllib3

from krmfn.core.data import Data, dig_text
from krmfn.core.errors import KrmfnError, UsageError
from krmfn.core.limits import RETRY_TIME
from krmfn.live import access
from krmfn.live.transport import Transport

_TIMEOUT_SECONDS = 30
_BACKOFF = (0.1, 0.4, 1.0, 2.5)
_MAX_RETRY_AFTERS = 10
# The server's words for a lagging controller or an etcd hiccup. Status 500 alone is not enough:
# an unknown field gives it too.
_TRANSIENT = re.compile(
    r'status unknown for quota|serviceaccount "default" not found|etcdserver|context deadline|'
    r"too many conflicts"
)
_CAUSE = (
    r"certificate verify failed: [^(]*|(?<=\] )[A-Z][a-z ]+|timed out|tls[\w.]* alert [a-z ]+|"
    r"Tunnel connection failed: \d+|SOCKS5 authentication failed"
)


class ApiError(KrmfnError):
    """The API server rejected a request, or would reject it."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def retryable(self) -> bool:
        return self.status in (429, 502, 503, 504) or bool(_TRANSIENT.search(str(self)))

    @property
    def is_rbac_denial(self) -> bool:
        """Whether RBAC denied the request. Quotas and admission also answer 403."""
        pattern = r'User ".*" cannot |not currently held'
        return self.status == 403 and bool(re.search(pattern, str(self)))


class KindNotServedError(ApiError):
    """Discovery does not list the object's kind."""


class UnreachableError(UsageError):
    """There is no usable response, or the server does not authenticate the user."""

    def __init__(self, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.retryable = retryable


@contextmanager
def ignore_status(status: int) -> Iterator[None]:
    """Suppresses an ApiError that has this HTTP status."""
    try:
        yield
    except ApiError as error:
        if error.status != status:
            raise


class Connection:
    """A thread-safe connection to the API server that kubectl would use.

    `namespace` is the context's, or in a pod the pod's own. `context` is None for a pod's own
    account. `description` says in one line where requests go and as whom, and holds no secret.
    `retry_seconds` caps the total wait for Retry-After in one request.
    """

    def __init__(
        self,
        kubeconfig: str | None = None,
        context: str | None = None,
        *,
        retry_seconds: int | None = None,
    ) -> None:
        self._retry_seconds = RETRY_TIME.value() if retry_seconds is None else retry_seconds
        self._access = target = access.find(kubeconfig, context)
        self._transport = Transport(target)
        self.server, self.namespace = target.server, target.namespace
        self.context, self.description = target.context, target.description

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, **query)

    def text(self, path: str) -> str:
        """Fetches what is not JSON, such as /metrics."""
        send = partial(self._open, "GET", path, None, "", {}, _TIMEOUT_SECONDS)
        return self._read(_with_retries(send, self._retry_seconds)).decode(errors="replace")

    def call(
        self, method: str, path: str, body: Any = None, content_type: str = "", **query: Any
    ) -> Any:
        """Sends a request with retries. A POST may have arrived, so it needs a Retry-After."""
        send = partial(self.once, method, path, body, content_type, query, _TIMEOUT_SECONDS)
        return _with_retries(send, self._retry_seconds, () if method == "POST" else _BACKOFF)

    def once(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        """Sends a request without retries, and returns the parsed response."""
        content = self._read(self._open(method, path, body, content_type, query, seconds))
        try:
            return json.loads(content)
        except ValueError:
            raise UnreachableError(f"{self.server} answers, but not as an API server") from None

    def lines(self, path: str, query: Data, seconds: float) -> Iterator[Any]:
        """Yields each JSON line of a streamed response, which the server ends after `seconds`."""
        send = partial(self._open, "GET", path, None, "", query, seconds + _TIMEOUT_SECONDS)
        response = _with_retries(send, self._retry_seconds)
        try:
            yield from map(json.loads, filter(bytes.strip, response))
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise self._unreachable(error) from None
        finally:
            response.close()

    def _open(
        self, method: str, path: str, body: Any, content_type: str, query: Data, seconds: float
    ) -> Any:
        content_type = content_type or "application/json"
        try:
            response = self._transport.send(method, path, body, content_type, query, seconds)
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None
        if not 200 <= response.status < 300:
            raise self._error_for(response)
        return response

    def _read(self, response: Any) -> bytes:
        try:
            return bytes(response.data or b"")
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None

    def _error_for(self, response: Any) -> KrmfnError:
        status = response.status
        message = _message_in(self._read(response)) or str(response.reason)
        if status == 401 and self._access.withholds_credentials:
            fix = "credentials are not sent over plain HTTP, so use https://"
            return UnreachableError(f"{self.server} requires authentication; {fix}")
        if status == 401:
            return UnreachableError(f"{self.server} does not accept the credentials; log in again")
        if response.get_redirect_location():
            fix = "credentials are never sent elsewhere, so correct `server` in the kubeconfig"
            return ApiError(status, f"{self.server} redirects the request; {fix}")
        retry_after = response.headers.get("Retry-After", "").strip()
        has_delay = (status == 429 or status >= 500) and re.fullmatch("[0-9]{1,18}", retry_after)
        return ApiError(status, message, int(retry_after) if has_delay else None)

    def _unreachable(self, error: Exception) -> UnreachableError:
        text, proxy = str(getattr(error, "reason", None) or error), self._access.proxy
        match = re.search(_CAUSE, text)
        cause = match[0].strip() if match else "the connection was cut"
        # These are the operating system's words, for example while the server restarts.
        retryable = match is None or "refused" in match[0] or "reset" in match[0]
        via = f" through the proxy {proxy.hostname}" if proxy else ""
        return UnreachableError(f"cannot reach {self.server}{via}: {cause}", retryable=retryable)


def _with_retries(send: Callable[[], Any], max_wait: int, backoff: Sequence[float] = ()) -> Any:
    """Obeys Retry-After for up to `max_wait` seconds in all. Without it, follows `backoff`."""
    delays, retries, waited = list(backoff), 0, 0
    while True:
        try:
            return send()
        except (ApiError, UnreachableError) as error:
            if isinstance(error, ApiError) and error.retry_after is not None:
                retries, waited = retries + 1, waited + error.retry_after
                if retries > _MAX_RETRY_AFTERS:
                    raise
                if waited > max_wait:
                    fix = f"try again later, or raise {RETRY_TIME.variable}"
                    message = f"{error}; the server asks to wait {waited} s in all; {fix}"
                    raise ApiError(error.status, message, error.retry_after) from None
                time.sleep(error.retry_after)
            elif delays and error.retryable:
                time.sleep(delays.pop(0))
            else:
                raise


def _message_in(body: bytes) -> str:
    try:
        return dig_text(json.loads(body), "message")
    except ValueError:
        return ""
