"""Parses kubectl's config files as kubectl does: a repeated key replaces the earlier one."""

from collections.abc import Iterator
from typing import Any

import yaml

from krmfn.core import limits, rules
from krmfn.core.data import Path, dig
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.yaml import scalars
from krmfn.yaml.source import Source

_MERGE = "tag:yaml.org,2002:merge"


class Value:
    """Plain data with its field path and line. A missing value is None, at its parent's line."""

    def __init__(self, data: Any, place: Place, path: Path, lines: dict[Path, int]) -> None:
        self.data, self.place, self.path, self._lines = data, place, path, lines

    def __getitem__(self, step: str | int) -> "Value":
        path = (*self.path, step)
        place = self.place._replace(line=self._lines.get(path, self.place.line))
        return Value(dig(self.data, step), place, path, self._lines)

    def __iter__(self) -> Iterator["Value"]:
        """The entries of a list, or the values of a mapping."""
        steps = range(len(self.data)) if type(self.data) is list else ()
        return (self[step] for step in (self.data if type(self.data) is dict else steps))

    def __bool__(self) -> bool:
        return bool(self.data)

    @property
    def text(self) -> str:
        return self.data if type(self.data) is str else ""


def documents(source: Source) -> Iterator[Value]:
    """Parses the documents lazily. Raises InputError, which never quotes the text."""
    try:
        for node in yaml.compose_all(source.text, yaml.CSafeLoader):
            reader = _Reader(source)
            yield Value(reader.data(node, ()), Place(source.name), (), reader.lines)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it has a control character"
        place = source.place(min(mark.index, len(source.text) - 1)) if mark else Place(source.name)
        raise InputError(rules.YAML_SYNTAX.found(problem, place)) from None
    except RecursionError:
        raise limits.DEPTH.exceeded("the data is nested", Place(source.name)) from None


class _Reader:
    def __init__(self, source: Source) -> None:
        self.lines: dict[Path, int] = {}
        self._name, self._remaining = source.name, limits.COPIES.value() + len(source.text)

    def data(self, node: Any, path: Path) -> Any:
        place = Place(self._name, node.start_mark.line + 1)
        self._remaining -= 1
        if self._remaining < 0:
            raise limits.COPIES.exceeded("aliases add", place)
        try:
            if isinstance(node, yaml.MappingNode):
                return dict(self._pairs(node, path))
            if isinstance(node, yaml.SequenceNode):
                entries = enumerate(node.value)
                return [self._at(item, item, (*path, index)) for index, item in entries]
            # A span longer than the text has a tag, an anchor or quotes.
            if node.style or node.end_mark.index - node.start_mark.index != len(node.value):
                return scalars.tagged(node.value, node.tag)
            return scalars.plain(node.value)
        except ValueError:
            raise InputError(rules.YAML_SYNTAX.found("this value cannot be read", place)) from None

    def _pairs(self, node: Any, path: Path) -> Iterator[tuple[str, Any]]:
        for key, value in node.value:
            if key.tag != _MERGE:
                name = scalars.as_key(self.data(key, path))
                yield name, self._at(key, value, (*path, name))
                continue
            for merged in reversed(value.value) if value.id == "sequence" else [value]:
                if merged.id != "mapping":
                    raise ValueError
                yield from self.data(merged, path).items()

    def _at(self, start: Any, node: Any, path: Path) -> Any:
        self.lines[path] = start.start_mark.line + 1
        return self.data(node, path)
