"""The report of `krmfn simulate`."""

from collections.abc import Iterator, Sequence

from krmfn.analysis.simulation import NamespaceUsage, Prediction
from krmfn.core.data import Data
from krmfn.core.words import pluralize
from krmfn.kube.admission.headroom import Room
from krmfn.kube.admission.ledger import QuotaUsage
from krmfn.kube.admission.simulation import GUARDS, Outcome
from krmfn.kube.pods import Amounts
from krmfn.report.model import Report
from krmfn.report.tables import as_strings, bar, table
from krmfn.yaml.emitter import scalar


def to_report(prediction: Prediction) -> Report:
    return Report(prediction.findings, _data(prediction), list(_lines(prediction)))


def _data(prediction: Prediction) -> Data:
    return {
        "objects": [
            {
                "kind": outcome.resource.kind,
                "namespace": outcome.resource.namespace or None,
                "name": outcome.resource.name,
                "wanted": outcome.wanted,
                "admitted": outcome.admitted,
                "message": outcome.message,
            }
            for outcome in prediction.outcomes
            if outcome.resource.kind not in GUARDS
        ],
        "quotas": [
            {"namespace": namespace, "name": name, "used": as_strings(account.used)}
            for namespace, usage in prediction.namespaces.items()
            for name, account in usage.quotas.items()
        ],
        "namespaces": [
            {
                "name": namespace,
                "defaultPodsLeft": usage.room.pods,
                "bindingKeys": [key for _, key in usage.room.binding],
                "smallestQuotas": {
                    name: as_strings(hard) for name, hard in usage.smallest_quotas.items()
                },
            }
            for namespace, usage in prediction.namespaces.items()
        ],
    }


def _lines(prediction: Prediction) -> Iterator[str]:
    yield f"As Kubernetes {prediction.version} would admit it:"
    rows: dict[str, list[list[str]]] = {namespace: [] for namespace in prediction.namespaces}
    for outcome in prediction.outcomes:
        if outcome.message or outcome.resource.kind not in GUARDS:
            rows.setdefault(outcome.resource.namespace, []).append(_outcome_row(outcome))
    for namespace, outcome_rows in rows.items():
        yield from ("", f"namespace {namespace}" if namespace else "cluster-wide")
        yield from table(outcome_rows, "  ")
        if namespace in prediction.namespaces:
            yield from _namespace_lines(prediction.namespaces[namespace])


def _outcome_row(outcome: Outcome) -> list[str]:
    result = "admitted" if outcome.admitted else "refused"
    if outcome.counts_pods and outcome.exists:
        result = f"{outcome.admitted} of {pluralize(outcome.wanted, 'pod')}"
    return [f"{outcome.resource.kind} {outcome.resource.name}", result, outcome.message or ""]


def _namespace_lines(usage: NamespaceUsage) -> Iterator[str]:
    for account in usage.quotas.values():
        yield from _quota_lines(account, usage.room.binding)
    if usage.quotas or usage.room.refusal:
        yield from ("", f"  {_describe_room(usage.room)}")
    for name, account in usage.quotas.items():
        if name in usage.smallest_quotas:
            yield from _suggestion_lines(account, usage.smallest_quotas[name])


def _quota_lines(account: QuotaUsage, binding: Sequence[tuple[str, str]]) -> Iterator[str]:
    yield from ("", f"  ResourceQuota {account.resource.name}")
    rows = [
        [
            key,
            bar(account.used[key], hard),
            f"{account.used[key]} of {hard}",
            "binds" if (account.resource.name, key) in binding else "",
        ]
        if key in account.used
        else [key, "applies to nothing here", "", ""]
        for key, hard in account.hard.items()
    ]
    yield from table(rows, "    ")


def _describe_room(room: Room) -> str:
    if room.refusal:
        return f"A pod that states no resources is refused: {room.refusal}"
    if room.pods is None:
        return "No quota limits the number of default pods."
    keys = [key for _, key in room.binding]
    fit = "default pod fits" if room.pods == 1 else "default pods fit"
    bind = "binds" if len(keys) == 1 else "bind"
    return f"{room.pods or 'No'} more {fit}; {' and '.join(keys)} {bind}."


def _suggestion_lines(account: QuotaUsage, needed: Amounts) -> Iterator[str]:
    name = account.resource.name
    yield from ("", f"  The smallest quota that would admit everything, in place of {name}:")
    yield from ("", "  quota:")
    for key, amount in needed.items():
        note = f"  # now {account.hard[key]}" if amount > account.hard[key] else ""
        yield f"    {scalar(key)}: {scalar(str(amount))}{note}"
