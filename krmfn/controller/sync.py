"""Writes one Member's objects, and removes those that it no longer has."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from krmfn.controller.owned import MANAGER, OwnedObjects, home_of, with_home
from krmfn.core.data import Data
from krmfn.kube import names, order, volumes
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.tenancy.templates.template import GUARDS
from krmfn.tenancy.tenant import Tenant

_RIGHTS = (
    "apply `krmfn manifests --repo` again, or add the right to the ClusterRole krmfn-controller"
)


class Failure(NamedTuple):
    reason: str
    message: str


class Sync:
    """One pass. An object that fails holds up no other, unless it is a Namespace or a guard.

    An error that a retry may cure is raised instead.
    """

    def __init__(
        self, client: Client, owned: OwnedObjects, member: Resource, tenants: Sequence[Tenant]
    ) -> None:
        self._client, self._owned, self._member, self._tenants = client, owned, member, tenants
        self._names = {tenant.name for tenant in tenants}
        self._wanted = {item.identity for tenant in tenants for item in tenant.objects}
        self.failures: list[Failure] = []
        self.healed: list[str] = []
        self.notes: list[str] = []
        self.kept: list[str] = []  # The namespaces that it no longer asks for, and that stay.
        self.deleted: list[str] = []
        self._kinds = {_kind(item) for tenant in tenants for item in tenant.objects}
        self._unwatched = owned.follow({*member.at("status", "kinds").texts, *self._kinds})
        for kind in sorted(self._unwatched.keys() - self._kinds):
            self.notes.append(f"cannot prune {kind}: {self._unwatched[kind]}")

    @property
    def kinds(self) -> list[str]:
        """What a later start must watch. A kind stays until its last object is known to be gone."""
        return sorted({*self._kinds, *self._unwatched, *map(_kind, self._applied())})

    def namespace(self, name: str) -> Resource | None:
        return self._read(ownership.namespace_named(name))

    def apply(self, tenant: Tenant, anchor: Resource) -> None:
        """Applies and prunes one namespace."""
        owners = [_reference(self._member) | {"controller": True}, _reference(anchor)]
        live = self.namespace(tenant.name)
        if live and not claims.is_available(live, self._member.name):  # It may have just been made.
            self.failures.append(Failure("NamespaceNotOwned", claims.describe(live)))
            return
        claim = (live and ownership.ownership_of(live)) or "created"
        for stage in order.in_stages(tenant.objects, lambda item: item):
            is_guarded = True
            for item in stage:
                wanted = with_home(item, tenant).put(("metadata", "ownerReferences"), owners)
                if item.is_a("Namespace"):
                    wanted = ownership.with_ownership(wanted, claim)
                if not self._ensure(wanted, tenant) and namespace_of(item) == tenant.name:
                    is_guarded &= item.kind not in ("Namespace", *GUARDS)
            if not is_guarded:
                return
        # What an earlier holder of the namespace had there goes too, its owners' access above all.
        for item in self._owned.at_home(tenant.name):
            self._prune(item)

    def let_go(self, doomed: Collection[str]) -> None:
        """Deletes the `doomed` namespaces, and releases any other that the Member no longer has."""
        name = self._member.name
        homes = {*map(home_of, self._applied()), *doomed} - self._names
        for home in sorted(home for home in homes if not names.dns_label(home)):
            live = self.namespace(home)
            if live and not ownership.is_terminating(live):
                if claims.holder_of(live) != name:
                    continue
                if home not in doomed or ownership.ownership_of(live) != "created":
                    self._owned.release(live)
                    self.kept.append(home)
                    continue
                self._client.delete(live)
                self.deleted.append(home)
            for item in self._owned.at_home(home):
                if item.namespace != home and claims.holder_of(item) == name:
                    self._prune(item)

    def _applied(self) -> list[Resource]:
        labelled = self._owned.of(self._member.name)
        return [live for live in labelled if ownership.was_applied(live, MANAGER)]

    def _read(self, item: Resource) -> Resource | None:
        return self._owned.get(self._member.name, item) or self._client.read(item)

    def _ensure(self, item: Resource, tenant: Tenant) -> bool:
        """Returns whether the object is in place."""
        try:
            if error := self._unwatched.get(_kind(item)):
                raise error
            # Outside its namespace, the name may be taken.
            live = self._read(item) if namespace_of(item) != tenant.name else None
            if live and not self._is_its_own(live):
                self.failures.append(Failure("ObjectNotOwned", claims.describe(live)))
                return False
            if self._owned.ensure(item):
                has_siblings = len(self._tenants) > 1
                self.healed.append(str(item.ref) if has_siblings else f"{item.kind} {item.name}")
        except ApiError as error:
            self._fail(item, error)
            return False
        return True

    def _is_its_own(self, live: Resource) -> bool:
        is_inherited = ownership.was_applied(live, MANAGER) and home_of(live) in self._names
        return is_inherited or claims.holder_of(live) == self._member.name

    def _prune(self, live: Resource) -> None:
        is_applied = ownership.was_applied(live, MANAGER)
        if live.identity in self._wanted or not is_applied or order.stage(live) == 0:
            return
        if data := volumes.data_lost_with(live):
            self.notes.append(f"{live.ref} is not pruned, as that would delete {data}")
            return
        try:
            self._owned.remove(live)
        except ApiError as error:
            self._fail(live, error)

    def _fail(self, item: Resource, error: ApiError) -> None:
        if error.retryable:
            raise error
        if error.is_rbac_denial:
            self.failures.append(Failure("MissingRights", f"{item.ref}: {error}; {_RIGHTS}"))
        else:
            self.failures.append(Failure("Failed", f"{item.ref}: {error}"))


def _kind(item: Resource) -> str:
    return f"{item.api_version} {item.kind}"


def _reference(owner: Resource) -> Data:
    uid = owner.at("metadata", "uid").text
    return {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name, "uid": uid}
