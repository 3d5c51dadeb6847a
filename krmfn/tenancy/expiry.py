"""A Member's `expires`, and that of an entry of its `namespaces`."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube.resource import Field
from krmfn.tenancy import dates
from krmfn.tenancy.tenant import Tenant


def last_day(tenant: Tenant) -> str | None:
    return dates.last_day(tenant.request.spec["expires"]) if tenant.request else None


def findings(tenants: Sequence[Tenant]) -> Iterator[Finding]:
    """Takes one member's namespaces. Reports each date that is none, or that has passed."""
    if (request := tenants[0].request) is None:
        return
    spec = (request.entry.resource if request.entry else request.member).at("spec")
    if "expires" not in spec.mapping and not request.entry:
        return
    for holder in (spec, *spec["namespaces"]):
        yield from dates.check(holder["expires"], rules.INVALID_CONFIG)
    entries = [tenant.request and tenant.request.entry for tenant in tenants]
    own = [entry for entry in entries if entry and entry["expires"]]
    for holder in own if len(own) == len(entries) else (spec, *own):
        if (day := dates.last_day(holder["expires"])) and dates.has_passed(day):
            message = f"{_what_ends(holder, spec)} expired on {day}"
            yield holder["expires"].breaks(rules.MEMBER_EXPIRED, message)


def _what_ends(holder: Field, spec: Field) -> str:
    if holder is not spec:
        return f"the namespace {holder['name'].text}"
    dated = [entry["name"].text for entry in spec["namespaces"] if entry["expires"]]
    return f"the member {spec.resource.name}" + (f", except {format_list(dated)}," if dated else "")
