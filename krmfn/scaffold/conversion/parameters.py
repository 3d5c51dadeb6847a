"""Reads the values of a template's parameters from a folder's objects."""

import re
from collections.abc import Iterator
from typing import Any

from krmfn.config.parameter_schema import with_defaults
from krmfn.core.data import Data, same
from krmfn.scaffold import typed_values
from krmfn.scaffold.conversion.folders import Folder
from krmfn.tenancy.templates.placeholders import NAMES, PARAMS, PATTERN, START
from krmfn.tenancy.templates.template import Template


def values(template: Template, folder: Folder) -> Data:
    """Leaves out those that have their default. A wrong guess shows in the comparison."""
    if not template.has_placeholders:
        return {}
    found: Data = {}
    for ours in template.objects:
        pattern = _pattern(ours.name, folder.name)[0]
        alike = [item for item in folder.objects if item.is_a(ours.kind, ours.group)]
        if START not in str(role := ours.at("roleRef").value):
            alike = [item for item in alike if item.at("roleRef").value == role]
        named = [item for item in alike if re.fullmatch(pattern, item.name)]
        for theirs in named[:1] or alike[:1]:
            for name, value in _readings(ours.data, theirs.data, folder.name):
                found.setdefault(name, value)
    schema = template.parameters()
    given = typed_values.params(found.items(), schema)
    defaults = with_defaults({}, schema)
    return {name: value for name, value in given.items() if not same(value, defaults.get(name))}


def _readings(ours: Any, theirs: Any, namespace: str) -> Iterator[tuple[str, Any]]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in (key for key in ours if key in theirs):
            yield from _readings(ours[key], theirs[key], namespace)
    elif isinstance(ours, list) and isinstance(theirs, list):
        for pair in zip(ours, theirs, strict=False):
            yield from _readings(*pair, namespace)
    elif isinstance(ours, str) and START in ours:
        pattern, names = _pattern(ours, namespace)
        if pattern == "(.*)":
            yield names[0], theirs
        elif isinstance(theirs, str) and (match := re.fullmatch(pattern, theirs, re.DOTALL)):
            yield from zip(names, match.groups(), strict=True)


def _pattern(text: str, namespace: str) -> tuple[str, list[str]]:
    """Returns a regular expression with a group for each parameter, and their names."""
    pattern, names, end = "", [], 0
    for match in PATTERN.finditer(text):
        pattern, end = pattern + re.escape(text[end : match.start()]), match.end()
        if match[1] is None or match[1] in NAMES:
            pattern += re.escape(namespace if match[1] else START)
        else:
            pattern += "(.*)"
            names.append(match[1].removeprefix(f"{PARAMS}."))
    return pattern + re.escape(text[end:]), names
