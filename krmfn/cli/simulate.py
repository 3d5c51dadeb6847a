"""`krmfn simulate`."""

from collections.abc import Iterator, Sequence

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.cli.tables import bar, table
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding, distinct
from krmfn.core.words import counted
from krmfn.kube.admission import headroom
from krmfn.kube.admission.ledger import Account
from krmfn.kube.admission.simulation import GUARDS, Outcome, Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.pods import Amounts
from krmfn.tenancy import fit
from krmfn.yaml.emitter import scalar


def run(options: Options) -> int:
    found = inputs.deployable(options)
    definitions = KubeAPI([*inputs.crds(options), *found.objects])
    nodes, namespace, existing = options.nodes, options.namespace or "default", []
    if options.live:
        from krmfn.live import facts

        client = inputs.cluster(options)
        namespace = options.namespace or client.namespace
        existing = facts.around(client, found.objects, namespace)
        if nodes is None and any(item.kind == "DaemonSet" for item in found.objects):
            nodes = len(facts.nodes(client))
    simulation = Simulation(
        found.objects, definitions, nodes=nodes, namespace=namespace, existing=existing
    )
    findings = distinct(
        [
            *found.findings,
            *headroom.findings(simulation),
            *(
                one
                for item in found.objects
                for one in objects.check(item, definitions)
                if one.severity != "error"
            ),
            *simulation.cluster.gate.unsupported(),
            *simulation.cluster.remarks,
            *_unguarded(simulation),
            *(one for member in found.members for one in fit.idle_raises(member)),
        ]
    )
    smallest = headroom.smallest_quotas(simulation)
    return report.conclude(
        options, findings, _data(simulation, smallest), _text(simulation, smallest)
    )


def _unguarded(simulation: Simulation) -> Iterator[Finding]:
    """What ran with no guards may only have run because they are missing, or come too late."""
    first: dict[str, Outcome] = {}
    for outcome in simulation.outcomes:
        item = outcome.resource
        if item.kind in GUARDS[1:] and item.namespace in first:
            earlier = first[item.namespace].resource
            message = (
                f"{item.ref} comes after {earlier.kind} {earlier.name}, and does not judge its pods"
            )
            yield item.at().breaks(rules.ASSUMED, message, "to judge them, put it first")
        elif outcome.admitted and (outcome.counts_pods or item.kind == "Pod"):
            first.setdefault(item.namespace, outcome)
    for name, outcome in first.items():
        home = simulation.cluster.namespace(name)
        if not (home.resource.data or home.ledger.accounts or home.limit_ranges):
            message = f"the namespace {name} is not in the input, and is taken to have no guards"
            yield outcome.resource.at().breaks(
                rules.ASSUMED, message, "add its Member, or its quota and LimitRange"
            )


def _data(simulation: Simulation, smallest: dict[tuple[str, str], Amounts]) -> Data:
    homes = simulation.cluster.namespaces.values()
    rooms = {home.name: headroom.default_pods(simulation.cluster, home.name) for home in homes}
    return {
        "objects": [
            {
                "kind": one.resource.kind,
                "namespace": one.resource.namespace or None,
                "name": one.resource.name,
                "wanted": one.wanted,
                "admitted": one.admitted,
                "message": one.message,
            }
            for one in simulation.outcomes
            if one.resource.kind not in GUARDS
        ],
        "quotas": [
            {"namespace": home.name, "name": name, "used": _texts(account.used)}
            for home in homes
            for name, account in home.ledger.accounts.items()
        ],
        "namespaces": [
            {
                "name": name,
                "defaultPodsLeft": room.pods,
                "bindingKeys": [key for _, key in room.binding],
                "smallestQuotas": {
                    quota: _texts(hard) for (home, quota), hard in smallest.items() if home == name
                },
            }
            for name, room in rooms.items()
        ],
    }


def _texts(amounts: Amounts) -> dict[str, str]:
    return {key: str(amount) for key, amount in amounts.items()}


def _text(simulation: Simulation, smallest: dict[tuple[str, str], Amounts]) -> Iterator[str]:
    yield f"As Kubernetes {KubeAPI().version} would admit it:"
    outcomes: dict[str, list[Outcome]] = {name: [] for name in simulation.cluster.namespaces}
    for outcome in simulation.outcomes:
        if outcome.message or outcome.resource.kind not in GUARDS:
            outcomes.setdefault(outcome.resource.namespace, []).append(outcome)
    for name, own in outcomes.items():
        yield from ("", report.printable(f"namespace {name}" if name else "cluster-wide"))
        yield from table(list(map(_row, own)), "  ")
        if name not in simulation.cluster.namespaces:
            continue
        room = headroom.default_pods(simulation.cluster, name)
        accounts = simulation.cluster.namespace(name).ledger.accounts
        for account in accounts.values():
            yield from _usage(account, room.binding)
        if accounts or room.refusal:
            yield from ("", report.printable(f"  {_room(room)}"))
        for quota, account in accounts.items():
            yield from _block(account, smallest[name, quota]) if (name, quota) in smallest else ()


def _row(outcome: Outcome) -> list[str]:
    name, verdict = (
        f"{outcome.resource.kind} {outcome.resource.name}",
        "admitted" if outcome.admitted else "refused",
    )
    if outcome.counts_pods and outcome.exists:
        verdict = f"{outcome.admitted} of {counted(outcome.wanted, 'pod')}"
    return [name, verdict, outcome.message or ""]


def _usage(account: Account, binding: Sequence[tuple[str, str]]) -> Iterator[str]:
    yield from ("", f"  ResourceQuota {account.resource.name}")
    rows = [
        [
            key,
            bar(account.used[key], hard),
            f"{account.used[key]} of {hard}",
            "binds" * ((account.resource.name, key) in binding),
        ]
        if key in account.used
        else [key, "limits nothing that is here", "", ""]
        for key, hard in account.hard.items()
    ]
    yield from table(rows, "    ")


def _room(room: headroom.Room) -> str:
    if room.refusal:
        return f"A pod that states no resources is refused: {room.refusal}"
    if room.pods is None:
        return "No quota limits the number of default pods."
    keys = [key for _, key in room.binding]
    fits = (
        "1 more default pod fits"
        if room.pods == 1
        else f"{room.pods or 'No'} more default pods fit"
    )
    return f"{fits}; {' and '.join(keys)} {'binds' if len(keys) == 1 else 'bind'}."


def _block(account: Account, needed: Amounts) -> Iterator[str]:
    yield from (
        "",
        f"  The smallest quota that would admit everything, in place of {account.resource.name}:",
        "",
        "  quota:",
    )
    for key, amount in needed.items():
        note = f"  # now {account.hard[key]}" if amount > account.hard[key] else ""
        yield f"    {scalar(key)}: {scalar(str(amount))}{note}"
