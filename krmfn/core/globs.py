"""Path patterns. Argo CD has three dialects, and what one selects another does not."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

from krmfn.core.patterns import full_matcher

Matcher = Callable[[str], object]

_TOKEN = re.compile(r"(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|(?:^|(?<=/))\*\*(?:/|$)|.")
_WITHIN_A_NAME = {"*": "[^/]*", "?": "[^/]"}
_ACROSS_FOLDERS = {"*": ".*", "?": ".", "**": ".*", "**/": ".*/"}


@cache
def go_path(pattern: str) -> Matcher:
    """Go's path.Match, for a generator's `directories`. `**` is `*`, and neither takes a slash."""
    return _compile(pattern, {**_WITHIN_A_NAME, "**": "[^/]*", "**/": "[^/]*/"}, "^")


@cache
def git_pathspec(pattern: str) -> Matcher:
    """`git ls-files`, for a generator's `files`. `*` takes slashes, and a folder has its files."""
    if pattern.startswith(":(glob)"):
        return double_star(pattern.removeprefix(":(glob)"))
    plain = posixpath.normpath(pattern)
    is_folder = pattern.endswith("/")
    matches = _compile(plain + "/" * is_folder, _ACROSS_FOLDERS, "!^")
    prefix = "" if plain == "." else f"{plain}/"
    return lambda path: (
        path.startswith(prefix) or (path == plain and not is_folder) or matches(path)
    )


@cache
def with_braces(pattern: str) -> Matcher:
    """For a directory's `include` and `exclude`. `*` takes slashes, and `{a,b}` is a choice."""
    return _compile(pattern, _ACROSS_FOLDERS, "!", has_braces=True)


@cache
def double_star(pattern: str) -> Matcher:
    """For the Platform and for value files. Only `**` takes slashes."""
    wildcards = {**_WITHIN_A_NAME, "**": ".*", "**/": "(?:.*/)?"}
    return _compile(pattern, wildcards, "!^", has_braces=True)


def _compile(
    pattern: str, wildcards: dict[str, str], negations: str, *, has_braces: bool = False
) -> Matcher:
    """A malformed pattern matches nothing."""
    parts, depth = [], 0
    for token in _TOKEN.findall(pattern):
        if token in ("[", "\\"):
            return lambda _: False
        if token in wildcards:
            parts.append(wildcards[token])
        elif token[0] == "[":
            parts.append(_character_class(token[1:-1], negations))
        elif has_braces and (token == "{" or (depth and token in ",}")):
            depth += {"{": 1, ",": 0, "}": -1}[token]
            parts.append({"{": "(?:", ",": "|", "}": ")"}[token])
        else:
            parts.append(_literal(token[-1]))
    expression = "".join(parts)
    try:
        # With so few wildcards Python's matcher cannot take long, and it is quicker to start.
        if expression.count("*") < 3 and "[:" not in expression and expression.count("|") < 9:
            return re.compile(f"(?s){expression}").fullmatch
        return full_matcher(f"(?s){expression}")
    except (ValueError, re.error):
        return lambda _: False


def _character_class(body: str, negations: str) -> str:
    is_negated = bool(body) and body[0] in negations
    members = re.findall(r"(?s)\[:\w+:\]|\\.|.", body[is_negated:])
    text = "".join(
        member if member == "-" or len(member) > 2 else _literal(member[-1]) for member in members
    )
    return f"[{'^' if is_negated else ''}{text}]"


def _literal(character: str) -> str:
    is_special = character.isascii() and not character.isalnum()
    return f"\\x{ord(character):02x}" if is_special else character
