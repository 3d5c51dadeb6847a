"""Chooses a proxy from the environment as Go does, which differs from Python's way."""

import ipaddress
import os
import re

from krmfn.core import urls


def from_environment(server: str) -> tuple[str, str]:
    """Returns the name and value of the variable that applies, or two empty strings."""
    scheme, host, port = urls.origin(server)
    no_proxy = _variable("NO_PROXY")[1].lower().split(",")
    if urls.is_loopback(host) or any(_matches(entry.strip(), host, port) for entry in no_proxy):
        return "", ""
    return _variable(f"{scheme.upper()}_PROXY")


def _variable(name: str) -> tuple[str, str]:
    candidates = ((key, os.environ[key]) for key in (name, name.lower()) if os.environ.get(key))
    return next(candidates, ("", ""))


def _matches(entry: str, host: str, port: int | None) -> bool:
    """Whether an entry of NO_PROXY exempts the host."""
    if entry in ("", "*"):
        return entry == "*"
    address = urls.ip_of(host)
    if "/" in entry:
        try:
            return address is not None and address in ipaddress.ip_network(entry, strict=False)
        except ValueError:
            return False
    if with_port := re.fullmatch(r"(?:\[(.+)\]|([^:]+)):(\d+)", entry):
        if with_port[3] != str(port):
            return False
        entry = with_port[1] or with_port[2]
    if address or urls.ip_of(entry):
        return address == urls.ip_of(entry)
    domain = entry[1:] if entry.startswith("*.") else entry
    return host.endswith(domain) if domain[0] == "." else f".{host}".endswith(f".{domain}")
