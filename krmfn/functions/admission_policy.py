"""ValidatingAdmissionPolicy as a config: the same file gates the pull request and the cluster."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, has_errors
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations, pods
from krmfn.kube.admission import controllers, pod
from krmfn.kube.admission.policy_evaluator import PolicyEvaluator, is_binding, is_policy
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource


def admission_policy(resource_list: ResourceList) -> ResourceList:
    gate = gate_of(resource_list)
    if (
        occasion := resource_list.context.admission
    ):  # The server has made the pods and their defaults.
        requests = (
            gate.request(item)._replace(**occasion._asdict()) for item in resource_list.items
        )
        return resource_list.answer(
            resource_list.items, (one for each in requests for one in gate.findings(each))
        )
    ranges = [item for item in resource_list.items if item.is_a("LimitRange")]
    findings = [
        found
        for item in filter(krm_annotations.is_deployable, resource_list.items)
        for found in _judged(item, gate, ranges)
    ]
    return resource_list.answer(resource_list.items, [*_not_for_creation(resource_list), *findings])


def gate_of(resource_list: ResourceList) -> PolicyEvaluator:
    """The items may hold params and Namespaces. Only the config's file may bind the policy."""
    own = [_named(resource_list.spec.resource), *resource_list.beside]
    parts = [item for item in own if is_policy(item) or is_binding(item)]
    faults = [
        found
        for item in parts
        for found in objects.check(krm_annotations.stripped(item), resource_list.context.api)
    ]
    if has_errors(faults):
        raise InputError(*faults)
    gate = PolicyEvaluator(resource_list.api)
    for item in (
        *(one for one in resource_list.items if not (is_policy(one) or is_binding(one))),
        *own,
    ):
        gate.add(item)
    gate.bind_unbound_policies(resource_list.beside)
    if unsupported := gate.unsupported():
        raise InputError(*unsupported)
    return gate


def _not_for_creation(resource_list: ResourceList) -> Iterator[Finding]:
    for policy in filter(is_policy, (resource_list.spec.resource, *resource_list.beside)):
        matched = policy.at("spec", "matchConstraints", "resourceRules")
        if not any({"CREATE", "*"} & set(rule["operations"].texts) for rule in matched):
            message = f"the policy {policy.name} is only for changes, and judges no file"
            found = matched.breaks(rules.POLICY_NOT_EVALUATED, message, "leave it to the cluster")
            yield found._replace(severity="warning")


def _named(config: Resource) -> Resource:
    """A Pipeline's step need not have a name."""
    return config if config.name else config.put(("metadata", "name"), "policy")


def _judged(item: Resource, gate: PolicyEvaluator, ranges: Sequence[Resource]) -> Iterator[Finding]:
    """The server would take a workload whose pods it denies, so that is only a warning."""
    request = gate.request(item)
    if not item.is_a("Pod"):
        yield from gate.findings(request)
    if pods.template(item) is None:
        return
    in_force = [one for one in ranges if one.namespace in ("", request.item.namespace)]
    made = request.item if item.is_a("Pod") else controllers.pod_of(request.item)
    for found in gate.findings(gate.request(pod.with_defaults(made, in_force))):
        located = found._replace(place=item.place(), resource=item.ref)
        if item.is_a("Pod") or found.rule is not rules.POLICY_DENIED or not has_errors([found]):
            yield located
        else:
            message = f"its pods would not start: {found.message}"
            yield located._replace(rule=rules.PODS_DENIED, severity="warning", message=message)
