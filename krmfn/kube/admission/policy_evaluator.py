"""Evaluates ValidatingAdmissionPolicies, with their bindings and params, against requests."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.core.findings import Finding
from krmfn.kube.admission import matching
from krmfn.kube.admission.matching import GROUP
from krmfn.kube.admission.request import AdmissionAttributes, AdmissionRequest, ServerObject
from krmfn.kube.admission.store import Entry, Store
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Resource

if TYPE_CHECKING:
    from krmfn.kube.admission.bound_policy import BoundPolicy
    from krmfn.kube.updates import Update

_POLICY = "ValidatingAdmissionPolicy"
_BINDING = "ValidatingAdmissionPolicyBinding"


def is_policy(item: Resource) -> bool:
    return item.is_a(_POLICY, GROUP)


def is_binding(item: Resource) -> bool:
    return item.is_a(_BINDING, GROUP)


class PolicyEvaluator:
    """Holds the objects that evaluation needs: policies, bindings, params and Namespaces."""

    def __init__(self, api: KubeAPI) -> None:
        self._api = api
        self._store = Store(api)
        self._given_params: dict[str, list[Entry]] = {}  # By the name of a made-up binding.
        self._compiled: list[BoundPolicy] | None = None

    def add(self, item: Resource) -> None:
        """Adds a manifest or an object of the cluster, in place of any with the same name."""
        self._store.add(item)
        if is_policy(item) or is_binding(item):
            self._compiled = None

    def remove(self, item: Resource) -> None:
        self._store.remove(item)
        if is_policy(item) or is_binding(item):
            self._compiled = None

    def bind_unbound_policies(self, candidates: Sequence[Resource]) -> None:
        """Adds a Deny binding for each policy that has no binding.

        If exactly one of the candidates is of the policy's paramKind, it becomes the params.
        """
        bindings, offered = self._store.all(GROUP, _BINDING), set(candidates)
        bound = {binding.item.at("spec", "policyName").text for binding in bindings}
        for policy, _ in self._store.all(GROUP, _POLICY):
            if policy.name not in bound:
                kind = Resource(policy.at("spec", "paramKind").mapping)
                params = self._store.all(kind.group, kind.kind)
                chosen = [entry for entry in params if entry.item in offered]
                self._given_params[policy.name] = chosen if len(chosen) == 1 else []
                head = {"apiVersion": f"{GROUP}/v1", "kind": _BINDING}
                spec = {"policyName": policy.name, "validationActions": ["Deny"]}
                self.add(Resource({**head, "metadata": {"name": policy.name}, "spec": spec}))

    @property
    def is_bound(self) -> bool:
        return bool(self._bound())

    def may_judge(self, item: Resource) -> bool:
        """Compiles nothing for a policy or a binding, as the next one would undo that."""
        return not matching.is_exempt(item) and self.is_bound

    def request(self, item: Resource) -> AdmissionAttributes:
        """Returns the request that would create the object."""
        is_namespaced = self._api.is_namespaced(item) is not False
        if is_namespaced and not item.namespace and item.at("metadata").mapping:
            item = with_entries(item, ("metadata",), {"namespace": "default"})
        plural = self._api.plural(item) or matching.guess_plural(item.kind)
        namespace = self._store.get("", "Namespace", item.namespace)
        new = ServerObject.created(item, self._api)
        known = namespace.stored if namespace else None
        return AdmissionAttributes(item, self._api, plural, is_namespaced, known, new, None)

    def update_request(self, update: "Update") -> AdmissionAttributes:
        """Returns the request that replaces the stored object with the patched one."""
        request = self.request(update.new)
        manifest, old = update.new.original, self.request(update.old).item
        return request._replace(
            new=ServerObject(lambda: request.item.data, manifest),
            old=ServerObject(lambda: old.data, manifest),
        )

    def delete_request(self, item: Resource) -> AdmissionAttributes:
        """Returns the request that would delete what was made from the manifest."""
        request = self.request(item)
        return request._replace(new=None, old=ServerObject.stored(request.item, self._api))

    def webhook_request(self, item: Resource, sent: AdmissionRequest) -> AdmissionAttributes:
        """Returns a request that an API server has sent, with the objects as they are."""
        request, namespace = self.request(item), sent.namespace_object
        return request._replace(
            namespace_object=ServerObject.real(namespace.data) if namespace else None,
            new=None if sent.operation == "DELETE" else ServerObject.real(request.item.data),
            old=ServerObject.real(sent.old) if sent.old else None,
            user=sent.user or {},
            subresource=sent.subresource,
        )

    def findings(self, request: AdmissionAttributes) -> Iterator[Finding]:
        """Evaluates every bound policy against the request."""
        for bound in () if matching.is_exempt(request.item) else self._bound():
            yield from bound.findings(request)

    def _bound(self) -> "list[BoundPolicy]":
        if self._compiled is None:
            self._compiled = list(self._compile())
        return self._compiled

    def _compile(self) -> "Iterator[BoundPolicy]":
        for binding in self._store.all(GROUP, _BINDING):
            name = binding.item.at("spec", "policyName").text
            if policy := self._store.get(GROUP, _POLICY, name):
                from krmfn.kube.admission.bound_policy import BoundPolicy
                from krmfn.kube.admission.policy import CompiledPolicy

                compiled = CompiledPolicy(policy.item, self._api.minor)
                given = self._given_params.get(binding.item.name)
                yield BoundPolicy(compiled, binding, self._store, given)
