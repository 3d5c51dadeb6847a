"""A field before and after an update, compared as the server compares it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Path, dig, format_path, same, show
from krmfn.core.findings import Finding
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import wording
from krmfn.kube.checks.wording import NULL, OMITTED, Findings
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

# How the server prints a struct. A name in capitals is Go's own, and is there even when null.
# Any other struct runs to pages, so a message leaves it out and its fix names the changed field.
_PRINTED = {
    "LabelSelector": "matchLabels matchExpressions",
    "LabelSelectorRequirement": "key operator values",
    "NodeSelector": "NodeSelectorTerms",
    "NodeSelectorRequirement": "Key Operator Values",
    "NodeSelectorTerm": "MatchExpressions MatchFields",
    "ParentReference": "Group Resource Namespace Name",
    "PodFailurePolicy": "Rules",
    "PodFailurePolicyOnExitCodesRequirement": "ContainerName Operator Values",
    "PodFailurePolicyOnPodConditionsPattern": "Type Status",
    "PodFailurePolicyRule": "Action OnExitCodes OnPodConditions",
    "RoleRef": "APIGroup Kind Name",
    "SuccessPolicy": "Rules",
    "SuccessPolicyRule": "SucceededIndexes SucceededCount",
    "VolumeNodeAffinity": "Required",
}
_OR_ELSE = "or give the object a new name, or delete it first"


class Change(NamedTuple):
    """Both sides are defaulted. `kind` is their type in the schema of `api`."""

    old: Field
    new: Field
    kind: str
    api: KubeAPI

    @property
    def sides(self) -> tuple[Field, Field]:
        return self.old, self.new

    def at(self, *keys: str) -> "Change":
        change = self
        for key in keys:
            old, new, kind, api = change
            change = Change(old[key], new[key], api.schema.field_type(kind, key), api)
        return change

    def entries(self) -> Iterator["Change"]:
        """Pairs the entries of a list by their index, as far as both sides go."""
        for old, new in zip(self.old, self.new, strict=False):
            yield Change(old, new, self.kind[2:], self.api)

    def difference(self, *ignored: str) -> "Change | None":
        """Returns the first field that differs, or None.

        Quantities compare by value, and an empty list or map equals none. `ignored` are paths
        from here with no list indexes, such as `containers.image`.
        """
        return self._difference({tuple(path.split(".")) for path in ignored}, ())

    def _difference(self, ignored: set[tuple[str, ...]], at: Path) -> "Change | None":
        old, new, kind = self.old.value, self.new.value, self.kind
        if at in ignored or same(old, new):
            return None
        if kind == "quantity":
            return None if Quantity.parse(old) == Quantity.parse(new) else self
        if kind[:2] == "[]":
            if len(old or ()) != len(new or ()):
                return self
            found = (entry._difference(ignored, at) for entry in self.entries())
        elif kind[:2] == "{}" or ("." in kind and old is not None and new is not None):
            keys = self.new.mapping | self.old.mapping
            found = (self.at(key)._difference(ignored, (*at, key)) for key in keys)
        else:
            return self
        return next(filter(None, found), None)

    def exactly(self) -> "Change":
        """Returns it for a comparison in which an empty value differs from none."""
        return self if self.difference() else self._replace(kind="any")

    def immutable(self, *keys: str, path: str = "") -> Findings:
        """Refuses a change of each of these fields, which are given with dots."""
        for key in keys:
            yield from self.at(*key.split(".")).invalid("field is immutable", path=path)

    def invalid(self, detail: str, *ignored: str, path: str = "") -> Findings:
        """Refuses a change with `Invalid value`. `path` replaces the field's own."""
        if found := self.difference(*ignored):
            shown = self._printed(self.new.value, self.kind)
            path = path or format_path(self.new.path)
            yield found.refusal(
                wording.invalid(found.new, detail, NULL if shown is None else shown, path)
            )

    def forbidden(self, detail: str, *ignored: str, path: str = "") -> Findings:
        """Refuses a change with `Forbidden`."""
        if found := self.difference(*ignored):
            path = path or format_path(self.new.path)
            yield found.refusal(wording.forbidden(found.new, detail, path))

    def refusal(self, finding: Finding) -> Finding:
        """Returns the finding as a refused update, with a fix that names this field."""
        name, is_secret = format_path(self.new.path), self.old.resource.kind == "Secret"
        was, now = (dig(side.resource.original.data, *side.path) for side in self.sides)
        if was is None and now is not None and not is_secret:
            fix = f"leave out {name}"
        elif was is None or type(was) in (dict, list) or is_secret:
            fix = f"keep {name} as it was"
        else:
            fix = f"keep {name} at {show(self.old.value)}"
        return finding._replace(rule=rules.UPDATE_REFUSED, fix=f"{fix}, {_OR_ELSE}")

    def depends_on(self, condition: str, *ignored: str) -> Findings:
        """Warns of a change that the server takes only on a condition."""
        if found := self.difference(*ignored):
            message = f"{format_path(found.new.path)} can change only {condition}"
            yield found.new.breaks(rules.NEEDS_LIVE_STATE, message)

    def _printed(self, value: Any, kind: str) -> Any:
        if type(value) is list:
            return [self._printed(entry, kind[2:]) for entry in value]
        if type(value) is not dict:
            return "" if value is None and kind == "string" else value
        if "." not in kind:
            return dict(sorted(value.items()))
        if (names := _PRINTED.get(kind.rpartition(".")[2])) is None:
            return OMITTED
        fields = {key.lower(): (key, inner) for key, inner in self.api.schema.structs[kind].items()}
        return {
            name: None if (entry := dig(value, key)) is None else self._printed(entry, inner)
            for name in names.split()
            for key, inner in [fields[name.lower()]]
            if key in value or name[0].isupper()
        }
