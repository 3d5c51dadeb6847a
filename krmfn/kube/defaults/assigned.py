"""Stand-ins for the values that only a cluster can choose. Each is valid, and seldom written."""

from collections.abc import Container, Iterator
from itertools import count
from typing import Any

from krmfn.core.data import Data, Path, dig

UID = "00000000-0000-4000-8000-000000000000"
TIMESTAMP = "2000-01-01T00:00:00Z"
CLUSTER_IP = "10.96.255.251"
NODE_PORTS = range(32717, 32617, -1)
NAME_SUFFIX = "xxxxx"  # Of a generated name, and of a pod's token volume.
PRIORITY = 987654321  # Of a pod whose PriorityClass is not built in.
USERNAME = "krmfn:unknown-user"  # Who asks for a certificate.

_NUMBERS: dict[str | int, Container[int]] = {
    "healthCheckNodePort": NODE_PORTS,
    "nodePort": NODE_PORTS,
    "priority": (PRIORITY,),
}


def node_ports(taken: Container[int | None]) -> Iterator[int]:
    """Yields stand-ins for node ports, but none of those taken."""
    return (number for number in count(NODE_PORTS.start, -1) if number not in taken)


def paths(data: Data, written: Data | None = None) -> list[Path]:
    """Returns where a created object holds stand-ins.

    A value is real if `written`, the manifest, has the same in that place.
    """
    found = _stand_ins(data, ())
    return [path for path in found if dig(written, *path) != dig(data, *path)]


def _stand_ins(value: Any, path: Path) -> Iterator[Path]:
    if value == [USERNAME]:  # The groups, of which there may be any number.
        yield path
    elif type(value) is dict or type(value) is list:
        for key, entry in value.items() if type(value) is dict else enumerate(value):
            yield from _stand_ins(entry, (*path, key))
    elif type(value) is str:
        is_name = str(path[-1]).endswith("name") and value.endswith(NAME_SUFFIX)
        if is_name or value in (UID, TIMESTAMP, CLUSTER_IP, USERNAME):
            yield path
    elif type(value) is int and value in _NUMBERS.get(path[-1], ()):
        yield path
