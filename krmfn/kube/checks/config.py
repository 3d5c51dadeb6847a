"""Checks ConfigMaps and Secrets. No finding here shows a Secret's value."""

import json

from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid, required, too_long
from krmfn.kube.resource import Field

_MAX_BYTES = 1024 * 1024
# For each type of Secret the keys that it needs; of those in one tuple, any will do.
_SECRET_KEYS: dict[str, list[tuple[str, ...]]] = {
    "kubernetes.io/tls": [("tls.crt",), ("tls.key",)],
    "kubernetes.io/basic-auth": [("username", "password")],
    "kubernetes.io/ssh-auth": [("ssh-privatekey",)],
    "kubernetes.io/dockercfg": [(".dockercfg",)],
    "kubernetes.io/dockerconfigjson": [(".dockerconfigjson",)],
}


def config_map(field: Field) -> Findings:
    text, binary = field["data"], field["binaryData"]
    yield from _keys(text, binary)
    for key in text.mapping.keys() & binary.mapping.keys():
        yield invalid(text[key], "duplicate of key present in binaryData", key, f"data[{key}]")
    size = sum(len(entry.text.encode()) for entry in text)
    if size + sum(len(decoded(entry)) for entry in binary) > _MAX_BYTES:
        yield too_long(text, _MAX_BYTES)


def secret(field: Field) -> Findings:
    yield from _keys(field["data"], field["stringData"])
    content = {entry.key: decoded(entry) for entry in field["data"]}
    content |= {entry.key: entry.text.encode() for entry in field["stringData"]}
    if sum(map(len, content.values())) > _MAX_BYTES:
        yield too_long(field["data"], _MAX_BYTES)
    kind = field["type"].text
    for keys in _SECRET_KEYS.get(kind, ()):
        entry = field["data"][keys[0]]
        if not any(key in content for key in keys) or ("ssh" in kind and not content[keys[0]]):
            yield from (required(field["data"][key], path=f"data[{key}]") for key in keys)
        elif "docker" in kind and not _is_json_object(content[keys[0]]):
            yield invalid(entry, "must be a JSON object", "<secret contents redacted>")
    account = field["metadata"]["annotations"]["kubernetes.io/service-account.name"]
    if kind == "kubernetes.io/service-account-token" and not account:
        yield required(account)


def _keys(*mappings: Field) -> Findings:
    for entry in (entry for mapping in mappings for entry in mapping):
        if error := must.data_key(entry.key):
            # The server has moved a Secret's stringData into its data.
            section = "binaryData" if entry.path[0] == "binaryData" else "data"
            yield invalid(entry, error, entry.key, f"{section}[{entry.key}]")


def decoded(entry: Field) -> bytes:
    """Returns the bytes of a field that has passed as base64."""
    from base64 import b64decode

    return bytes(entry.value) if type(entry.value) is list else b64decode(entry.text)


def _is_json_object(raw: bytes) -> bool:
    try:
        # Go knows neither NaN nor UTF-16, and has no limit on digits.
        content = json.loads(raw.decode(errors="replace"), parse_int=len, parse_constant=int)
        return isinstance(content, dict | None)
    except (ValueError, RecursionError):
        return False


CHECKS = Checks(
    structs={
        "core.v1.ConfigMap": config_map,
        "core.v1.Secret": secret,
    },
)
