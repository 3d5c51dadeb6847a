"""Resolves the server, the proxy and the credentials that kubectl would use."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from krmfn.core import urls
from krmfn.core.errors import UsageError
from krmfn.core.findings import Place
from krmfn.live import credentials, kubeconfig, kuberc, proxies
from krmfn.live.credentials import Provider
from krmfn.live.exec_plugin import ExecPlugin
from krmfn.live.kubeconfig import Kubeconfig, refusal
from krmfn.yaml.lenient import Value

ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"

_POD = Place("of this pod")
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


class Access(NamedTuple):
    context: str | None  # None if there is none, as for a pod's own account.
    namespace: str
    server: str  # With no password and no slash at the end.
    proxy: SplitResult | None
    authority: Callable[[], bytes]  # In PEM. If empty, the system's CAs are used.
    provider: Provider
    cluster: Value
    user: Value
    withholds_credentials: bool

    @property
    def description(self) -> str:
        fallback = "the pod's own account" if self.user.place == _POD else "no context"
        parts = [f"context {self.context}" if self.context else fallback, f"server {self.server}"]
        parts += [f"as {self.user['as'].text}"] if self.user["as"] else []
        parts += ["with no credentials"] if self.provider is credentials.anonymous else []
        return ", ".join(part if part.isprintable() else ascii(part)[1:-1] for part in parts)


def find(path: str | None = None, context_name: str | None = None) -> Access:
    """Resolves --kubeconfig and --context, or the in-cluster config. Raises UsageError."""
    config = kubeconfig.load(path)
    context = _context(config, context_name)
    if _is_in_pod() and not (context["cluster"] or context["user"]):
        name, cluster = None, (user := _service_account())
    else:
        name = context_name or config.current_context.text or None
        cluster, user = _cluster(config, context), config.entry("user", context["user"])
    server = _server(cluster["server"])
    address = f"{server.scheme}://{server.netloc.rpartition('@')[2]}{server.path.rstrip('/')}"
    proxy = _proxy(cluster["proxy-url"], address)
    # kubectl sends no credentials without TLS. krmfn does where they stay on this machine.
    is_private = server.scheme == "https" or all(
        urls.is_loopback(hop.hostname) for hop in (server, proxy) if hop
    )
    provider = _provider(user, cluster) if is_private else credentials.anonymous
    namespace = context["namespace"].text or _pod_namespace() or "default"
    flags = {"kubeconfig": path, "context": context_name}
    kuberc.check(flags, {"context": name, "namespace": namespace})
    authority = _authority(cluster) if "https" in (server.scheme, proxy and proxy.scheme) else bytes
    provider = _with_url_login(server, provider)
    withholds = bool(user) and not is_private
    return Access(name, namespace, address, proxy, authority, provider, cluster, user, withholds)


def _context(config: Kubeconfig, name: str | None) -> Value:
    if not name:
        return config.entry("context", config.current_context)
    if ("context", name) not in config.entries:
        raise UsageError(f"cannot use --context: {config.lacks('context', name)}")
    return config.entries["context", name]


def _cluster(config: Kubeconfig, context: Value) -> Value:
    """Unlike kubectl, this does not fall back to localhost:8080."""
    if context["cluster"]:
        return config.entry("cluster", context["cluster"])
    if server := os.environ.get("KUBERNETES_MASTER"):
        return Value({"server": server}, Place("of KUBERNETES_MASTER"), (), {})
    if context.path:
        raise refusal(context["cluster"], "is missing")
    if config.entries:
        fix = "pass --context, or choose one with `kubectl config use-context`"
        raise UsageError(f"the kubeconfig {config} has no current-context; {fix}")
    if config.exists:
        raise UsageError(f"the kubeconfig {config} is empty; give one with --kubeconfig")
    raise UsageError(f"there is no kubeconfig {config}; give one with --kubeconfig")


def _service_account() -> Value:
    """Returns the in-cluster config as one entry that serves as both cluster and user."""
    host, port = (os.environ[f"KUBERNETES_SERVICE_{part}"] for part in ("HOST", "PORT"))
    host = f"[{host}]" if ":" in host else host
    fields = {"server": f"https://{host}:{port}", "tokenFile": os.path.join(ACCOUNT, "token")}
    if os.path.exists(authority := os.path.join(ACCOUNT, "ca.crt")):
        fields["certificate-authority"] = authority
    return Value(fields, _POD, (), {})


def _is_in_pod() -> bool:
    names = ("KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT")
    return all(map(os.environ.get, names)) and os.path.isfile(os.path.join(ACCOUNT, "token"))


def _pod_namespace() -> str:
    """It is also the default for a kubeconfig context without a namespace."""
    if not _is_in_pod():
        return ""
    try:
        with open(os.path.join(ACCOUNT, "namespace"), encoding="utf-8") as file:
            mounted = file.read().strip()
    except OSError:
        mounted = ""
    return os.environ.get("POD_NAMESPACE") or mounted


def _parse_url(text: str, schemes: tuple[str, ...]) -> SplitResult | None:
    """With no scheme it is plain HTTP, as for kubectl. None if it is malformed."""
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        is_valid = url.scheme in schemes and url.hostname and url.port != 0
    except ValueError:
        return None
    return url if is_valid and text.isprintable() and not re.search(r"[ \\]", text) else None


def _server(field: Value) -> SplitResult:
    if not field:
        raise refusal(field, "is missing")
    url = _parse_url(field.text, ("http", "https"))
    if url is None or ("://" not in field.text and url.path.strip("/")):
        raise refusal(field, "must be a URL such as https://HOST:PORT")
    return url


def _proxy(field: Value, server: str) -> SplitResult | None:
    variable, text = ("", field.text) if field else proxies.from_environment(server)
    url = _parse_url(text, _PROXY_SCHEMES)
    if text and url is None:
        problem = "must be a URL that starts with http://, https:// or socks5://"
        raise UsageError(f"{variable} {problem}") if variable else refusal(field, problem)
    return url


def _authority(cluster: Value) -> Callable[[], bytes]:
    read = kubeconfig.file_or_data(cluster, "certificate-authority")
    if (skips := cluster["insecure-skip-tls-verify"]) and read():
        raise refusal(skips, "a certificate authority is set too; keep one of them")
    return read


def _provider(user: Value, cluster: Value) -> Provider:
    """The exec plug-in runs only if the user has no static credentials."""
    static = credentials.static_provider(user)
    plugin = None if user["exec"].data is None else ExecPlugin(user["exec"], cluster)
    incomplete = user["password"] or user["client-key"] or user["client-key-data"]
    if incomplete and not (static or plugin):
        other = "username" if incomplete.path[-1] == "password" else "client-certificate"
        raise refusal(incomplete, f"needs {other}")
    return static or plugin or credentials.anonymous


def _with_url_login(server: SplitResult, provider: Provider) -> Provider:
    """For kubectl, `user:password@` in the server's URL replaces any token."""
    if not (header := urls.basic_auth_in(server)):
        return provider
    return lambda _: provider(None)._replace(authorization=header)
