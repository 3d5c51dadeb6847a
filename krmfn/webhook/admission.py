"""Decides a request with the functions of the engine."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, has_errors
from krmfn.engine.evaluate import evaluate_live
from krmfn.files.tree import DiskTree
from krmfn.functions import registry, sidecar
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.admission.matching import AdmissionRequest
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Resource
from krmfn.kube.target import Target
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import labels
from krmfn.tenancy.template import GUARDS
from krmfn.tenancy.tenant import Tenant
from krmfn.webhook import EXEMPT, guards, reconciled
from krmfn.webhook.owners import Owners
from krmfn.webhook.review import Request

TRUSTED = (
    "system:masters",
    "kubeadm:cluster-admins",
    "system:kube-controller-manager",
    "system:serviceaccounts:kube-system",
    "system:serviceaccounts:argocd",
)

# These say "not for the cluster" in a file. In a request they would only be a way past the rules.
_LOCAL_ANNOTATIONS = (krm_annotations.LOCAL_CONFIG, *krm_annotations.FUNCTION)
_IGNORED_RULES = (rules.NO_MATCH, rules.UNKNOWN_KIND, rules.SOURCE_NOT_PINNED)
_PROGRAMS_AT_ONCE = 4  # Each has a process of its own.


class Admission:
    def __init__(
        self,
        client: Client,
        config: PlatformConfig,
        configs: Sequence[ResourceList],
        namespace: str,
        trusted: Sequence[str],
    ) -> None:
        self.config = config
        self._stored = RunContext(
            "files", DiskTree(), config.repo.settings, is_config_from_input=True
        )
        self._client, self._configs, self._namespace = client, configs, namespace
        self._exempt = {*EXEMPT, namespace}
        self._trusted = (*TRUSTED, f"system:serviceaccounts:{namespace}", *trusted)
        self._stop, self._slots = threading.Event(), threading.Semaphore(_PROGRAMS_AT_ONCE)
        self._namespaces = self._informer("v1", "Namespace")
        self._programs: Informer | None = None
        self.refresh()

    def refresh(self) -> None:
        """The definition of KCLRun may come later."""
        self._programs = self._programs or self._informer(kinds.api_version_of("KCLRun"), "KCLRun")
        self.config = self.config.refreshed()

    def mutate(self, request: Request) -> tuple[list[Data], list[Finding]]:
        """What a KCLRun asserts is left to `validate`, for a later webhook may still mend it."""
        if (asked := self._to_mutate(request)) is None:
            return [], []
        _, kept, findings = self._mutation(request, asked)
        return rfc6902.between(asked.data, kept.data) if kept is not asked else [], findings

    def validate(self, request: Request) -> list[Finding]:
        findings = self._findings(request)
        if has_errors(findings) and (asked := self._to_mutate(request)) and not asked.is_a("Pod"):
            mutated, kept, _ = self._mutation(request, asked)
            if (whole := reconciled.with_deferred(request, asked, mutated, kept)) is not asked:
                return self._findings(request._replace(new=whole))
        return findings

    def _to_mutate(self, request: Request) -> Resource | None:
        new = request.new
        is_spared = (
            self._is_exempt(request) or request.subresource or _only_removes_finalizers(request)
        )
        return (
            None if new is None or is_spared or _is_config(new) else _without_local_annotations(new)
        )

    def _mutation(
        self, request: Request, asked: Resource
    ) -> tuple[Resource, Resource, list[Finding]]:
        """What the functions make of it, and as much of that as its controller can bear."""
        owners = Owners(self._client, request.namespace)
        mutated, findings = self._mutated(request, asked, owners.workloads_above(asked))
        if mutated is asked:
            return asked, asked, findings

        def other(item: Resource, above: Iterable[Resource]) -> Resource:
            made = request._replace(operation="CREATE", new=item, old=None)
            return self._mutated(made, item, above)[0]

        kept = reconciled.without_conflicts(request, asked, mutated, owners, other)
        return mutated, kept, findings

    def _mutated(
        self, request: Request, item: Resource, above: Iterable[Resource]
    ) -> tuple[Resource, list[Finding]]:
        """`above` is read only if a new pod may get a sidecar that is meant for its workload."""
        findings: list[Finding] = []
        workloads = cache(lambda: list(above))
        for prepared in self._functions("mutate"):
            is_inherited = (
                request.old is None
                and sidecar.is_missing(prepared, item)
                and any(map(Target(prepared.spec["target"]).selects, workloads()))
            )
            function = sidecar.untargeted(prepared) if is_inherited else prepared
            answer = self._run(function, item, request)
            item = next((one for one in answer.items if one.original is item.original), item)
            findings += (one for one in answer.results if one.rule is not rules.KCL_ASSERTION)
        return item, findings

    def _findings(self, request: Request) -> list[Finding]:
        if self._is_exempt(request):
            return []
        findings = self._platform_findings(request)
        new = request.new
        if (
            new is None
            or request.subresource not in ("", "ephemeralcontainers")
            or _only_removes_finalizers(request)
        ):
            return findings
        if request.old and _is_config(new) and request.old.data.get("spec") == new.data.get("spec"):
            return findings
        if kinds.is_a(new, "Member"):
            return self.config.evaluate(new, self._namespace)[1]
        if kinds.is_a(new, "KCLRun"):
            return self._try_program(new, request)
        item = _without_local_annotations(new)
        for prepared in self._functions("validate"):
            findings += self._run(prepared, item, request).results
        return findings

    def _try_program(self, program: Resource, request: Request) -> list[Finding]:
        """One that cannot run would deny everything.

        Anyone who reaches the port can send one, so until it is stored it is always confined.
        """
        settings = self._stored.settings._replace(trusts_kcl=False)
        trial = ResourceList(
            [], _bare(program), "validate", context=self._stored._replace(settings=settings)
        )
        excused = [rules.KCL_ASSERTION]
        if not self._stored.confines_kcl:
            excused += (rules.KCL_CONFINED, rules.SOURCE_UNAVAILABLE)
        results = self._run(trial, None, request).results
        return [finding for finding in results if finding.rule not in excused]

    def _platform_findings(self, request: Request) -> list[Finding]:
        """Checks what a member does in its namespace against the guards, rules and policies."""
        item, config = request.item, self.config
        if request.is_by(self._trusted):
            return []
        namespace = request.old if item.is_a("Namespace") else self._namespace_of(request)
        if namespace is None or not labels.member_of(namespace):
            return []
        new = request.new and _without_local_annotations(request.new)
        findings: list[Finding] = []
        if (item.group, item.kind) in guards.KINDS:
            findings += guards.breaches(request._replace(new=new), namespace, self._client)
        subjects = [new] if new and request.subresource in ("", "ephemeralcontainers") else []
        has_policies = bool(subjects and config.platform.spec["policies"])
        around = self._guards_in(namespace) if has_policies else []
        objects = [*(other for other in around if other.identity != item.identity), *subjects]
        tenant = Tenant(namespace.name, namespace.at("metadata", "name"), objects, None)
        with self._slots if has_policies else nullcontext():
            return evaluate_live(
                tenant, subjects, config.platform, config.policies if subjects else (), findings
            )

    def _guards_in(self, namespace: Resource) -> list[Resource]:
        """A policy sees them in `build` too, where a LimitRange gives pods their defaults."""
        lists = (
            self._client.all_of(version, kind, namespace.name) for kind, version in GUARDS.items()
        )
        return [namespace, *(item for items in lists for item in items)]

    def _functions(self, mode: kinds.Mode) -> Iterator[ResourceList]:
        """Those of the command line, and then the cluster's KCLRuns by name."""
        yield from (prepared for prepared in self._configs if prepared.mode == mode)
        stored = self._programs.all() if self._programs else []
        for program in sorted(
            (one for one in stored if not one.namespace), key=lambda one: one.name
        ):
            yield ResourceList([], _bare(program), mode, context=self._stored)

    def _run(self, prepared: ResourceList, item: Resource | None, request: Request) -> ResourceList:
        admission = AdmissionRequest(
            request.operation,
            request.old.data if request.old else None,
            request.user,
            self._namespace_of(request),
        )
        context = prepared.context._replace(folder=self.config.root, admission=admission)
        resource_list = prepared._replace(items=[item] if item else [], context=context)
        try:
            with (
                self._slots if kinds.is_a(resource_list.spec.resource, "KCLRun") else nullcontext()
            ):
                answer = registry.call(resource_list)
        except InputError as error:
            answer = resource_list.answer(resource_list.items, error.findings)
        results = (finding for finding in answer.results if finding.rule not in _IGNORED_RULES)
        return answer._replace(results=tuple(results))

    def _namespace_of(self, request: Request) -> Resource | None:
        """A namespace can be so new that the watch has yet to bring it."""
        if not request.namespace or request.item.is_a("Namespace"):
            return None
        cached = self._namespaces and self._namespaces.get(request.namespace)
        return cached or self._client.read(ownership.namespace_named(request.namespace))

    def _is_exempt(self, request: Request) -> bool:
        item = request.item
        name = item.name if item.is_a("Namespace") else request.namespace
        return name in self._exempt or request.operation == "CONNECT"

    def _informer(self, api_version: str, name: str) -> Informer | None:
        kind = self._client.kind(api_version, name)
        return kind and Informer(self._client, kind, self._stop)


def _is_config(item: Resource) -> bool:
    """No function sees these, so that none can prevent its own repair."""
    return kinds.is_a(item, "KCLRun") or kinds.is_a(item, "Member")


def _only_removes_finalizers(request: Request) -> bool:
    """An object that breaks a newer rule must still be able to lose its finalizers."""
    old, new = request.old, request.new
    return bool(
        old
        and new
        and ownership.is_terminating(old)
        and old.data.get("spec") == new.data.get("spec")
    )


def _bare(stored: Resource) -> Resource:
    metadata = {"name": stored.name, "annotations": stored.annotations}
    return Resource({**stored.data, "metadata": metadata})


def _without_local_annotations(item: Resource) -> Resource:
    if item.annotations.keys().isdisjoint(_LOCAL_ANNOTATIONS):
        return item
    kept = {key: text for key, text in item.annotations.items() if key not in _LOCAL_ANNOTATIONS}
    return Resource(item.put(("metadata", "annotations"), kept).data)
