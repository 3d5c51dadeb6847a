"""The functions, macros and type names that each version of the server offers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from krmfn.kube.cel import macros, types
from krmfn.kube.cel.libraries import (
    addresses,
    authorizer,
    calendar,
    conversions,
    formats,
    formatting,
    lists,
    operators,
    optionals,
    quantities,
    regexes,
    semvers,
    strings,
    urls,
)
from krmfn.kube.cel.overloads import Library, Overload

_TYPES = (
    *(types.BOOL, types.BYTES, types.DOUBLE, types.INT, types.UINT, types.STRING, types.NULL),
    *(types.LIST, types.MAP, types.TYPE, types.DURATION, types.TIMESTAMP, types.OPTIONAL),
)


class Language(NamedTuple):
    minor: int
    functions: Mapping[str, Sequence[Overload]]
    macro_forms: frozenset[tuple[str, int]]
    types: Mapping[str, types.Type]

    @property
    def prices_libraries(self) -> bool:
        """Before 1.32 a policy pays 1 for any function of Kubernetes' libraries."""
        return self.minor >= 32


@cache
def language_of(minor: int, is_stored: bool) -> Language:
    level = minor if is_stored else minor - 1
    functions: dict[str, list[Overload]] = {}
    for signature, function in reduce(or_, _libraries(minor, level)).items():
        overload = Overload(signature, function)
        functions.setdefault(overload.name, []).append(overload)
    forms = frozenset(form for form, since in macros.FORMS.items() if since <= level)
    named = (*_TYPES, *((types.IP, types.CIDR) if level >= 30 else ()))
    return Language(minor, functions, forms, {kind.name: kind for kind in named})


def _libraries(minor: int, level: int) -> Iterator[Library]:
    """Kubernetes turns a library on by `level`. What came with cel-go itself goes by `minor`.

    A later library replaces a function of the same signature.
    """
    yield from (operators.FUNCTIONS, conversions.FUNCTIONS, calendar.FUNCTIONS, urls.FUNCTIONS)
    yield from (regexes.FUNCTIONS, lists.FUNCTIONS, authorizer.FUNCTIONS, optionals.FUNCTIONS)
    yield from (quantities.FUNCTIONS, strings.FUNCTIONS, formatting.FUNCTIONS, lists.SETS)
    gated = [
        (minor < 34, strings.BEFORE_1_34),
        (minor < 32, strings.BEFORE_1_32),
        (minor < 33, formatting.BEFORE_1_33),
        (minor >= 33, optionals.OF_LISTS),
        (minor >= 34, urls.FROM_1_34),
        (level >= 30, addresses.FUNCTIONS),
        (level >= 30 and minor < 33, addresses.BEFORE_1_33),
        (level >= 31, formats.FUNCTIONS),
        (level >= 31, authorizer.SELECTORS),
        (level >= 33, semvers.FUNCTIONS),
        (level >= 34, lists.EXTENSION),
    ]
    yield from (library for is_on, library in gated if is_on)
