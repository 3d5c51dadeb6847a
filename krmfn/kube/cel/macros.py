"""Calls that the parser rewrites: `has`, the loops, and those that bind a name."""

from functools import partial

from krmfn.kube.cel.syntax import (
    ACCUMULATOR,
    Binding,
    Call,
    Collection,
    Entry,
    Fold,
    Literal,
    Loop,
    Name,
    Node,
    Problem,
    Select,
)

# A method's name starts with a dot. Each form has its number of arguments, and its first release.
FORMS = {
    ("has", 1): 0,
    **{(name, 2): 0 for name in (".all", ".exists", ".exists_one", ".filter", ".map")},
    (".map", 3): 0,
    (".optMap", 2): 0,
    (".optFlatMap", 2): 0,
    **{(name, 3): 32 for name in (".all", ".exists", ".exists_one", ".existsOne")},
    **{
        (f".transform{kind}", count): 32 for kind in ("List", "Map", "MapEntry") for count in (3, 4)
    },
    (".sortBy", 2): 34,
}
_QUANTIFIERS = ("all", "exists", "exists_one")
_SAME_AS = {"existsOne": "exists_one", "transformList": "map"}


class _MisuseError(Exception):
    pass


def expand(call: Call, problems: list[Problem]) -> Node:
    rewrite = {
        "has": _has,
        "optMap": _map_optional,
        "optFlatMap": _map_optional,
        "sortBy": _sort_by,
    }
    try:
        return rewrite.get(call.name, _loop)(call)
    except _MisuseError as error:
        node, message = error.args
        problems.append(Problem(node.offset, message))
        return call


def _has(call: Call) -> Node:
    (field,) = call.arguments
    if not isinstance(field, Select) or field.is_optional:
        raise _MisuseError(field, "invalid argument to has() macro")
    return Select(call.offset, field.operand, field.field, is_optional=False, is_test=True)


def _map_optional(call: Call) -> Node:
    optional, name, body = call.arguments
    if not isinstance(name, Name):
        raise _MisuseError(name, f"{call.name}() variable name must be a simple identifier")
    at = partial(Call, call.offset)
    result: Node = Binding(call.offset, name.name, at("value", optional, is_method=True), body)
    if call.name == "optMap":
        result = at("optional.of", result)
    return at("_?_:_", at("hasValue", optional, is_method=True), result, at("optional.none"))


def _sort_by(call: Call) -> Node:
    items, *rest = call.arguments
    if isinstance(items, Literal) or (isinstance(items, Collection) and items.kind != "list"):
        what = "a list, identifier, comprehension, call or select expression"
        raise _MisuseError(items, f"sortBy can only be applied to {what}")
    name = partial(Name, call.offset, "@items")
    keys = _loop(Call(call.offset, "map", name(), *rest))
    body = Call(call.offset, "@sortByAssociatedKeys", name(), keys, is_method=True)
    return Binding(call.offset, "@items", items, body)


def _loop(call: Call) -> Node:
    source, *rest = call.arguments
    macro = _SAME_AS.get(call.name, call.name)
    is_quantifier = macro in _QUANTIFIERS
    count = 2 if call.name.startswith("transform") or (is_quantifier and len(rest) == 3) else 1
    names: list[str] = []
    for node in rest[:count]:
        if not isinstance(node, Name):
            fault = (
                "must be a simple name" if is_quantifier or count == 2 else "is not an identifier"
            )
            raise _MisuseError(node, f"argument {fault}")
        if node.name in names:
            raise _MisuseError(node, f"duplicate variable name: {node.name}")
        if node.name == "__result__":
            raise _MisuseError(node, "iteration variable overwrites accumulator variable")
        names.append(node.name)
    body = [*rest[count:], rest[0]] if macro == "filter" else rest[count:]
    test = body[0] if is_quantifier or len(body) == 2 else None
    loop = Loop(call.offset, macro, source, names, test, None if is_quantifier else body[-1])
    loop.fold = _fold(loop, body[-1])
    return loop


def _fold(loop: Loop, last: Node) -> Fold:
    at, literal = partial(Call, loop.offset), partial(Literal, loop.offset)
    so_far = partial(Name, loop.offset, ACCUMULATOR)
    if loop.macro == "all":
        goes_on = at("@not_strictly_false", so_far())
        return Fold(literal(True), goes_on, at("_&&_", so_far(), last), so_far())
    if loop.macro == "exists":
        goes_on = at("@not_strictly_false", at("!_", so_far()))
        return Fold(literal(False), goes_on, at("_||_", so_far(), last), so_far())
    start: Node = Collection(loop.offset, "map" if loop.macro.startswith("transform") else "list")
    result: Node = so_far()
    if loop.macro == "exists_one":
        start, step = literal(0), at("_+_", so_far(), literal(1))
        result = at("_==_", result, literal(1))
    elif loop.macro == "transformMap":
        step = at("cel.@mapInsert", so_far(), Name(loop.offset, loop.names[0]), last)
    elif loop.macro == "transformMapEntry":
        step = at("cel.@mapInsert", so_far(), last)
    else:
        step = at("_+_", so_far(), Collection(loop.offset, "list", [Entry(None, last)]))
    if loop.test:
        step = at("_?_:_", loop.test, step, so_far())
    return Fold(start, literal(True), step, result)
