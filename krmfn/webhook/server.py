"""The webhook's HTTPS server. Only this module imports aiohttp and prometheus_client."""

import asyncio
import logging
import os
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest

from krmfn.core import limits
from krmfn.core.errors import KrmfnError, UsageError
from krmfn.core.findings import has_errors
from krmfn.webhook import review
from krmfn.webhook.admission import Admission

_IDLE_SECONDS = 120  # Longer than the API server keeps a connection, so it is the one to close.
_READ_SECONDS = 10
_SHUTDOWN_SECONDS = 20
_BACKLOG = 256
_MAX_THREADS = 256  # Started on demand. Requests that wait for KCL must not block the others.
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)

log = logging.getLogger("krmfn")


class Certificate:
    """A TLS key pair that is reloaded when its files change.

    If the files cannot be loaded, as halfway through a renewal, the last valid pair stays in use.
    """

    def __init__(self, certificate: str, key: str) -> None:
        self._paths = (certificate, key)
        try:
            self._stamps, self._context = self._file_stamps(), self._load()
        except OSError as error:
            is_invalid = isinstance(error, ssl.SSLError)
            reason = "they are not a matching pair in PEM" if is_invalid else error.strerror
            raise UsageError(f"cannot use {certificate} and {key}: {reason}") from None

    def server_context(self) -> ssl.SSLContext:
        """Returns a context that presents the current pair in each handshake."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.sni_callback = self._select  # OpenSSL calls it even if the client sends no name.
        return context

    def _select(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        try:
            if (stamps := self._file_stamps()) != self._stamps:
                self._stamps = stamps
                self._context = self._load()
                log.info("reloaded the certificate")
        except OSError as error:
            log.warning("cannot reload the certificate; keeping the previous one: %s", error)
        connection.context = self._context

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self._paths, password="")
        return context

    def _file_stamps(self) -> list[tuple[int, int]]:
        return [(status.st_mtime_ns, status.st_ino) for status in map(os.stat, self._paths)]


class Server:
    """Serves /mutate, /validate, /healthz, /readyz and /metrics. It binds its port at once."""

    def __init__(
        self, address: tuple[str, int], certificate: Certificate, admission: Admission
    ) -> None:
        self._certificate, self._admission = certificate, admission
        self._max_body = limits.REVIEW_SIZE.value()
        self._socket = _listen(*address)
        self._threads = ThreadPoolExecutor(_MAX_THREADS)  # Admission's methods block.
        self._in_flight, self._is_closing = 0, False
        self._registry = CollectorRegistry()
        self._requests = Counter(
            "krmfn_admission_requests_total",
            "Admission requests by outcome.",
            ("webhook", "outcome"),
            registry=self._registry,
        )
        self._duration = Histogram(
            "krmfn_admission_duration_seconds",
            "Time to answer an admission request.",
            ("webhook",),
            registry=self._registry,
            buckets=_BUCKETS,
        )

    def run(self, stop: threading.Event) -> None:
        """Serves until `stop` is set, then finishes the requests in flight."""
        try:
            asyncio.run(self._serve(stop))
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)

    async def _serve(self, stop: threading.Event) -> None:
        http = web.Server(
            self._handle,
            keepalive_timeout=_IDLE_SECONDS,
            auto_decompress=False,  # A compressed body could expand past the size limit.
            access_log=None,
            logger=logging.Logger("http", logging.CRITICAL),  # No traceback for invalid HTTP.
        )
        listener = await asyncio.get_running_loop().create_server(
            http,
            sock=self._socket,
            backlog=_BACKLOG,
            ssl=self._certificate.server_context(),
            ssl_handshake_timeout=_READ_SECONDS,
        )
        log.info("listening on port %d", self._socket.getsockname()[1])
        while not await asyncio.to_thread(stop.wait, 1):
            try:
                await asyncio.to_thread(self._admission.refresh)
            except KrmfnError as error:
                log.error("the changed configuration is not used: %s", error)
        self._is_closing = True
        listener.close()
        await self._drain()
        http.pre_shutdown()
        await http.shutdown(1)

    async def _drain(self) -> None:
        """aiohttp's own shutdown stops reading, which would cut off a body that is on its way."""
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        await asyncio.sleep(0.1)  # A connection that was just accepted may still bring a request.
        while self._in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        if request.method == "GET":
            response = self._get(request.path)
        elif request.method != "POST":
            response = _text(501, "only GET and POST are supported")
        elif request.path in ("/mutate", "/validate"):
            response = await self._post(request)
        else:
            response = _text(404, "post to /mutate or /validate")
        if response.status != 200 or self._is_closing:
            response.force_close()
        return response

    def _get(self, path: str) -> web.Response:
        if path == "/metrics":
            headers = {"Content-Type": "text/plain; version=0.0.4"}
            return web.Response(body=generate_latest(self._registry), headers=headers)
        if path in ("/healthz", "/readyz"):
            return _text(503, "shutting down") if self._is_closing else _text(200, "ok")
        return _text(404, "the paths are /mutate, /validate, /healthz, /readyz and /metrics")

    async def _post(self, request: web.BaseRequest) -> web.Response:
        webhook, started = request.path[1:], time.perf_counter()
        self._in_flight += 1
        try:
            body = await self._read_body(request)
            admitting = self._threads.submit(self._admit, webhook, body)
            outcome, response = await asyncio.wrap_future(admitting)
        except review.MalformedError as error:
            outcome, response = "malformed", _text(error.status, str(error))
        finally:
            self._in_flight -= 1
        self._requests.labels(webhook, outcome).inc()
        self._duration.labels(webhook).observe(time.perf_counter() - started)
        return response

    async def _read_body(self, request: web.BaseRequest) -> bytes:
        if request.content_length is None:
            raise review.MalformedError("the request needs a Content-Length", 411)
        if request.content_length > self._max_body:
            raise review.MalformedError(f"the body is more than {self._max_body:,} bytes", 413)
        try:
            async with asyncio.timeout(_READ_SECONDS):
                return await request.content.read()
        except OSError:  # A timeout or a lost connection.
            raise review.MalformedError("the body is incomplete") from None

    def _admit(self, webhook: str, body: bytes) -> tuple[str, web.Response]:
        """Returns the outcome for the metrics, and the response. Runs on a worker thread."""
        request = review.read(body)
        try:
            if webhook == "mutate":
                patch, findings = self._admission.mutate(request)
            else:
                patch, findings = [], self._admission.validate(request)
            answer = review.answer(request, findings, patch)
        except Exception as error:  # The API server then applies the failurePolicy.
            reason = str(error) if isinstance(error, KrmfnError) else type(error).__name__
            log.error("cannot check %s: %s", request.item.ref, reason)
            return "error", _text(500, f"krmfn cannot check this: {reason}")
        response = web.Response(body=answer, content_type="application/json")
        if not has_errors(findings):
            return "patched" if patch else "allowed", response
        rule_ids = sorted({finding.rule.id for finding in findings if finding.severity == "error"})
        user, ref = request.identities[0], request.item.ref
        log.info("denied %s of %s by %s: %s", request.operation, ref, user, ", ".join(rule_ids))
        return "denied", response


def _listen(host: str, port: int) -> socket.socket:
    is_dual_stack = host in ("", "::") and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if is_dual_stack or ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=is_dual_stack)
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on {host}:{port}: {error}") from None


def _text(status: int, message: str) -> web.Response:
    body = f"{message}\n".encode(errors="replace")
    return web.Response(status=status, body=body, content_type="text/plain")
