"""ValidatingAdmissionPolicy as a config, so one file checks the pull request and the cluster."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse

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
    evaluator, items = _evaluator_for(resource_list), resource_list.items
    findings: list[Finding] = []
    if admission := resource_list.context.admission:
        # In the webhook, the API server creates the pods and sets their defaults.
        for item in items:
            findings += evaluator.findings(evaluator.request(item)._replace(**admission._asdict()))
    else:
        findings += _never_on_create(resource_list)
        ranges = [item for item in items if item.is_a("LimitRange")]
        for item in filter(krm_annotations.is_deployable, items):
            findings += _evaluate(item, evaluator, ranges)
    return resource_list.answer(items, findings)


def _evaluator_for(resource_list: ResourceList) -> PolicyEvaluator:
    """The items may hold params and Namespaces. Only the config's file may bind the policy."""
    config, api = resource_list.spec.resource, resource_list.context.api
    if not config.name:  # A Pipeline's step need not have a name.
        config = config.put(("metadata", "name"), "policy")
    in_config = [config, *resource_list.beside]
    parts = (krm_annotations.stripped(item) for item in in_config if _is_policy_or_binding(item))
    findings = [finding for item in parts for finding in objects.check(item, api)]
    if has_errors(findings):
        raise InputError(*findings)
    evaluator = PolicyEvaluator(resource_list.api)
    for item in (*filterfalse(_is_policy_or_binding, resource_list.items), *in_config):
        evaluator.add(item)
    evaluator.bind_unbound_policies(resource_list.beside)
    if unsupported := evaluator.unsupported():
        raise InputError(*unsupported)
    return evaluator


def _is_policy_or_binding(item: Resource) -> bool:
    return is_policy(item) or is_binding(item)


def _never_on_create(resource_list: ResourceList) -> Iterator[Finding]:
    for policy in filter(is_policy, (resource_list.spec.resource, *resource_list.beside)):
        matched = policy.at("spec", "matchConstraints", "resourceRules")
        if not any({"CREATE", "*"} & set(rule["operations"].texts) for rule in matched):
            message = f"the policy {policy.name} is only for changes, and checks no file"
            finding = matched.breaks(rules.POLICY_NOT_EVALUATED, message, "leave it to the cluster")
            yield finding._replace(severity="warning")


def _evaluate(
    item: Resource, evaluator: PolicyEvaluator, ranges: Sequence[Resource]
) -> Iterator[Finding]:
    """The API server accepts a workload whose pods it would deny, so that is only a warning."""
    request = evaluator.request(item)
    if not item.is_a("Pod"):
        yield from evaluator.findings(request)
    if pods.template(item) is None:
        return
    ranges = [limits for limits in ranges if limits.namespace in ("", request.item.namespace)]
    created = request.item if item.is_a("Pod") else controllers.pod_of(request.item)
    for finding in evaluator.findings(evaluator.request(pod.with_defaults(created, ranges))):
        located = finding._replace(place=item.place(), resource=item.ref)
        if item.is_a("Pod") or finding.rule is not rules.POLICY_DENIED or not has_errors([finding]):
            yield located
        else:
            message = f"its pods would not start: {finding.message}"
            yield located._replace(rule=rules.PODS_DENIED, severity="warning", message=message)
