"""URL and HTTP helpers shared by the API server client and the registry client."""

import base64
import ipaddress
from urllib.parse import SplitResult, unquote, urlsplit

_PORTS = {"http": 80, "https": 443}


def origin(url: str) -> tuple[str, str, int | None]:
    """Returns the scheme, host and port. Raises ValueError for a malformed URL."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or _PORTS.get(parts.scheme)


def ip_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """Parses an IP address, and unwraps an IPv4-mapped one. Returns None for a hostname."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str | None) -> bool:
    """Returns whether the host is `localhost` or a loopback address."""
    address = ip_of(host or "")
    return address.is_loopback if address else host == "localhost"


def basic_auth(username: str, password: str) -> str:
    """Returns the value of an Authorization header."""
    pair = f"{username}:{password}".encode(errors="surrogateescape")
    return f"Basic {base64.b64encode(pair).decode()}"


def basic_auth_in(url: SplitResult) -> str:
    """Returns the Authorization header for a URL's `user:password@`, or an empty string."""
    if url.username is None:
        return ""
    return basic_auth(unquote(url.username), unquote(url.password or ""))
