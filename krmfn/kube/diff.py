"""The difference between two sets of objects, without the values of Secrets."""

import difflib
import re
from collections.abc import Sequence
from typing import Any

from krmfn.core.data import same
from krmfn.core.text import printable
from krmfn.kube.resource import Resource
from krmfn.kube.secrets import redacted
from krmfn.yaml import writer

PLACEHOLDER = "NAME"

Pair = tuple[Resource | None, Resource | None]


def changed_pairs(before: Sequence[Resource], after: Sequence[Resource]) -> list[Pair]:
    """Returns (before, after) for each object that differs. None stands for a missing one."""
    earlier, later = ({item.identity: item for item in items} for items in (before, after))
    pairs = ((earlier.get(identity), later.get(identity)) for identity in earlier | later)
    return [(old, new) for old, new in pairs if not (old and new and same(old.data, new.data))]


def text(pairs: Sequence[Pair]) -> str:
    """Returns a unified diff of the pairs, with the values of Secrets redacted."""
    lines = []
    for old, new in pairs:
        hunks = list(difflib.unified_diff(_lines(old, None), _lines(new, old), lineterm="", n=2))
        lines.append(printable(f"@@ {(new or old or Resource({})).ref} @@"))
        lines += ("  ..." if line.startswith("@@") else line for line in hunks[3:])
    return "\n".join(lines)


def anonymize(diff: str, name: str) -> str:
    """Replaces a member's name with a placeholder, so that equal changes give equal diffs."""
    pattern = rf"(?m)(^@@ \w+ |(?:name|namespace|/member): ){re.escape(name)}(?=$|[/ ])"
    return re.sub(pattern, rf"\1{PLACEHOLDER}", diff)


def _lines(item: Resource | None, earlier: Resource | None) -> list[str]:
    if item is None:
        return []
    data = redacted(item.data, earlier.data if earlier else None)
    return writer.write(_sorted(data), None).splitlines()


def _sorted(value: Any) -> Any:
    """Sorts keys, because a Member and a kustomization render them in different orders."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value
