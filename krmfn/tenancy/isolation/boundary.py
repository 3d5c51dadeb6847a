"""Where a member's namespace ends, and the fields that reach past it."""

import json
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from krmfn.core.findings import Rule
from krmfn.kube import routes
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant


class Reach(NamedTuple):
    """A finding to be. Its field is the narrowest that shows how far the object reaches."""

    field: Field
    rule: Rule
    message: str
    fix: str = ""

    @property
    def key(self) -> object:
        """The same for two versions of an object that reach equally far."""
        return self.field.resource.identity, self.rule.id, self.message, canonical(self.field.value)


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def is_members_choice(field: Field, tenant: Tenant) -> bool:
    """Whether the Member put this into a template's object, as an owner or a parameter."""
    request = tenant.request
    if not (request and field.is_edited and (spot := field.spot)):
        return False
    if request.member.spot is None:  # A Member from a cluster has no text for `spot` to be in.
        owners = (owner["name"].text for owner in request.spec["owners"])
        return (field.path[0] == "subjects" and field.text in owners) or "${params." in spot.text
    names = (tenant.name_field.spot, tenant.member_field.spot)
    return spot.document is request.member.spot.document and spot not in names


class Boundary:
    """`siblings` are the member's other namespaces in the cluster."""

    def __init__(
        self, tenant: Tenant, platform: Platform, api: KubeAPI, siblings: Collection[str]
    ) -> None:
        self.tenant, self.api, self._platform, self._siblings = tenant, api, platform, siblings

    def has_list(self, rule: Rule) -> bool:
        """Whether the Platform lists what it allows, in this optional rule."""
        return self._platform.spec["rules"][rule.id].is_set

    def is_foreign(self, namespace: str) -> bool:
        """A reference that names no namespace means its own."""
        return namespace not in ("", self.tenant.name) and namespace not in self._siblings

    @cached_property
    def pod_security(self) -> str:
        """The level that the namespace enforces, if any. `privileged` must be the platform's."""
        namespaces = (item for item in self.tenant.objects if item.is_a("Namespace"))
        own = next((item for item in namespaces if item.name == self.tenant.name), Resource({}))
        level = own.at("metadata", "labels", f"{POD_SECURITY}enforce").text
        return "" if level == "privileged" and not self.tenant.has_template else level

    @cached_property
    def routed(self) -> set[str]:
        """The names of the Services that an Ingress or a route sends requests to."""
        backends = (backend for item in self.tenant.objects for backend in routes.backends(item))
        return {backend.service.name for backend in backends}

    @cached_property
    def volumes(self) -> set[str]:
        """The names of the PersistentVolumes that come with the member."""
        return {item.name for item in self.tenant.objects if item.is_a("PersistentVolume")}
