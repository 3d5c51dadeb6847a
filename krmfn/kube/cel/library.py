"""The functions that Kubernetes adds to CEL, by signature.

The engine has no opaque types, so a quantity, an IP, a CIDR and a URL are each a map with one key.
An error that starts with `refused:` is one that the server has too.
"""

import ipaddress
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import SplitResult, parse_qs, quote, urlsplit

from krmfn.core import patterns
from krmfn.core.data import Data
from krmfn.kube.quantity import Quantity

_NANO = 10**9


def _quantity(text: str) -> Data:
    if (amount := Quantity.parse(text)) is None:
        raise ValueError(f"refused: {text} is not a quantity")
    return _of_nanos(amount.nanos)


def _of_nanos(nanos: int) -> Data:
    return {"quantity": str(nanos)}  # As text, because it can exceed 64 bits.


def _nanos(value: Data | int) -> int:
    return value * _NANO if isinstance(value, int) else int(value["quantity"])


def _is_integer(value: Data) -> bool:
    return _nanos(value) % _NANO == 0 and abs(_nanos(value) // _NANO) < 2**63


def _as_integer(value: Data) -> int:
    if not _is_integer(value):
        raise ValueError("refused: cannot convert value to integer")
    return _nanos(value) // _NANO


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _extreme(choose: Callable[[list[Any]], Any], values: list[Any]) -> Any:
    if not values:
        raise ValueError(f"refused: {choose.__name__} called on empty list")
    return choose(values)


def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    matches = patterns.find_all(pattern, text)
    return matches if limit < 0 else matches[:limit]


def _ip(text: str) -> Data:
    address = ipaddress.ip_address(text)
    if "%" in text or getattr(address, "ipv4_mapped", None):
        raise ValueError(text)
    return {"ip": str(address)}


def _cidr(text: str) -> Data:
    address, _, bits = text.partition("/")
    if not re.fullmatch("0|[1-9][0-9]*", bits):
        raise ValueError(text)
    return {"cidr": str(ipaddress.ip_interface(f"{_ip(address)['ip']}/{bits}"))}


def _network(value: Data | str) -> Any:
    text = value if isinstance(value, str) else value.get("cidr") or value["ip"]
    return ipaddress.ip_network(text, strict=False)


def _contains(outer: Data, inner: Data | str) -> bool:
    wide, narrow = _network(outer), _network(inner)
    return bool(wide.version == narrow.version and narrow.subnet_of(wide))


def _url(text: str) -> Data:
    parts = urlsplit(text)
    if not (parts.scheme or text.startswith("/")) or " " in parts.netloc or not text.isprintable():
        raise ValueError(text)
    return {"url": text}


def _parts(value: Data) -> SplitResult:
    return urlsplit(value["url"])


def _host(value: Data) -> str:
    return _parts(value).netloc.rpartition("@")[2]


def _parser(name: str, parse: Callable[[str], Data], test: str) -> dict[str, Callable[..., Any]]:
    def is_valid(text: str) -> bool:
        try:
            return bool(parse(text))
        except ValueError:
            return False

    def parsed(text: str) -> Data:
        if not is_valid(text):
            raise ValueError(f'refused: "{text}" is not a valid {name}')
        return parse(text)

    return {f"{name}(string) map": parsed, f"{test}(string) bool": is_valid}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **_parser("quantity", _quantity, "isQuantity"),
    "map:isInteger() bool": _is_integer,
    "map:asInteger() int": _as_integer,
    "map:asApproximateFloat() double": lambda value: _nanos(value) / _NANO,
    "sign(map) int": lambda value: _sign(_nanos(value)),
    "map:add(map) map": lambda left, right: _of_nanos(_nanos(left) + _nanos(right)),
    "map:add(int) map": lambda left, right: _of_nanos(_nanos(left) + _nanos(right)),
    "map:sub(map) map": lambda left, right: _of_nanos(_nanos(left) - _nanos(right)),
    "map:sub(int) map": lambda left, right: _of_nanos(_nanos(left) - _nanos(right)),
    "map:isLessThan(map) bool": lambda left, right: _nanos(left) < _nanos(right),
    "map:isGreaterThan(map) bool": lambda left, right: _nanos(left) > _nanos(right),
    "map:compareTo(map) int": lambda left, right: _sign(_nanos(left) - _nanos(right)),
    "list:isSorted() bool": lambda values: values == sorted(values),
    "list:sum() dyn": sum,
    "list:min() dyn": lambda values: _extreme(min, values),
    "list:max() dyn": lambda values: _extreme(max, values),
    "sets.contains(list, list) bool": lambda whole, part: all(item in whole for item in part),
    "sets.intersects(list, list) bool": lambda left, right: any(item in left for item in right),
    "sets.equivalent(list, list) bool": lambda left, right: all(
        item in left and item in right for item in (*left, *right)
    ),
    "string:find(string) string": lambda text, pattern: "".join(_find_all(text, pattern, 1)),
    "string:findAll(string) list": _find_all,
    "string:findAll(string, int) list": _find_all,
    **_parser("ip", _ip, "isIP"),
    **_parser("cidr", _cidr, "isCIDR"),
    "map:family() int": lambda value: _network(value).version,
    "map:isLoopback() bool": lambda value: _network(value).is_loopback,
    "map:isUnspecified() bool": lambda value: _network(value).is_unspecified,
    "map:prefixLength() int": lambda value: _network(value).prefixlen,
    "map:containsIP(string) bool": _contains,
    "map:containsIP(map) bool": _contains,
    "map:containsCIDR(string) bool": _contains,
    "map:containsCIDR(map) bool": _contains,
    **_parser("url", _url, "isURL"),
    "map:getScheme() string": lambda value: _parts(value).scheme,
    "map:getHost() string": _host,
    "map:getHostname() string": lambda value: re.sub(r":\d*$", "", _host(value)).strip("[]"),
    "map:getPort() string": lambda value: "".join(re.findall(r":(\d+)$", _host(value))),
    "map:getEscapedPath() string": lambda value: quote(_parts(value).path, "/%$&+,:;=@!*'()"),
    "map:getQuery() map": lambda value: parse_qs(_parts(value).query, keep_blank_values=True),
}
