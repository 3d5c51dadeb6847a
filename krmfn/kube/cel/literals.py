"""What the server checks after the types: literals that could only fail, and mixed lists."""

from collections.abc import Collection as Nodes
from collections.abc import Iterator

from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.libraries import formatting, regexes
from krmfn.kube.cel.syntax import Call, Collection, Literal, Node, Problem, walk
from krmfn.kube.cel.types import Type


def check_literals(nodes: Nodes[Node], minor: int) -> list[Problem]:
    calls = [node for node in nodes if isinstance(node, Call)]
    # The arguments of `format` are of mixed types by nature.
    formats = [call for call in calls if call.name == "format"]
    arguments = [argument for call in formats for argument in call.arguments]
    exempt = walk(arguments, Node if minor >= 31 else Collection)
    problems = [problem for call in calls for problem in _check_call(call)]
    for call in formats if minor >= 31 else ():
        problems += formatting.check_call(call)
    for node in nodes:
        if type(node) is Collection and node not in exempt:
            problems += _check_entries(node)
    return problems


def _check_call(call: Call) -> Iterator[Problem]:
    if call.name not in ("duration", "timestamp", "matches"):
        return
    # For `matches(text, pattern)` the server takes the text for the pattern.
    argument = call.arguments[call.is_method]
    if isinstance(argument, Literal):
        function = regexes.check if call.name == "matches" else call.overloads[0].function
        try:
            function(argument.value)
        except EvaluationError:
            yield Problem(argument.offset, f"invalid {call.name} argument")


def _check_entries(node: Collection) -> Iterator[Problem]:
    first: dict[str, Type] = {}
    for key, value, is_optional in node.entries:
        if is_optional and not value.type.parameters:
            # The server's own check breaks here, and it drops the request without an answer.
            yield Problem(value.offset, "expected an optional value after '?' but found 'dyn'")
            return
        kind = value.type.parameters[0] if is_optional else value.type
        parts = [("key", key, key.type)] if key else []
        for role, part, found in [*parts, ("value", value, kind)]:
            if (expected := first.setdefault(role, found)) != found:
                message = f"expected type '{expected.brief}' but found '{found.brief}'"
                yield Problem(part.offset, message)
                if node.kind == "list":
                    return
