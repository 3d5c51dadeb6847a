"""Whether each member is in place, is as the repo has it, and holds at its limit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import parallel, rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding, Rule
from krmfn.core.words import format_list
from krmfn.engine.evaluate import evaluate_live
from krmfn.kube import pods, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.patches import rfc6902
from krmfn.kube.quantity import ONE
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.refusals import as_finding
from krmfn.tenancy import guards, labels
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

_MANAGER = "krmfn-check"  # Its own, so that a dry run takes away nothing that others have set.
_MOST_CONTAINERS = 300
_RBAC = "rbac.authorization.k8s.io/v1"
_OPENINGS = {"NetworkPolicy": "networking.k8s.io/v1", "Role": _RBAC, "RoleBinding": _RBAC}


class Health(NamedTuple):
    name: str
    is_in_place: bool
    is_as_written: bool | None  # None where it could not be tried.
    holds: bool | None
    findings: list[Finding]


def check(client: Client, members: Sequence[Tenant], platform: Platform) -> list[Health]:
    return list(parallel.map_ordered(lambda member: _checked(client, member, platform), members))


def strays(client: Client, members: Sequence[Tenant]) -> Iterator[Finding]:
    names = {member.name for member in members}
    for live in client.all_of("v1", "Namespace", labels=labels.MEMBER):
        if live.name not in names and not ownership.is_terminating(live):
            yield rules.MEMBER_NOT_IN_REPO.found(f"the repo has no member {live.name}")._replace(
                member=live.name
            )


def _checked(client: Client, member: Tenant, platform: Platform) -> Health:
    try:
        found = {item: client.read(item) for item in member.deployed}
        live = {
            item: one for item, one in found.items() if one and not ownership.is_terminating(one)
        }
        missing = [item for item in found if item not in live]
        gone = [item for item in missing if item.is_a("Namespace")]
        findings = [
            _about(member, item, rules.MEMBER_MISSING, "is not in the cluster")
            for item in gone or missing
        ]
        if gone:
            return Health(member.name, False, None, None, findings)
        drift = [one for item in live for one in _drift(client, member, item, live[item])]
        drift += evaluate_live(member, (), platform, (), _openings(client, member))
        holds = _holds(client, member.name, list(live.values()))
    except ApiError as error:
        return Health(
            member.name, False, None, None, [as_finding(member.name_field.resource, error)]
        )
    if not holds:
        message = "a pod above the quota is admitted" if holds is False else "cannot try the quota"
        found_now = member.name_field.breaks(rules.LIMIT_NOT_ENFORCED, f"{member.name}: {message}")
        findings.append(
            found_now._replace(
                severity="error" if holds is False else "warning", member=member.name
            )
        )
    is_as_written = all(one.severity != "error" for one in drift)
    return Health(member.name, not missing, is_as_written, holds, findings + drift)


def _about(member: Tenant, item: Resource, rule: Rule, what: str) -> Finding:
    found = member.name_field.breaks(rule, f"{item.ref} {what}")
    return found._replace(resource=None, field=(), member=member.name)


def _drift(client: Client, member: Tenant, item: Resource, live: Resource) -> Iterator[Finding]:
    try:
        result = client.apply(item, _MANAGER, force=True, dry_run=True)
    except ApiError as error:
        if error.status != 422:
            raise
        yield _about(
            member, item, rules.MEMBER_DRIFTED, "differs in a field that cannot be changed"
        )
        return
    changes = rfc6902.between(ownership.substance(live), ownership.substance(result))
    paths = [change["path"] for change in changes]
    if paths:
        yield _about(
            member, item, rules.MEMBER_DRIFTED, f"differs in {format_list(sorted(set(paths)), 4)}"
        )


def _openings(client: Client, member: Tenant) -> list[Finding]:
    """What someone has added to the policies and the rights is judged as a request would be."""
    present = [
        item
        for kind, version in _OPENINGS.items()
        for item in client.all_of(version, kind, member.name)
    ]
    rest = [item for item in member.deployed if item.kind not in _OPENINGS]
    judged = member._replace(objects=rest + present, baseline=member.deployed)
    refs = {item.ref for item in present}
    return [
        found._replace(member=member.name, message=f"in the cluster, {found.message}")
        for found in guards.breaches(judged, KubeAPI())
        if found.resource in refs
    ]


def _holds(client: Client, namespace: str, live: list[Resource]) -> bool | None:
    """By a dry run of one pod that asks for more than the whole quota."""
    containers = _too_many(live)
    if not containers:
        return None
    metadata = {"generateName": "krmfn-check-", "namespace": namespace}
    pod = Resource(
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": metadata,
            "spec": {"containers": containers},
        }
    )
    try:
        client.call("POST", client.path_of(pod), pod.data, dryRun="All")
    except ApiError as error:
        if error.is_about_rights:
            raise
        return True if "exceeded quota" in str(error) else None
    return False


def _too_many(live: list[Resource]) -> list[Data]:
    """Each container is as large as the LimitRange lets it be."""
    hard: pods.Amounts = {}
    most: pods.Amounts = {}
    for item in live:
        if item.is_a("ResourceQuota") and not quota.is_scoped(item):
            hard |= {
                quota.canonical(key): one
                for key, one in pods.amounts(item.at("spec", "hard")).items()
            }
        for entry in item.at("spec", "limits") if item.is_a("LimitRange") else ():
            most |= pods.amounts(entry["max"]) if entry["type"].text == "Container" else {}
    capped = {
        key: amount for key, amount in hard.items() if key.partition(".")[2] in ("cpu", "memory")
    }
    size = {
        name: most.get(name) or ONE + max(capped.values(), default=ONE)
        for name in ("cpu", "memory")
    }
    counts = [
        amount.nanos // max(size[key.partition(".")[2]].nanos, 1) + 1
        for key, amount in capped.items()
    ]
    count = min(counts, default=0)
    amounts = {name: str(amount) for name, amount in size.items()}
    resources = {"requests": amounts, "limits": amounts}
    container = {
        "image": "probe.invalid/none:1",
        "resources": resources,
        "securityContext": pods.RESTRICTED,
    }
    return [
        {"name": f"c{number}", **container} for number in range(count * (count <= _MOST_CONTAINERS))
    ]
