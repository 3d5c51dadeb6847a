"""ValidatingAdmissionPolicy as a config, so one file checks the pull request and the cluster."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, has_errors
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import pods, updates
from krmfn.kube.admission import derived, pod
from krmfn.kube.admission.policy_evaluator import PolicyEvaluator, is_binding, is_policy
from krmfn.kube.before import Before
from krmfn.kube.checks import objects
from krmfn.kube.checks.admission.expressions import NOT_COMPILED
from krmfn.kube.krm_annotations import is_deployable, stripped
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource


def admission_policy(resource_list: ResourceList) -> ResourceList:
    evaluator, items = _evaluator_for(resource_list), resource_list.items
    if sent := resource_list.context.admission:
        # In the webhook, the API server creates the pods and sets their defaults.
        requests = (evaluator.webhook_request(item, sent) for item in items)
        findings = [finding for request in requests for finding in evaluator.findings(request)]
        return resource_list.answer(items, findings)
    before = resource_list.context.before
    findings = [] if before else list(_never_on_create(resource_list))
    ranges = [item for item in items if item.is_a("LimitRange")]
    for item in filter(is_deployable, items):
        findings += _apply(stripped(item), before, evaluator, ranges)
    for item in filter(is_deployable, before.removed if before else ()):
        findings += evaluator.findings(evaluator.delete_request(stripped(item)))
    return resource_list.answer(items, findings)


def _evaluator_for(resource_list: ResourceList) -> PolicyEvaluator:
    """The items may hold params and Namespaces. Only the config's file may bind the policy."""
    config, context = resource_list.spec.resource, resource_list.context
    if not config.name:  # A Pipeline's step need not have a name.
        config = config.put(("metadata", "name"), "policy")
    in_config = [config, *resource_list.beside]
    parts = (stripped(item) for item in in_config if _is_policy_or_binding(item))
    findings = [finding for item in parts for finding in objects.check(item, context.api)]
    if has_errors(findings):
        raise InputError(*map(_as_unusable, findings))
    evaluator, before = PolicyEvaluator(resource_list.api), context.before or Before(())
    namespaces = map(namespace_of, (*resource_list.items, *before.removed))
    stored = context.api.state.around(("default", *namespaces)) if context.api.state else ()
    for item in filterfalse(_is_policy_or_binding, (*stored, *before.objects)):
        evaluator.add(item)
    for item in before.removed:
        if not item.is_a("Namespace"):  # It outlives what is in it.
            evaluator.remove(item)
    for item in (*filterfalse(_is_policy_or_binding, resource_list.items), *in_config):
        evaluator.add(item)
    evaluator.bind_unbound_policies(resource_list.beside)
    return evaluator


def _is_policy_or_binding(item: Resource) -> bool:
    return is_policy(item) or is_binding(item)


def _as_unusable(finding: Finding) -> Finding:
    is_uncompiled = finding.cause == NOT_COMPILED
    return finding._replace(rule=rules.POLICY_NOT_EVALUATED) if is_uncompiled else finding


def _never_on_create(resource_list: ResourceList) -> Iterator[Finding]:
    for policy in filter(is_policy, (resource_list.spec.resource, *resource_list.beside)):
        matched = policy.at("spec", "matchConstraints", "resourceRules")
        if not any({"CREATE", "*"} & set(rule["operations"].texts) for rule in matched):
            message = f"the policy {policy.name} is only for changes, and checks no file"
            fix = "name the earlier files with --before"
            finding = matched.breaks(rules.POLICY_NOT_EVALUATED, message, fix)
            yield finding._replace(severity="warning")


def _apply(
    item: Resource, before: Before | None, evaluator: PolicyEvaluator, ranges: Sequence[Resource]
) -> Iterator[Finding]:
    creation = evaluator.request(item)
    ranges = [limits for limits in ranges if limits.namespace in ("", creation.namespace)]

    def as_sent(manifest: Resource) -> Resource:
        placed = evaluator.request(stripped(manifest)).item
        return placed.edited(pod.with_defaults(placed, ranges).data) if item.is_a("Pod") else placed

    if before and (old := before.of(item, creation.api)):
        new, earlier = as_sent(item), as_sent(old)
        if same(new.data, earlier.data):
            return  # There is nothing to send.
        update = updates.apply(new, earlier, creation.api, server_side=before.is_server_side(old))
        yield from evaluator.findings(evaluator.update_request(update))
    else:
        yield from evaluator.findings(evaluator.request(as_sent(item)))
    if not item.is_a("Pod") and pods.template(item) is not None:
        yield from _start_pod(item, evaluator, ranges)


def _start_pod(
    workload: Resource, evaluator: PolicyEvaluator, ranges: Sequence[Resource]
) -> Iterator[Finding]:
    """The API server accepts a workload whose pods it would deny, so that is only a warning."""
    started = pod.with_defaults(derived.pod_of(evaluator.request(workload).item), ranges)
    for finding in evaluator.findings(evaluator.request(started)):
        located = finding._replace(place=workload.place(), resource=workload.ref)
        if finding.rule is rules.POLICY_DENIED and finding.severity == "error":
            message = f"its pods would not start: {finding.message}"
            yield located._replace(rule=rules.PODS_DENIED, severity="warning", message=message)
        else:
            yield located
