"""Finds list entries with the same key, which server-side apply rejects."""

from collections.abc import Iterable, Sequence

from krmfn.core import rules
from krmfn.core.data import format_path, show
from krmfn.core.findings import Finding
from krmfn.kube.checks.wording import Findings
from krmfn.kube.resource import Field
from krmfn.kube.schema import Schema


def duplicates(
    parts: Iterable[tuple[str, Field]], schema: Schema, known: Sequence[Finding]
) -> Findings:
    """Passes over a list that one of the `known` findings is about."""
    keyed = schema.keyed_lists
    for struct, part in parts:
        for name, keys in keyed.get(struct, ()):
            entries = part.value.get(name)
            if type(entries) is list and len(entries) > 1:
                path = (*part.path, name)
                if not any(finding.field[: len(path)] == path for finding in known):
                    defaults = schema.defaults.get(schema.structs[struct][name][2:], {})
                    yield from _in_list(part[name], {key: defaults.get(key) for key in keys})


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
