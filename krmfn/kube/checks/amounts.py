"""Checks counts, and amounts of CPU, memory and storage."""

from krmfn.core import rules
from krmfn.core.findings import Rule
from krmfn.kube import names, quota
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.wording import Findings, invalid, unmet, with_closest
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_NANO = 10**9
_FEWEST_LIKELY_BYTES = 100_000 * _NANO
_MOST_LIKELY_CORES = 100_000 * _NANO


def _positive(wording: str) -> Constraint:
    return lambda number: None if number > 0 else f"must be greater than {wording}"


# The server has both wordings.
above_0 = _positive("0")
above_zero = _positive("zero")


def amount(entry: Field) -> Findings:
    """Checks an entry whose key names a resource, such as `memory` or `requests.cpu`."""
    if found := fault(entry.key, entry.value):
        yield entry.breaks(*found)


def fault(key: str, value: object) -> tuple[Rule, str, str] | None:
    """Returns the rule that an amount breaks, the message and the fix."""
    quantity = Quantity.parse(value)
    if quantity is None or quantity.nanos == 0:
        return None
    written = str(value).strip()
    if quantity.nanos < 0:
        return rules.NEGATIVE_AMOUNT, f"{key} is negative: {written}", ""
    if key.rpartition(".")[2] == "cpu":
        if quantity.style == "binary" or quantity.nanos > _MOST_LIKELY_CORES:
            message = f"{key} is {written}, which is {quantity.nanos // _NANO:,} cores"
            return rules.UNLIKELY_UNIT, message, "write cores, like 2 or 500m"
    elif quantity.nanos < _FEWEST_LIKELY_BYTES and _is_bytes(key) and written[-1] not in "ik":
        message = f"{key} is {written}, which is {quantity.nanos / _NANO:g} bytes"
        number = written.rstrip("mun")
        unit = "Gi" if number == written and quantity.nanos <= 64 * _NANO else "Mi"
        return rules.UNLIKELY_UNIT, f'{message}; did you mean "{number}{unit}"?', ""
    return None


def resource_name(field: Field, name: str, path: str = "") -> Findings:
    """Checks the name of a resource that a container asks for."""
    if quota.is_container_resource(name):
        return
    yield from unmet(field, names.qualified_name(name), name, path)
    detail = "must be a standard resource for containers"
    if "/" in name:
        detail = "doesn't follow extended resource name standard"
    yield with_closest(invalid(field, detail, name, path), name, quota.COMPUTE)


def _is_bytes(key: str) -> bool:
    name = key.rpartition("/")[2] if ".storageclass." in key else key
    name = name.removeprefix("requests.").removeprefix("limits.")
    return name in ("memory", "storage", "ephemeral-storage") or name.startswith("hugepages-")
