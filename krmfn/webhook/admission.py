"""Mutates and validates an admission request with the engine's functions."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, has_errors
from krmfn.files.tree import DiskTree
from krmfn.functions import registry, sidecar
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.admission.request import AdmissionRequest
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Resource
from krmfn.kube.target import Target
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.repo.platform_config import PlatformConfig
from krmfn.webhook import EXEMPT, conflicts
from krmfn.webhook.members import MemberRules
from krmfn.webhook.namespaces import Namespaces
from krmfn.webhook.owners import Owners
from krmfn.webhook.review import Request

TRUSTED = (
    "system:masters",
    "kubeadm:cluster-admins",
    "system:kube-controller-manager",
    "system:serviceaccounts:kube-system",
    "system:serviceaccounts:argocd",
)

# In a file these mean "do not deploy". In a request they would only be a way around the rules.
_LOCAL_ANNOTATIONS = (krm_annotations.LOCAL_CONFIG, *krm_annotations.FUNCTION)
_IGNORED_RULES = (rules.NO_MATCH, rules.UNKNOWN_KIND, rules.SOURCE_NOT_PINNED)
_MAX_KCL_PROCESSES = 4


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
        settings = config.repo.settings
        self._kcl_context = RunContext("files", DiskTree(), settings, is_config_from_input=True)
        self._client, self._configs, self._namespace = client, configs, namespace
        self._exempt = {*EXEMPT, namespace}
        self._trusted = (*TRUSTED, f"system:serviceaccounts:{namespace}", *trusted)
        self._stop, self._slots = threading.Event(), threading.Semaphore(_MAX_KCL_PROCESSES)
        self._namespaces = Namespaces(client, self._stop)
        self._rules = MemberRules(client, self._namespaces, self._slots)
        self._programs: Informer | None = None
        self.refresh()

    def refresh(self) -> None:
        """Reloads the config, and watches Members and KCLRuns once their CRDs are installed."""
        self._namespaces.refresh()
        self._programs = self._programs or self._informer(kinds.api_version_of("KCLRun"), "KCLRun")
        self.config = self.config.refreshed()

    def mutate(self, request: Request) -> tuple[list[Data], list[Finding]]:
        """Returns a JSON patch. Assertions wait for `validate`: a later webhook may fix them."""
        if (submitted := self._to_mutate(request)) is None:
            return [], []
        _, kept, findings = self._mutation(request, submitted)
        return rfc6902.between(submitted.data, kept.data) if kept is not submitted else [], findings

    def validate(self, request: Request) -> list[Finding]:
        findings = self._findings(request)
        submitted = self._to_mutate(request) if has_errors(findings) else None
        if submitted and not submitted.is_a("Pod"):
            mutated, kept, _ = self._mutation(request, submitted)
            whole = conflicts.with_deferred(request, submitted, mutated, kept)
            if whole is not submitted:
                return self._findings(request._replace(new=whole))
        return findings

    def _to_mutate(self, request: Request) -> Resource | None:
        new = request.new
        if new is None or request.subresource or _is_config(new) or self._is_exempt(request):
            return None
        return None if _only_removes_finalizers(request) else _without_local_annotations(new)

    def _mutation(
        self, request: Request, submitted: Resource
    ) -> tuple[Resource, Resource, list[Finding]]:
        """Returns the mutated object, as much of it as its controller accepts, and findings."""
        owners = Owners(self._client, request.namespace)
        parents = owners.controlling_workloads(submitted)
        mutated, findings = self._run_mutators(request, submitted, parents)
        if mutated is submitted:
            return submitted, submitted, findings

        def mutate_other(item: Resource, parents: Iterable[Resource]) -> Resource:
            creation = request._replace(operation="CREATE", new=item, old=None)
            return self._run_mutators(creation, item, parents)[0]

        kept = conflicts.revert_conflicts(request, submitted, mutated, owners, mutate_other)
        return mutated, kept, findings

    def _run_mutators(
        self, request: Request, item: Resource, parents: Iterable[Resource]
    ) -> tuple[Resource, list[Finding]]:
        """`parents` is read only if a new pod may get a sidecar that targets its workload."""
        findings: list[Finding] = []
        workloads = cache(lambda: list(parents))
        for prepared in self._functions("mutate"):
            is_inherited = (
                request.old is None
                and sidecar.is_missing(prepared, item)
                and any(map(Target(prepared.spec["target"]).selects, workloads()))
            )
            function = sidecar.untargeted(prepared) if is_inherited else prepared
            answer = self._run(function, item, request)
            item = next((new for new in answer.items if new.original is item.original), item)
            findings += answer.results
        return item, [finding for finding in findings if finding.rule is not rules.KCL_ASSERTION]

    def _findings(self, request: Request) -> list[Finding]:
        if self._is_exempt(request):
            return []
        new = request.new
        if request.is_by(self._trusted):
            findings = self._rules.advise(request, self.config)
        else:
            submitted = request._replace(new=new and _without_local_annotations(new))
            findings = self._rules.check(submitted, self.config)
        if new is None or not request.is_of_the_spec or _only_removes_finalizers(request):
            return findings
        if request.old and _is_config(new) and request.old.data.get("spec") == new.data.get("spec"):
            return findings
        if kinds.is_a(new, "Member"):
            config = self.config
            conflicting = self._namespaces.conflicts(new, request.old, config.cluster)
            return [*config.evaluate(new, self._namespace)[1], *conflicting]
        if kinds.is_a(new, "KCLRun"):
            return self._try_program(new, request)
        item = _without_local_annotations(new)
        for prepared in self._functions("validate"):
            findings += self._run(prepared, item, request).results
        return findings

    def _try_program(self, program: Resource, request: Request) -> list[Finding]:
        """Tries a KCLRun on no objects, because one that cannot run would deny every request.

        Anyone who reaches the port can send one, so until it is stored it is always confined.
        """
        settings = self._kcl_context.settings._replace(trusts_kcl=False)
        context = self._kcl_context._replace(settings=settings)
        trial = ResourceList([], _without_server_metadata(program), "validate", context=context)
        ignored = [rules.KCL_ASSERTION]
        if not self._kcl_context.confines_kcl:
            ignored += (rules.KCL_CONFINED, rules.SOURCE_UNAVAILABLE)
        results = self._run(trial, None, request).results
        return [finding for finding in results if finding.rule not in ignored]

    def _functions(self, mode: kinds.Mode) -> Iterator[ResourceList]:
        """Yields the functions of --config, and then the cluster's KCLRuns in order of name."""
        yield from (prepared for prepared in self._configs if prepared.mode == mode)
        stored = self._programs.all() if self._programs else []
        for program in sorted(stored, key=lambda item: item.name):
            if not program.namespace:
                config = _without_server_metadata(program)
                yield ResourceList([], config, mode, context=self._kcl_context)

    def _run(self, prepared: ResourceList, item: Resource | None, request: Request) -> ResourceList:
        old, namespace = request.old.data if request.old else None, self._namespace_of(request)
        admission = AdmissionRequest(
            request.operation, old, request.user, namespace, request.subresource
        )
        context = prepared.context._replace(folder=self.config.root, admission=admission)
        resource_list = prepared._replace(items=[item] if item else [], context=context)
        is_kcl = kinds.is_a(resource_list.spec.resource, "KCLRun")
        try:
            with self._slots if is_kcl else nullcontext():
                answer = registry.call(resource_list)
        except InputError as error:
            answer = resource_list.answer(resource_list.items, error.findings)
        results = (finding for finding in answer.results if finding.rule not in _IGNORED_RULES)
        return answer._replace(results=tuple(results))

    def _namespace_of(self, request: Request) -> Resource | None:
        is_inside = request.namespace and not request.item.is_a("Namespace")
        return self._namespaces.get(request.namespace) if is_inside else None

    def _is_exempt(self, request: Request) -> bool:
        item = request.item
        name = item.name if item.is_a("Namespace") else request.namespace
        return name in self._exempt or request.operation == "CONNECT"

    def _informer(self, api_version: str, name: str) -> Informer | None:
        kind = self._client.kind(api_version, name)
        return kind and Informer(self._client, kind, self._stop)


def _is_config(item: Resource) -> bool:
    """No function sees these, so that a broken one cannot block its own repair."""
    return kinds.is_a(item, "KCLRun") or kinds.is_a(item, "Member")


def _only_removes_finalizers(request: Request) -> bool:
    """An object that breaks a newer rule must still be able to lose its finalizers."""
    old, new = request.old, request.new
    if not (old and new):
        return False
    return ownership.is_terminating(old) and old.data.get("spec") == new.data.get("spec")


def _without_server_metadata(stored: Resource) -> Resource:
    metadata = {"name": stored.name, "annotations": stored.annotations}
    return Resource({**stored.data, "metadata": metadata})


def _without_local_annotations(item: Resource) -> Resource:
    if item.annotations.keys().isdisjoint(_LOCAL_ANNOTATIONS):
        return item
    kept = {key: text for key, text in item.annotations.items() if key not in _LOCAL_ANNOTATIONS}
    return Resource(item.put(("metadata", "annotations"), kept).data)
