"""Runs the rules of a schema on a value, and on each of its parts."""

from contextlib import suppress
from typing import Any

from krmfn.core.data import Data
from krmfn.kube.cel.environment import Program
from krmfn.kube.cel.errors import BudgetError, CostError, EvaluationError, UnknownError
from krmfn.kube.cel.meter import Budget
from krmfn.kube.custom import field_paths
from krmfn.kube.custom.faults import Fault, Faults, Site
from krmfn.kube.custom.node import Node, Rule, entries
from krmfn.kube.custom.past import Past
from krmfn.kube.custom.rules import values
from krmfn.kube.custom.rules.compiler import Compiler, RuleError

_LONGEST_MESSAGE = 5 * 1024


class Runner:
    """Serves one object. Without `forgives`, a rule also holds for a value that is unchanged."""

    def __init__(self, compiler: Compiler, *, forgives: bool = True) -> None:
        self._compiler = compiler
        self._forgives = forgives
        self._budget = Budget()
        self._has_stopped = False

    def run(self, value: Any, node: Node, past: Past | None) -> Faults:
        return self._visit(value, node, Site(), past, past if self._forgives else None)

    def _visit(
        self, value: Any, node: Node, site: Site, past: Past | None, nearest: Past | None
    ) -> Faults:
        """A value that has no past is as unchanged as the `nearest` that holds it and has one."""
        data = {"self": value} | ({"oldSelf": past.old} if past and past.old is not None else {})
        for rule in node.rules if value is not None else ():
            if not self._has_stopped and (fault := self._judge(rule, node, data, nearest)):
                yield fault.under(site)
        for step, item in entries(value):
            if (child := node.child(step)) and child.has_rules:
                own = past and past.at(step)
                yield from self._visit(
                    item, child, node.step(site, step), own, nearest and (own or nearest)
                )

    def _judge(self, rule: Rule, node: Node, data: Data, nearest: Past | None) -> Fault | None:
        try:
            program = self._compiler.condition(rule, node)
            is_transition = "oldSelf" in program.names
            if is_transition and "oldSelf" not in data and not rule.is_old_optional:
                return None
            variables = self._variables(program, node, data, bool(rule.is_old_optional))
            holds = program.evaluate(variables, self._budget) is True
            if holds or (not is_transition and nearest and nearest.is_unchanged):
                return None
            return _broken(rule, node, self._message(rule, node, data)).dotted()
        except RuleError as error:
            return Site().unchecked(f"its rule is unusable: {error}")
        except UnknownError as error:
            self._has_stopped = True
            return Site().unchecked(f"{error}: {rule.title}")
        except (BudgetError, EvaluationError) as error:
            self._has_stopped = isinstance(error, BudgetError | CostError)
            return Site().invalid(node.type, _explain(error, rule))

    def _message(self, rule: Rule, node: Node, data: Data) -> str:
        """A messageExpression that gives no single line gives way to the message.

        Its `oldSelf` is never an optional, though it is compiled as the rule's is.
        """
        if rule.message_expression:
            with suppress(EvaluationError, RuleError, UnknownError):
                program = self._compiler.message(rule, node)
                text = program.evaluate(self._variables(program, node, data, False), self._budget)
                text = text.strip() if type(text) is str else ""
                if 0 < len(text.encode(errors="replace")) <= _LONGEST_MESSAGE and "\n" not in text:
                    return text
        return rule.title if rule.message else f"failed rule: {rule.title}"

    def _variables(self, program: Program, node: Node, data: Data, is_optional: bool) -> Data:
        shape = self._compiler.shape(node)
        read = {"oldSelf": values.read_optional(data.get("oldSelf"), shape)} if is_optional else {}
        others = (program.names & data.keys()) - read.keys()
        return read | {name: values.read(data[name], shape) for name in others}


def _explain(error: Exception, rule: Rule) -> str:
    if isinstance(error, BudgetError):
        return str(error)
    if isinstance(error, CostError):
        stop = "no further validation rules will be run due to call cost exceeds limit"
        return f"'{error}': {stop} for rule: {rule.title}"
    if str(error).startswith("no such overload"):
        mismatch = "call arguments did not match a supported operator, function or macro signature"
        return f"'{error}': {mismatch} for rule: {rule.title}"
    return f"{error} evaluating rule: {rule.title}"


def _broken(rule: Rule, node: Node, message: str) -> Fault:
    site = Site()
    with suppress(ValueError):
        site, _ = field_paths.follow(rule.field_path, node)
    match rule.reason:
        case "FieldValueForbidden":
            return site.forbidden(message)
        case "FieldValueRequired":
            return site.required(message)
        case "FieldValueDuplicate":
            return site.duplicate(node.type)
    return site.invalid(node.type, message)
