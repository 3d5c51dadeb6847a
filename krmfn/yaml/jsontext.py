"""Handles the JSON that is not valid YAML for libyaml."""

import json
import re

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"', re.ASCII)
# Escaped surrogate pairs, and characters that JSON allows unescaped but YAML rejects or folds.
_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_RAW = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"

MASK = "\ufffd"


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


def split_values(text: str) -> str | None:
    """Inserts `---` between top-level values, as from `jq -c`. Returns None if it is not JSON."""
    if not _START.match(text):
        return None
    decoder, blanks = json.JSONDecoder(), re.compile(r"[ \t\r\n]*")
    parts: list[str] = []
    done = 0
    while (start := blanks.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        try:
            end = decoder.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            return None
        lines = text[done:start].rstrip(" \t")
        gap = f"{lines or chr(10)}--- " if parts else text[:start]
        parts += (gap, text[start:end])
        done = end
    return "".join(parts) + text[done:].replace("\t", "")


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
