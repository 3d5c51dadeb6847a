"""The input and the output of every function."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.config.kinds import Mode
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.functions.context import RunContext
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Field, Resource


class ResourceList(NamedTuple):
    """A function's input and output. `mode` is None unless the caller chose one."""

    items: list[Resource]
    config: Resource | None = None
    mode: Mode | None = None
    results: tuple[Finding, ...] = ()
    context: RunContext = RunContext()
    beside: Sequence[Resource] = ()  # In the config's file: a policy's bindings and params.

    @property
    def spec(self) -> Field:
        """The config's `spec`, or a ConfigMap's `data`."""
        config = self.config or Resource({})
        return config.at("data" if config.is_a("ConfigMap") else "spec")

    @property
    def api(self) -> KubeAPI:
        return self.context.cluster.api_for(self.items).with_crds(self.items)

    def answer(
        self, items: Iterable[Resource | Data], findings: Iterable[Finding] = ()
    ) -> "ResourceList":
        """Returns a copy with these items, and with the findings added to the results."""
        resources = [Resource(item) if isinstance(item, dict) else item for item in items]
        return self._replace(items=resources, results=(*self.results, *findings))
