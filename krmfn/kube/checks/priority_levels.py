"""Checks PriorityLevelConfigurations."""

import math

from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import OMITTED, Findings, forbidden, invalid, required, unsupported
from krmfn.kube.resource import Field

_MOST_QUEUES = 10_000_000
_HASH_BITS = 60
_ZERO_SHARES = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"


def priority_level(item: Field) -> Findings:
    spec, name = item["spec"], item.resource.name
    kind, limited = spec["type"], spec["limited"]
    if (name == "exempt") != (kind.text == "Exempt"):
        yield invalid(kind, "must be 'Exempt' if and only if `name` is 'exempt'", kind.text)
    if kind.text not in ("Exempt", "Limited"):
        yield unsupported(kind, ("Exempt", "Limited"))
    elif kind.text == "Exempt" and limited.is_set:
        yield forbidden(limited, "must be nil if the type is not Limited")
    elif kind.text == "Limited":
        if spec["exempt"].is_set:
            yield forbidden(spec["exempt"], "must be nil if the type is Limited")
        if limited.is_set:
            yield from _response(limited["limitResponse"])
        else:
            yield required(limited, "must not be empty when type is Limited")
    if name == "catch-all" and not _is_catch_all(limited):
        yield invalid(spec, "spec of 'catch-all' must equal the fixed value", OMITTED)
    annotations = item["metadata"]["annotations"]
    if _ZERO_SHARES in annotations.mapping and item.resource.api_version.endswith("/v1"):
        detail = f"annotation '{_ZERO_SHARES}' is forbidden"
        yield forbidden(annotations[_ZERO_SHARES], detail, "metadata.annotations")


def _is_catch_all(limited: Field) -> bool:
    return (
        limited["nominalConcurrencyShares"].number == 5
        and limited["limitResponse"]["type"].text == "Reject"
        and not (limited["lendablePercent"] or limited["borrowingLimitPercent"].is_set)
    )


def _response(response: Field) -> Findings:
    kind, queuing = response["type"], response["queuing"]
    if kind.text not in ("Queue", "Reject"):
        yield unsupported(kind, ("Queue", "Reject"))
    elif kind.text == "Reject" and queuing.is_set:
        yield forbidden(queuing, "must be nil if limited.limitResponse.type is not Limited")
    elif kind.text == "Queue" and not queuing.is_set:
        yield required(queuing, "must not be empty if limited.limitResponse.type is Limited")


def queuing(field: Field) -> Findings:
    yield from (invalid(entry, "must be positive") for entry in field if entry.number < 0)
    queues, hand = field["queues"].number or 64, field["handSize"].number or 8
    if queues > _MOST_QUEUES:
        yield invalid(field["queues"], f"must not be greater than {_MOST_QUEUES}")
    if hand > queues:
        yield invalid(field["handSize"], f"should not be greater than queues ({queues})", hand)
    elif hand > 0 and math.ceil(math.log2(queues) * hand) > _HASH_BITS:
        detail = f"required entropy bits of deckSize {queues} and handSize {hand} "
        yield invalid(field["handSize"], f"{detail}should not be greater than {_HASH_BITS}", hand)


def _not_negative(number: int) -> str | None:
    return None if number >= 0 else "must be a non-negative integer"


_BOTH = "ExemptPriorityLevelConfiguration LimitedPriorityLevelConfiguration"
CHECKS = Checks(
    structs={
        f"flowcontrol.{version}.{struct}": check
        for version in ("v1", "v1beta3")
        for struct, check in (
            ("PriorityLevelConfiguration", priority_level),
            ("QueuingConfiguration", queuing),
        )
    },
    constraints=[
        (_BOTH, "nominalConcurrencyShares borrowingLimitPercent", _not_negative),
        (_BOTH, "lendablePercent", must.between(0, 100)),
    ],
    by_hand=("PriorityLevelConfigurationSpec", "LimitResponse"),
)
