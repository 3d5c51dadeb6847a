"""What is deployed as one, before and after rendering."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from krmfn.core.data import Data
from krmfn.core.findings import Finding, Place
from krmfn.kube.resource import Resource
from krmfn.render.source import Source, Unread
from krmfn.tenancy.tenant import Tenant, on_cluster

# The cluster in which the deployer itself runs.
IN_CLUSTER, IN_CLUSTER_SERVER = "in-cluster", "https://kubernetes.default.svc"

# member: a Member and its workloads. manifests: objects that came with the input, as they are.
Renderer = Literal["member", "kustomize", "helm", "directory", "manifests"]
Progress = Callable[[int, int], None]  # Takes how many are done, and the total.

if TYPE_CHECKING:
    _Parent: TypeAlias = "Unit | None"
else:  # A NamedTuple compiles an annotation that is a string, which costs start-up a millisecond.
    _Parent = object


class Deployer(NamedTuple):
    """An Argo CD Application, or a Flux Kustomization or HelmRelease."""

    resource: Resource
    place: Place  # Where it, or its ApplicationSet, is written.
    cluster: str  # Where it runs, which need not be where it deploys.
    parent: _Parent  # The unit that has it or its ApplicationSet. None if applied by hand.
    generator: Resource | None = None  # The ApplicationSet that makes it.

    @property
    def is_argo(self) -> bool:
        return self.resource.group == "argoproj.io"

    @property
    def sync_options(self) -> list[str]:
        return self.resource.at("spec", "syncPolicy", "syncOptions").texts

    def __str__(self) -> str:
        item = self.resource
        name = "/".join(filter(None, (item.namespace, item.name)))
        return f"{'Argo CD' if self.is_argo else 'Flux'} {item.kind} {name}"


class Unit(NamedTuple):
    name: str  # Its folder's, or for a unit with no folder, its namespace's.
    path: str  # The folder or file to read; empty if `objects` is all of it.
    renderer: Renderer
    # A member's unit is untrusted: the Platform's rules apply, and no function in it is run.
    is_member: bool = True
    member: Resource | None = None  # The Member, if it came with the input.
    objects: Sequence[Resource] = ()  # Manifests that came with the input.
    sources: Sequence[Source] = ()
    cluster: str | None = None  # None where the repo does not say.
    built_for: str = ""  # Of a member, it has only the namespaces of this one of the `clusters`.
    output: str = ""  # The folder of `krmfn build --out` that its deployer reads, if any.
    namespace: str = ""  # For the objects that name none.
    deployer: Deployer | None = None
    assumptions: Sequence[str] = ()  # What had to be assumed to render it.
    on_removal: str | None = None  # keep or delete, if the Platform lists the unit.
    plugins: tuple[Data, ...] = ()  # Settings of Argo CD plugins, which `sources` stand in for.
    unread: Sequence[Unread] = ()
    # What Flux looks up for it, by kind, namespace and name, as the repo's files seem to have it.
    consulted: Mapping[tuple[str, str, str], object] = {}

    @property
    def cluster_name(self) -> str | None:
        """What users call its cluster. The deployer's own may have a name in the Platform."""
        return (self.cluster == IN_CLUSTER and self.built_for) or self.cluster


class Rendered(NamedTuple):
    unit: Unit
    tenants: Sequence[Tenant] = ()  # Empty if the unit is no member's, or could not be rendered.
    findings: Sequence[Finding] = ()
    # kustomize's output has no file or line, so this looks for a finding's value in its input.
    trace: Callable[[Finding], Finding] | None = None

    @property
    def member(self) -> str:
        return self.tenants[0].member if self.tenants else self.unit.name

    def deployed(self, cluster: str = "") -> list[Resource]:
        """Returns the member's objects on one cluster, or on all."""
        return [item for tenant in on_cluster(self.tenants, cluster) for item in tenant.deployed]


def tenants_of(units: Iterable[Rendered]) -> list[Tenant]:
    return [tenant for rendered in units for tenant in rendered.tenants]
