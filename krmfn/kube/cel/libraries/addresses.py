"""IP addresses, and networks in CIDR form."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, no_overload
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.overloads import Library, accepts
from krmfn.kube.cel.printing import quote
from krmfn.kube.cel.values import Opaque

_CONVERSION = "parse error during conversion from string"


class _Address(Opaque):
    TYPE = types.IP

    def __init__(self, address: IPv4Address | IPv6Address) -> None:
        self.address = address

    def __str__(self) -> str:
        return str(self.address)

    def is_link_local_multicast(self) -> bool:
        packed = self.address.packed
        if len(packed) == 4:
            return packed[:3] == b"\xe0\0\0"
        return packed[0] == 0xFF and packed[1] & 0x0F == 2

    def is_global_unicast(self) -> bool:
        address = self.address
        is_special = address.is_unspecified or address.is_loopback or address.is_multicast
        return not (is_special or address.is_link_local or address.packed == b"\xff" * 4)


class _Network(Opaque):
    TYPE = types.CIDR

    def __init__(self, address: IPv4Address | IPv6Address, length: int) -> None:
        self.address = address
        self.length = length
        self._range = ip_network((address, length), strict=False)

    def __str__(self) -> str:
        return f"{self.address}/{self.length}"

    def masked(self) -> "_Network":
        return _Network(self._range.network_address, self.length)

    def has_address(self, other: _Address) -> bool:
        return other.address in self._range

    def has_network(self, other: "_Network") -> bool:
        return other.address in self._range and other.length >= self.length

    def starts_with(self, other: "_Network") -> bool:
        return other.address == self._range.network_address and other.length >= self.length


def read_address(text: str) -> IPv4Address | IPv6Address:
    """Raises ValueError in Go's words."""
    spend(20)
    spend_on_text(len(text))
    try:
        return ip_address(text)
    except ValueError:
        pass
    # Go allows any zone, where Python refuses some.
    address, percent, zone = text.partition("%")
    if zone and ":" in address and not _explain(address):
        return ip_address(f"{address}%zone")
    fault = "zone must be a non-empty string" if percent and ":" in address and not zone else None
    raise ValueError(f"ParseAddr({quote(text)}): {fault or _explain(text)}")


def _explain(text: str) -> str | None:
    mark = re.search("[.:%]", text)
    if mark is None or mark[0] == "%":
        return "missing IPv6 address" if mark else "unable to parse IP"
    return _explain_v4(text) if mark[0] == "." else _explain_v6(text.partition("%")[0])


def _explain_v4(text: str) -> str | None:
    dots = 0
    for token in re.finditer(r"(?s)[0-9]+|.", text):
        word, rest = token[0], text[token.start() :]
        if word == ".":
            if token.start() in (0, len(text) - 1) or text[token.start() - 1] == ".":
                return f"IPv4 field must have at least one digit (at {quote(rest)})"
            if (dots := dots + 1) == 4:
                return "IPv4 address too long"
        elif not "0" <= word[0] <= "9":
            return f"unexpected character (at {quote(rest)})"
        elif len(word) > 1 and word[0] == "0":
            return "IPv4 field has octet with leading zero"
        elif int(word[:4]) > 255:
            return "IPv4 field has value >255"
    return "IPv4 address too short" if dots < 3 else None


def _explain_v6(text: str) -> str | None:
    has_gap, groups = text.startswith("::"), 0
    rest = text.removeprefix("::")
    while rest and groups < 8:
        after = rest.lstrip("0123456789abcdefABCDEF")
        if fault := _explain_group(rest, after, has_gap, groups):
            return fault
        if after[:1] == ".":
            if fault := _explain_v4(rest):
                return fault
            groups, after = groups + 1, ""
        groups += 1
        has_gap |= after.startswith("::")
        rest = after[2:] if after.startswith("::") else after[1:]
    if rest:
        return f"trailing garbage after address (at {quote(rest)})"
    if groups < 8:
        return None if has_gap else "address string too short"
    return "the :: must expand to at least one field of zeros" if has_gap else None


def _explain_group(rest: str, after: str, has_gap: bool, groups: int) -> str | None:
    digits, is_v4 = len(rest) - len(after), after[:1] == "."
    faults = (
        (digits > 4, "each group must have 4 or less digits", rest),
        (digits == 0, "each colon-separated field must have at least one digit", rest),
        (
            is_v4 and not has_gap and groups != 6,
            "embedded IPv4 address must replace the final 2 fields of the address",
            rest,
        ),
        (
            is_v4 and groups > 6,
            "too many hex fields to fit an embedded IPv4 at the end of the address",
            rest,
        ),
        (after[:1] not in ".:", "unexpected character, want colon", after),
        (after == ":", "colon must be followed by more characters", after),
        (after[:2] == "::" and has_gap, "multiple :: in address", after[1:]),
    )
    return next((f"{fault} (at {quote(at)})" for is_so, fault, at in faults if is_so), None)


def _refuse_mapped(address: IPv4Address | IPv6Address, text: str) -> None:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        raise EvaluationError(f"IPv4-mapped IPv6 address {quote(text)} is not allowed")


def _parse_address(text: str) -> _Address:
    try:
        address = read_address(text)
    except ValueError as error:
        raise EvaluationError(f"IP Address {quote(text)} {_CONVERSION}: {error}") from None
    if "%" in text:
        raise EvaluationError(f"IP address {quote(text)} with zone value is not allowed")
    _refuse_mapped(address, text)
    return _Address(address)


def _read_network(text: str) -> _Network:
    start, slash, bits = text.rpartition("/")
    if not slash:
        raise ValueError("no '/'")
    address = read_address(start)
    if "%" in start:
        raise ValueError("IPv6 zones cannot be present in a prefix")
    if not re.fullmatch("0|[1-9][0-9]{0,17}", bits):
        raise ValueError(f"bad bits after slash: {quote(bits)}")
    if int(bits) > address.max_prefixlen:
        raise ValueError("prefix length out of range")
    _refuse_mapped(address, text)
    return _Network(address, int(bits))


def _parse_network(text: str) -> _Network:
    prefix = f"network address {_CONVERSION}: "
    try:
        return _read_network(text)
    except ValueError as error:
        raise EvaluationError(f"{prefix * 2}netip.ParsePrefix({quote(text)}): {error}") from None
    except EvaluationError as error:
        raise EvaluationError(f"{prefix}{error}") from None


def _has_address_text(network: _Network, text: str) -> bool:
    try:
        return network.has_address(_parse_address(text))
    except EvaluationError:
        raise no_overload() from None


FUNCTIONS: Library = {
    "ip(string) -> ip": _parse_address,
    "isIP(string) -> bool": accepts(_parse_address),
    "ip.isCanonical(string) -> bool": lambda text: str(_parse_address(text)) == text,
    "string(ip) -> string": str,
    "ip. family() -> int": lambda ip: ip.address.version,
    "ip. isUnspecified() -> bool": lambda ip: ip.address.is_unspecified,
    "ip. isLoopback() -> bool": lambda ip: ip.address.is_loopback,
    "ip. isLinkLocalMulticast() -> bool": _Address.is_link_local_multicast,
    "ip. isLinkLocalUnicast() -> bool": lambda ip: ip.address.is_link_local,
    "ip. isGlobalUnicast() -> bool": _Address.is_global_unicast,
    "cidr(string) -> cidr": _parse_network,
    "isCIDR(string) -> bool": accepts(_parse_network),
    "string(cidr) -> string": str,
    "cidr. containsIP(string) -> bool": _has_address_text,
    "cidr. containsIP(ip) -> bool": _Network.has_address,
    "cidr. containsCIDR(string) -> bool": lambda cidr, text: cidr.has_network(_parse_network(text)),
    "cidr. containsCIDR(cidr) -> bool": _Network.has_network,
    "cidr. ip() -> ip": lambda cidr: _Address(cidr.address),
    "cidr. prefixLength() -> int": lambda cidr: cidr.length,
    "cidr. masked() -> cidr": _Network.masked,
}
# The server overlooked each inner range but those at the start.
BEFORE_1_33: Library = {
    "cidr. containsCIDR(string) -> bool": lambda cidr, text: cidr.starts_with(_parse_network(text)),
    "cidr. containsCIDR(cidr) -> bool": _Network.starts_with,
}
