"""The pods stay isolated, and no rule lets more through than the template and `allow` do."""

import json
from collections.abc import Iterator
from itertools import product

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.entries import LABELS
from krmfn.kube.network import samples, widening
from krmfn.kube.network.policy import (
    EGRESS,
    GROUP,
    INGRESS,
    NAMESPACE_NAME,
    Direction,
    NetworkPolicy,
    TrafficRule,
    parse_policies,
    peers_of,
    rules_of,
)
from krmfn.tenancy.guards.comparison import GuardDiff, counterpart

_KIND = "NetworkPolicy"


def breaches(objects: GuardDiff) -> Iterator[Finding]:
    yield from _labels_that_grant_access(objects)
    if objects.is_untouched(_KIND, GROUP):
        return
    yield from lost_isolation(objects)
    in_template = parse_policies(objects.in_template(_KIND, GROUP))
    for direction, guard_rule in ((INGRESS, rules.INGRESS_OPENED), (EGRESS, rules.EGRESS_OPENED)):
        guards = [policy for policy in in_template if direction in policy.rules]
        given = {_as_written(guard, rule) for guard in guards for rule in guard.rules[direction]}
        for policy in parse_policies(objects.rendered(_KIND, GROUP)) if guards else ():
            for rule in policy.rules.get(direction, ()):
                if _as_written(policy, rule) in given:
                    continue
                for peer in widening.peers_beyond_guards(policy, rule, direction, guards):
                    whom = json.dumps(peer.field.value) if peer else "anywhere"
                    message = (
                        f"this rule allows {direction.rules} {direction.peers} {whom}, which the "
                        "template does not"
                    )
                    yield (peer or rule).field.breaks(guard_rule, message)


def _as_written(policy: NetworkPolicy, rule: TrafficRule) -> object:
    """Two rules that are written alike, for the same pods, allow the same."""
    return policy.resource.namespace, policy.pods, repr(rule.field.value)


def lost_isolation(objects: GuardDiff) -> Iterator[Finding]:
    for guard in parse_policies(objects.in_template(_KIND, GROUP)):
        for direction in guard.rules:
            yield from _isolation(guard, direction, objects)


def _isolation(guard: NetworkPolicy, direction: Direction, objects: GuardDiff) -> Iterator[Finding]:
    in_force = objects.in_force(_KIND, GROUP)
    selectors = [policy.pods for policy in parse_policies(in_force) if direction in policy.rules]
    guarded = filter(guard.pods.selects, samples.label_sets([guard.pods, *selectors]))
    if all(any(selector.selects(labels) for selector in selectors) for labels in guarded):
        return
    actual = counterpart(guard.resource, in_force)
    if actual is None:
        yield objects.removed(guard.resource, rules.ISOLATION_REMOVED)
    elif direction in NetworkPolicy(actual).rules:
        message = "the NetworkPolicy's podSelector is narrowed, which leaves the other pods open"
        yield actual.at("spec", "podSelector").breaks(rules.ISOLATION_REMOVED, message)
    else:
        message = f"{direction.type} is gone from the NetworkPolicy's policyTypes"
        yield actual.at("spec", "policyTypes").breaks(rules.ISOLATION_REMOVED, message)


def _labels_that_grant_access(objects: GuardDiff) -> Iterator[Finding]:
    """If the template lets in namespaces with some label, whoever takes it enters all members."""
    for before, after in product(objects.in_template("Namespace"), objects.in_force("Namespace")):
        if after.labels == before.labels:
            continue
        old, new = (item.labels | {NAMESPACE_NAME: objects.name} for item in (before, after))
        for peer in peers_of(rules_of(parse_policies(objects.in_template(_KIND, GROUP)), INGRESS)):
            if peer.namespaces.selects(new) and not peer.namespaces.selects(old):
                requirements = peer.namespaces.requirements
                key = next(wanted.key for wanted in requirements if not wanted.holds_for(old))
                message = (
                    f"the template lets namespaces in by the label {key}, so this opens every "
                    f"other member to {objects.name}"
                )
                fix = "leave the label to the platform"
                yield after.at(*LABELS, key).breaks(rules.INGRESS_OPENED, message, fix)
