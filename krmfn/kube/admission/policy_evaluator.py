"""Admission policies with their bindings and params: what they say of an object."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.core import extras, rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.kube import selectors
from krmfn.kube.admission.matching import Request, UnknowableError, guessed_plural, matches
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Field, Resource

if TYPE_CHECKING:
    from krmfn.kube.admission.policy import Policy

GROUP = "admissionregistration.k8s.io"

_POLICY = "ValidatingAdmissionPolicy"
_BINDING = "ValidatingAdmissionPolicyBinding"


def is_policy(item: Resource) -> bool:
    return item.is_a(_POLICY, GROUP)


def is_binding(item: Resource) -> bool:
    return item.is_a(_BINDING, GROUP)


class PolicyEvaluator:
    """It knows the objects that have been added: policies, bindings, params and Namespaces."""

    def __init__(self, api: KubeAPI) -> None:
        self._api = api
        self._known: dict[tuple[str, str], dict[tuple[str, str], Resource]] = {}
        self._compiled: dict[str, Policy] = {}

    def add(self, item: Resource) -> None:
        self._known.setdefault((item.group, item.kind), {})[item.namespace, item.name] = item
        self._compiled.pop(item.name if is_policy(item) else "", None)

    def bind_the_unbound(self, candidates: Sequence[Resource]) -> None:
        """With Deny, and with its params if just one of the candidates is of their kind."""
        bound = {binding.at("spec", "policyName").text for binding in self._bindings}
        for policy in (policy for policy in self._all(_POLICY) if policy.name not in bound):
            name = policy.name
            spec: Data = {"policyName": name, "validationActions": ["Deny"]}
            params = self._of_kind(policy.at("spec", "paramKind"))
            if len(own := [item for item in params if item in candidates]) == 1:
                spec["paramRef"] = {"name": own[0].name, "namespace": own[0].namespace}
            head = {"apiVersion": f"{GROUP}/v1", "kind": _BINDING}
            self.add(Resource({**head, "metadata": {"name": name}, "spec": spec}))

    def unsupported(self) -> list[Finding]:
        """These policies judge nothing, and so must not pass."""
        return [
            field.breaks(
                rules.POLICY_NOT_EVALUATED,
                f"cannot evaluate the policy {policy.resource.name}: {reason}",
            )
            for policy in dict.fromkeys(filter(None, map(self._policy_of, self._bindings)))
            for field, reason in policy.unsupported
        ]

    def request(self, item: Resource) -> Request:
        is_namespaced = self._api.is_namespaced(item) is not False
        if is_namespaced and not item.namespace and item.at("metadata").mapping:
            item = with_entries(item, ("metadata",), {"namespace": "default"})
        plural = self._api.plural(item) or guessed_plural(item.kind)
        home = self._known.get(("", "Namespace"), {}).get(("", item.namespace))
        return Request(item, self._api, plural, home, is_namespaced)

    def findings(self, request: Request) -> Iterator[Finding]:
        if is_policy(request.item) or is_binding(request.item):
            return  # The server exempts them, so that no policy can prevent its own repair.
        for binding in self._bindings:
            policy = self._policy_of(binding)
            try:
                if policy and not policy.unsupported:
                    yield from self._judged(request, policy, binding)
            except UnknowableError as error:
                name = binding.at("spec", "policyName").text
                message = f"cannot evaluate the policy {name}: {error}"
                yield request.item.at().breaks(rules.POLICY_NOT_EVALUATED, message)

    @property
    def is_bound(self) -> bool:
        return (GROUP, _BINDING) in self._known

    @property
    def _bindings(self) -> list[Resource]:
        return self._all(_BINDING)

    def _all(self, kind: str) -> list[Resource]:
        return list(self._known.get((GROUP, kind), {}).values())

    def _policy_of(self, binding: Resource) -> "Policy | None":
        """Only one that is bound is compiled, and needs the extra."""
        name = binding.at("spec", "policyName").text
        for item in () if name in self._compiled else self._all(_POLICY):
            if item.name == name:
                extras.require("cel", "a ValidatingAdmissionPolicy")
                from krmfn.kube.admission.policy import Policy

                self._compiled[name] = Policy(item)
        return self._compiled.get(name)

    def _judged(self, request: Request, policy: "Policy", binding: Resource) -> Iterator[Finding]:
        spec = binding.at("spec")
        criteria = (policy.spec["matchConstraints"], spec["matchResources"])
        if not all(matches(each, request) for each in criteria):
            return
        params = self._params(policy, spec["paramRef"], request)
        refusals = [refusal for each in params for refusal in policy.refusals(request, each)]
        if not params and spec["paramRef"]["parameterNotFoundAction"].text != "Allow":
            reason = "no params found for policy binding with `Deny` parameterNotFoundAction"
            refusals = [(f"failed to configure binding: {reason}", True)]
        names = f"ValidatingAdmissionPolicy '{policy.resource.name}' with binding '{binding.name}'"
        # A binding that is set up wrongly denies whatever its actions are.
        actions = spec["validationActions"].texts if params else ["Deny"]
        for message, is_failure in refusals:
            found = request.item.at().breaks(rules.POLICY_DENIED, "")
            if is_failure and policy.ignores_failure:
                text = f"{names} fails, and its failurePolicy is Ignore: {message}"
                yield found._replace(severity="warning", message=text, fix="correct the policy")
            elif "Deny" in actions:
                yield found._replace(message=f"{names} denied request: {message}")
            else:
                text = f"Validation failed for {names}: {message}"
                yield found._replace(
                    severity="warning" if "Warn" in actions else "info", message=text
                )

    def _params(
        self, policy: "Policy", reference: Field, request: Request
    ) -> Sequence[Resource | None]:
        if not (policy.spec["paramKind"] and reference):
            return [None]
        namespace = reference["namespace"].text or request.item.namespace
        selector = selectors.from_field(reference["selector"])
        return [
            item
            for item in self._of_kind(policy.spec["paramKind"])
            if item.namespace in ("", namespace)
            and reference["name"].text in ("", item.name)
            and selector.selects(item.labels)
        ]

    def _of_kind(self, kind: Field) -> list[Resource]:
        key = (kind["apiVersion"].text.rpartition("/")[0], kind["kind"].text)
        return list(self._known.get(key, {}).values())
