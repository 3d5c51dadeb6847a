"""Finds list entries with the same key, which server-side apply rejects."""

from collections.abc import Iterable, Sequence

from krmfn.core import rules
from krmfn.core.data import Path, format_path, show
from krmfn.core.findings import Finding
from krmfn.kube.checks.types import Part
from krmfn.kube.checks.wording import Findings
from krmfn.kube.resource import Field
from krmfn.kube.schema import Schema


def duplicates(parts: Iterable[Part], schema: Schema, known: Sequence[Finding]) -> list[Finding]:
    """Passes over a list that one of the `known` findings is about."""
    keyed, findings = schema.keyed_lists, list[Finding]()
    reported: set[Path] | None = None
    for struct, part in parts:
        values = part.value
        for name, keys in keyed.get(struct, ()):
            if name not in values or not _may_repeat(values[name], keys):
                continue
            if reported is None:
                fields = {finding.field for finding in known}
                reported = {field[:end] for field in fields for end in range(len(field) + 1)}
            if (*part.path, name) not in reported:
                defaults = schema.defaults.get(schema.structs[struct][name][2:], {})
                findings += _in_list(part[name], {key: defaults.get(key) for key in keys})
    return findings


def _may_repeat(entries: object, keys: list[str]) -> bool:
    """Entries mostly differ in their first key, which they state."""
    if type(entries) is not list or len(entries) < 2:
        return False
    if not keys:
        return True
    firsts = (entry.get(keys[0]) for entry in entries if type(entry) is dict)
    return len({first for first in firsts if type(first) in (str, int)}) < len(entries)


def _in_list(entries: Field, defaults: dict[str, object]) -> Findings:
    """A list with no keys is a set."""
    seen = set()
    for entry in entries:
        key = {name: entry.mapping.get(name, default) for name, default in defaults.items()}
        if (text := repr(key or entry.value)) in seen:
            shown = ", ".join(f"{name} {show(value)}" for name, value in key.items())
            what = f"two entries with {shown}" if key else f"{show(entry.value)} twice"
            message = f"{format_path(entries.path)} has {what}, which server-side apply rejects"
            yield entry.breaks(rules.DUPLICATE_ENTRY, message)
        seen.add(text)
