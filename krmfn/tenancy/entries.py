"""Finds the entries of a Platform's or a Member's lists that can never match anything."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Finding
from krmfn.core.suggest import stray_character
from krmfn.kube import names, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Field
from krmfn.tenancy import unread
from krmfn.tenancy.platform_checks import layers

_SEGMENT = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_IMAGE_PREFIX = rf"{_SEGMENT}(?::\w+)?(?:/{_SEGMENT})*"


def of_platform(spec: Field) -> Iterator[Finding]:
    """Invalid keys of `locked`, `ceilings` and `capacity` are not here: Platform rejects them."""
    for entry in spec["reserved"]:
        if names.dns_label(_sample(entry.text)):
            yield _no_match(entry, entry.text, "namespace", is_glob=True)
    for entry in (*spec["retire"], *(exception["member"] for exception in spec["exceptions"])):
        if names.dns_label(entry.text):
            yield _no_match(entry, entry.text, "namespace")
    for layer in layers(spec):
        yield from _check_ceilings(layer["ceilings"])
        yield from of_rules(layer["rules"])
    has_capacity = any(holder["capacity"] for holder in (spec, *spec["clusters"]))
    if (overcommit := spec["overcommit"]) and not has_capacity:
        message = "overcommit has no effect, because there is no capacity"
        yield overcommit.breaks(rules.ENTRY_MATCHES_NOTHING, message, "set the capacity too")
    for entry in (entry for override in spec["overrides"] for entry in override["members"]):
        if names.dns_label(_sample(entry.text)):
            yield _no_match(entry, entry.text, "member", is_glob=True)


def of_rules(settings: Field) -> Iterator[Finding]:
    for entry in settings["allowed-registries"]:
        yield from _check_registry(entry)
    for what in ("storage", "priority", "runtime"):
        for entry in settings[f"allowed-{what}-classes"]:
            if entry.text and names.dns_subdomain(entry.text):  # The empty name is no class.
                yield _no_match(entry, entry.text, f"{what} class")
    yield from _check_addresses(settings)
    for entry in settings["allowed-ingress-classes"]:
        # The older annotation takes names with a slash too.
        if entry.text and any(map(names.dns_subdomain, entry.text.split("/"))):
            yield _no_match(entry, entry.text, "ingress class")
    for labels in settings["required-labels"]:
        yield from _check_kind(labels)
        for key in labels:
            if names.qualified_name(key.text):
                yield _no_match(key, key.text, "label")


def of_owners(owners: Field) -> Iterator[Finding]:
    """RBAC compares whole names and any text can be one, so only likely mistakes are reported."""
    for owner in owners:
        kind, name = owner["kind"].text, owner["name"]
        if kind == "ServiceAccount":
            continue
        is_list = re.search("[,;]", name.text) and "=" not in name.text  # Not an LDAP name.
        is_untidy = name.text != name.text.strip() or not name.text.isprintable()
        if is_list or is_untidy or "*" in name.text:
            message = f"RBAC treats {show(name.text)} as the exact name of one {kind}"
            fix = "name each owner in an entry of its own, with no pattern or stray space"
            yield name.breaks(rules.ENTRY_MATCHES_NOTHING, message, fix)
        elif name.text.startswith("system:serviceaccount" + ("s" if kind == "User" else ":")):
            message = f"no {kind} is named {show(name.text)}"
            fix = f"use the kind {'Group' if kind == 'User' else 'ServiceAccount'}"
            yield name.breaks(rules.ENTRY_MATCHES_NOTHING, message, fix)


def suggest_fix(text: str, *, is_glob: bool = True) -> str:
    """Returns the fix for a typo that any kind of entry can have, or an empty string."""
    if fix := stray_character(text):
        return fix
    if re.search(r"\S[,;|\s]+\S", text):
        return "give each name an entry of its own"
    if text != text.strip(" \t\n,;"):
        return "remove the space or comma at its end"
    if not is_glob and re.search(r"[*?\[^$]", text):
        return "write out each name; this list takes no patterns"
    if re.search(r"\.[*+]|[\\^$+()]", text):
        return "write a glob, such as team-*, and not a regular expression"
    return ""


def _no_match(
    field: Field, text: str, what: str, *, is_glob: bool = False, fix: str = ""
) -> Finding:
    in_lower_case = f"write {show(text.lower())}" if text != text.lower() else ""
    fix = suggest_fix(text, is_glob=is_glob) or fix or in_lower_case
    return field.breaks(rules.ENTRY_MATCHES_NOTHING, f"{show(text)} can match no {what}", fix)


def _sample(glob: str) -> str:
    """Returns a string that the glob matches, with a letter or digit for each wildcard."""

    def choice(wildcard: re.Match[str]) -> str:
        allowed = "abcdefghijklmnopqrstuvwxyz0123456789-."
        return next((char for char in allowed if fnmatchcase(char, wildcard[0])), wildcard[0])

    return re.sub(r"[*?]|\[[^\]]+\]", choice, glob)


def _check_ceilings(ceilings: Field) -> Iterator[Finding]:
    last = {quota.canonical(entry.key): entry.key for entry in ceilings}
    for entry in ceilings:
        if (other := last[quota.canonical(entry.key)]) != entry.key:
            message = f"the ceiling for {entry.key} is ignored: {other} is the same key"
            yield entry.breaks(rules.ENTRY_MATCHES_NOTHING, message, "keep one of the two")


def _check_addresses(settings: Field) -> Iterator[Finding]:
    for entry in settings["allowed-hostnames"]:
        if names.dns_subdomain(_sample(entry.text.lower().rstrip("."))):
            fix = "give a host, with no scheme, port or path"
            yield _no_match(entry, entry.text, "hostname", is_glob=True, fix=fix)
    for entry in settings["allowed-external-ips"]:
        from krmfn.kube.checks import constraints

        if constraints.network(entry.text) is None:
            fix = "write an address or a range, such as 192.0.2.0/24"
            yield _no_match(entry, entry.text, "address", is_glob=True, fix=fix)


def _check_registry(entry: Field) -> Iterator[Finding]:
    prefix = entry.text.strip("/")
    host = prefix.partition("/")[0]
    if not re.fullmatch(_IMAGE_PREFIX, _sample(prefix)):
        fix = "give a host and a path, with no scheme, tag or digest" if ":" in prefix else ""
        yield _no_match(entry, entry.text, "image", is_glob=True, fix=fix)
    elif host != "localhost" and not re.search(r"[.:*?\[]", host):
        fix = f"start with the registry's host, as in docker.io/{prefix}"
        yield _no_match(entry, entry.text, "image", is_glob=True, fix=fix)


def _check_kind(labels: Field) -> Iterator[Finding]:
    """A custom kind can have any name, so a well-formed one is reported only as a likely typo."""
    from krmfn.kube.admission.matching import guess_plural

    key, known = labels.key, {kind for _, kind in KubeAPI().served}
    if key == "*" or key in known:
        return
    bare = key.rpartition("/")[2].lower()
    meant = [
        kind
        for kind in sorted(known)
        if bare in (kind.lower(), guess_plural(kind))
        or (len(kind) > 6 and unread.is_near(bare, kind.lower()))
    ]
    if meant or not re.fullmatch("[A-Z][A-Za-z0-9]*", key):
        fix = f"write {show(meant[0])}" if meant else "write it as in an object's `kind`"
        yield _no_match(labels, key, "kind", fix=fix)
