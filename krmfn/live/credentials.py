"""The credentials of a kubeconfig's user."""

import base64
import json
import re
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from krmfn.core import urls
from krmfn.core.data import show
from krmfn.live.kubeconfig import file_or_data, refusal, watched
from krmfn.yaml.lenient import Value

_REMOVED_PROVIDERS = {"gcp": "gke-gcloud-auth-plugin", "azure": "kubelogin"}
_LEEWAY_SECONDS = 10


class Credentials(NamedTuple):
    authorization: str = ""
    certificate: bytes = b""
    key: bytes = b""

    def __repr__(self) -> str:
        return "Credentials(...)"


# Returns the credentials for a request. Its argument is those that the server has just rejected.
Provider = Callable[[Credentials | None], Credentials]


def anonymous(_: Credentials | None) -> Credentials:
    return Credentials()


def static_provider(user: Value) -> Provider | None:
    """Provides the user's token, password or certificate, if any. Each request rereads files."""
    authorization = _authorization(user)
    if not (user["client-certificate"] or user["client-certificate-data"]):
        return None if authorization is None else lambda _: Credentials(authorization())
    if not (user["client-key"] or user["client-key-data"]):
        raise refusal(user, "a client certificate needs client-key or client-key-data")
    certificate, key = file_or_data(user, "client-certificate"), file_or_data(user, "client-key")
    return lambda _: Credentials(authorization() if authorization else "", certificate(), key())


def impersonation(user: Value) -> list[tuple[str, str]]:
    """Returns the Impersonate-* headers for the user's `as` fields."""
    if not user["as"]:
        if stray := user["as-uid"] or user["as-groups"] or user["as-user-extra"]:
            raise refusal(stray, "needs `as`, the user to impersonate")
        return []
    fields = [("User", user["as"]), *([("Uid", user["as-uid"])] if user["as-uid"] else [])]
    fields += (("Group", group) for group in user["as-groups"])
    for extra in user["as-user-extra"]:
        name = quote(str(extra.path[-1]), safe="!#$&'*+^`|")
        fields += ((f"Extra-{name}", value) for value in extra)
    return [(f"Impersonate-{name}", _header(field, field.text.encode())) for name, field in fields]


def bearer(field: Value, token: bytes) -> str:
    return _header(field, b"Bearer " + token)


def _header(field: Value, value: bytes) -> str:
    if re.search(rb"[\x00-\x08\x0a-\x1f\x7f]", value):
        raise refusal(field, "contains a line break or another control character; remove it")
    return value.strip().decode("latin-1")  # http.client encodes it back to the same bytes.


def _authorization(user: Value) -> Callable[[], str] | None:
    token, file, provider = user["token"], user["tokenFile"], user["auth-provider"]
    if provider.data is not None:
        _check_provider(user)
    if (token and user["password"]) or ((token or file) and user["username"]):
        raise refusal(user, "has both a token and a username or password; keep one of them")
    if file:
        read = watched(file, token.text.encode())
        return lambda: bearer(file, read().strip())
    if token:
        header = bearer(token, token.text.encode())
    elif user["username"]:
        header = urls.basic_auth(user["username"].text, user["password"].text)
    else:
        return (lambda: _id_token(provider["config"]["id-token"])) if provider else None
    return lambda: header


def _check_provider(user: Value) -> None:
    name = user["auth-provider"]["name"]
    if user["exec"].data is not None:
        raise refusal(user["exec"], "auth-provider is set too; keep one of them")
    if name.text != "oidc":
        plugin = _REMOVED_PROVIDERS.get(name.text, "a plug-in")
        raise refusal(name, f"kubectl has no provider {show(name.text)}; use {plugin} under `exec`")


def _id_token(token: Value) -> str:
    """A renewal may use up the refresh token, so it is left to kubectl, which stores the next."""
    try:
        _, claims, _ = token.text.split(".")
        expiry = float(json.loads(base64.urlsafe_b64decode(claims + "=="))["exp"])
    except (ValueError, LookupError, TypeError):
        expiry = 0
    if expiry < time.time() + _LEEWAY_SECONDS:
        fix = "renew it with `kubectl auth whoami`, or use a plug-in under `exec`"
        raise refusal(token, f"has expired or is not an ID token; {fix}")
    return bearer(token, token.text.encode())
