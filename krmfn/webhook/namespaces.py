"""Who has which namespace, and who asks for it."""

import threading
from collections.abc import Iterator

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.client import Client
from krmfn.live.identity import goes_to
from krmfn.live.informer import Informer
from krmfn.tenancy import labels
from krmfn.tenancy.request import NamespaceRequest, requests_of, share_a_cluster


class Namespaces:
    """Caches the cluster's Namespaces by member, and its Members' requests by namespace."""

    def __init__(self, client: Client, stop: threading.Event) -> None:
        self._client, self._stop = client, stop
        self._by_member: dict[str, set[str]] = {}
        self._asked: dict[
            str, dict[str, list[NamespaceRequest]]
        ] = {}  # By namespace, and then by member.
        kind = client.kind("v1", "Namespace")
        assert kind
        self._namespaces = Informer(client, kind, stop, listener=self._on_namespace)
        self._members: Informer | None = None

    def refresh(self) -> None:
        """Watches Members once their CRD is installed."""
        if not self._members and (kind := self._client.kind(kinds.API_VERSION, "Member")):
            self._members = Informer(self._client, kind, self._stop, listener=self._on_member)

    def get(self, name: str) -> Resource | None:
        """Falls back to a GET, because a new namespace may not be in the cache yet."""
        return self._namespaces.get(name) or self._client.read(ownership.namespace_named(name))

    def of(self, member: str) -> list[Resource]:
        """Returns the member's namespaces, except those that are being deleted."""
        cached = map(self._namespaces.get, sorted(self._by_member.get(member, ())))
        return [live for live in cached if live and not ownership.is_terminating(live)]

    def conflicts(self, new: Resource, old: Resource | None, cluster: str) -> Iterator[Finding]:
        """Reports each namespace that a Member asks for and cannot have.

        What the stored Member asks for already is a warning, so that it can still be edited.
        """
        known = {_key(request) for request in requests_of(old)} if old else set()
        for request in requests_of(new):
            if finding := self._conflict(request, cluster):
                is_new = _key(request) not in known
                yield finding if is_new else finding._replace(severity="warning")

    def _conflict(self, request: NamespaceRequest, cluster: str) -> Finding | None:
        member, field = request.member.name, request.namespace
        live = self.get(field.text) if goes_to(request, cluster) else None
        if live and not claims.is_available(live, member):
            message = f"{claims.describe(live)}; {claims.how_to_hand_over(live, member)}"
            finding = field.breaks(rules.NAMESPACE_NOT_OWNED, message)
            # Such a Member may wait for its namespace. The controller does not take it.
            may_wait = (claims.holder_of(live) or live.name) == member
            return finding._replace(severity="warning") if may_wait else finding
        if live and claims.holder_of(live) == member:
            return None
        for other, requests in sorted(self._asked.get(field.text, {}).items()):
            shared = (
                share_a_cluster(request.clusters.texts, one.clusters.texts) for one in requests
            )
            if other != member and any(shared):
                message = f"the namespace {field.text} is also asked for by the Member {other}"
                return field.breaks(rules.SHARED_NAMESPACE, message)
        return None

    def _on_namespace(self, old: Resource | None, new: Resource | None) -> None:
        before, after = (live and labels.member_of(live) for live in (old, new))
        if old and before and before != after:
            self._by_member[before].discard(old.name)
        if new and after:
            self._by_member.setdefault(after, set()).add(new.name)

    def _on_member(self, old: Resource | None, new: Resource | None) -> None:
        wanted: dict[str, list[NamespaceRequest]] = {}
        for request in requests_of(new) if new else ():
            wanted.setdefault(request.namespace.text, []).append(request)
        for request in requests_of(old) if old else ():
            if request.namespace.text not in wanted:
                self._asked[request.namespace.text].pop(request.member.name, None)
        for name, requests in wanted.items():
            self._asked.setdefault(name, {})[requests[0].member.name] = requests


def _key(request: NamespaceRequest) -> tuple[str, ...]:
    return (request.namespace.text, *sorted(request.clusters.texts))
