"""A unit's objects as they reach the cluster: in their namespace, and without what is skipped."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.job import Omission, Output
from krmfn.render.unit import Rendered, Unit
from krmfn.tenancy.tenant import Tenant

GUARDS = ("Namespace", "ResourceQuota", "LimitRange", "NetworkPolicy")

# A guess for custom kinds whose CRD is not at hand.
_CLUSTER_SCOPED = re.compile(
    r"Cluster(?!\.|Role|ServiceVersion|Log)|\w+Class\.|.*\.(?:constraints|templates)\.gatekeeper\.sh$|"
    r".*\.(?:user|config|security|console|machineconfiguration|operator)\.openshift\.io$"
)


class Deployed(NamedTuple):
    unit: Unit
    objects: list[Resource]
    findings: Sequence[Finding] = ()
    omissions: Sequence[Omission] = ()
    has_failed: bool = False
    skipped: Sequence[Resource] = ()  # Argo CD neither applies nor prunes these.

    @property
    def is_known(self) -> bool:
        """Whether an object that is not among `objects` can be taken to be absent."""
        return not (self.has_failed or (self.omissions and not self.objects))

    @property
    def notes(self) -> list[Finding]:
        if not (parts := list(dict.fromkeys(part.what for part in self.omissions))):
            return []
        can_fetch = any(part.repository for part in self.omissions)
        fix = "pass --fetch to render remote bases and charts" if can_fetch else ""
        message = f"not rendered: {format_list(parts, 20)}"
        return [rules.NOT_RENDERED.found(message, self.omissions[0].place, fix)]


def deployed(unit: Unit, outputs: Sequence[Output], api: KubeAPI) -> Deployed:
    """Of two equal objects the last is kept, as Argo CD does with several sources."""
    items = [item for output in outputs for item in output.objects]
    items = list(filter(krm_annotations.is_deployable, items))
    api, own = api.with_crds(items), [item.name for item in items if item.is_a("Namespace")]
    # A folder with no deployer is applied into the one namespace that it makes.
    default = unit.namespace or (own[0] if len(own) == 1 and not unit.deployer else "default")
    placed = (_in_namespace(item, default, api) for item in items)
    unique = {item.identity if item.name else index: item for index, item in enumerate(placed)}
    findings = [finding for output in outputs for finding in output.findings]
    return Deployed(
        unit,
        [item for item in unique.values() if not _is_skipped(item, unit)],
        list(map(_without_plugin, findings)) if unit.plugins else findings,
        [omission for output in outputs for omission in output.omissions],
        any(output.has_failed for output in outputs),
        [item for item in unique.values() if _is_skipped(item, unit)],
    )


def _without_plugin(finding: Finding) -> Finding:
    """The plugin may well make what is missing, so a failure here proves nothing."""
    if finding.severity != "error":
        return finding
    message = f"not rendered without its Argo CD plugin: {finding.message}"
    return rules.NOT_RENDERED.found(message, finding.place)


def _is_skipped(item: Resource, unit: Unit) -> bool:
    hooks = (item.annotations.get(key) for key in ("argocd.argoproj.io/hook", "helm.sh/hook"))
    is_argo = unit.deployer is not None and unit.deployer.is_argo
    return is_argo and any(hook in ("Skip", "test", "test-success") for hook in hooks)


def _in_namespace(item: Resource, default: str, api: KubeAPI) -> Resource:
    if not item.at("metadata").mapping:
        return item
    if (is_namespaced := api.is_namespaced(item)) is None:
        is_namespaced = not _CLUSTER_SCOPED.match(f"{item.kind}.{item.group}")
    if is_namespaced == bool(item.namespace):
        return item
    metadata = {key: value for key, value in item.data["metadata"].items() if key != "namespace"}
    return item.put(("metadata",), metadata | ({"namespace": default} if is_namespaced else {}))


def tenant_of(name: str, objects: Iterable[Resource]) -> Tenant:
    """Returns one namespace's share of the objects."""
    inside = [item for item in objects if namespace_of(item) == name]
    namespace = next((item for item in inside if item.is_a("Namespace")), None)
    field = (namespace or Resource({"metadata": {"name": name}})).at("metadata", "name")
    return Tenant(name, field, inside, None)


def as_member(state: Deployed, baseline: list[Resource] | None = None) -> Rendered:
    """For a unit with `member: true`. With no template, `baseline` or its own guards stand in."""
    made = [item.name for item in state.objects if item.is_a("Namespace")]
    used = [item.namespace for item in state.objects if item.namespace]
    preferred = [name for name in made if name == state.unit.name]
    if state.has_failed or not (name := next(iter((*preferred, *made, *used)), "")):
        return Rendered(state.unit, (), state.findings)
    field = tenant_of(name, state.objects).name_field
    if field.spot is None and not made:
        field = next(item for item in state.objects if item.namespace).at("metadata", "namespace")
    if baseline is None:
        baseline = [item for item in tenant_of(name, state.objects).objects if item.kind in GUARDS]
    tenant = Tenant(name, field, state.objects, baseline, has_template=False)
    return Rendered(state.unit, [tenant], state.findings)


def is_encrypted(item: Resource) -> bool:
    """SOPS keeps an object's kind and name readable, and encrypts its values."""
    return "mac" in item.at("sops").mapping
