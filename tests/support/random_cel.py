"""Random CEL expressions that are mostly well typed."""

import re

# By type: leaves, then forms. `<type>` is a part, and `<type x:other>` one that may use a variable.
_GRAMMAR = {
    "int": (
        "0 ; 1 ; 2 ; -3 ; 9223372036854775807 ; $.int",
        "(<int> + <int>) ; (<int> - <int>) ; (<int> * <int>) ; (<int> / <int>) ; (<int> % <int>) ; "
        "-(<int>) ; size(<text>) ; <ints>.size() ; size(<map>) ; <ints>[<int>] ; <ints>.sum() ; "
        "<ints>.min() ; <texts>.indexOf(<text>) ; <text>.indexOf(<text>) ; int(<double>) ; "
        "<text>.lastIndexOf(<text>, <int>) ; int(<text>) ; <ints>[?<int>].orValue(<int>) ; "
        "<span>.getMinutes() ; <time>.getDayOfWeek() ; <amount>.compareTo(<amount>) ; "
        "<amount>.asInteger() ; <item>.port ; int(uint(<int>)) ; cidr(<text>).prefixLength()",
    ),
    "double": (
        "0.0 ; 1.5 ; -2.25 ; 1e21 ; $.double",
        "(<double> + <double>) ; (<double> * <double>) ; (<double> / <double>) ; double(<int>) ; "
        "double(<text>) ; <amount>.asApproximateFloat() ; [<double>, <double>].max()",
    ),
    "bool": (
        "true ; false ; $.yes ; has($.one.k) ; has($.text)",
        "(<bool> && <bool>) ; (<bool> || <bool>) ; !<bool> ; (<int> < <int>) ; "
        "(<int> >= <double>) ; (<text> <= <text>) ; (<text> == <text>) ; (<int> != <int>) ; "
        "(<ints> == <ints>) ; "
        "(<map> == <map>) ; (<maybe> == <maybe>) ; (<any> == <any>) ; (<int> in <ints>) ; "
        "(<text> in <texts>) ; (<text> in <map>) ; <text>.contains(<text>) ; has(<item>.port) ; "
        "<text>.startsWith(<text>) ; <text>.matches('^[a-z]+') ; <text>.matches(<text>) ; "
        "<ints>.all(a, <bool a:int>) ; <texts>.exists(b, <bool b:text>) ; <maybe>.hasValue() ; "
        "<map>.exists_one(b, <bool b:text>) ; <items>.all(c, <bool c:item>) ; <texts>.isSorted() ; "
        "<texts>.all(a, b, <bool a:int b:text>) ; <map>.exists(k, b, <bool k:text b:text>) ; "
        "sets.contains(<ints>, <ints>) ; sets.equivalent(<texts>, <texts>) ; isURL(<text>) ; "
        "isQuantity(<text>) ; isIP(<text>) ; isSemver(<text>, <bool>) ; (<span> > <span>) ; "
        "(<amount> == <amount>) ; <amount>.isInteger() ; cidr('10.0.0.0/8').containsIP(<text>) ; "
        "format.dns1123Label().validate(<text>).hasValue() ; (type(<any>) == string) ; "
        "(url(<text>) == url(<text>)) ; (ip(<text>) == ip(<text>)) ; ip.isCanonical(<text>)",
    ),
    "text": (
        "'' ; 'a' ; 'b' ; 'k' ; 'é, b ' ; '12' ; '10.0.0.1' ; '/x?y' ; $.text ; $.one.k",
        "(<text> + <text>) ; string(<int>) ; string(<double>) ; string(<span>) ; <texts>[<int>] ; "
        "<map>[<text>] ; <text>.lowerAscii() ; <text>.trim() ; <text>.substring(<int>) ; "
        "<text>.replace(<text>, <text>) ; <text>.charAt(<int>) ; <texts>.join() ; <item>.name ; "
        "<texts>.join(<text>) ; <texts>.max() ; <text>.find('[a-z]') ; strings.quote(<text>) ; "
        "'%s-%d'.format([<any>, <int>]) ; <maybe>.orValue(<text>) ; <maybe>.value() ; "
        "string(bytes(<text>)) ; url(<text>).getEscapedPath() ; string(<time>)",
    ),
    "ints": (
        "[] ; [1, 2] ; $.ints",
        "[<int>] ; [<int>, <int>] ; (<ints> + <ints>) ; <ints>.map(a, <int a:int>) ; "
        "<ints>.filter(a, <bool a:int>) ; <texts>.map(b, <bool b:text>, <int b:text>) ; "
        "<texts>.transformList(a, b, <int a:int b:text>)",
    ),
    "texts": (
        "['a', 'bc'] ; $.texts",
        "[<text>, <text>] ; [?<maybe>] ; (<texts> + <texts>) ; <text>.split(<text>) ; "
        "<text>.split(<text>, 2) ; <text>.findAll('[a-z]*') ; <items>.map(c, <text c:item>) ; "
        "<texts>.filter(b, <bool b:text>) ; <map>.map(b, <text b:text>)",
    ),
    # The server loops over a map in no fixed order, so none has two keys.
    "map": (
        "{} ; {'a': 'b'} ; $.one",
        "{<text>: <text>} ; {?<text>: <maybe>} ; <map>.transformMap(k, b, <text k:text b:text>) ; "
        "<map>.transformMapEntry(k, b, {b: <text k:text>})",
    ),
    "maybe": (
        "optional.none() ; $.?text ; $.?one.z",
        "optional.of(<text>) ; optional.ofNonZeroValue(<text>) ; <map>[?<text>] ; <item>.?name ; "
        "<maybe>.or(<maybe>) ; <maybe>.optMap(b, <text b:text>) ; <texts>.first() ; "
        "<maybe>.optFlatMap(b, <maybe b:text>)",
    ),
    "items": ("$.nested.items", "<items>.filter(c, <bool c:item>) ; (<items> + <items>)"),
    "item": ("$.nested.items[0] ; $.nested.items[1]", "<items>[<int>]"),
    "span": ("duration('90s') ; duration('-1.5h')", "(<span> + <span>) ; (<time> - <time>)"),
    "time": ("timestamp('2024-02-29T23:00:00-02:00')", "(<time> + <span>) ; timestamp(<int>)"),
    "amount": (
        "quantity('1Gi') ; quantity('250m') ; quantity('2k')",
        "quantity(<text>) ; <amount>.add(<amount>) ; <amount>.sub(<int>)",
    ),
}
_PLAIN = ("int", "double", "bool", "text", "ints", "texts", "map", "span")


def some_expression(chance, root, kind=None, depth=3, names=()):
    """`root` is the variable that holds the data, and `names` are those of the macros around."""
    if kind == "any":
        return f"dyn({some_expression(chance, root, chance.choice(_PLAIN), depth, names)})"
    if kind is None or chance.random() < 0.015:
        kind = chance.choice([*_PLAIN, "bool", "maybe"])
    leaves, forms = (choices.split(" ; ") for choices in _GRAMMAR[kind])
    if depth == 0 or chance.random() < 0.15:
        forms = leaves + [name for name, other in dict(names).items() if other == kind] * 6
    else:
        forms += [f"(<bool> ? <{kind}> : <{kind}>)", f"dyn(<{kind}>)", "<any>"][: 1 + depth]

    def fill(part):
        inner, *bound = part[1].split()
        more = [tuple(binding.split(":")) for binding in bound]
        return some_expression(chance, root, inner, depth - 1, (*names, *more))

    return re.sub(r"<([a-z][a-z: ]*)>", fill, chance.choice(forms).replace("$", root))
