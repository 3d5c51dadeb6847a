"""The clusters that `init` has Argo CD deploy to: those of --cluster, or of a Platform."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.gotemplate.functions import normalize
from krmfn.kube import names
from krmfn.sources.address import without_password
from krmfn.tenancy import output_layout
from krmfn.tenancy.platform import Platform

# No login, and nothing that an AppProject reads as a pattern, but for an IPv6 address's brackets.
_SERVER = r"(?a)https?://[\w.:\[\]-]+(/[\w.:/%~-]*)?"


class Destination(NamedTuple):
    name: str
    server: str = ""  # With none, Argo CD must know the cluster by this name.


def from_flags(values: Sequence[str]) -> list[Destination]:
    """Each value is NAME or NAME=SERVER. Raises UsageError."""
    parts = (value.partition("=") for value in values)
    found = [Destination(name, server.rstrip("/")) for name, _, server in parts]
    for _, _, problem in _problems(found):
        raise UsageError(f"--cluster takes NAME or NAME=SERVER, and {problem}")
    return found


def of_platform(platform: Platform) -> list[Destination]:
    """Raises InputError."""
    entries = list(platform.clusters.values())
    found = [Destination(one["name"].text, one["server"].text.rstrip("/")) for one in entries]
    for index, key, problem in _problems(found):
        field, fix = entries[index][key], f"change the {key}, or write the ApplicationSet by hand"
        raise InputError(field.breaks(rules.INVALID_PLATFORM, problem, fix))
    return found


def _problems(destinations: Sequence[Destination]) -> Iterator[tuple[int, str, str]]:
    """Yields the index of a cluster, its key, and what is wrong with that."""
    suffixes, servers = dict[str, str](), set[str]()
    for index, (name, server) in enumerate(destinations):
        suffix = normalize(name)  # Its Applications' names end in this.
        if problem := output_layout.why_no_folder(name):
            yield index, "name", problem
        elif unfit := names.dns_subdomain(suffix, 63):
            yield index, "name", f"the name {name} ends the names of Applications, so it {unfit}"
        elif suffix in suffixes:
            yield index, "name", f"{suffixes[suffix]} and {name} would share their Applications"
        if server and not re.fullmatch(_SERVER, server):
            shown = without_password(server)
            yield index, "server", f"{shown!r} is not a server's URL with no login or query"
        elif server and server in servers:
            yield index, "server", f"two clusters have the server {server}"
        suffixes[suffix] = name
        servers.add(server)
