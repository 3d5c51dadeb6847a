"""Evaluates ValidatingAdmissionPolicies, with their bindings and params, against objects."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.core import extras, rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.kube import selectors
from krmfn.kube.admission import matching
from krmfn.kube.admission.matching import AdmissionAttributes, NeedsClusterError
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Field, Resource

if TYPE_CHECKING:
    from krmfn.kube.admission.policy import CompiledPolicy

GROUP = "admissionregistration.k8s.io"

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
        self._objects: dict[tuple[str, str], dict[tuple[str, str], Resource]] = {}
        self._compiled: dict[str, CompiledPolicy] = {}

    def add(self, item: Resource) -> None:
        """Adds an object, or replaces the one with the same name."""
        self._objects.setdefault((item.group, item.kind), {})[item.namespace, item.name] = item
        self._compiled.pop(item.name if is_policy(item) else "", None)

    def bind_unbound_policies(self, candidates: Sequence[Resource]) -> None:
        """Adds a Deny binding for each policy that has no binding.

        If exactly one of the candidates is of the policy's paramKind, it becomes the params.
        """
        bound = {binding.at("spec", "policyName").text for binding in self._all(_BINDING)}
        for policy in (policy for policy in self._all(_POLICY) if policy.name not in bound):
            name = policy.name
            spec: Data = {"policyName": name, "validationActions": ["Deny"]}
            params = self._of_kind(policy.at("spec", "paramKind"))
            if len(chosen := [item for item in params if item in candidates]) == 1:
                spec["paramRef"] = {"name": chosen[0].name, "namespace": chosen[0].namespace}
            head = {"apiVersion": f"{GROUP}/v1", "kind": _BINDING}
            self.add(Resource({**head, "metadata": {"name": name}, "spec": spec}))

    def unsupported(self) -> list[Finding]:
        """Reports the bound policies that krmfn cannot evaluate, so that they do not pass."""
        return [
            _not_evaluated(field, policy.resource.name, reason)
            for policy in dict.fromkeys(filter(None, map(self._policy_of, self._all(_BINDING))))
            for field, reason in policy.unsupported
        ]

    def request(self, item: Resource) -> AdmissionAttributes:
        """Returns the request that would create the object."""
        is_namespaced = self._api.is_namespaced(item) is not False
        if is_namespaced and not item.namespace and item.at("metadata").mapping:
            item = with_entries(item, ("metadata",), {"namespace": "default"})
        plural = self._api.plural(item) or matching.guess_plural(item.kind)
        namespace_object = self._objects.get(("", "Namespace"), {}).get(("", item.namespace))
        return AdmissionAttributes(item, self._api, plural, namespace_object, is_namespaced)

    def findings(self, request: AdmissionAttributes) -> Iterator[Finding]:
        """Evaluates every bound policy against the request."""
        if is_policy(request.item) or is_binding(request.item):
            return  # The server exempts them, so that no policy can prevent its own repair.
        for binding in self._all(_BINDING):
            policy = self._policy_of(binding)
            try:
                if policy and not policy.unsupported:
                    yield from self._evaluate(request, policy, binding)
            except NeedsClusterError as error:
                name = binding.at("spec", "policyName").text
                yield _not_evaluated(request.item.at(), name, str(error))

    @property
    def is_bound(self) -> bool:
        return (GROUP, _BINDING) in self._objects

    def _all(self, kind: str) -> list[Resource]:
        return list(self._objects.get((GROUP, kind), {}).values())

    def _policy_of(self, binding: Resource) -> "CompiledPolicy | None":
        """Compiles a policy only once it is bound, because compiling needs the `cel` extra."""
        name = binding.at("spec", "policyName").text
        for item in () if name in self._compiled else self._all(_POLICY):
            if item.name == name:
                extras.require("cel", "a ValidatingAdmissionPolicy")
                from krmfn.kube.admission.policy import CompiledPolicy

                self._compiled[name] = CompiledPolicy(item)
        return self._compiled.get(name)

    def _evaluate(
        self, request: AdmissionAttributes, policy: "CompiledPolicy", binding: Resource
    ) -> Iterator[Finding]:
        spec = binding.at("spec")
        criteria = (policy.spec["matchConstraints"], spec["matchResources"])
        if not all(matching.matches(criterion, request) for criterion in criteria):
            return
        params = self._params(policy, spec["paramRef"], request)
        refusals = [refusal for param in params for refusal in policy.refusals(request, param)]
        if not params and spec["paramRef"]["parameterNotFoundAction"].text != "Allow":
            reason = "no params found for policy binding with `Deny` parameterNotFoundAction"
            refusals = [(f"failed to configure binding: {reason}", True)]
        names = f"ValidatingAdmissionPolicy '{policy.resource.name}' with binding '{binding.name}'"
        # A binding that is misconfigured denies, regardless of its actions.
        actions = spec["validationActions"].texts if params else ["Deny"]
        for message, is_failure in refusals:
            finding = request.item.at().breaks(rules.POLICY_DENIED, "")
            if is_failure and policy.ignores_failure:
                text = f"{names} fails, and its failurePolicy is Ignore: {message}"
                yield finding._replace(severity="warning", message=text, fix="correct the policy")
            elif "Deny" in actions:
                yield finding._replace(message=f"{names} denied request: {message}")
            else:
                text = f"Validation failed for {names}: {message}"
                finding = finding._replace(severity="warning" if "Warn" in actions else "info")
                yield finding._replace(message=text)

    def _params(
        self, policy: "CompiledPolicy", reference: Field, request: AdmissionAttributes
    ) -> Sequence[Resource | None]:
        kind = policy.spec["paramKind"]
        if not (kind and reference):
            return [None]
        namespace = reference["namespace"].text or request.item.namespace
        selector = selectors.from_field(reference["selector"])
        visible = (item for item in self._of_kind(kind) if item.namespace in ("", namespace))
        named = (item for item in visible if reference["name"].text in ("", item.name))
        return [item for item in named if selector.selects(item.labels)]

    def _of_kind(self, kind: Field) -> list[Resource]:
        key = (kind["apiVersion"].text.rpartition("/")[0], kind["kind"].text)
        return list(self._objects.get(key, {}).values())


def _not_evaluated(field: Field, name: str, reason: str) -> Finding:
    return field.breaks(rules.POLICY_NOT_EVALUATED, f"cannot evaluate the policy {name}: {reason}")
