"""Compiles the CEL expression of a device selector."""

from functools import cache

from krmfn.kube.cel import types
from krmfn.kube.cel.environment import Environment
from krmfn.kube.cel.errors import CompileError
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import Findings, forbidden, invalid
from krmfn.kube.resource import Field

_MOST_COST = 1_000_000
_LARGEST = {
    ("driver",): 63,
    ("attributes", "@values", "@values"): 64,
    **{
        (key, *steps): size
        for key in ("attributes", "capacity")
        for steps, size in (
            ((), 32),
            (("@keys",), 63),
            (("@values",), 32),
            (("@values", "@keys"), 32),
        )
    },
}


def check(expression: Field, context: Context) -> Findings:
    api = context.api
    is_shared = api.has("DRAConsumableCapacity")
    try:
        program = _environment(api.minor, is_shared, context.old is not None).compile(
            expression.text
        )
    except CompileError as error:
        yield invalid(expression, f"{error.stage}: {error}")
        return
    if program.type not in (types.BOOL, types.DYN):
        yield invalid(expression, f"must evaluate to bool or the unknown type, not {program.type}")
    elif program.estimated_cost(_max_size) > _MOST_COST:
        yield forbidden(expression, "too complex, exceeds cost limit")


def _max_size(path: tuple[str, ...]) -> int | None:
    steps = [
        step if index == 0 or step == "@keys" else "@values" for index, step in enumerate(path[1:])
    ]
    return _LARGEST.get(tuple(steps)) if path[0] == "device" else None


@cache
def _environment(minor: int, has_shared_devices: bool, is_stored: bool) -> Environment:
    def by_domain(value: types.Type) -> types.Type:
        return types.map_of(types.STRING, types.map_of(types.STRING, value))

    fields = {
        "driver": types.STRING,
        "attributes": by_domain(types.DYN),
        "capacity": by_domain(types.QUANTITY),
    }
    if has_shared_devices:
        fields["allowMultipleAllocations"] = types.BOOL
    device = types.object_type("kubernetes.DRADevice", fields)
    return Environment({"device": device}, minor, is_stored=is_stored)
