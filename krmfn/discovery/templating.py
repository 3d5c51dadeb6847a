"""Fills an ApplicationSet's parameters into its templates, in either of Argo CD's two syntaxes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.gotemplate import interpreter
from krmfn.gotemplate.values import TemplateError, from_json, text_of


class Templating(NamedTuple):
    is_go: bool
    options: Sequence[str] = ()

    def fill(self, value: Any, parameters: Data) -> Any:
        """Fills each string, keys too. Raises TemplateError or UnsupportedError."""
        if not parameters:
            return value
        data = from_json(parameters) if self.is_go else parameters
        return _mapped(value, lambda text: self._text(text, data))

    def fill_known(self, value: Any, parameters: Data) -> Any:
        """As `fill`, but leaves a string that needs other parameters as it is."""
        strict = self._replace(options=["missingkey=error"])

        def attempt(text: str) -> Any:
            try:
                return strict.fill(text, parameters)
            except TemplateError:
                return text

        return _mapped(value, attempt)

    def _text(self, text: str, data: Any) -> str:
        if self.is_go:
            return interpreter.render(text, data, self.options)

        def replacement(tag: re.Match[str]) -> str:
            value = data.get(tag[1].strip())
            return value if isinstance(value, str) else tag[0]

        return re.sub(r"(?s)\{\{(.*?)\}\}", replacement, text)


def _mapped(value: Any, change: Callable[[str], Any]) -> Any:
    """A part in which nothing changes is not copied, so all Applications of a set share it."""
    if isinstance(value, dict):
        mapping = {_mapped(key, change): _mapped(item, change) for key, item in value.items()}
        return value if mapping == value else mapping
    if isinstance(value, list):
        items = [_mapped(item, change) for item in value]
        return value if items == value else items
    return change(value) if isinstance(value, str) and "{{" in value else value


def flattened(parameters: Data) -> Data:
    """Returns `{"a.b": "1"}` for `{"a": {"b": 1}}`."""
    return dict(_leaves(parameters, ""))


def _leaves(value: Any, prefix: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, f"{prefix}{key}.")
    else:
        yield prefix[:-1], "<nil>" if value is None else text_of(from_json(value))
