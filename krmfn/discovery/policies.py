"""Finds the admission policies that a repo deploys to a cluster, with what they read."""

from collections.abc import Iterable
from functools import cached_property

from krmfn.discovery.inventory import Inventory
from krmfn.kube.admission.policy_evaluator import is_binding, is_policy
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.resource import Resource
from krmfn.render.deployed import deployed


class Policies:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def of(self, cluster: str | None, namespaces: Iterable[str]) -> list[Resource]:
        """Returns nothing unless a policy is bound. The Namespaces among those named come too."""
        found = self._deployed(self._files, cluster) if self._files else []
        bindings, policies = list(filter(is_binding, found)), list(filter(is_policy, found))
        if not bindings:
            return []
        kinds = {policy.at("spec", "paramKind", "kind").text for policy in policies} - {""}
        names = {binding.at("spec", "paramRef", "name").text for binding in bindings}
        params = self._named(kinds, None if "" in names else names, cluster)
        return [
            *self._named({"Namespace"}, set(namespaces), cluster),
            *params,
            *policies,
            *bindings,
        ]

    @cached_property
    def _files(self) -> set[str]:
        context = self._inventory.context
        mentioning = context.mentioning("ValidatingAdmissionPolicy")
        return {path for path in mentioning if b"admissionregistration" in context.manifests[path]}

    def _named(
        self, kinds: set[str], names: set[str] | None, cluster: str | None
    ) -> list[Resource]:
        context = self._inventory.context
        files = {path for kind in kinds for path in context.mentioning(kind)}
        if names is not None:
            words = [name.encode(errors="replace") for name in names if name]
            files = {
                path for path in files if any(map(context.manifests[path].__contains__, words))
            }
        found = (item for item in self._deployed(files, cluster) if item.kind in kinds)
        return [item for item in found if names is None or item.name in names]

    def _deployed(self, files: set[str], cluster: str | None) -> list[Resource]:
        """Returns the objects of the cluster's units that read one of the files."""
        inventory, jobs = self._inventory, self._inventory.jobs
        nearby = (unit for unit in inventory.units if unit.cluster in (None, cluster))
        units = [unit for unit in nearby if not files.isdisjoint(inventory.reads([unit]))]
        jobs.run_all(job for unit in units for job in jobs.of(unit))
        return [
            item
            for unit in units
            for item in deployed(unit, list(map(jobs.output, jobs.of(unit))), BUNDLED_API).objects
        ]
