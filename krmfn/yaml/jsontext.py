"""Handles the JSON that is not valid YAML for libyaml."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from krmfn.yaml import scalars

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"', re.ASCII)
# Escaped surrogate pairs, and characters that JSON allows unescaped but YAML rejects or folds.
_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_RAW = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
# libyaml refuses these in some places, or reads them otherwise. The second is a gap before a colon.
_UNLIKE_YAML = (r"\\u[dD][89a-fA-F]", r":(?<=\s:)(?<![^\s\"]\s:)", "\t", "\r", "\ufeff")
_LONGEST_KEY = 150  # In escapes, that is nearly the 1024 characters that libyaml allows.
_MAX_KNOWN_NUMBERS = 1000

MASK = "\ufffd"


class Stream(NamedTuple):
    """JSON values as the documents of a YAML stream."""

    text: str
    starts: list[int]
    values: list[Any] | None  # None unless the parser is sure to read the same.


def is_json(text: str) -> bool:
    """Returns whether the text is one JSON object, or one array of objects."""
    if not _START.match(text):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def has_more(text: str) -> bool:
    """Returns whether the text starts with a JSON object, and goes on, as with a comment."""
    if not _START.match(text):
        return False
    try:
        end = json.JSONDecoder().raw_decode(text := text.strip())[1]
    except (ValueError, RecursionError):
        return False
    return end < len(text)


def split_values(text: str) -> Stream | None:
    """Inserts `---` between top-level values, as from `jq -c`. Returns None if it is not JSON."""
    if not _START.match(text):
        return None
    if text[0] == "{" and not any(re.search(pattern, text) for pattern in _UNLIKE_YAML):
        typed = lru_cache(maxsize=_MAX_KNOWN_NUMBERS)(scalars.plain)
        decoder = json.JSONDecoder(
            object_pairs_hook=_mapping, parse_int=typed, parse_float=typed, parse_constant=_refuse
        )
        if stream := _split(text, decoder):
            return stream
    stream = _split(text, json.JSONDecoder())
    return stream and stream._replace(values=None)


def document_value(text: str) -> Any:
    """Returns the value of `---` and a JSON object, or None unless the parser is sure to agree."""
    if not (start := re.match(r"---[ \n]+(?=\{)", text)) or "\\/" in text or re.search(_RAW, text):
        return None
    stream = split_values(text[start.end() :])
    return stream.values[0] if stream and stream.values and len(stream.values) == 1 else None


def _split(text: str, decoder: json.JSONDecoder) -> Stream | None:
    blanks = re.compile(r"[ \t\r\n]*")
    parts: list[str] = []
    values, starts = [], []
    done = size = 0
    while (start := blanks.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            return None
        lines = text[done:start].rstrip(" \t") or "\n"
        gap = f"{lines}--- " if parts else text[:start]
        values.append(value)
        starts.append(size + len(lines) if parts else 0)
        parts += (gap, text[start:end])
        done, size = end, size + len(gap) + end - start
    return Stream("".join([*parts, text[done:].replace("\t", "")]), starts, values)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a duplicate key")
    for key in mapping:
        if len(key) > _LONGEST_KEY:
            raise ValueError("a key that may be too long for libyaml")
    return mapping


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def item_spans(text: str, start: int, key: str) -> list[tuple[int, int]]:
    """Returns where each item of the list under `key` is, in the first object from `start` on."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,:]*")

    def after_gap(offset: int) -> int:
        return gap.match(text, offset).end()  # type: ignore[union-attr]

    end = text.index("{", start) + 1
    while (name := decoder.raw_decode(text, after_gap(end)))[0] != key:
        end = decoder.raw_decode(text, after_gap(name[1]))[1]
    spans, end = [], after_gap(name[1]) + 1
    while text[start := after_gap(end)] != "]":
        end = decoder.raw_decode(text, start)[1]
        spans.append((start, end))
    return spans


def masked(text: str) -> str:
    """Replaces what libyaml would reject with `MASK`, and keeps the length of the text.

    The reader then takes any string that contains the mask from the original text.
    """
    return re.sub(_RAW, MASK, re.sub(_PAIR, r"\\uFFFD\\uFFFD", text))


def as_yaml(text: str) -> str:
    """Returns equivalent JSON that is valid as one document of a YAML stream."""
    pattern = rf"(\\\\)|{_PAIR}|\\/"
    return escaped(re.sub(pattern, lambda found: found[1] or json.loads(f'"{found[0]}"'), text))


def escaped(text: str) -> str:
    """Escapes the characters that JSON allows but YAML rejects or folds."""
    return re.sub(_RAW, lambda raw: f"\\u{ord(raw[0]):04X}", text)
