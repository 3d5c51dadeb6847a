"""The labels and annotations of a Namespace that the template sets, or that others act on."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, selectors
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.entries import ANNOTATIONS, LABELS
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import labels
from krmfn.tenancy.tenant import Tenant

# The cause of a finding about a key of the template that nothing is known to act on.
PLAIN = "template"

# By what they do, the keys. One that ends in `/` or `.` is a prefix.
_EFFECTS = {
    "decides on which nodes its pods run": (
        "scheduler.alpha.kubernetes.io/",
        "openshift.io/node-selector",
    ),
    "decides what its pods may do on a node": (
        *("openshift.io/sa.scc.", "security.openshift.io/", "resource.kubernetes.io/admin-access"),
        "resource.k8s.io/admin-access",
    ),
    "exempts it from admission": (
        *("openshift.io/run-level", "admission.gatekeeper.sh/ignore", "control-plane"),
        *("admissions.enforcer/disabled", "kubernetes.azure.com/managedby"),
        "cert-manager.io/disable-validation",
    ),
    "makes it count as one of the platform's": (
        *("openshift.io/cluster-monitoring", "network.openshift.io/policy-group"),
        "policy-group.network.openshift.io/",
    ),
    "puts it under another's management": (
        *("argocd.argoproj.io/managed-by", "capsule.clastix.io/", "field.cattle.io/projectId"),
        *("hnc.x-k8s.io/", "stakater.com/tenant"),
    ),
    "chooses the cloud rights that act for it": (
        *("iam.amazonaws.com/", "cnrm.cloud.google.com/", "services.k8s.aws/owner-account-id"),
    ),
    "chooses its pods' addresses": ("cni.projectcalico.org/", "ipam.cilium.io/"),
}


def changed_settings(tenant: Tenant, api: KubeAPI) -> Iterator[Finding]:
    """With no template, only the keys that others act on count."""
    guard, namespace = (
        next((item for item in side if item.is_a("Namespace") and item.name == tenant.name), None)
        for side in (tenant.baseline or (), tenant.objects)
    )
    if guard is None or (guard is namespace and not tenant.has_template):
        guard = Resource({})
    if namespace is not None:
        yield from _changes(guard, namespace, api, is_template=tenant.has_template)


def _changes(
    guard: Resource, namespace: Resource, api: KubeAPI, *, is_template: bool
) -> Iterator[Finding]:
    tracking = krm_annotations.of(guard) | krm_annotations.of(namespace)
    for path in (LABELS, ANNOTATIONS):
        before, after = guard.at(*path), namespace.at(*path)
        for key in before.mapping | after.mapping:
            old, new = before[key], after[key]
            if old.value == new.value or key in tracking or _is_judged_elsewhere(old):
                continue
            effect = _effect(key) or (path is LABELS and _escape(key, guard, namespace, api))
            change = f"is {show(new.value)}" if new.is_set else "is removed"
            if old.is_set and (effect or is_template):
                change += f", where the template has {show(old.value)}"
            if effect:
                message = f"the Namespace's {key} {change}; it {effect}"
                yield new.breaks(rules.NAMESPACE_SETTING, message)
            elif old and is_template:  # An empty value is there to be filled in.
                finding = new.breaks(rules.NAMESPACE_SETTING, f"the Namespace's {key} {change}")
                yield finding._replace(cause=PLAIN)


def _is_judged_elsewhere(old: Field) -> bool:
    """`namespace-weakened` is about these, except that `description` is the Member's own field."""
    starts = (POD_SECURITY, labels.PREFIX, labels.SYNC_OPTIONS, labels.DESCRIPTION)
    return old.key.startswith(starts) or (old.key, old.text) == (labels.MANAGED_BY, "krmfn")


def _effect(key: str) -> str:
    def starts(start: str) -> bool:
        return key.startswith(start) if start.endswith(("/", ".")) else key == start

    return next((effect for effect, keys in _EFFECTS.items() if any(map(starts, keys))), "")


def _escape(key: str, guard: Resource, namespace: Resource, api: KubeAPI) -> str:
    """Says which of the cluster's admission policies the label takes the namespace out of."""
    old, new = (item.labels | {NAMESPACE_NAME: namespace.name} for item in (guard, namespace))
    for item in api.state.around(()) if api.state else ():
        match = item.at("spec", "matchResources") or item.at("spec", "matchConstraints")
        selector = selectors.from_field(match["namespaceSelector"])
        broken = (term.key for term in selector.requirements if not term.holds_for(new))
        if selector.selects(old) and key in broken:
            return f"takes the namespace out of the {item.kind} {item.name}"
    return ""
