"""What an update may change in a Pod."""

from krmfn.kube.checks.wording import Findings, forbidden
from krmfn.kube.defaults import assigned
from krmfn.kube.pods import APPARMOR_ANNOTATION, MIRROR_ANNOTATION
from krmfn.kube.updates.change import Change

_MUTABLE = ("containers.image", "initContainers.image", "activeDeadlineSeconds", "tolerations")
_ONLY_THESE = (
    "pod updates may not change fields other than `spec.containers[*].image`,"
    "`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only "
    "additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set "
    "to 1 if it was previously negative)"
)
_REQUIRED = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")


def check(pod: Change) -> Findings:
    spec = pod.at("spec")
    yield from _annotations(pod.at("metadata", "annotations"))
    for key in ("containers", "initContainers"):
        containers = spec.at(key)
        if len(list(containers.old)) != len(list(containers.new)):
            yield from containers.forbidden("pod updates may not add or remove containers")
            return
    deadline = spec.at("activeDeadlineSeconds")
    if deadline.old.is_set and not deadline.new.is_set:
        yield from deadline.invalid("must not update from a positive integer to nil value")
    elif deadline.old.is_set and deadline.new.number > deadline.old.number:
        yield from deadline.invalid("must be less than or equal to previous value")
        return
    yield from _tolerations(spec.at("tolerations"))
    yield from _gates(spec.at("schedulingGates"))
    mutable = [*_MUTABLE, "schedulingGates"]
    if spec.old["schedulingGates"]:  # Until it is scheduled, it may be steered to fewer nodes.
        yield from _node_selector(spec.at("nodeSelector"))
        yield from _node_affinity(spec.at(*_REQUIRED, "nodeSelectorTerms"))
        mutable.append("nodeSelector")
        if spec.at("affinity", "nodeAffinity").difference():
            mutable.append(node_affinity(spec))
    if spec.old["priority"].value == assigned.PRIORITY:
        yield from spec.at("priority").depends_on("to the value of its PriorityClass")
        mutable.append("priority")
    yield from spec.forbidden(_ONLY_THESE, *mutable)


def node_affinity(spec: Change) -> str:
    """Returns the path to ignore in a pod's spec, so that only its node affinity may change."""
    has_more = any(side["affinity"].mapping.keys() - {"nodeAffinity"} for side in spec.sides)
    return "affinity.nodeAffinity" if has_more else "affinity"


def _annotations(annotations: Change) -> Findings:
    for key in annotations.old.mapping | annotations.new.mapping:
        if key == MIRROR_ANNOTATION or key.startswith(APPARMOR_ANNOTATION):
            entry = annotations.at(key)
            what = "mirror pod annotation" if key == MIRROR_ANNOTATION else "AppArmor annotations"
            verb = "remove or update" if entry.old.is_set else "add"
            yield from entry.forbidden(f"may not {verb} {what}")


def _tolerations(tolerations: Change) -> Findings:
    old, new = (
        [entry.mapping | {"tolerationSeconds": None} for entry in side]
        for side in tolerations.sides
    )
    if any(entry not in new for entry in old):
        detail = "existing toleration can not be modified except its tolerationSeconds"
        yield tolerations.refusal(forbidden(tolerations.new, detail))


def _gates(gates: Change) -> Findings:
    known = {gate["name"].text for gate in gates.old}
    for name in (gate["name"] for gate in gates.new):
        if name.text not in known:
            detail = f"only deletion is allowed, but found new scheduling gate '{name.text}'"
            yield gates.refusal(forbidden(name, detail))


def _node_selector(selector: Change) -> Findings:
    if not selector.old.mapping.items() <= selector.new.mapping.items():
        detail = "only additions to spec.nodeSelector are allowed (no mutations or deletions)"
        yield from selector.invalid(detail)


def _node_affinity(terms: Change) -> Findings:
    if terms.old and len(list(terms.old)) != len(list(terms.new)):
        detail = "no additions/deletions to non-empty NodeSelectorTerms list are allowed"
        yield from terms.invalid(detail)
        return
    for term in terms.entries():
        sides = (term.at(key) for key in ("matchExpressions", "matchFields"))
        if not all(map(_is_extended, sides)) or (term.new and not term.old):
            yield from term.invalid("only additions are allowed (no mutations or deletions)")


def _is_extended(listed: Change) -> bool:
    old, new = (side.value or [] for side in listed.sides)
    return bool(new[: len(old)] == old)
