"""What one revision deploys, rendered on demand."""

from collections.abc import Hashable, Iterable

from krmfn.discovery.inventory import Inventory
from krmfn.kube.api import KubeAPI
from krmfn.render.deployed import Deployed, deployed
from krmfn.render.directory import read_objects
from krmfn.render.job import Output, as_text
from krmfn.render.source import Kustomize
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.review.destinations import Destinations
from krmfn.review.members import makes_no_namespace


class Side:
    """`members` are those of the members' folder, already rendered."""

    def __init__(
        self, inventory: Inventory, members: Iterable[Rendered], destinations: Destinations
    ) -> None:
        self.inventory, self.jobs, self.snapshot = inventory, inventory.jobs, inventory.snapshot
        self._destinations = destinations
        self._members: dict[str, list[Rendered]] = {}
        for rendered in members:
            self._members.setdefault(rendered.unit.path, []).append(rendered)
        self._states: dict[int, Deployed] = {}
        self._apis: dict[int, KubeAPI] = {}
        self._texts: dict[int, bytes] = {}

    def members_in(self, unit: Unit) -> list[Rendered]:
        """Returns the members whose objects are part of the unit's."""
        is_rebuilt = any(
            isinstance(one, Kustomize) and one.path == unit.path for one in unit.sources
        )
        paths = [] if is_rebuilt else [unit.path]
        paths += (path for job in self.jobs.of(unit) for path in job.members)
        found = (rendered for path in paths for rendered in self._members.get(path, ()))
        return [
            rendered for rendered in found if not unit.member or rendered.unit.name == unit.name
        ]

    def is_current(self, path: str, member: Unit) -> bool:
        """Whether a file of the published output has the member's objects."""
        built = (item for one in self.members_in(member) for item in one.deployed(member.built_for))
        written = self.snapshot.parse(path, read_objects)[0]
        return {item.identity: item.data for item in built} == {
            item.identity: item.data for item in written
        }

    def fingerprint(self, unit: Unit) -> Hashable:
        """Units with the same one deploy the same objects. An unaffected member is one object."""
        keys = tuple(job.key for job in self.jobs.of(unit))
        members = tuple(map(id, self.members_in(unit)))
        return keys, members, unit.cluster, unit.built_for, unit.namespace

    def render(self, units: Iterable[Unit]) -> None:
        self.jobs.run_all(job for unit in units for job in self.jobs.of(unit))

    def state(self, unit: Unit) -> Deployed:
        if id(unit) not in self._states:
            outputs = [self.jobs.output(job) for job in self.jobs.of(unit)]
            outputs += (
                Output(member.deployed(unit.built_for))
                if member.tenants
                else Output(has_failed=not makes_no_namespace(member))
                for member in self.members_in(unit)
            )
            objects = [item for output in outputs for item in output.objects]
            self._apis[id(unit)] = api = self._destinations.api(unit.cluster, objects)
            self._states[id(unit)] = deployed(unit, outputs, api)
        return self._states[id(unit)]

    def api(self, unit: Unit) -> KubeAPI:
        """Returns an API that knows the kinds of the unit's objects."""
        self.state(unit)
        return self._apis[id(unit)]

    def may_use(self, unit: Unit, namespace: str) -> bool:
        """Tells without rendering the unit whether it may have objects in the namespace."""
        return namespace.encode(errors="replace") in self.text(unit)

    def text(self, unit: Unit) -> bytes:
        """Returns all that the unit's objects are made from."""
        if id(unit) not in self._texts:
            files = self.snapshot
            paths = list(filter(files.is_file, self.inventory.reads([unit])))
            files.store.preload(files.blobs[path] for path in paths)
            members = [tenant.name for tenant in tenants_of(self.members_in(unit))]
            options = as_text([unit.namespace, members, unit.sources if unit.deployer else ()])
            self._texts[id(unit)] = b"".join([ascii(options).encode(), *map(files.read, paths)])
        return self._texts[id(unit)]
