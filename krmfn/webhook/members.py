"""Checks what happens in a member's namespace against the guards, rules and policies."""

import threading
from contextlib import nullcontext

from krmfn.core.findings import Finding
from krmfn.engine.evaluate import evaluate_live
from krmfn.kube.admission.request import NEEDS_CLUSTER
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import labels
from krmfn.tenancy.guards import overreach
from krmfn.tenancy.isolation import network_policies
from krmfn.tenancy.isolation.namespace import PLAIN
from krmfn.tenancy.templates.template import GUARDS
from krmfn.tenancy.tenant import Tenant
from krmfn.webhook import ceilings, guards
from krmfn.webhook.namespaces import Namespaces
from krmfn.webhook.review import Request


class MemberRules:
    """`slots` limits how many policies run at once."""

    def __init__(self, client: Client, namespaces: Namespaces, slots: threading.Semaphore) -> None:
        self._client, self._namespaces, self._slots = client, namespaces, slots

    def check(self, request: Request, config: PlatformConfig) -> list[Finding]:
        """For a request of a user who is not trusted."""
        item = request.item
        if (namespace := self._members_namespace(request)) is None:
            return list(guards.joining(request))
        findings = self._above_ceilings(request, namespace, config)
        if (item.group, item.kind) in guards.KINDS:
            findings += guards.breaches(request, namespace, self._client)
        subjects = [request.new] if request.new and request.is_of_the_spec else []
        findings += self._overreach(request, namespace, config) if subjects else ()
        has_policies = bool(subjects and config.platform.spec["policies"])
        present = self._guards_in(namespace) if has_policies else []
        objects = [*(other for other in present if other.identity != item.identity), *subjects]
        with self._slots if has_policies else nullcontext():
            tenant, policies = _tenant(namespace, objects), config.policies if subjects else ()
            findings = evaluate_live(tenant, subjects, config.platform, policies, findings)
        # No later check follows this one, so what a policy leaves in doubt is denied.
        return [
            finding._replace(severity="error") if finding.cause == NEEDS_CLUSTER else finding
            for finding in findings
        ]

    def advise(self, request: Request, config: PlatformConfig) -> list[Finding]:
        """Only warns a trusted user, who may be moving a quota from one namespace to another."""
        is_quota = request.item.is_a("ResourceQuota")
        if not (is_quota and (namespace := self._members_namespace(request))):
            return []
        above = self._above_ceilings(request, namespace, config)
        findings = evaluate_live(_tenant(namespace, []), (), config.platform, (), above)
        return [one._replace(severity="warning") for one in findings if one.severity != "info"]

    def _members_namespace(self, request: Request) -> Resource | None:
        if request.item.is_a("Namespace"):
            namespace = request.old
        else:
            namespace = self._namespaces.get(request.namespace) if request.namespace else None
        return namespace if namespace and labels.member_of(namespace) else None

    def _above_ceilings(
        self, request: Request, namespace: Resource, config: PlatformConfig
    ) -> list[Finding]:
        old, new, member = request.old, request.new, labels.member_of(namespace) or ""
        if not (old and new and new.is_a("ResourceQuota")):
            return []
        namespaces, platform = self._namespaces.of(member), config.platform.for_member(member)
        return list(ceilings.breaches(old, new, namespaces, platform, self._client))

    def _overreach(
        self, request: Request, namespace: Resource, config: PlatformConfig
    ) -> list[Finding]:
        """What the stored object has already is not blamed on whoever updates it."""
        around = [] if request.item.is_a("Namespace") else [namespace]
        old = request.old
        if network_policies.is_policy(request.item):
            kind = (GUARDS["NetworkPolicy"], "NetworkPolicy")
            around += self._client.all_of(*kind, namespace.name, labels.MEMBER)
            # In the baseline, a member's own policy would count as one that it must not change.
            old = old if old and labels.member_of(old) else None
        before = [*around, old] if old else around
        tenant = _tenant(namespace, [*around, request.item])._replace(baseline=before)
        siblings = [live.name for live in self._namespaces.of(tenant.member)]
        findings = overreach(tenant, config.platform.for_member(tenant.member), KubeAPI(), siblings)
        # The live Namespace does not say which of its labels are the template's.
        return [finding for finding in findings if finding.cause != PLAIN]

    def _guards_in(self, namespace: Resource) -> list[Resource]:
        """A policy sees them in `build` too, where a LimitRange gives pods their defaults."""
        objects = [namespace]
        for kind, version in GUARDS.items():
            objects += self._client.all_of(version, kind, namespace.name)
        return objects


def _tenant(namespace: Resource, objects: list[Resource]) -> Tenant:
    name, request = namespace.at("metadata", "name"), labels.recorded_request(namespace)
    return Tenant(namespace.name, name, objects, None, request=request)
