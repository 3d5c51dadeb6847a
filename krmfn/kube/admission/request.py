"""A request to create, update or delete an object, as admission policies are given it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from krmfn.core.data import Data
from krmfn.kube import defaults
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource

NEEDS_CLUSTER = "needs cluster"  # The cause of a finding that a real request would settle.


class AdmissionRequest(NamedTuple):
    """What a webhook is told about a request."""

    operation: str = "CREATE"
    old: Data | None = None
    user: Data | None = None
    namespace_object: Resource | None = None
    subresource: str = ""


class ServerObject:
    """An object as the server has it, worked out only if a policy asks.

    `manifest` is what was written for it. It is None if the data comes from a real cluster, and so
    holds no stand-ins.
    """

    def __init__(self, compute: Callable[[], Data], manifest: Resource | None = None) -> None:
        self._compute = compute
        self.manifest = manifest

    @cached_property
    def resource(self) -> Resource:
        return Resource(self._compute())

    @classmethod
    def real(cls, data: Data) -> "ServerObject":
        return cls(lambda: data)

    @classmethod
    def created(cls, item: Resource, api: KubeAPI) -> "ServerObject":
        return cls(lambda: defaults.created(item, api), item)

    @classmethod
    def stored(cls, item: Resource, api: KubeAPI) -> "ServerObject":
        return cls(lambda: defaults.stored(Resource(defaults.created(item, api)), api), item)


class AdmissionAttributes(NamedTuple):
    """Everything that a policy can see of a request. Findings are about `item`."""

    item: Resource
    api: KubeAPI
    plural: str
    is_namespaced: bool
    namespace_object: ServerObject | None  # None if the Namespace is not known.
    new: ServerObject | None
    old: ServerObject | None
    user: Data | None = None  # Only a webhook knows.
    subresource: str = ""

    @property
    def operation(self) -> str:
        return "CREATE" if self.old is None else "DELETE" if self.new is None else "UPDATE"

    @property
    def namespace(self) -> str:
        return self.item.namespace if self.is_namespaced else ""

    @property
    def is_real(self) -> bool:
        return self.user is not None
