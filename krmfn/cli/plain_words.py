"""Reads a plain command line without argparse, which takes a tenth of a short run to set up.

Help, mistakes and anything unusual are left to `parser`.
"""

from collections.abc import Sequence

from krmfn.cli.commands import COMMANDS, FILTER, Flag

_KNOWN_SETTINGS = {"help", "metavar", "dest", "required", "choices", "action"}


def command_in(arguments: Sequence[str]) -> str:
    """Returns the name of the command, which is empty for the bare filter."""
    matching = (name for name in COMMANDS if name.split() == list(arguments[: len(name.split())]))
    return next(matching, "")


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, object]] | None:
    """Returns what `parser.parse` would, or None."""
    if not (name := command_in(arguments)) and not (arguments and arguments[0].startswith("-")):
        return None
    command = COMMANDS.get(name, FILTER)
    flags = [flag for flag in command.flags if flag.names[0].startswith("-")]
    if (read := _read(arguments[len(name.split()) :], flags)) is None:
        return None
    values, paths = read
    match [flag for flag in command.flags if flag not in flags], paths:
        case [], []:
            pass
        case [Flag((key,), {"nargs": "*"})], _:
            values[key] = paths
        case [Flag((key,), {"nargs": "?"})], [] | [_]:
            values |= {key: paths[0]} if paths else {}
        case _:
            return None
    lacks_flag = any(flag.settings.get("required") and _key(flag) not in values for flag in flags)
    if lacks_flag or (values.get("check") and "out" not in values):
        return None
    return command.run, values | {"command": name}


def _read(words: Sequence[str], flags: list[Flag]) -> tuple[dict[str, object], list[str]] | None:
    """Returns the values of the flags, and the other words."""
    by_name = {name: flag for flag in flags for name in flag.names}
    values: dict[str, object] = {_key(flag): False for flag in flags if _is_switch(flag)}
    lists: dict[str, list[str]] = {}
    others, rest = [], iter(words)
    for word in rest:
        name, equals, attached = word.partition("=")
        if _is_value(word):
            others.append(word)
        elif not (flag := by_name.get(name)) or not flag.settings.keys() <= _KNOWN_SETTINGS:
            return None
        elif _is_switch(flag) and not equals:
            values[_key(flag)] = True
        elif not _takes(flag, value := attached if equals else next(rest, "")):
            return None
        elif flag.settings.get("action") == "append":
            lists.setdefault(_key(flag), []).append(value)
        else:
            values[_key(flag)] = value
    return {**values, **lists}, others


def _takes(flag: Flag, value: str) -> bool:
    is_allowed = value in flag.settings.get("choices", [value])
    return _is_value(value) and is_allowed and flag.settings.get("action") in (None, "append")


def _is_value(word: str) -> bool:
    return word[:1] not in ("", "-")


def _is_switch(flag: Flag) -> bool:
    return flag.settings.get("action") == "store_true"


def _key(flag: Flag) -> str:
    long_name = next((name for name in flag.names if name.startswith("--")), flag.names[0])
    return str(flag.settings.get("dest", long_name.lstrip("-").replace("-", "_")))
