"""Keeps the values of Secrets out of diffs and findings, also where a Secret is malformed.

All of a Secret is hidden but what is known to be harmless, so that a value under a misspelt or
wrongly indented key is hidden too.
"""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import takewhile
from typing import Any

from krmfn.core.data import Data, Path, dig, dig_map, dig_text, same
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED, OBJECT_META

HIDDEN = "(hidden)"

_CHANGED = "(hidden, changed)"
_SHORTEST = 4  # A shorter value would match ordinary words.
_SHORTEST_CUT = 20
_LONGEST_ANNOTATION = 120
_KEY = re.compile(r"[-._a-zA-Z0-9]+")
_WORD = re.compile(r"[-./\w]*")
_WORDS = ("apiVersion", "kind", "type", "immutable")
# A template may fill a Secret from these. What else they change shows in the objects.
_PARAMS: Path = ("metadata", "annotations", "krmfn.dev/params")


def redacted(data: Data, earlier: Data | None = None) -> Data:
    """Returns the data with its secret values hidden. One that differs from `earlier` says so."""
    hidden = dict(_hidden(data))
    if params := dig(data, *_PARAMS):
        hidden[_PARAMS] = params

    def copy(value: Any, path: Path) -> Any:
        if path in hidden:
            old_value = dig(earlier, *path)
            return HIDDEN if old_value is None or same(old_value, value) else _CHANGED
        if isinstance(value, list):
            return [copy(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        shown = {key: copy(item, (*path, key)) for key, item in value.items()}
        return {HIDDEN if hidden.get((*path, key)) == key else key: shown[key] for key in shown}

    result: Data = copy(data, ()) if hidden else data
    return result


def text_of(holder: Resource, key: str) -> str:
    """Returns one entry of a Secret or a ConfigMap, decoded where it can be."""
    text = holder.at("data", key).text
    if holder.kind == "Secret":
        with suppress(ValueError):
            text = base64.b64decode(text, validate=True).decode()
    return holder.at("stringData", key).text or text


def redact_findings(findings: Iterable[Finding], objects: Iterable[Data]) -> list[Finding]:
    """Returns the findings with the objects' secret values removed from their text."""
    findings = list(findings)
    return without(findings, values_in(objects)) if findings else []


def values_in(objects: Iterable[Data]) -> set[str]:
    """Returns the secret values that the objects hold."""
    held = (value for data in objects if _may_hold_any(data) for _, value in _hidden(data))
    return {str(leaf) for value in held for leaf in _leaves(value)}


def hider(values: Set[str]) -> Callable[[str], str]:
    """Returns a function that removes these values from a text."""
    return _hider(frozenset(values))


def without(findings: Iterable[Finding], values: Set[str]) -> list[Finding]:
    """Returns the findings with these values removed, in any encoding or quoting."""
    if not values:
        return list(findings)
    clean = hider(values)

    def is_harmless(step: str | int) -> bool:
        return isinstance(step, int) or step not in values or bool(_KEY.fullmatch(step))

    return [
        finding._replace(
            message=clean(finding.message),
            fix=clean(finding.fix),
            field=tuple(takewhile(is_harmless, finding.field)),
        )
        for finding in findings
    ]


class _Hider:
    """Removes the longest form first. Of many forms, it tries only those whose start is there."""

    def __init__(self, values: Set[str]) -> None:
        forms = {form for value in values for form in _forms(value) if len(form) >= _SHORTEST}
        self._forms = sorted(forms, key=len, reverse=True)
        self._by_start: dict[str, list[int]] = {}
        for rank, form in enumerate(self._forms):
            self._by_start.setdefault(form[:_SHORTEST_CUT], []).append(rank)
        self._lengths = set(map(len, self._by_start))

    def __call__(self, text: str) -> str:
        if len(self._forms) <= len(text) * len(self._lengths):
            return reduce(_without, self._forms, text)
        waiting = self._ranks_in(text, 0)
        while waiting:
            rank = waiting.pop()
            if (hidden := _without(text, self._forms[rank])) != text:
                text, waiting = hidden, self._ranks_in(hidden, rank + 1)
        return text

    def _ranks_in(self, text: str, first: int) -> list[int]:
        pieces = {text[at : at + length] for length in self._lengths for at in range(len(text))}
        ranks = (rank for piece in pieces for rank in self._by_start.get(piece, ()))
        return sorted((rank for rank in ranks if rank >= first), reverse=True)


_hider = lru_cache(maxsize=2)(_Hider)  # One object may have many findings.


def _hidden(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each place to hide, with its value. A Secret may also stand inside another object."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _hidden(item, (*path, index))
    elif isinstance(value, dict) and _is_secret(value, is_whole=not path):
        yield from _in_secret(value, path)
    elif isinstance(value, dict):
        password = value.get("kind") == "KCLRun" and dig(value, "spec", "credentials", "password")
        if password:
            yield (*path, "spec", "credentials", "password"), password
        for key, item in value.items():
            yield from _hidden(item, (*path, key))


def _may_hold_any(data: Data) -> bool:
    """False only if `_hidden` would find nothing, which this tells in a fraction of the time."""
    if type(data) is not dict or data.get("kind") == "KCLRun" or _is_secret(data, is_whole=True):
        return True
    keys: list[str] = []
    values = list(data.values())
    for value in values:  # The list grows.
        if type(value) is str:
            continue
        if isinstance(value, dict):
            if "kind" in value and (value["kind"] == "KCLRun" or _is_secret(value, is_whole=False)):
                return True
            keys += value
            values += value.values()
        elif isinstance(value, list):
            values += value
    return "stringdata" in "".join(keys).lower()


def _is_secret(data: Data, *, is_whole: bool) -> bool:
    """Also true for what is meant as a Secret but has a misspelt or missing kind."""
    keys, kind = {key.lower() for key in data}, dig_text(data, "kind")
    has_secret_kind = kind.strip().lower() in ("secret", "secrets")
    if not is_whole:  # Not a reference to one, nor a schema that describes one.
        has_values = "stringdata" in keys and "type" not in dig_map(data, "stringData")
        return (has_secret_kind and not keys.isdisjoint(("metadata", "data"))) or has_values
    if has_secret_kind or "stringdata" in keys:
        return True
    is_core = "/" not in dig_text(data, "apiVersion")
    return "data" in keys and is_core and ("v1", kind) not in BUNDLED.served


def _in_secret(secret: Data, path: Path) -> Iterator[tuple[Path, Any]]:
    values: list[tuple[Path, Any]] = []
    for key, value in secret.items():
        if key == "metadata" and isinstance(value, dict):
            known = BUNDLED.structs[OBJECT_META]
            unknown = {name: item for name, item in value.items() if name not in known}
            values += _entries(unknown, (*path, key))
        elif isinstance(value, dict) and _KEY.fullmatch(key):
            values += _entries(value, (*path, key))
        elif not _KEY.fullmatch(key):
            values += _entries({key: value}, path)
        elif value is not None and not (key in _WORDS and _WORD.fullmatch(str(value))):
            values.append(((*path, key), value))
    yield from values
    texts = {form for _, value in values for leaf in _leaves(value) for form in _forms(str(leaf))}
    for section in ("labels", "annotations"):
        for key, value in dig_map(secret, "metadata", section).items():
            if _may_be_a_copy(value, texts):
                yield (*path, "metadata", section, key), value


def _entries(mapping: Data, path: Path) -> Iterator[tuple[Path, Any]]:
    """`{password:abc}` and `{password: a,b}` make a key of a value. That key is hidden too."""
    for key, value in mapping.items():
        is_key = value is not None and (_KEY.fullmatch(key) or not re.search("[:=]", key))
        yield (*path, key), value if is_key else key


def _may_be_a_copy(value: Any, texts: set[str]) -> bool:
    """kubectl and other tools keep the whole object in an annotation, some of them compressed."""
    if not isinstance(value, str):
        return isinstance(value, dict | list)
    has_value = any(len(text) > 2 * _SHORTEST and text in value for text in texts)
    return has_value or value.startswith("{") or len(value) > _LONGEST_ANNOTATION


def _forms(value: str) -> Iterator[str]:
    texts = [value]
    with suppress(ValueError):
        texts.append(base64.b64decode(value, validate=True).decode())
    for text in texts:
        yield base64.b64encode(text.encode(errors="replace")).decode()
        for part in {text, " ".join(text.split()), *map(str.strip, text.splitlines())}:
            yield from (part, json.dumps(part)[1:-1], json.dumps(part, ensure_ascii=False)[1:-1])


def _without(message: str, text: str) -> str:
    """A message may have cut a long value short."""
    for end in range(len(text[:100]), _SHORTEST_CUT, -1) if text[:_SHORTEST_CUT] in message else ():
        message = message.replace(f"{text[:end]}...", HIDDEN)
    return message.replace(text, HIDDEN)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _leaves(child)
    elif value is not None and not isinstance(value, bool):
        yield value
