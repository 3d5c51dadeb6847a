"""Tells which of a Platform's `clusters` a kubeconfig leads to."""

import re

from krmfn.core.errors import UsageError
from krmfn.live.connection import Connection
from krmfn.render.unit import IN_CLUSTER_SERVER
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.request import NamespaceRequest


def cluster_of(connection: Connection, platform: Platform, named: str) -> str:
    """Returns `named`, or else the cluster with the connection's server, or else "".

    A server that no cluster has proves nothing: it may be a tunnel, or an address inside.
    Raises UsageError if the connection plainly leads to another cluster than the named one.
    """
    servers = {name: _address(entry["server"].text) for name, entry in platform.clusters.items()}
    own = _address(connection.server)
    # Inside, every cluster has that address.
    is_telling = own != _address(IN_CLUSTER_SERVER)
    matches = [name for name, server in servers.items() if server == own and is_telling]
    if not named:
        return matches[0] if len(matches) == 1 else ""
    if matches and named not in matches:
        problem = f"the kubeconfig leads to {matches[0]} ({connection.server}), not to {named}"
        raise UsageError(f"{problem}; correct --cluster, or choose another --context")
    if not matches and connection.context in servers.keys() - {named}:
        problem = f"the kubeconfig's context is {connection.context}, not {named}"
        fix = f"choose another --context, or give {named} its `server` in the Platform"
        raise UsageError(f"{problem}; {fix}")
    return named


def goes_to(request: NamespaceRequest, cluster: str) -> bool:
    """A namespace that is pinned never goes to a cluster whose name is not known."""
    return not request.clusters or cluster in request.clusters.texts


def _address(server: str) -> str:
    """One server can be written in several ways. A path stays: a proxy tells clusters by it."""
    host, _, path = server.removeprefix("https://").partition("/")
    return f"{re.sub(r':443$', '', host.lower())}/{path.rstrip('/')}"
