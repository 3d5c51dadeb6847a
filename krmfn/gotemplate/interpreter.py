"""Runs a template."""

from collections import ChainMap
from collections.abc import Sequence
from typing import Any

from krmfn.gotemplate.functions import FUNCTIONS, MOST_CHARACTERS, weight
from krmfn.gotemplate.syntax import Access, Block, Constant, Function, Node, Pipeline, parse
from krmfn.gotemplate.values import MISSING, TemplateError, UnsupportedError, text_of

_Variables = ChainMap[str, Any]
_STEP = 20  # What one step costs, in characters.


def render(text: str, data: Any, options: Sequence[str] = ()) -> str:
    """`options` are Go's, such as `missingkey=error`. Raises TemplateError or UnsupportedError."""
    if "{{" not in text:
        return text
    run = _Run(options)
    try:
        run.nodes(parse(text), data, ChainMap({"$": data}))
    except RecursionError:
        raise UnsupportedError("such deep nesting") from None
    return "".join(run.output)


class _Run:
    def __init__(self, options: Sequence[str]) -> None:
        self.output: list[str] = []
        self._missing_key = options[-1].removeprefix("missingkey=") if options else "default"
        self._budget = MOST_CHARACTERS

    def nodes(self, nodes: list[Node], dot: Any, variables: _Variables) -> str:
        """Returns "break" or "continue" if one of them ended the nodes."""
        for node in nodes:
            if isinstance(node, str):
                self.output.append(self._charged(node))
            elif isinstance(node, Block):
                if jump := self._block(node, dot, variables.new_child()):
                    return jump
            else:
                value = self._pipeline(node, dot, variables)
                if not node.variables:
                    is_absent = value is None or value is MISSING
                    self.output.append("<no value>" if is_absent else self._charged(text_of(value)))
        return ""

    def _block(self, block: Block, dot: Any, variables: _Variables) -> str:
        if block.keyword in ("break", "continue"):
            return block.keyword
        value = self._pipeline(block.pipeline, dot, variables)
        if not value:
            return self.nodes(block.otherwise, dot, variables)
        if block.keyword != "range":
            return self.nodes(block.body, value if block.keyword == "with" else dot, variables)
        if type(value) not in (dict, list, int):
            raise TemplateError(f"range can't iterate over {text_of(value)}")
        items = range(value) if type(value) is int else value
        for key, item in sorted(items.items()) if type(items) is dict else enumerate(items):
            variables.update(zip(block.pipeline.variables[::-1], (item, key), strict=False))
            if self.nodes(block.body, item, variables.new_child()) == "break":
                break
        return ""

    def _pipeline(self, pipeline: Pipeline, dot: Any, variables: _Variables) -> Any:
        piped: list[Constant] = []
        for first, *rest in pipeline.commands:
            if isinstance(first, Function):
                value = self._call(first.name, [*rest, *piped], dot, variables)
            elif rest or piped:
                raise TemplateError("can't give an argument to what is no function")
            else:
                value = self._operand(first, dot, variables)
            piped = [Constant(MISSING if value is None else value)]
        for name in pipeline.variables:
            scopes = [variables] if pipeline.declares else [s for s in variables.maps if name in s]
            if not scopes:
                raise TemplateError(f"undefined variable {name}")
            scopes[0][name] = piped[0].value
        return piped[0].value

    def _operand(
        self, operand: Constant | Function | Access, dot: Any, variables: _Variables
    ) -> Any:
        if isinstance(operand, Constant):
            return operand.value
        if isinstance(operand, Function):
            return self._call(operand.name, [], dot, variables)
        if isinstance(operand.start, Pipeline):
            value = self._pipeline(operand.start, dot, variables)
        elif operand.start and operand.start not in variables:
            raise TemplateError(f"undefined variable {operand.start}")
        else:
            value = variables[operand.start] if operand.start else dot
        for name in operand.fields:
            value = self._field(value, name)
        return value

    def _field(self, value: Any, name: str) -> Any:
        if value is not MISSING and not isinstance(value, dict):
            raise TemplateError(f"can't evaluate the field {name} of {text_of(value)}")
        if value and name in value:
            return value[name]
        if self._missing_key == "error":
            raise TemplateError(f'map has no entry for key "{name}"')
        return None if self._missing_key == "zero" and value is not MISSING else MISSING

    def _call(
        self,
        name: str,
        operands: Sequence[Constant | Function | Access],
        dot: Any,
        variables: _Variables,
    ) -> Any:
        values = (self._operand(operand, dot, variables) for operand in operands)
        if name in ("and", "or"):  # They evaluate no more than they need.
            value = None
            for value in values:
                if bool(value) == (name == "or"):
                    break
            return value
        if name not in FUNCTIONS:
            raise UnsupportedError(f"the function {name}")
        arguments = [None if value is MISSING else value for value in values]
        try:
            return self._charged(FUNCTIONS[name](*arguments))
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            raise TemplateError(f"wrong arguments for {name}") from None

    def _charged(self, value: Any) -> Any:
        self._budget -= _STEP + weight(value)
        if self._budget < 0:
            raise UnsupportedError("so much work")
        return value
