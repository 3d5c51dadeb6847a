"""A Platform's settings, with the defaults filled in."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION
from krmfn.core.errors import InputError
from krmfn.core.findings import Severity
from krmfn.kube import quota
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import dates, layout, platform_checks

# Anyone who can run pods there can use the controller's ServiceAccount, so it is always reserved.
OWN_NAMESPACE = "krmfn-system"

_DEFAULTS = {
    "templates": [f"{layout.TEMPLATES}/*"],
    "locked": ["services.nodeports", "services.loadbalancers"],
    "reserved": ["kube-*", "default", "argocd"],
}


class Waiver(NamedTuple):
    """An entry of `exceptions`."""

    member: str
    rule: str
    reason: str
    until: str  # An ISO date.
    entry: Field


class Platform:
    """Uses the defaults if there is no config. Raises InputError for an invalid one."""

    def __init__(self, config: Resource | None = None, *, is_trusted: bool = True) -> None:
        self.is_trusted = is_trusted  # If not, it came with the input, and its KCL is confined.
        self.has_config = config is not None
        self.spec = (config or Resource({"apiVersion": API_VERSION, "kind": "Platform"})).at("spec")
        if config and (findings := schemas.check(config) or [*platform_checks.errors(self.spec)]):
            raise InputError(*(error._replace(severity="error") for error in findings))
        self.templates = self._texts("templates")
        self.reserved = self._texts("reserved")
        if not any(fnmatchcase(OWN_NAMESPACE, pattern) for pattern in self.reserved):
            self.reserved = [*self.reserved, OWN_NAMESPACE]
        self.locked = [quota.canonical(key) for key in self._texts("locked")]
        self.locked_spellings = {name for key in self.locked for name in quota.spellings(key)}
        self.clusters = {entry["name"].text: entry for entry in self.spec["clusters"]}
        self.exceptions = list(map(_waiver, self.spec["exceptions"]))
        self.layers = platform_checks.layers(self.spec)
        self._overrides = _Overrides(self.layers[1:])
        self._overridden: dict[tuple[Field, ...], Platform] = {}
        # Each is the entry that sets it, by its canonical quota key.
        self.ceilings: dict[str, Field] = {}
        self.severities: dict[str, Severity] = {}
        self._lay_over(self.spec)

    @property
    def paths(self) -> list[str]:
        """The files and folders that it names for krmfn to read, besides the templates."""
        return paths_in(self.spec)

    @property
    def has_rules(self) -> bool:
        """Whether there are `rules` for any member."""
        return any(layer["rules"] for layer in self.layers)

    def on(self, cluster: str) -> "Platform":
        """Returns it with the settings that one of its `clusters` has of its own."""
        if not (capacity := self.clusters.get(cluster, self.spec["clusters"])["capacity"]):
            return self
        path = ("spec", "capacity")
        return self._with(self.spec.resource.put(path, capacity.value, capacity.cause(path)))

    def for_member(self, name: str) -> "Platform":
        """Returns it with the `overrides` that match the member applied."""
        if not (overrides := self._overrides.of(name)):
            return self
        if overrides not in self._overridden:
            config, path = self.spec.resource, ("spec", "rules")
            for rules in filter(None, (override["rules"] for override in overrides)):
                config = with_entries(config, path, rules.mapping, rules.cause(path))
            platform = self._with(config)
            for override in overrides:
                platform._lay_over(override)
            self._overridden[overrides] = platform
        return self._overridden[overrides]

    def _with(self, config: Resource) -> "Platform":
        """Returns a copy, so that what has been validated is not validated again."""
        from copy import copy

        other = copy(self)
        other.spec, other._overridden = config.at("spec"), {}
        return other

    def _lay_over(self, layer: Field) -> None:
        ceilings = {quota.canonical(entry.key): entry for entry in layer["ceilings"]}
        self.ceilings = self.ceilings | ceilings
        self.severities = self.severities | layer["severities"].mapping

    def _texts(self, key: str) -> list[str]:
        return self.spec[key].texts if key in self.spec.mapping else _DEFAULTS[key]


class _Overrides:
    """There may be an override for each member, so they are looked up by how a name starts."""

    def __init__(self, overrides: Sequence[Field]) -> None:
        self._all = overrides
        self._named: dict[str, list[int]] = {}
        self._globs: dict[str, list[tuple[str, int]]] = {}  # By the text before a wildcard.
        for index, override in enumerate(overrides):
            for pattern in override["members"].texts:
                if wildcard := re.search(r"[*?\[]", pattern):
                    self._globs.setdefault(pattern[: wildcard.start()], []).append((pattern, index))
                else:
                    self._named.setdefault(pattern, []).append(index)
        self._lengths = {len(start) for start in self._globs}

    def of(self, member: str) -> tuple[Field, ...]:
        """Returns those that match, in their order. What is no member's has no name, and none."""
        if not (member and self._all):
            return ()
        globs = (glob for length in self._lengths for glob in self._globs.get(member[:length], ()))
        matching = (index for pattern, index in globs if fnmatchcase(member, pattern))
        return tuple(self._all[at] for at in sorted({*self._named.get(member, ()), *matching}))


def _waiver(entry: Field) -> Waiver:
    until = dates.last_day(entry["until"]) or ""
    return Waiver(entry["member"].text, entry["rule"].text, entry["reason"].text, until, entry)


def paths_in(spec: Field) -> list[str]:
    snapshots = (entry["snapshot"].text for entry in spec["clusters"])
    return [*spec["crds"].texts, *spec["policies"].texts, *filter(None, snapshots)]
