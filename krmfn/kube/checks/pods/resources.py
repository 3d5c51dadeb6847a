"""Checks requests, limits and resource claims, of containers and of the pod as a whole."""

from functools import lru_cache

from krmfn.core.data import Data, format_path
from krmfn.kube import names, pods, quota
from krmfn.kube.checks import amounts, wording
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, duplicate, forbidden, invalid, required, unmet
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_CLAIM_SOURCES = ("resourceClaimName", "resourceClaimTemplateName")


def _requirements(field: Field) -> Findings:
    # Those of a pod depend on its containers.
    if field.path[-2] != "spec" and not are_usual(field.value):
        yield from _both_sides(
            field, pods.amounts(field["limits"]), pods.amounts(field["requests"])
        )


def are_usual(resources: Data) -> bool:
    """Whether a container has only likely amounts of CPU, memory and disk, within its limits."""
    limits, requests = resources.get("limits") or {}, resources.get("requests") or {}
    for name, value in limits.items():
        if _usual_nanos(name, value) is None:
            return False
    for name, value in requests.items():
        if (nanos := _usual_nanos(name, value)) is None:
            return False
        if name in limits and nanos > (_usual_nanos(name, limits[name]) or 0):
            return False
    return True


@lru_cache(maxsize=1024, typed=True)
def _usual_nanos(name: str, value: object) -> int | None:
    amount = Quantity.parse(value) if name in quota.COMPUTE else None
    return None if amount is None or amounts.fault(name, value) else amount.stored().nanos


def _both_sides(field: Field, limits: pods.Amounts, requests: pods.Amounts) -> Findings:
    """Checks limits and then requests, in the API server's order."""
    for side, stated in (("limits", limits), ("requests", requests)):
        entries = field[side]
        for name, amount in stated.items():
            entry = entries[name]
            if name not in ("cpu", "memory"):
                yield from _special_resource(entry, amount, of_pod=field.path[-2] == "spec")
            yield from amounts.amount(entry)
            if side == "requests":
                yield from _request(entry, amount, limits.get(name))
    yield from _huge_pages_alone(field, {*limits, *requests})


def _huge_pages_alone(field: Field, named: set[str]) -> Findings:
    if named.isdisjoint(("cpu", "memory")) and any(name.startswith("hugepages-") for name in named):
        yield forbidden(field, "HugePages require cpu or memory")


def _special_resource(entry: Field, amount: Quantity, *, of_pod: bool = False) -> Findings:
    name, path = entry.key, f"{format_path(entry.path[:-1])}[{entry.key}]"
    if of_pod and not pods.is_pod_level(name):
        yield wording.unsupported(entry, ("cpu", "hugepages-", "memory"), name, path)
    else:
        yield from amounts.resource_name(entry, name, path)
    if quota.is_extended(name) and not amount.is_whole:
        yield invalid(entry, "must be an integer", str(amount), path)
    if name.startswith("hugepages-"):
        page = Quantity.parse(name.removeprefix("hugepages-"))
        if page is None or page.nanos <= 0 or not page.is_whole or _whole(amount) % _whole(page):
            detail = f"{amount} is not positive integer multiple of {name}"
            yield invalid(entry, detail, str(amount), path)


def _whole(amount: Quantity) -> int:
    return -(-abs(amount.nanos) // 10**9)


def _request(entry: Field, request: Quantity, limit: Quantity | None) -> Findings:
    name = entry.key
    if limit is None:
        if not pods.may_overcommit(name):
            limits = format_path((*entry.path[:-2], "limits"))
            yield required(entry, "Limit must be set for non overcommitable resources", limits)
    elif request.nanos > limit.nanos or (request != limit and not pods.may_overcommit(name)):
        relation = "less than or equal to" if pods.may_overcommit(name) else "equal to"
        detail = f"must be {relation} {name} limit of {limit}"
        yield invalid(entry, detail, str(request), format_path(entry.path[:-1]))


def of_pod(pod: Field, context: Context) -> Findings:
    overhead = pods.amounts(pod["overhead"])
    for name, amount in overhead.items():
        yield from _special_resource(pod["overhead"][name], amount)
        yield from amounts.amount(pod["overhead"][name])
    yield from _huge_pages_alone(pod["overhead"], set(overhead))
    yield from wording.duplicates(claim["name"] for claim in pod["resourceClaims"])
    for claim in pod["resourceClaims"]:
        yield from _claim(claim)
    if pod["resources"].is_set and context.api.minor >= 32:
        yield from _pod_level(pod["resources"], pods.containers(pod))


def _claim(claim: Field) -> Findings:
    source = claim["source"] if claim["source"].is_set else claim  # Kubernetes 1.30 nests it.
    name, template = (source[key].value for key in _CLAIM_SOURCES)
    shown = {
        "Name": claim["name"].text,
        "ResourceClaimName": name,
        "ResourceClaimTemplateName": template,
    }
    listed = [f"`{key}`" for key in _CLAIM_SOURCES]
    if name is None and template is None:
        yield invalid(source, f"must specify one of: {', '.join(listed)}", shown)
    elif name is not None and template is not None:
        yield invalid(source, f"at most one of {' or '.join(listed)} may be specified", shown)


def declared_claims(pod: Field) -> set[str]:
    return {claim["name"].text for claim in pod["resourceClaims"] if claim["name"]}


def claims_in_use(claims: Field, declared: set[str]) -> Findings:
    """Checks that a container names the pod's claims, and no claim or request twice."""
    used: dict[str, set[str]] = {}
    for claim in claims:
        name, request = claim["name"].text, claim["request"].text
        if not name:
            yield required(claim)
            continue
        earlier = used.setdefault(name, set())
        if "" in earlier or (earlier and not request):
            yield duplicate(claim, name)
        elif request in earlier:
            yield duplicate(claim, f"{name}/{request}")
        earlier.add(request)
        if request:
            yield from unmet(claim["request"], names.dns_label(request))
        if name not in declared:
            finding = wording.not_found(claim, name)
            listed = f": {', '.join(sorted(declared))}" if declared else " which is empty"
            detail = f"must be one of the names in pod.spec.resourceClaims{listed}"
            yield finding._replace(message=f"{finding.message}: {detail}")


def _pod_level(field: Field, containers: list[pods.Container]) -> Findings:
    limits, requests = pods.amounts(field["limits"]), pods.amounts(field["requests"])
    if field.resource.kind == "Pod":
        containers = [part._replace(requests=part.limits | part.requests) for part in containers]
        peaks, totals = (pods.at_once(containers, side) for side in ("limits", "requests"))
        limits, implied = pods.pod_level_defaults(limits, requests, peaks, totals)
        requests = implied | requests
    if field["claims"].is_set:
        yield forbidden(field["claims"], "claims may not be set for Resources at pod-level")
    yield from _both_sides(field, limits, requests)
    path = format_path(field.path)
    for side, stated in (("requests", requests), ("limits", limits)):
        for name, total in pods.at_once(containers, side).items():
            is_summed = side == "requests" or name.startswith("hugepages-")
            if is_summed and name in stated and total > stated[name]:
                detail = f"must be greater than or equal to aggregate container {side} of {total}"
                yield invalid(
                    field[side][name], detail, str(stated[name]), f"{path}.{side}[{name}]"
                )
    for index, container in enumerate(part for part in containers if not part.is_init):
        for name, limit in container.limits.items():
            if name in limits and limit > limits[name]:
                detail = f"must be less than or equal to pod limits of {limits[name]}"
                shown_path = f"{path}.containers[{index}][{name}].limits"
                yield invalid(field["limits"][name], detail, str(limit), shown_path)


CHECKS = Checks(
    structs={"core.v1.ResourceRequirements": _requirements},
    constraints=[
        ("PodResourceClaim", "name", names.dns_label),
        ("PodResourceClaim ClaimSource", " ".join(_CLAIM_SOURCES), names.dns_subdomain),
    ],
    not_required={"ResourceClaim": "name"},
    never_empty=" ".join(_CLAIM_SOURCES),
)
