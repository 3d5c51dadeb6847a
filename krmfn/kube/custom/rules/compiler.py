"""Compiles the rules of a schema, each when it is first needed."""

from krmfn.kube.cel import types
from krmfn.kube.cel.environment import Environment, Program
from krmfn.kube.cel.errors import CompileError
from krmfn.kube.custom.node import Node, Rule
from krmfn.kube.custom.rules.shapes import Shape, Shapes


class RuleError(Exception):
    """The server refuses the expression, in these words."""


class Compiler:
    """A stored definition may use what the server does not yet offer to a new one."""

    def __init__(self, minor: int, *, is_stored: bool) -> None:
        self._minor = minor
        self._is_stored = is_stored
        self._shapes = Shapes(minor, takes_keywords=minor >= (31 if is_stored else 32))
        self._environments: dict[tuple[Node, bool], Environment] = {}

    def shape(self, node: Node) -> Shape:
        """Raises RuleError, as do the others."""
        if shape := self._shapes.of(node):
            return shape
        raise RuleError("unable to convert structural schema to CEL declarations")

    def condition(self, rule: Rule, node: Node) -> Program:
        try:
            program = self._environment(rule, node).compile(rule.text)
        except CompileError as error:
            raise RuleError(f"{error.stage}: {_first_line(error)}") from None
        if program.type != types.BOOL:
            raise RuleError("cel expression must evaluate to a bool")
        return program

    def message(self, rule: Rule, node: Node) -> Program:
        try:
            program = self._environment(rule, node).compile(rule.message_expression)
        except CompileError as error:
            stage = error.stage.removeprefix("program ")
            raise RuleError(f"messageExpression {stage}: {_first_line(error)}") from None
        if program.type != types.STRING:
            raise RuleError("messageExpression must evaluate to a string")
        return program

    def _environment(self, rule: Rule, node: Node) -> Environment:
        key = (node, bool(rule.is_old_optional))
        if key not in self._environments:
            kind = self.shape(node).type
            old = types.optional_of(kind) if rule.is_old_optional else kind
            variables = {"self": kind, "oldSelf": old}
            self._environments[key] = Environment(variables, self._minor, is_stored=self._is_stored)
        return self._environments[key]


def _first_line(error: CompileError) -> str:
    """The others repeat the expression."""
    return str(error).partition("\n")[0]
