"""Follows a chain of fields and indexes, such as `a.?b[c].d`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from krmfn.kube.cel import types
from krmfn.kube.cel.comparison import ABSENT, find
from krmfn.kube.cel.errors import EvaluationError, UnknownError
from krmfn.kube.cel.meter import Frame, Step
from krmfn.kube.cel.printing import go_type, print_value
from krmfn.kube.cel.values import NONE, Optional, Unknown, known, type_of

_KEY_KINDS = ("string", "int", "uint", "double", "bool")
_AS_DATA = {"null": "<nil>", "list": "[]interface {}", "map": "map[string]interface {}"}


class Link(NamedTuple):
    key: str | Step  # A field's name, or what computes an index.
    is_optional: bool


def plan_chain(start: Step, links: Sequence[Link], is_test: bool) -> Step:
    """With `is_test`, the step tells whether the last field is there."""
    if is_test or any(is_optional or not isinstance(key, str) for key, is_optional in links):
        return lambda frame: _follow(frame, start(frame), links, is_test)
    fields, cost = [link.key for link in links], len(links)

    def select(frame: Frame) -> Any:
        value = root = start(frame)
        for field in fields:
            if type(value) is not dict or field not in value:
                return _follow(frame, root, links, False)
            value = value[field]
        frame.cost += cost
        if type(value) is Unknown:
            raise UnknownError(value.reason)
        return value

    return select


def _follow(frame: Frame, value: Any, links: Sequence[Link], is_test: bool) -> Any:
    # Only the start of a chain is unwrapped: `variables.x.y` fails if `x` is an optional.
    is_optional = type(value) is Optional
    if is_optional:
        if value is NONE:
            return False if is_test else NONE
        value = value.value
    left = len(links)
    for link in links:
        left -= 1
        key = link.key if isinstance(link.key, str) else check_key(link.key(frame))
        is_optional |= link.is_optional
        found = value.get(key, ABSENT) if type(value) is dict else _look_up(value, key)
        if is_test and not left:
            return found is not ABSENT
        if found is ABSENT and is_optional:
            return False if is_test else NONE
        frame.cost += 1
        if found is ABSENT:
            fault = "index out of bounds" if type_of(value) is types.LIST else "no such key"
            raise EvaluationError(f"{fault}: {print_value(key)}")
        value = found
    return Optional(value) if is_optional else known(value)


def check_key(key: Any, *, is_constant: bool = False) -> Any:
    kind = type_of(key).kind
    if kind not in _KEY_KINDS:
        name = go_type(key) if is_constant else _AS_DATA.get(kind) or go_type(key)
        raise EvaluationError(f"invalid qualifier type: {name}")
    return key


def _look_up(owner: Any, key: Any) -> Any:
    kind = type_of(owner)
    if kind is not types.LIST:
        return find(owner, key) if kind is types.MAP else ABSENT
    key_type = type_of(key)
    if key_type is types.STRING or key_type is types.BOOL:
        raise EvaluationError(f"unsupported index type '{key_type.name}' in list")
    if not (-(2**63) <= key < 2**63 and key == int(key)):
        raise EvaluationError(f"unsupported index value {print_value(key)} in list")
    return owner[int(key)] if 0 <= key < len(owner) else ABSENT
