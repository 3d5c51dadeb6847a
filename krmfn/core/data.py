"""Plain JSON-like data. It is never changed in place, so copies share their unchanged parts."""

import json
import re
from functools import lru_cache
from typing import Any

Data = dict[str, Any]
Path = tuple[str | int, ...]

_PLAIN_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_]*")


def same(left: Any, right: Any) -> bool:
    """Compares like `==`, except that `1` and `true` differ."""
    return left is right or (left == right and _same_types(left, right))


def _same_types(left: Any, right: Any) -> bool:
    if type(left) is not dict and type(left) is not list:
        return (type(left) is bool) == (type(right) is bool)
    for key, item in left.items() if type(left) is dict else enumerate(left):
        if type(item) is not str and item is not right[key] and not _same_types(item, right[key]):
            return False
    return True


def dig(value: Any, *path: str | int) -> Any:
    """Returns the value at `path`, or None if a step is missing or has the wrong type."""
    for step in path:
        if type(value) is dict:
            value = value.get(step)
        elif type(value) is list and type(step) is int and step < len(value):
            value = value[step]
        else:
            return None
    return value


def dig_text(value: Any, *path: str | int) -> str:
    """Returns the string at `path`, or an empty one."""
    for step in path:
        value = value.get(step) if type(value) is dict else dig(value, step)
    return value if type(value) is str else ""


def dig_map(value: Any, *path: str | int) -> Data:
    """Returns the mapping at `path`, or an empty one."""
    for step in path:
        value = value.get(step) if type(value) is dict else dig(value, step)
    return value if type(value) is dict else {}


def dig_list(value: Any, *path: str | int) -> list[Any]:
    """Returns the list at `path`, or an empty one."""
    for step in path:
        value = value.get(step) if type(value) is dict else dig(value, step)
    return value if type(value) is list else []


def put(container: Any, path: Path, value: Any) -> Any:
    """Returns a copy with `value` at `path`. Missing or null mappings on the way are created."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if not rest and type(container) is dict:
        return {**container, step: value}
    if isinstance(step, int):
        return [*container[:step], put(container[step], rest, value), *container[step + 1 :]]
    if container is None:
        container = {}
    return {**container, step: put(container.get(step), rest, value)}


def drop(container: Any, path: Path) -> Any:
    """Returns a copy without the entry at `path`, which must exist."""
    parent, step = dig(container, *path[:-1]), path[-1]
    if isinstance(step, int):
        return put(container, path[:-1], parent[:step] + parent[step + 1 :])
    return put(container, path[:-1], {key: value for key, value in parent.items() if key != step})


def merged(base: Any, override: Any, *, null_removes: bool = False) -> Any:
    """Merges mappings at every depth. With `null_removes` this is a JSON merge patch."""
    if type(override) is not dict:
        return override
    result = dict(base) if type(base) is dict else {}
    for key, value in override.items():
        if value is None and null_removes:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value, null_removes=null_removes)
    return result


@lru_cache(maxsize=256)  # Many findings are about the same field.
def format_path(path: Path) -> str:
    """Formats a field as Kubernetes does: `spec.hard[requests.cpu]`, `spec.limits[0].max`."""
    steps = (
        f".{step}" if isinstance(step, str) and _PLAIN_KEY.fullmatch(step) else f"[{step}]"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def type_name(value: Any) -> str:
    """Names the value's type for a message, such as "a mapping" or "null"."""
    names = {dict: "a mapping", list: "a list", str: "a string", bool: "a boolean"}
    return "null" if value is None else names.get(type(value), "a number")


def show(value: Any, limit: int = 90) -> str:
    """Formats a value for a message: as JSON, and truncated to `limit` characters."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
