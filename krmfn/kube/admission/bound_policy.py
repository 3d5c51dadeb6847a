"""What one binding makes of one request: which params it passes, and what it does on a failure."""

from collections.abc import Iterator, Sequence
from typing import Any

from krmfn.core import rules
from krmfn.core.findings import Finding, Severity
from krmfn.kube import secrets
from krmfn.kube.admission import matching
from krmfn.kube.admission.activation import activation, value_of
from krmfn.kube.admission.policy import CompiledPolicy, Decision, doubted
from krmfn.kube.admission.request import NEEDS_CLUSTER, AdmissionAttributes, ServerObject
from krmfn.kube.admission.store import Entry, MisconfiguredError, Store
from krmfn.kube.cel.values import Unknown
from krmfn.kube.resource import Field, Resource

_NO_PARAMS = "no params found for policy binding with `Deny` parameterNotFoundAction"


class BoundPolicy:
    """`given` is for a binding that krmfn has made up: its params, which may be none."""

    def __init__(
        self, policy: CompiledPolicy, binding: Entry, store: Store, given: Sequence[Entry] | None
    ) -> None:
        self.policy = policy
        self._binding = binding
        self._spec = binding.item.at("spec")
        self._store = store
        self._given = given
        self._param_kind = Resource(policy.spec["paramKind"].mapping)
        entry = store.get(matching.GROUP, policy.resource.kind, policy.resource.name)
        self._is_stored = entry is not None and entry.is_real

    def findings(self, request: AdmissionAttributes) -> list[Finding]:
        match = matching.match(self.policy.spec["matchConstraints"], request)
        bound = match and matching.match(self._spec["matchResources"], request)
        if not (match and bound):
            return []
        try:
            decisions = self._decide(request, match.api_version)
        except MisconfiguredError as error:
            decisions = [Decision("fault", f"failed to configure binding: {error}")]
        findings = list(self._report(doubted(decisions, match.doubt or bound.doubt), request))
        if not findings:
            return []
        # A message may quote whatever the policy can read.
        readable = [side.resource.data for side in (request.new, request.old) if side]
        of_params = self._store.secret_values(self._param_kind.kind)
        return secrets.without(findings, secrets.values_in(readable) | of_params)

    def _decide(self, request: AdmissionAttributes, api_version: str) -> Sequence[Decision]:
        kind, reference = self._param_kind, self._spec["paramRef"]
        namespace, state = request.namespace_object, request.api.state
        if self._is_stored and namespace and not (namespace.manifest or request.is_real):
            # A snapshot has all that the cluster's own policies read of a Namespace.
            in_full = ServerObject.stored(namespace.resource, request.api)
            request = request._replace(namespace_object=in_full)
        values = activation(request, api_version)

        def decide(params: Any) -> Sequence[Decision]:
            return self.policy.decide(values | {"params": params})

        if not kind.data or (self._given is None and not reference.is_set):
            return decide(None)
        if self._given is None:
            found, is_all = self._store.params(kind, reference, request.namespace)
        else:
            found, is_all = list(self._given), False
        if found:
            each = (value_of(e.stored, kind.api_version, request.api, exists=True) for e in found)
            return [decision for params in each for decision in decide(params)]
        reason = f"its params, of the kind {kind.kind}, are not in the input"
        if self._given is not None:
            return decide(None if request.is_real else Unknown(reason))
        needs_params = reference["parameterNotFoundAction"].text != "Allow"
        if self._is_stored and self._binding.is_real and state:
            is_all = is_all or state.has_all(kind.kind)
            reason = f"its params, of the kind {kind.kind}, are not in the snapshot"
        if is_all or request.is_real:
            if needs_params:
                raise MisconfiguredError(_NO_PARAMS)
            return ()
        if needs_params and not self.policy.ignores_failure:
            return [*decide(Unknown(reason)), Decision("unknown", reason)]
        return doubted(decide(Unknown(reason)), reason)

    def _report(
        self, decisions: Sequence[Decision], request: AdmissionAttributes
    ) -> Iterator[Finding]:
        subject, name = request.item.at(), self.policy.resource.name
        certain = [
            self._finding(decision, subject) for decision in decisions if decision.kind != "unknown"
        ]
        yield from certain
        if any(finding.severity == "error" for finding in certain):
            return  # Nothing that is unknown could save the request.
        for reason in dict.fromkeys(text for kind, text in decisions if kind == "unknown"):
            fix = "add what it needs to the input, or leave it to the cluster"
            message = f"cannot evaluate the policy {name}: {reason}"
            finding = subject.breaks(rules.POLICY_NOT_EVALUATED, message, fix)
            # Behind a webhook there is no later check, so what is in doubt is denied.
            severity: Severity = "error" if request.is_real else "warning"
            yield finding._replace(severity=severity, cause=NEEDS_CLUSTER)

    def _finding(self, decision: Decision, subject: Field) -> Finding:
        names = f"ValidatingAdmissionPolicy '{self.policy.resource.name}'"
        names += f" with binding '{self._binding.item.name}'"
        actions = self._spec["validationActions"].texts
        if decision.kind != "failed" and self.policy.ignores_failure:
            text = f"{names} fails, and its failurePolicy is Ignore: {decision.message}"
            finding = subject.breaks(rules.POLICY_DENIED, text, "correct the policy")
            return finding._replace(severity="warning")
        if decision.kind == "fault" or "Deny" in actions:
            text = f"{names} denied request: {decision.message}"
            return subject.breaks(rules.POLICY_DENIED, text)
        text = f"Validation failed for {names}: {decision.message}"
        finding = subject.breaks(rules.POLICY_DENIED, text)
        return finding._replace(severity="warning" if "Warn" in actions else "info")
