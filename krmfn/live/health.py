"""Checks that each member is in the cluster, matches the repo, and has its quota enforced."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from krmfn.core import parallel, rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding, Rule, has_errors
from krmfn.core.words import format_list
from krmfn.engine.evaluate import evaluate_live
from krmfn.kube import pods, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.patches import rfc6902
from krmfn.kube.quantity import ONE
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.left_behind import how_to_delete
from krmfn.live.refusals import as_finding
from krmfn.tenancy import guards, labels
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.templates.template import GUARDS
from krmfn.tenancy.tenant import Tenant

_MANAGER = "krmfn-check"  # A field manager of its own, so a dry run removes no field of others.
_IMAGE = "probe.invalid/none:1"
_MAX_CONTAINERS = 300
_RBAC = "rbac.authorization.k8s.io/v1"
_ACCESS_KINDS = {"NetworkPolicy": GUARDS["NetworkPolicy"], "Role": _RBAC, "RoleBinding": _RBAC}


class Health(NamedTuple):
    tenant: Tenant
    is_in_place: bool
    matches_repo: bool | None  # Here and below, None if it could not be checked.
    holds: bool | None
    findings: list[Finding]


def check(client: Client, tenants: Sequence[Tenant], platform: Platform) -> list[Health]:
    return list(parallel.map_ordered(lambda tenant: _health(client, tenant, platform), tenants))


def unknown_namespaces(
    client: Client, tenants: Sequence[Tenant], members: Collection[str], *, is_whole_repo: bool
) -> Iterator[Finding]:
    """Reports the namespaces of `members`, or of any member, that are not among the `tenants`."""
    names = {tenant.name for tenant in tenants}
    try:
        namespaces = client.all_of("v1", "Namespace", labels=labels.MEMBER)
    except ApiError as error:
        if is_whole_repo or not error.is_rbac_denial:
            raise
        return  # An owner can still check its own member.
    for live in namespaces:
        member = claims.holder_of(live)
        if live.name in names or ownership.is_terminating(live):
            continue
        if member in members:
            message = f"{member} no longer asks for the namespace {live.name} in this cluster"
            fix = f"list it in the Member again; {how_to_delete(live.name)}"
            yield rules.MEMBER_NOT_IN_REPO.found(message, None, fix)._replace(member=member)
        elif is_whole_repo:
            has = "" if member == live.name else f", which has the namespace {live.name}"
            message = f"the repo has no member {member}{has}"
            yield rules.MEMBER_NOT_IN_REPO.found(message)._replace(member=member)


def _health(client: Client, tenant: Tenant, platform: Platform) -> Health:
    try:
        live, missing = {}, []
        for item in tenant.deployed:
            if (current := client.read(item)) and not ownership.is_terminating(current):
                live[item] = current
            else:
                missing.append(item)
        gone = [item for item in missing if item.is_a("Namespace")]
        messages = (f"{item.ref} is not in the cluster" for item in gone or missing)
        findings = [_finding(tenant, rules.MEMBER_MISSING, message) for message in messages]
        if gone:
            return Health(tenant, False, None, None, findings)
        diffs = filter(None, (_drift(client, item, current) for item, current in live.items()))
        drift = [_finding(tenant, rules.MEMBER_DRIFTED, message) for message in diffs]
        drift += evaluate_live(tenant, (), platform, (), _check_access(client, tenant))
        inside = [item for item in live.values() if item.namespace == tenant.name]
        is_enforced = _is_quota_enforced(client, tenant.name, inside)
    except ApiError as error:
        finding = as_finding(tenant.name_field.resource, error)
        return Health(tenant, False, None, None, [finding])
    if not is_enforced:
        is_unknown = is_enforced is None
        message = "cannot test the quota" if is_unknown else "a pod above the quota is admitted"
        finding = tenant.name_field.breaks(rules.LIMIT_NOT_ENFORCED, f"{tenant.name}: {message}")
        finding = finding._replace(severity="warning" if is_unknown else "error")
        findings.append(finding._replace(member=tenant.member))
    return Health(tenant, not missing, not has_errors(drift), is_enforced, findings + drift)


def _finding(tenant: Tenant, rule: Rule, message: str) -> Finding:
    finding = tenant.name_field.breaks(rule, message)
    return finding._replace(resource=None, field=(), member=tenant.member)


def _drift(client: Client, item: Resource, live: Resource) -> str | None:
    """Says how the live object differs, by a dry run of a server-side apply."""
    try:
        result = client.apply(item, _MANAGER, force=True, dry_run=True)
    except ApiError as error:
        if error.status != 422:
            raise
        return f"{item.ref} differs in a field that cannot be changed"
    changes = rfc6902.between(
        ownership.without_server_fields(live), ownership.without_server_fields(result)
    )
    paths = sorted({change["path"] for change in changes})
    return f"{item.ref} differs in {format_list(paths, 4)}" if paths else None


def _check_access(client: Client, tenant: Tenant) -> list[Finding]:
    """Checks the live NetworkPolicies and RBAC objects as if a Member had asked for them."""
    present: list[Resource] = []
    for kind, version in _ACCESS_KINDS.items():
        present += client.all_of(version, kind, tenant.name)
    inside = [item for item in tenant.deployed if namespace_of(item) == tenant.name]
    rest = [item for item in inside if item.kind not in _ACCESS_KINDS]
    actual = tenant._replace(objects=rest + present, baseline=inside)
    refs = {item.ref for item in present}
    return [
        finding._replace(member=tenant.member, message=f"in the cluster, {finding.message}")
        for finding in guards.breaches(actual, KubeAPI())
        if finding.resource in refs
    ]


def _is_quota_enforced(client: Client, namespace: str, live: list[Resource]) -> bool | None:
    """Dry-runs one pod that asks for more than the whole quota."""
    containers = _containers_above_quota(live)
    if not containers:
        return None
    metadata = {"generateName": "krmfn-check-", "namespace": namespace}
    spec = {"containers": containers}
    pod = Resource({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    try:
        client.call("POST", client.path_of(pod), pod.data, dryRun="All")
    except ApiError as error:
        if error.is_rbac_denial:
            raise
        return True if "exceeded quota" in str(error) else None
    return False


def _containers_above_quota(live: list[Resource]) -> list[Data]:
    """Each container is as large as the LimitRange allows. Returns none if too many are needed."""
    hard: pods.Amounts = {}
    maximum: pods.Amounts = {}
    for item in live:
        if item.is_a("ResourceQuota") and not quota.is_scoped(item):
            amounts = pods.amounts(item.at(*quota.HARD))
            hard |= {quota.canonical(key): amount for key, amount in amounts.items()}
        for entry in item.at("spec", "limits") if item.is_a("LimitRange") else ():
            maximum |= pods.amounts(entry["max"]) if entry["type"].text == "Container" else {}
    names = ("cpu", "memory")
    caps = [(name, cap) for key, cap in hard.items() if (name := key.partition(".")[2]) in names]
    above_all = ONE + max((cap for _, cap in caps), default=ONE)
    size = {name: maximum.get(name) or above_all for name in names}
    count = min((cap.nanos // max(size[name].nanos, 1) + 1 for name, cap in caps), default=0)
    if count > _MAX_CONTAINERS:
        return []
    resources = dict.fromkeys(("requests", "limits"), pods.as_strings(size))
    container = {"image": _IMAGE, "resources": resources, "securityContext": pods.RESTRICTED}
    return [{"name": f"c{number}", **container} for number in range(count)]
