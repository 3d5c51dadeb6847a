"""What a plan does inside namespaces that are no member's: to access, guards and workloads."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, has_errors
from krmfn.engine.cluster import Cluster
from krmfn.kube import pods
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.namespaces import RBAC, namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.deployed import GUARDS, tenant_of
from krmfn.review import effects
from krmfn.review.effects import Effect
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Effects, add
from krmfn.tenancy import fit, guards
from krmfn.tenancy.tenant import Tenant

_ADMISSION = ("Namespace", "ResourceQuota", "LimitRange")
_MATTER = (
    *GUARDS,
    "Role",
    "RoleBinding",
    "HorizontalPodAutoscaler",
    "PersistentVolumeClaim",
    "Service",
)


class NamespaceChange:
    """One namespace of one cluster, before and after its `steps`."""

    def __init__(self, name: str, steps: Sequence[Step], pairing: Pairing) -> None:
        self.name, self._steps, self._pairing = name, steps, pairing
        self.cluster = cluster = steps[0].unit.cluster
        self.units = list({id(step.unit): step.unit for step in steps}.values())
        own = [item for _, item in pairing.earlier.get((cluster, name), ())]
        identities = {item.identity for item in (*own, *(step.item for step in steps))}
        others = [item for _, item in pairing.neighbours(cluster, name, identities)]
        adopted = (step.before for step in steps if step.before)
        before = {item.identity: item for item in (*adopted, *others, *own)}
        # What is orphaned stays in force.
        gone = {step.item.identity for step in steps if step.is_deletion}
        after = {identity: item for identity, item in before.items() if identity not in gone}
        after |= {step.item.identity: step.item for step in steps if step.is_applied}
        self.before, self.after = (tenant_of(name, side.values()) for side in (before, after))
        makes_it = any(step.action == "create" and step.item.is_a("Namespace") for step in steps)
        self.is_members = any(step.unit.is_member for step in steps)
        self.is_new = makes_it and not before

    def add_effects(self, found: Effects) -> None:
        """A new namespace needs owners, so only access to an existing one needs attention."""
        place = next(filter(None, (step.item.place() for step in self._steps)), None)
        for effect in () if self.is_new else effects.on_namespace(self.before, self.after):
            add(found, effect, self.name, place)

    def weakened_guards(self) -> Iterator[Finding]:
        for finding in guards.weakened(self.after._replace(baseline=self.before.objects)):
            place = finding.place or next((step.item.place() for step in self._steps), None)
            message = f"in {self.name}, {guards.about_the_base(finding).message}"
            yield rules.GUARD_WEAKENED.found(message, place)._replace(resource=finding.resource)

    def admission(self, cluster: Cluster) -> Iterator[Finding]:
        """Yields the workloads that no longer fit."""
        api = cluster.api
        if not (api.state or any(item.kind in _ADMISSION for item in self.after.objects)):
            return
        before, after = (_valid(tenant, api) for tenant in (self.before, self.after))
        in_waves = not any(
            unit.deployer and unit.deployer.resource.kind == "Kustomization" for unit in self.units
        )
        earlier, later = (
            list(fit.admission(tenant, api, in_waves=in_waves)) for tenant in (before, after)
        )
        # An object that the base has refused already is no worse off, whatever the reason is now.
        refused = set(map(_subject, earlier))
        by_ref: dict[object, Step] = {step.item.ref: step for step in reversed(self._steps)}
        for finding in later:
            if _subject(finding) in refused or finding.rule is rules.ASSUMED:
                continue
            is_tight = finding.rule is rules.NO_HEADROOM
            weighed = finding._replace(severity="warning") if is_tight else finding
            step = by_ref.get(finding.resource)
            yield (
                self._pairing.tracer(step.unit)(weighed)
                if step and not step.is_removal
                else weighed
            )


def changes(steps: Sequence[Step], pairing: Pairing) -> Iterator[NamespaceChange]:
    """Passes over a namespace that goes, and one where nothing changes that a guard sees."""
    grouped: dict[tuple[str | None, str], list[Step]] = {}
    for step in steps:
        grouped.setdefault((step.unit.cluster, namespace_of(step.item)), []).append(step)
    for (_, name), own in grouped.items():
        is_going = any(step.is_removal and step.item.is_a("Namespace") for step in own)
        matters = any(map(_matters, own))
        if name and matters and not is_going:
            yield NamespaceChange(name, own, pairing)


def _matters(step: Step) -> bool:
    """A quota can count objects of any kind."""
    return step.action == "create" or step.item.kind in _MATTER or bool(pods.template(step.item))


def add_cluster_access(steps: Sequence[Step], found: Effects) -> None:
    """A ClusterRoleBinding reaches every namespace. An app's own ServiceAccount is passed over."""
    for step in steps:
        if step.item.is_a("ClusterRoleBinding", RBAC) and not step.is_removal:
            known = set(_grants(step.before) if step.before else ())
            for text in (text for text in _grants(step.item) if text not in known):
                effect = Effect("Access", f"{text} in every namespace", rules.ACCESS_CHANGED)
                add(found, effect, step.unit.name, step.item.place())


def _subject(finding: Finding) -> tuple[object, ...]:
    return (finding.rule, finding.severity, finding.resource)


def _grants(binding: Resource) -> list[str]:
    role = binding.at("roleRef", "name").text
    return [
        f"{subject['kind'].text} {subject['name'].text} gets the ClusterRole {role}"
        for subject in binding.at("subjects")
        if subject["kind"].text != "ServiceAccount" or role in ("cluster-admin", "admin", "edit")
    ]


def _valid(tenant: Tenant, api: KubeAPI) -> Tenant:
    wanted = (item for item in tenant.objects if api.schema.type_of(item))
    valid = [item for item in wanted if not has_errors(objects.check(item, api))]
    return tenant._replace(objects=valid)
