"""Checks the small kinds that configure a cluster."""

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.config import decoded
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import (
    Findings,
    forbidden,
    invalid,
    quoted,
    required,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_HIGHEST_USER_PRIORITY = 1_000_000_000
_SYSTEM_PRIORITIES = {
    "system-cluster-critical": 2_000_000_000,
    "system-node-critical": 2_000_001_000,
}
_POLICIES = ("PreemptLowerPriority", "Never")


def priority_class(item: Field) -> Findings:
    metadata, policy = item["metadata"], item["preemptionPolicy"]
    if (name := metadata["name"] or metadata["generateName"]).text.startswith("system-"):
        if error := _system_class(name.text, item):
            detail = "priority class names with 'system-' prefix are reserved for system use only."
            yield forbidden(name, f"{detail} error: {error}")
    elif item["value"].number > _HIGHEST_USER_PRIORITY:
        detail = f"maximum allowed value of a user defined priority is {_HIGHEST_USER_PRIORITY}"
        yield forbidden(item["value"], detail)
    if policy.value not in (None, *_POLICIES):
        yield unsupported(policy, _POLICIES) if policy else required(policy)


def _system_class(name: str, item: Field) -> str | None:
    if name not in _SYSTEM_PRIORITIES:
        return f"{name} is not a known system priority class"
    if item["value"].number != _SYSTEM_PRIORITIES[name]:
        return f"value of {name} PriorityClass must be {_SYSTEM_PRIORITIES[name]}"
    return f"globalDefault of {name} PriorityClass must be false" if item["globalDefault"] else None


def lease(spec: Field) -> Findings:
    strategy, known = spec["strategy"], "OldestEmulationVersion"
    if "/" in strategy.text:
        yield from unmet(strategy, names.qualified_name(strategy.text))
    elif strategy.value not in (None, known):
        yield unsupported(strategy, [known])
    if spec["preferredHolder"] and not strategy:
        yield forbidden(spec["preferredHolder"], "may only be specified if `strategy` is defined")


def api_service(item: Field) -> Findings:
    spec, name = item["spec"], item["metadata"]["name"]
    group, version = spec["group"], spec["version"]
    wanted = f"{version.text}.{group.text}"
    for written in filter(None, (name, item["metadata"]["generateName"])):
        if written.text != wanted or not name:
            detail = f'must be `spec.version+"."+spec.group`: {quoted(wanted)}'
            yield invalid(written, detail)._replace(fix=f'name it "{wanted}"')
    if group:
        yield from unmet(group, names.dns_subdomain(group.text))
    elif version.text != "v1":
        yield required(group, "only v1 may have an empty group and it better be legacy kube")
    yield from unmet(version, names.dns_1035_label(version.text), version.text)
    for key, highest in (("groupPriorityMinimum", 20000), ("versionPriority", 1000)):
        if not 0 < spec[key].number <= highest:
            yield invalid(spec[key], f"must be positive and less than {highest}", spec[key].number)
    yield from _backend(spec)


def _backend(spec: Field) -> Findings:
    bundle, is_insecure, port = (
        spec["caBundle"],
        spec["insecureSkipTLSVerify"],
        spec["service"]["port"],
    )
    size = len(decoded(bundle))
    if not spec["service"].is_set:
        if size:
            yield invalid(bundle, "local APIServices may not have a caBundle", f"{size} bytes")
        if is_insecure:
            yield invalid(is_insecure, "local APIServices may not have insecureSkipTLSVerify")
    elif is_insecure and size:
        yield invalid(is_insecure, "may not be true if caBundle is present")
    if port.is_set and (error := must.port_number(port.number)):
        yield invalid(port, f"port is not valid: {error}")


def component_status(item: Field) -> Findings:
    yield forbidden(item["kind"], "the server does not allow this method on the requested resource")


CHECKS = Checks(
    structs={
        "scheduling.v1.PriorityClass": priority_class,
        "coordination.v1.LeaseSpec": lease,
        "apiregistration.v1.APIService": api_service,
        "core.v1.ComponentStatus": component_status,
    },
    constraints=[
        (
            "LeaseSpec",
            "leaseDurationSeconds",
            lambda n: None if n > 0 else "must be greater than 0",
        ),
        ("LeaseSpec", "leaseTransitions", must.not_negative),
        ("LeaseSpec", "acquireTime renewTime", must.micro_time),
    ],
    also_required={"ServiceReference": "namespace name"},
    by_hand=("PriorityClass", "APIServiceSpec"),
)
