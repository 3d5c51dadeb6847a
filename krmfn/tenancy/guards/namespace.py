"""The Namespace keeps its Pod Security level, its deletion guard and krmfn's labels."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Finding
from krmfn.kube.checks.metadata import POD_SECURITY, POD_SECURITY_LEVELS, POD_SECURITY_MODES
from krmfn.kube.entries import ANNOTATIONS, LABELS
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import labels
from krmfn.tenancy.guards.comparison import GuardDiff

_LATEST = 10**6


def breaches(objects: GuardDiff) -> Iterator[Finding]:
    if objects.has_templates_namespace:
        return
    for guard in objects.in_template("Namespace"):
        in_force = objects.in_force("Namespace")
        if not in_force:
            yield objects.removed(guard, rules.NAMESPACE_WEAKENED)
        for namespace in in_force:
            if namespace is not guard:
                yield from _pod_security(guard, namespace)
                yield from _deletion_guard(guard, namespace)
                yield from _krmfn_labels(guard, namespace)


def pod_security_breaches(objects: GuardDiff) -> Iterator[Finding]:
    for guard in objects.in_template("Namespace"):
        for namespace in objects.in_force("Namespace"):
            yield from _pod_security(guard, namespace)


def _pod_security(guard: Resource, namespace: Resource) -> Iterator[Finding]:
    for mode in POD_SECURITY_MODES:
        key = POD_SECURITY + mode
        for label, rank in ((key, _level), (f"{key}-version", _version)):
            before, after = guard.at(*LABELS, label), namespace.at(*LABELS, label)
            if rank(after) < rank(before):
                old, new = (field.text or "the cluster's default" for field in (before, after))
                message = f"Pod Security is weakened: {label} goes from {old} to {new}"
                yield after.breaks(rules.NAMESPACE_WEAKENED, message)


def _level(label: Field) -> float:
    """With no label the cluster's default counts, which may be above privileged."""
    return POD_SECURITY_LEVELS.index(label.text) if label.text in POD_SECURITY_LEVELS else 0.5


def _version(label: Field) -> float:
    minor = label.text.removeprefix("v1.")
    return int(minor) if minor.isascii() and minor.isdigit() and len(minor) < 6 else _LATEST


def _deletion_guard(guard: Resource, namespace: Resource) -> Iterator[Finding]:
    before, after = set(labels.sync_options(guard)), set(labels.sync_options(namespace))
    field = namespace.at(*ANNOTATIONS, labels.SYNC_OPTIONS)
    for name in labels.DELETION_GUARDS:
        safe = {f"{name}=confirm", f"{name}=false"}
        chosen = {option for option in after if option.startswith(f"{name}=")}
        if before & safe and not (chosen and chosen <= safe):
            option = min(before & safe)
            message = f"the deletion guard is weakened: {option} is gone from {field.key}"
            yield field.breaks(rules.NAMESPACE_WEAKENED, message)
    if "Force=true" in after - before:
        message = "the deletion guard is weakened: Force=true lets Argo CD delete and recreate"
        yield field.breaks(rules.NAMESPACE_WEAKENED, message)


def _krmfn_labels(guard: Resource, namespace: Resource) -> Iterator[Finding]:
    for path in (LABELS, ANNOTATIONS):
        before, after = guard.at(*path), namespace.at(*path)
        for key in before.mapping | after.mapping:
            is_managed_by = key == labels.MANAGED_BY and before[key].text == "krmfn"
            is_reserved = is_managed_by or key.startswith(labels.PREFIX)
            if is_reserved and before[key].value != after[key].value:
                state = f"must stay {show(before[key].value)}" if before[key] else "cannot be set"
                message = f"{key} is krmfn's own, and {state}"
                yield after[key].breaks(rules.NAMESPACE_WEAKENED, message)
