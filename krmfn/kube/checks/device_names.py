"""Checks the names that the kinds of resource.k8s.io share."""

import re

from krmfn.kube import names
from krmfn.kube.checks.wording import (
    Findings,
    at_most,
    duplicate,
    invalid,
    required,
    too_long,
    unmet,
)
from krmfn.kube.resource import Field

_IDENTIFIER = "[A-Za-z_][A-Za-z0-9_]*"


def driver(field: Field, name: str) -> Findings:
    if not name:
        yield required(field)
    elif len(name) > 63:
        yield too_long(field, 63)
    else:
        yield from unmet(field, names.dns_subdomain(name.lower()), name)


def attribute(field: Field, name: str) -> Findings:
    """Checks `name` or `domain/name`. The server lets a name with more slashes pass."""
    domain, slash, identifier = name.rpartition("/")
    if "/" in domain:
        return
    if slash and not domain:
        yield required(field, "the domain must not be empty")
    elif slash:
        yield from driver(field, domain)
    if not identifier:
        yield required(field, "the name must not be empty" if slash else "name required")
    elif len(identifier) > 32:
        yield too_long(field, 32)
    elif not re.fullmatch(_IDENTIFIER, identifier):
        rule = "a valid C identifier must start with alphabetic character or '_', followed by a "
        rule += "string of alphanumeric characters or '_'"
        detail = names.mismatch(rule, _IDENTIFIER, "my_name", "MY_NAME", "MyName")
        yield invalid(field, detail, identifier)


def entries(field: Field, most: int) -> Findings:
    """Checks a list whose entries have DNS labels for names."""
    yield from at_most(field, most)
    seen = set()
    for entry in field:
        name = entry["name"]
        yield from unmet(name, names.dns_label(name.text), name.text)
        if name.text in seen:
            yield duplicate(name, name.text)
        seen.add(name.text)
