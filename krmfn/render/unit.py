"""What is deployed as one, before and after rendering."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant

# member: a Member and its workloads. kustomize: a kustomization. manifests: objects as they are.
Renderer = Literal["member", "kustomize", "manifests"]


class Unit(NamedTuple):
    name: str  # Its folder's, or for a unit with no folder, its namespace's.
    path: str  # The folder or file to read; empty if `objects` is all of it.
    renderer: Renderer
    # A member's unit is untrusted: the Platform's rules apply, and no function in it is run.
    is_member: bool = True
    member: Resource | None = None  # The Member, if it came with the input.
    objects: Sequence[Resource] = ()  # Manifests that came with the input.


class Rendered(NamedTuple):
    unit: Unit
    tenant: Tenant | None  # None if the unit is no member's, or could not be rendered.
    findings: Sequence[Finding] = ()
    # kustomize's output has no file or line, so this looks for a finding's value in its input.
    trace: Callable[[Finding], Finding] | None = None


def tenants_of(units: Iterable[Rendered]) -> list[Tenant]:
    return [rendered.tenant for rendered in units if rendered.tenant]
