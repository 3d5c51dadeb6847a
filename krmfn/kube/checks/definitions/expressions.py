"""Checks that a schema's CEL rules compile, and that their worst case is within the budget."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from krmfn.kube.checks.wording import OMITTED
from krmfn.kube.custom.faults import Fault, Faults, Site
from krmfn.kube.custom.node import RULES, Node, Rule
from krmfn.kube.custom.rules.compiler import Compiler, RuleError
from krmfn.kube.custom.rules.shapes import REQUEST_BYTES

_LIMIT_OF_EACH = 10_000_000
_LIMIT_OF_ALL = 100_000_000
_ADVICE = (
    "try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, "
    "maps, and strings are declared"
)


class Compiling:
    """Serves one schema. `stored` has the schemas that an update replaces."""

    def __init__(self, stored: Iterable[Any], minor: int) -> None:
        nodes = (node for schema in stored for node in Node(schema, Site()).walk())
        rules = [rule for node in nodes for rule in node.rules]
        self._stored = {text for rule in rules for text in (rule.text, rule.message_expression)}
        self._compilers = {flag: Compiler(minor, is_stored=flag) for flag in (False, True)}
        self._costs: dict[Site, int] = {}

    def faults(self, root: Node, known: Sequence[Fault], *, limits_each: bool) -> Faults:
        """Passes over the rules of a schema that has one of the `known` faults in it."""
        for node in root.walk():
            path = node.site.path
            if node.rules and not any(fault.site.path[: len(path)] == path for fault in known):
                yield from self._node(node)
        for site, cost in self._costs.items() if limits_each else ():
            if cost > _LIMIT_OF_EACH:
                yield site.forbidden(
                    _over(f"estimated {site.path[-1]} cost", cost / _LIMIT_OF_EACH)
                )
        if (total := sum(self._costs.values())) > _LIMIT_OF_ALL:
            whole = "for entire OpenAPIv3 schema"
            for site in sorted(self._costs, key=lambda site: -self._costs[site])[:4]:
                if self._costs[site] >= _LIMIT_OF_ALL // 100:
                    detail = (
                        f"contributed to estimated rule cost total exceeding cost limit {whole}"
                    )
                    yield site.forbidden(detail)
            what = f"x-kubernetes-validations estimated rule cost total {whole}"
            yield root.site.forbidden(_over(what, total / _LIMIT_OF_ALL))

    def _node(self, node: Node) -> Faults:
        try:
            self._compilers[False].shape(node)
        except RuleError as error:
            detail = f"internal error: failed to construct type information for {RULES} rules"
            yield Fault(node.site.child(RULES), "Internal error", OMITTED, f"{detail}: {error}")
            return
        for rule in node.rules:
            yield from self._condition(rule, node)
            if rule.message_expression and rule.site.child("rule") in self._costs:
                yield from self._message(rule, node)

    def _condition(self, rule: Rule, node: Node) -> Faults:
        compiler, site = self._compilers[rule.text in self._stored], rule.site.child("rule")
        try:
            program = compiler.condition(rule, node)
        except RuleError as error:
            yield site.invalid(rule.text, str(error))
            return
        shape = compiler.shape(node)
        count = _most_values(node)
        count = REQUEST_BYTES // (shape.least_bytes + 1) if count is None else count
        self._costs[site] = min(count * program.estimated_cost(shape.largest_at), 2**64)
        if "oldSelf" in program.names and (holder := _outermost_unpaired(node)):
            where = f"the uncorrelatable portion of the schema within {holder.site.name}"
            yield site.invalid(rule.text, f"oldSelf cannot be used on {where}")
        if "oldSelf" not in program.names and rule.is_old_optional is not None:
            detail = "may not be set if oldSelf is not used in rule"
            yield rule.site.child("optionalOldSelf").invalid(rule.is_old_optional, detail)

    def _message(self, rule: Rule, node: Node) -> Faults:
        compiler = self._compilers[rule.message_expression in self._stored]
        site = rule.site.child("messageExpression")
        try:
            program = compiler.message(rule, node)
        except RuleError as error:
            yield site.invalid(rule.message_expression, str(error))
        else:
            self._costs[site] = program.estimated_cost(compiler.shape(node).largest_at)


def _most_values(node: Node) -> int | None:
    """How many values of the schema one object can hold, if all that is around them has a limit."""
    count = 1
    for _, parent in pairwise(node.lineage()):
        is_map = parent.type == "object" and "additionalProperties" in parent.keywords
        if is_map or parent.type == "array":
            if (most := parent.keywords.get("maxProperties" if is_map else "maxItems")) is None:
                return None
            count *= max(most, 0)
    return count


def _outermost_unpaired(node: Node) -> Node | None:
    """A list around the schema whose items cannot be paired with the stored ones."""
    lists = [parent for child, parent in pairwise(node.lineage()) if child is parent.items]
    return next((parent for parent in reversed(lists) if parent.list_type != "map"), None)


def _over(what: str, factor: float) -> str:
    shown = "more than 100" if factor > 100 else f"{factor:f}" if factor < 1.5 else f"{factor:.1f}"
    return f"{what} exceeds budget by factor of {shown}x ({_ADVICE})"
