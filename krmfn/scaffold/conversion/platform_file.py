"""What a conversion writes into the Platform."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from krmfn.config.kinds import API_VERSION
from krmfn.core import adjustable, rules
from krmfn.core.data import Data, merged
from krmfn.core.findings import Rule
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.yaml import writer

# A folder that breaks one of these is the platform's own, and should not be handed to a team.
NOT_A_TEAMS = (rules.RESERVED_NAMESPACE, rules.FOREIGN_NAMESPACE, rules.CLUSTER_SCOPED)

_NOTES = {
    "ignore": ["Bases that only the converted folders used. They can be removed."],
    "overrides": [
        "These members broke the rule before they were converted. For them it is a warning, so",
        "a review still shows a new breach. Take a name away once its member is mended.",
    ],
}


class Edits(NamedTuple):
    clusters: Sequence[str] = ()
    unused_bases: Sequence[str] = ()  # Or they would count as units, and as namespace folders.
    # For each rule, the members for whom it becomes a warning.
    lowered: Mapping[str, Sequence[str]] = {}


def can_lower(rule: Rule) -> bool:
    """Where `no-headroom` is an error, the cluster refuses the pods, and no severity helps."""
    is_adjustable = rule.waivable and "warning" in adjustable.severities_of(rule)
    return is_adjustable and rule not in (*NOT_A_TEAMS, rules.NO_HEADROOM)


def changes(repo: PlatformRepo, edits: Edits) -> dict[str, bytes]:
    """Adds to the lists that the Platform has, or writes a new one."""
    old = repo.platform.spec
    fields: dict[str, Sequence[object]] = {
        "clusters": [{"name": name} for name in edits.clusters],
        "ignore": edits.unused_bases,
        "overrides": [
            {"severities": {rule: "warning"}, "members": sorted(members)}
            for rule, members in sorted(edits.lowered.items())
        ],
    }
    spec = {key: [*(old[key].value or ()), *new] for key, new in fields.items() if new}
    if not spec:
        return {}
    if repo.platform.has_config:
        data = merged(old.resource.data, {"spec": spec})
        return {old.resource.file: writer.write(data, old.resource.spot).encode()}
    head: Data = {"apiVersion": API_VERSION, "kind": "Platform", "metadata": {"name": "main"}}
    text = writer.write(head | {"spec": spec}, None)
    for key, lines in _NOTES.items():
        note = "".join(f"\n  # {line}" for line in lines)
        text = text.replace(f"\n  {key}:", f"{note}\n  {key}:")
    path = os.path.normpath(os.path.join(repo.root or ".", layout.PLATFORM_FILES[0]))
    return {path: text.encode()}
