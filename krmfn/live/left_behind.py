"""The namespaces that a member has in the cluster and no longer asks for there."""

from collections.abc import Collection, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError


class LeftBehind:
    """Like a member that left the repo, they lose nothing until someone deletes them by name.

    `applied` is what the cluster has of the input's sets, and `declared` the input's Namespaces.
    """

    def __init__(
        self, client: Client, applied: Sequence[Resource], declared: Collection[str]
    ) -> None:
        self._declared = declared
        places = {(live.labels[ownership.SET], namespace_of(live)) for live in applied}
        undeclared = sorted(
            (set_name, name)
            for set_name, name in places
            if ownership.is_member_set(set_name) and name and name not in declared
        )
        self._places = [place for place in undeclared if _is_in_set(client, *place)]
        self._sets = {set_name for set_name, _ in self._places}

    def protects(self, live: Resource) -> bool:
        """Also true of what its member has outside its namespaces, which may serve this one."""
        return live.labels[ownership.SET] in self._sets and namespace_of(live) not in self._declared

    def findings(self, except_for: Collection[str] = ()) -> Iterator[Finding]:
        for name in (name for _, name in self._places if name not in except_for):
            message = f"the namespace {name} stays, with all that it has: it is not in the input"
            yield rules.NOT_DELETED.found(message, None, how_to_delete(name))


def how_to_delete(namespace: str) -> str:
    return f"to delete it, run `krmfn delete --namespace {namespace}` on its member"


def _is_in_set(client: Client, set_name: str, name: str) -> bool:
    """A namespace that the user may not read counts, so that nothing in it is deleted."""
    try:
        namespace = client.read(ownership.namespace_named(name))
    except ApiError:
        return True
    if namespace is None or ownership.is_terminating(namespace):
        return False
    return namespace.labels.get(ownership.SET) == set_name
