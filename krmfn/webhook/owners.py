"""The objects that control an object, as its ownerReferences name them."""

from collections.abc import Iterator

from krmfn.kube import pods
from krmfn.kube.resource import Field, Resource
from krmfn.live.client import Client
from krmfn.live.connection import ApiError

_DEEPEST = 3  # References can form a circle.


class Owners:
    """Where the webhook may not read an owner, it has only its kind and name, and no `spec`."""

    def __init__(self, client: Client, namespace: str) -> None:
        self._client, self._namespace = client, namespace

    def of(self, item: Resource) -> Resource | None:
        """None also for a reference to a workload that is not there."""
        if (reference := controller_of(item)) is None:
            return None
        named = self._named(*(reference[key].text for key in ("apiVersion", "kind", "name")))
        if pods.template(named) is None:
            return named
        owner = self._read(named)
        is_same = owner and owner.at("metadata", "uid").text == reference["uid"].text
        return owner if is_same or owner is named else None

    def workloads_above(self, item: Resource) -> Iterator[Resource]:
        for _ in range(_DEEPEST):
            if (owner := self.of(item)) is None or pods.template(owner) is None:
                return
            yield (item := owner)

    def seen_from_pods(self, workload: Resource) -> Iterator[Resource]:
        """What `workloads_above` will give for its pods, once it is stored."""
        named = self._named(workload.api_version, workload.kind, workload.name or "unnamed")
        if self._read(named) is named:
            yield named
        else:
            yield workload
            yield from self.workloads_above(workload)

    def _named(self, api_version: str, kind: str, name: str) -> Resource:
        metadata = {"name": name, "namespace": self._namespace}
        return Resource({"apiVersion": api_version, "kind": kind, "metadata": metadata})

    def _read(self, named: Resource) -> Resource | None:
        try:
            return self._client.read(named) if named.name and named.namespace else None
        except ApiError as error:
            if error.status not in (403, 422):  # Not allowed, and not a name.
                raise
            return named if error.status == 403 else None


def controller_of(item: Resource) -> Field | None:
    references = item.at("metadata", "ownerReferences")
    return next((one for one in references if one["controller"].value is True), None)
