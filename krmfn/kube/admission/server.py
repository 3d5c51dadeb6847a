"""The state of the simulated API server, and the admission plugins for pods and claims."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from krmfn.core import rules
from krmfn.core.data import Path, dig_text, put
from krmfn.core.findings import Finding
from krmfn.kube import pods
from krmfn.kube.admission import bounds, charges, inherited, pod_security
from krmfn.kube.admission.charges import Charge
from krmfn.kube.admission.derived import pod_of
from krmfn.kube.admission.ledger import Ledger
from krmfn.kube.admission.pod import size_of, with_defaults
from krmfn.kube.admission.refusal import Refusal, RefusedError, aggregate
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import IN_EVERY_NAMESPACE
from krmfn.kube.resource import Resource

if TYPE_CHECKING:
    from krmfn.kube.admission.policy_evaluator import PolicyEvaluator
    from krmfn.kube.updates import Update

_SYSTEM_PRIORITIES = {"system-cluster-critical": 2000000000, "system-node-critical": 2000001000}
# The order in which the server validates a pod's spec.
_POD_FIELDS = ("volumes", "containers", "initContainers", "resources")
_DEFAULT_CLASS = (
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
)
_BINDING = ("ValidatingAdmissionPolicyBinding", "admissionregistration.k8s.io")


class NamespaceState:
    """The objects of one namespace that affect admission."""

    def __init__(self, name: str, api: KubeAPI) -> None:
        self.name = name
        self.resource = Resource({})
        self.limit_ranges: dict[str, Resource] = {}
        self.service_accounts = {"default"}
        self.ledger = Ledger(api)
        self.stored: set[tuple[str, ...]] = set()  # Each object that the ledger has counted.
        for kind, object_name in IN_EVERY_NAMESPACE:
            self.stored.add(identity := ("", kind, name, object_name))
            self.ledger.add(identity, charges.counted(f"{kind.lower()}s"))


class APIServerState:
    """The objects that the simulated API server has stored so far.

    With `is_partial`, a missing ServiceAccount is assumed to exist, and so is a missing class
    unless the cluster's classes are known.
    """

    def __init__(self, api: KubeAPI, *, is_partial: bool = False) -> None:
        self.api = api
        self.namespaces: dict[str, NamespaceState] = {}
        self.classes: dict[str, dict[str, Resource]] = {}  # By kind, and then by name.
        self.node_ports: dict[int, tuple[str, ...]] = {}
        self.assumed: list[str] = []
        self.valid: set[Resource] = set()  # Workloads that are known to have no errors.
        self.policy_findings: list[Finding] = []  # Policy findings that do not deny.
        self._is_partial = is_partial
        self._defaults: dict[str, list[str]] = {}  # The names of the default classes, by kind.
        self._has_binding = False
        self._unseen: list[Resource] = []  # What the policy evaluator has yet to be given.
        self._attempts: dict[Resource, Charge | Refusal] = {}  # By workload.

    @property
    def policy_evaluator(self) -> "PolicyEvaluator":
        for item in self._unseen:
            self._evaluator.add(item)
        self._unseen.clear()
        return self._evaluator

    @cached_property
    def _evaluator(self) -> "PolicyEvaluator":
        from krmfn.kube.admission.policy_evaluator import PolicyEvaluator

        return PolicyEvaluator(self.api)

    def namespace(self, name: str) -> NamespaceState:
        """Returns the state of a namespace, and creates it on first use."""
        if name not in self.namespaces:
            self.namespaces[name] = NamespaceState(name, self.api)
        return self.namespaces[name]

    def in_namespace(self, item: Resource, default: str) -> Resource:
        """Returns the object with a namespace if its kind has one, and else without."""
        is_namespaced = self.api.is_namespaced(item) is not False
        if is_namespaced == bool(item.namespace) or not item.at("metadata").mapping:
            return item
        return with_entries(item, ("metadata",), {"namespace": default if is_namespaced else None})

    def load(self, namespaces: Iterable[str], running: Iterable[Resource] = ()) -> None:
        """Stores what the cluster holds for these namespaces, and `running`, without admission."""
        state = self.api.state
        for item in (*(state.around(namespaces) if state else ()), *running):
            if item.namespace and item.identity not in self.namespace(item.namespace).stored:
                charge = charges.of(item, self.api.plural(item) or "")
                self.namespace(item.namespace).ledger.add(item.identity, charge)
            self.store(item)

    def store(self, item: Resource) -> None:
        """Lets an admitted object act on later ones. The caller charges it."""
        self._unseen.append(item)
        self._has_binding = self._has_binding or item.is_a(*_BINDING)
        if item.is_a("Namespace"):
            self.namespace(item.name).resource = item
        elif not item.namespace:
            self.classes.setdefault(item.kind, {})[item.name] = item
            self._defaults.pop(item.kind, None)
        else:
            namespace = self.namespace(item.namespace)
            namespace.stored.add(item.identity)
            if item.is_a("LimitRange"):
                namespace.limit_ranges[item.name] = item
            elif item.is_a("ServiceAccount"):
                namespace.service_accounts.add(item.name)
            else:
                if item.is_a("ResourceQuota"):
                    namespace.ledger.open(item)
                return
        self._attempts.clear()

    def attempt_pod(self, workload: Resource) -> Charge | Refusal:
        """Returns what `admit_pod` makes of a workload's pod.

        That stays the same until something is stored that acts on pods. A policy may read anything.
        """
        if self._has_binding or workload not in self._attempts:
            is_valid = workload in self.valid and self.api.schema.type_of(workload)
            owner = workload if is_valid else None
            try:
                self._attempts[workload] = self.admit_pod(pod_of(workload, self.api), owner=owner)
            except RefusedError as refused:
                self._attempts[workload] = refused.refusal
        return self._attempts[workload]

    def admit_pod(
        self, pod: Resource, *, secured: bool = True, owner: Resource | None = None
    ) -> Charge:
        """Runs the admission plugins that precede the quota, and returns the pod's charge.

        Raises RefusedError. `secured=False` skips Pod Security and admission policies. `owner` is
        a valid workload that the pod is made from.
        """
        namespace = self.namespace(pod.namespace)
        limit_ranges = list(namespace.limit_ranges.values())
        pod = with_defaults(pod, limit_ranges)
        self._check_service_account(pod, namespace)
        pod = self._with_overhead(self._with_priority(pod))
        if not (owner and inherited.is_valid(pod, owner)):
            validate(pod, self.api)
        size = size_of(pod)
        bounds.enforce_on_pod(size, limit_ranges)
        if secured and (reason := pod_security.violation(pod, namespace.resource, self.api)):
            raise RefusedError("pod security", f"violates {reason}")
        self._check_overhead(pod)
        if secured:
            self.enforce_policies(pod)
        return charges.of_pod(pod, size)

    def with_default_class(self, claim: Resource) -> Resource:
        defaults = self._default_classes("StorageClass")
        if charges.storage_class(claim).is_set or not defaults:
            return claim
        return Resource(put(claim.data, ("spec", "storageClassName"), defaults[-1]))  # The newest.

    def admit_claim(self, claim: Resource, *, secured: bool = True) -> Charge:
        """Like `admit_pod`, for a PersistentVolumeClaim."""
        claim = self.with_default_class(claim)
        validate(claim, self.api)
        bounds.enforce_on_claim(claim, list(self.namespace(claim.namespace).limit_ranges.values()))
        if secured:
            self.enforce_policies(claim)
        return charges.of(claim, "persistentvolumeclaims")

    def enforce_policies(self, item: Resource, update: "Update | None" = None) -> None:
        """Raises RefusedError with the first denial."""
        if not (self._has_binding and (evaluator := self.policy_evaluator).may_judge(item)):
            return
        request = evaluator.update_request(update) if update else evaluator.request(item)
        for finding in evaluator.findings(request):
            if finding.rule is rules.POLICY_DENIED and finding.severity == "error":
                raise RefusedError("policy", finding.message)
            self.policy_findings.append(finding)

    def _check_service_account(self, pod: Resource, namespace: NamespaceState) -> None:
        spec = pod.data["spec"]
        name = dig_text(spec.get("serviceAccountName") or spec.get("serviceAccount"))
        if name and name not in namespace.service_accounts:
            reason = f"error looking up service account {namespace.name}/{name}: "
            reason += f'serviceaccount "{name}" not found'
            self._missing(f"ServiceAccount {name}", reason)

    def check_default_priority(self, item: Resource) -> None:
        """Raises RefusedError if this PriorityClass would be a second default."""
        for other in self._default_classes("PriorityClass") if _is_default(item) else ():
            if other != item.name:
                reason = f"PriorityClass {other} is already marked as default. "
                raise RefusedError(
                    "priority", f"{reason}Only one default can exist", ("globalDefault",)
                )

    def _with_priority(self, pod: Resource) -> Resource:
        spec, classes = pod.data["spec"], self.classes.get("PriorityClass", {})
        name, priority = dig_text(spec, "priorityClassName"), spec.get("priority")
        if not name:
            name = next(iter(self._default_classes("PriorityClass")), "")
        elif name not in classes and name not in _SYSTEM_PRIORITIES:
            self._missing(f"PriorityClass {name}", f"no PriorityClass with name {name} was found")
            return pod
        value = _SYSTEM_PRIORITIES.get(name, 0)
        if name in classes:
            value = classes[name].at("value").number
        if priority is not None and priority != value:
            raise RefusedError(
                "priority",
                f"the integer value of priority ({priority}) must not be provided in pod "
                f"spec; priority admission controller computed {value} from the given "
                "PriorityClass name",
            )
        return Resource(pod.data | {"spec": spec | {"priorityClassName": name}})

    def _with_overhead(self, pod: Resource) -> Resource:
        name, runtime = self._runtime_of(pod)
        if name and runtime is None:
            self._missing(f"RuntimeClass {name}", f'pod rejected: RuntimeClass "{name}" not found')
        if runtime is None or not runtime.at("overhead").is_set:
            return pod
        overhead, fixed = pod.at("spec", "overhead"), runtime.at("overhead", "podFixed")
        if overhead and pods.amounts(overhead) != pods.amounts(fixed):
            reason = "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"
            raise RefusedError("overhead", reason)
        return Resource(put(pod.data, ("spec", "overhead"), fixed.value))

    def _check_overhead(self, pod: Resource) -> None:
        if not pod.data["spec"].get("overhead"):
            return
        name, runtime = self._runtime_of(pod)
        if not (runtime.at("overhead").is_set if runtime else name):
            reason = "Pod Overhead set without corresponding RuntimeClass defined Overhead"
            raise RefusedError("overhead", f"pod rejected: {reason}")

    def _runtime_of(self, pod: Resource) -> tuple[str, Resource | None]:
        name = dig_text(pod.data["spec"], "runtimeClassName")
        return name, self.classes.get("RuntimeClass", {}).get(name)

    def _missing(self, what: str, reason: str) -> None:
        kind, state = what.split(maxsplit=1)[0], self.api.state
        if not self._is_partial or (kind != "ServiceAccount" and state and state.has_all(kind)):
            raise RefusedError("missing object", reason)
        self.assumed.append(what)

    def _default_classes(self, kind: str) -> list[str]:
        if kind not in self._defaults:
            classes = self.classes.get(kind, {}).values()
            self._defaults[kind] = [item.name for item in classes if _is_default(item)]
        return self._defaults[kind]


def _is_default(item: Resource) -> bool:
    if item.kind == "PriorityClass":
        return bool(item.data.get("globalDefault"))
    return any(item.annotations.get(key) == "true" for key in _DEFAULT_CLASS)


def validate(item: Resource, api: KubeAPI) -> None:
    """Raises RefusedError if `krmfn validate` finds an error."""
    refuse(objects.check(item, api))


def refuse(findings: Iterable[Finding]) -> None:
    """Raises RefusedError if any of the findings is an error."""
    if errors := [finding for finding in findings if finding.severity == "error"]:
        errors.sort(key=lambda finding: _validation_order(finding.field))
        message = aggregate(finding.message for finding in errors)
        raise RefusedError("invalid", message, errors[0].field)


def _validation_order(field: Path) -> int:
    return next((_POD_FIELDS.index(str(step)) for step in field if step in _POD_FIELDS), -1)
