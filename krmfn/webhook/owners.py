"""Follows an object's controller ownerReferences."""

from collections.abc import Iterator

from krmfn.kube import pods
from krmfn.kube.resource import Field, Resource
from krmfn.live.client import Client
from krmfn.live.connection import ApiError

_MAX_DEPTH = 3  # References can form a cycle.


class Owners:
    """Reads owners in one namespace. One that RBAC hides is a stub with only a kind and a name."""

    def __init__(self, client: Client, namespace: str) -> None:
        self._client, self._namespace = client, namespace

    def of(self, item: Resource) -> Resource | None:
        """Returns the controller, or None if there is none or that workload does not exist."""
        if (reference := controller_of(item)) is None:
            return None
        stub = self._stub(*(reference[key].text for key in ("apiVersion", "kind", "name")))
        if pods.template(stub) is None:
            return stub
        owner = self._read(stub)
        is_same = owner and owner.at("metadata", "uid").text == reference["uid"].text
        return owner if is_same or owner is stub else None

    def controlling_workloads(self, item: Resource) -> Iterator[Resource]:
        """Yields the workloads that control the object, nearest first."""
        for _ in range(_MAX_DEPTH):
            if (owner := self.of(item)) is None or pods.template(owner) is None:
                return
            yield (item := owner)

    def workloads_of_pods(self, workload: Resource) -> Iterator[Resource]:
        """Yields what `controlling_workloads` will yield for its pods once it is stored."""
        stub = self._stub(workload.api_version, workload.kind, workload.name or "unnamed")
        if self._read(stub) is stub:
            yield stub
        else:
            yield workload
            yield from self.controlling_workloads(workload)

    def _stub(self, api_version: str, kind: str, name: str) -> Resource:
        metadata = {"name": name, "namespace": self._namespace}
        return Resource({"apiVersion": api_version, "kind": kind, "metadata": metadata})

    def _read(self, stub: Resource) -> Resource | None:
        try:
            return self._client.read(stub) if stub.name and stub.namespace else None
        except ApiError as error:
            if error.status not in (403, 422):  # Forbidden, or an invalid name.
                raise
            return stub if error.status == 403 else None


def controller_of(item: Resource) -> Field | None:
    """Returns the ownerReference with `controller: true`, if there is one."""
    owners = item.at("metadata", "ownerReferences")
    return next((owner for owner in owners if owner["controller"].value is True), None)
