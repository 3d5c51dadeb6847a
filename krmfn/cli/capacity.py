"""`krmfn capacity`."""

from collections.abc import Iterator

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.cli.tables import bar, table
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import listed
from krmfn.kube.checks import objects
from krmfn.kube.pods import Amounts, added
from krmfn.repo.build import build
from krmfn.repo.contents import require_rendered
from krmfn.tenancy import budget
from krmfn.tenancy.budget import Load
from krmfn.tenancy.platform import Platform

_ALWAYS_SHOWN = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory", "pods")


def run(options: Options) -> int:
    built = build(options.dir or ".", inputs.platform(options))
    quotas = (
        item for member in built.members for item in member.objects if item.is_a("ResourceQuota")
    )
    require_rendered(
        built.traced(built.faults + [found for item in quotas for found in objects.check(item)])
    )
    shares = {member.name: budget.granted(member) for member in built.members}
    totals = added(*shares.values())
    platform, used = built.platform, dict[str, Amounts]()
    if options.live:
        platform, used = _live(options, platform)
    loads = list(budget.loads(totals, platform))
    findings = [*budget.excesses(shares, platform), *_remarks(loads, shares)]
    data: Data = {
        "totals": {key: str(amount) for key, amount in totals.items()},
        "members": [
            {"name": name, "quota": {key: str(amount) for key, amount in share.items()}}
            for name, share in shares.items()
        ],
    }
    if options.live:
        data["allocatable"] = platform.spec["capacity"].mapping
        for entry in data["members"]:
            entry["used"] = {
                key: str(amount) for key, amount in used.get(entry["name"], {}).items()
            }
    return report.conclude(options, findings, data, _text(shares, used, totals, loads))


def _live(options: Options, platform: Platform) -> tuple[Platform, dict[str, Amounts]]:
    """The nodes say what there is. What they do not know of, such as storage, stays as written."""
    client = inputs.cluster(options)
    from krmfn.live import facts

    written = platform.spec["capacity"].mapping
    allocatable = {
        name: str(amount)
        for name, amount in facts.allocatable(client).items()
        if name in ("cpu", "memory", *written)
    }
    if not allocatable:
        raise UsageError(
            "the cluster has no node that takes pods, so it has no capacity to compare"
        )
    config = platform.spec.resource.put(("spec", "capacity"), written | allocatable)
    return Platform(config), facts.usage(client)


def _remarks(loads: list[Load], shares: dict[str, Amounts]) -> Iterator[Finding]:
    for load in loads:
        if load.factor is None and load.total > load.available:
            message = (
                f"the quotas add up to {load.total} of {load.key}, above the capacity of "
                f"{load.available}"
            )
            yield load.capacity.breaks(rules.LIMITS_OVERCOMMITTED, message)
        if unlimited := [name for name, share in shares.items() if load.key not in share]:
            message = (
                f"the sum of {load.key} leaves out {listed(unlimited)}, whose use has no limit"
            )
            yield load.capacity.breaks(
                rules.CANNOT_JUDGE, message, "add the key to the template's quota"
            )


def _cell(share: Amounts, used: Amounts, key: str) -> str:
    limit = str(share.get(key, "no limit"))
    return f"{used[key]} of {limit}" if key in used else limit


def _text(
    shares: dict[str, Amounts], used: dict[str, Amounts], totals: Amounts, loads: list[Load]
) -> Iterator[str]:
    keys = [
        key
        for key in dict.fromkeys([*_ALWAYS_SHOWN, *(load.key for load in loads)])
        if key in totals
    ]
    rows = [
        [name, *(_cell(share, used.get(name, {}), key) for key in keys)]
        for name, share in (*shares.items(), ("(sum)", totals))
    ]
    yield from table([["member", *keys], *rows])
    yield ""
    if not loads:
        yield "To compare the sums with the cluster, set spec.capacity in platform.yaml."
    yield from table(
        [
            [
                load.key,
                bar(load.total, load.available),
                f"{load.total} of {load.available}",
                "no cap" if load.factor is None else f"at most {load.factor:.0%}",
            ]
            for load in loads
        ]
    )
