"""Decides a request with the functions of the engine."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, refused
from krmfn.functions import registry, sidecar
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.admission.matching import AdmissionRequest
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Resource
from krmfn.kube.target import Target
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.repo.mounted import PlatformConfig
from krmfn.tenancy import exceptions, judge, labels
from krmfn.tenancy.context import Reach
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
_EXCUSES = (krm_annotations.LOCAL_CONFIG, *krm_annotations.FUNCTION)
_OF_NO_INTEREST = (rules.NO_MATCH.id, rules.UNKNOWN_KIND.id, "source-not-pinned")
_PROGRAMS_AT_ONCE = 4  # Each has a process of its own.


class Admission:
    def __init__(
        self,
        client: Client,
        mounted: PlatformConfig,
        configs: Sequence[ResourceList],
        namespace: str,
        trusted: Sequence[str],
        *,
        trusts_kcl: bool | None = None,
    ) -> None:
        self.mounted = mounted
        self._stored = Reach("files", is_input=True, trusts_kcl=trusts_kcl)
        self._client, self._configs, self._namespace = client, configs, namespace
        self._exempt = {*EXEMPT, namespace}
        self._trusted = (*TRUSTED, f"system:serviceaccounts:{namespace}", *trusted)
        self._stop, self._slots = threading.Event(), threading.Semaphore(_PROGRAMS_AT_ONCE)
        self._namespaces = self._mirror("v1", "Namespace")
        self._programs: Informer | None = None
        self.refresh()

    def refresh(self) -> None:
        """The definition of KCLRun may come later."""
        self._programs = self._programs or self._mirror(kinds.api_version_of("KCLRun"), "KCLRun")
        self.mounted = self.mounted.refreshed()

    def mutate(self, request: Request) -> tuple[list[Data], list[Finding]]:
        """What a KCLRun asserts is left to `validate`, for a later webhook may still mend it."""
        if (asked := self._to_mutate(request)) is None:
            return [], []
        _, kept, findings = self._mutation(request, asked)
        return rfc6902.between(asked.data, kept.data) if kept is not asked else [], findings

    def validate(self, request: Request) -> list[Finding]:
        findings = self._findings(request)
        if refused(findings) and (asked := self._to_mutate(request)) and not asked.is_a("Pod"):
            mutated, kept, _ = self._mutation(request, asked)
            if (whole := reconciled.with_deferred(request, asked, mutated, kept)) is not asked:
                return self._findings(request._replace(new=whole))
        return findings

    def _to_mutate(self, request: Request) -> Resource | None:
        new = request.new
        is_spared = self._is_exempt(request) or request.subresource or _only_lets_go(request)
        return None if new is None or is_spared or _is_config(new) else _as_judged(new)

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
            findings += (one for one in answer.results if one.rule.id != "kcl-assertion")
        return item, findings

    def _findings(self, request: Request) -> list[Finding]:
        if self._is_exempt(request):
            return []
        findings = list(self._by_the_platform(request))
        new = request.new
        if (
            new is None
            or request.subresource not in ("", "ephemeralcontainers")
            or _only_lets_go(request)
        ):
            return findings
        if request.old and _is_config(new) and request.old.data.get("spec") == new.data.get("spec"):
            return findings
        if kinds.is_a(new, "Member"):
            return judge.in_own_namespace(new, self._namespace) or self.mounted.judged(new)[1]
        if kinds.is_a(new, "KCLRun"):
            return self._tried(new, request)
        item = _as_judged(new)
        for prepared in self._functions("validate"):
            findings += self._run(prepared, item, request).results
        return findings

    def _tried(self, program: Resource, request: Request) -> list[Finding]:
        """One that cannot run would deny everything.

        Anyone who reaches the port can send one, so until it is stored it is always confined.
        """
        trial = ResourceList(
            [], _bare(program), "validate", reach=self._stored._replace(trusts_kcl=False)
        )
        excused = ["kcl-assertion"]
        if not self._stored.confines_kcl:
            excused += ("kcl-confined", "source-unavailable")
        results = self._run(trial, None, request).results
        return [found for found in results if found.rule.id not in excused]

    def _by_the_platform(self, request: Request) -> Iterator[Finding]:
        """For what a member does in its own namespace."""
        item = request.item
        is_trusted = request.is_by(self._trusted)
        home = (
            None if is_trusted else request.old if item.is_a("Namespace") else self._home(request)
        )
        if home is None or not labels.member_of(home):
            return
        findings: list[Finding] = []
        if (item.group, item.kind) in guards.KINDS:
            judged = request._replace(new=request.new and _as_judged(request.new))
            findings += guards.breaches(judged, home, self._client)
        if (
            request.new
            and request.subresource in ("", "ephemeralcontainers")
            and (policies := self.mounted.policies)
        ):
            member = Tenant(home.name, home.at("metadata", "name"), [_as_judged(request.new)], None)
            findings += policies.findings([member], only=())
        named = (found._replace(member=home.name) for found in findings)
        yield from exceptions.apply(named, self.mounted.platform, ())

    def _functions(self, mode: kinds.Mode) -> Iterator[ResourceList]:
        """Those of the command line, and then the cluster's KCLRuns by name."""
        yield from (prepared for prepared in self._configs if prepared.mode == mode)
        stored = self._programs.all() if self._programs else []
        for program in sorted(
            (one for one in stored if not one.namespace), key=lambda one: one.name
        ):
            yield ResourceList([], _bare(program), mode, reach=self._stored)

    def _run(self, prepared: ResourceList, item: Resource | None, request: Request) -> ResourceList:
        occasion = AdmissionRequest(
            request.operation,
            request.old.data if request.old else None,
            request.user,
            self._home(request),
        )
        reach = prepared.reach._replace(
            route="files", home=self.mounted.library.root or "", occasion=occasion
        )
        given = prepared._replace(items=[item] if item else [], reach=reach)
        try:
            with self._slots if kinds.is_a(given.spec.resource, "KCLRun") else nullcontext():
                answer = registry.call(given)
        except InputError as error:
            answer = given.answer(given.items, error.findings)
        results = (found for found in answer.results if found.rule.id not in _OF_NO_INTEREST)
        return answer._replace(results=tuple(results))

    def _home(self, request: Request) -> Resource | None:
        """A namespace can be so new that the watch has yet to bring it."""
        if not request.namespace or request.item.is_a("Namespace"):
            return None
        mirrored = self._namespaces and self._namespaces.get(request.namespace)
        return mirrored or self._client.read(ownership.namespace_named(request.namespace))

    def _is_exempt(self, request: Request) -> bool:
        item = request.item
        name = item.name if item.is_a("Namespace") else request.namespace
        return name in self._exempt or request.operation == "CONNECT"

    def _mirror(self, api_version: str, name: str) -> Informer | None:
        kind = self._client.kind(api_version, name)
        return kind and Informer(self._client, kind, self._stop)


def _is_config(item: Resource) -> bool:
    """No function sees these, so that none can prevent its own repair."""
    return kinds.is_a(item, "KCLRun") or kinds.is_a(item, "Member")


def _only_lets_go(request: Request) -> bool:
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


def _as_judged(item: Resource) -> Resource:
    if item.annotations.keys().isdisjoint(_EXCUSES):
        return item
    kept = {key: text for key, text in item.annotations.items() if key not in _EXCUSES}
    return Resource(item.put(("metadata", "annotations"), kept).data)
