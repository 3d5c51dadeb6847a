"""The cluster that a command talks to, and its name in the Platform."""

from collections.abc import Sequence
from functools import cached_property

from krmfn.cli import clusters, inputs
from krmfn.cli.options import ClusterOptions
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.engine.cluster import ANY_CLUSTER
from krmfn.functions.context import RunContext
from krmfn.live import identity
from krmfn.live.client import Client
from krmfn.repo.desired_state import DesiredState
from krmfn.tenancy.labels import recorded_request
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.request import NamespaceRequest


class DestinationOptions(ClusterOptions):
    cluster: str | None = None


class Destination:
    """It connects only when it must, so that bad input is reported without a cluster."""

    def __init__(self, options: DestinationOptions, retry_seconds: int | None = None) -> None:
        self._options, self._retry_seconds = options, retry_seconds
        self.name = clusters.name_of(options.cluster)
        self._is_checked = False  # Against a Platform's `clusters`.

    @cached_property
    def client(self) -> Client:
        return inputs.connect(self._options, self._retry_seconds)

    @property
    def description(self) -> str:
        return self.client.description + (f", as the cluster {self.name}" if self.name else "")

    def choose(self, platform: Platform) -> str:
        """Returns the cluster's name, or "" if it is not known."""
        if platform.clusters:
            self.name = identity.cluster_of(self.client, platform, self.name)
            self._is_checked = True
        return self.name

    def desired_state(
        self, named: Sequence[str], context: RunContext, *, evaluates: bool
    ) -> DesiredState:
        """Returns what the named paths, or else stdin, have for this cluster."""
        paths = [path for path in named if path != "-"]
        loaded = inputs.desired_state(named, context, evaluates=evaluates, choose=self.choose)
        # What `build` printed says where it goes, but not which server that is.
        requests = [tenant.request for tenant in loaded.tenants if tenant.request]
        requests += (recorded_request(item) for item in loaded.objects if item.is_a("Namespace"))
        if not self._is_checked and (self.name or any(request.clusters for request in requests)):
            nearby = context._replace(cluster=ANY_CLUSTER)
            self.choose(clusters.listed(nearby, paths or ["."]).platform)
        self.require_right_for(requests)
        return loaded

    def require_right_for(self, requests: Sequence[NamespaceRequest]) -> None:
        """Raises InputError if a namespace is pinned, and not known to be for this cluster."""
        if strays := [one for one in requests if not identity.goes_to(one, self.name)]:
            raise InputError(self._stray(strays[0]))

    def _stray(self, request: NamespaceRequest) -> Finding:
        message = f"{request.namespace.text} goes only to {format_list(request.clusters.texts)}"
        if self.name:
            message += f", and this is {self.name}"
            fix = "build and apply with the same --cluster"
        else:
            message += f", and it is not known which cluster {self.client.server} is"
            fix = "pass --cluster, or give the cluster that `server` in the Platform"
        return request.clusters.breaks(rules.WRONG_CLUSTER, message, fix)
