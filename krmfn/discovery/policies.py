"""Finds the admission policies that a repo deploys to a cluster, with what they read."""

from collections.abc import Iterable
from functools import cached_property

from krmfn.discovery.inventory import Inventory
from krmfn.kube.admission.policy_evaluator import is_binding, is_policy
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.resource import Resource
from krmfn.render.deployed import deployed
from krmfn.render.unit import Unit

_MOST_SEARCHES = 50  # For more, it is quicker to render each unit with a Namespace than to search.


class Policies:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._bound: dict[str | None, list[Resource]] = {}
        self._namespaces: dict[str | None, dict[str, list[tuple[int, Unit, Resource]]]] = {}
        self._searches = 0

    def of(self, cluster: str | None, namespaces: Iterable[str]) -> list[Resource]:
        """Returns nothing unless a policy is bound. The Namespaces among those named come too."""
        if cluster not in self._bound:
            self._bound[cluster] = self._with_params(cluster)
        bound = self._bound[cluster]
        return [*self._namespaces_named(set(namespaces), cluster), *bound] if bound else []

    def _with_params(self, cluster: str | None) -> list[Resource]:
        found = self._deployed(self._files, cluster) if self._files else []
        bindings, policies = list(filter(is_binding, found)), list(filter(is_policy, found))
        if not bindings:
            return []
        kinds = {policy.at("spec", "paramKind", "kind").text for policy in policies} - {""}
        names = {binding.at("spec", "paramRef", "name").text for binding in bindings}
        return [*self._named(kinds, None if "" in names else names, cluster), *policies, *bindings]

    def _namespaces_named(self, names: set[str], cluster: str | None) -> list[Resource]:
        self._searches += len(names)
        if self._searches <= _MOST_SEARCHES:
            return self._named({"Namespace"}, names, cluster)
        if cluster not in self._namespaces:
            index = self._namespaces[cluster] = {}
            for position, (unit, item) in enumerate(self._owned(self._with_namespaces, cluster)):
                if item.kind == "Namespace":
                    index.setdefault(item.name, []).append((position, unit, item))
        found = sorted(one for name in names for one in self._namespaces[cluster].get(name, ()))
        is_named: dict[int, bool] = {}  # As a search would have it.
        for _, unit, _ in found:
            if id(unit) not in is_named:
                files = self._with_namespaces & self._inventory.reads([unit])
                is_named[id(unit)] = bool(self._naming(files, names))
        return [item for _, unit, item in found if is_named[id(unit)]]

    @cached_property
    def _with_namespaces(self) -> set[str]:
        return set(self._inventory.context.mentioning("Namespace"))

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
        files = files if names is None else self._naming(files, names)
        found = (item for item in self._deployed(files, cluster) if item.kind in kinds)
        return [item for item in found if names is None or item.name in names]

    def _naming(self, files: set[str], names: set[str]) -> set[str]:
        words = [name.encode(errors="replace") for name in names if name]
        texts = self._inventory.context.manifests
        return {path for path in files if any(map(texts[path].__contains__, words))}

    def _deployed(self, files: set[str], cluster: str | None) -> list[Resource]:
        return [item for _, item in self._owned(files, cluster)]

    def _owned(self, files: set[str], cluster: str | None) -> list[tuple[Unit, Resource]]:
        """Returns the objects of the cluster's units that read one of the files."""
        inventory, jobs = self._inventory, self._inventory.jobs
        nearby = (unit for unit in inventory.units if unit.cluster in (None, cluster))
        units = [unit for unit in nearby if not files.isdisjoint(inventory.reads([unit]))]
        jobs.run_all(job for unit in units for job in jobs.of(unit))
        return [
            (unit, item)
            for unit in units
            for item in deployed(unit, list(map(jobs.output, jobs.of(unit))), BUNDLED_API).objects
        ]
