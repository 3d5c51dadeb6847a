"""Chooses a proxy from the environment as Go does, which differs from Python's way."""

import ipaddress
import os
import re

from krmfn.core import urls


def from_environment(server: str) -> tuple[str, str]:
    """The variable that applies to the server's URL and its value, or two empty strings."""
    scheme, host, port = urls.origin(server)
    exceptions = _variable("NO_PROXY")[1].lower().split(",")
    if urls.is_loopback(host) or any(_covers(one.strip(), host, port) for one in exceptions):
        return "", ""
    return _variable(f"{scheme.upper()}_PROXY")


def _variable(name: str) -> tuple[str, str]:
    found = ((one, os.environ[one]) for one in (name, name.lower()) if os.environ.get(one))
    return next(found, ("", ""))


def _covers(entry: str, host: str, port: int | None) -> bool:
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
