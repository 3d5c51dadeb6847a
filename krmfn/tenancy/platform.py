"""A Platform's settings, with the defaults filled in."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from krmfn.config import extensions, schemas
from krmfn.config.kinds import API_VERSION
from krmfn.core import rules
from krmfn.core.data import Path, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube import quota, versions
from krmfn.kube.checks import amounts, resource_quota
from krmfn.kube.checks.types import not_a_quantity
from krmfn.kube.entries import with_entries
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import layout

# Anyone who can run pods there can use the controller's ServiceAccount, so it is always reserved.
OWN_NAMESPACE = "krmfn-system"

_DEFAULTS = {
    "templates": [f"{layout.TEMPLATES}/*"],
    "locked": ["services.nodeports", "services.loadbalancers"],
    "reserved": ["kube-*", "default", "argocd"],
}


class Platform:
    """Uses the defaults if there is no config. Raises InputError for an invalid one."""

    def __init__(self, config: Resource | None = None, *, is_trusted: bool = True) -> None:
        self.is_trusted = is_trusted  # If not, it came with the input, and its KCL is confined.
        self.has_config = config is not None
        self.spec = (config or Resource({"apiVersion": API_VERSION, "kind": "Platform"})).at("spec")
        if config and (findings := schemas.check(config) or list(_check_spec(self.spec))):
            raise InputError(*(error._replace(severity="error") for error in findings))
        self.templates = self._texts("templates")
        self.reserved = self._texts("reserved")
        if not any(fnmatchcase(OWN_NAMESPACE, pattern) for pattern in self.reserved):
            self.reserved = [*self.reserved, OWN_NAMESPACE]
        self.locked = [quota.canonical(key) for key in self._texts("locked")]
        self.ceilings = {
            quota.canonical(entry.key): ceiling
            for entry in self.spec["ceilings"]
            if (ceiling := Quantity.parse(entry.value)) is not None
        }
        self.clusters = {entry["name"].text: entry for entry in self.spec["clusters"]}
        self._overridden: dict[tuple[Path, ...], Platform] = {(): self}

    @property
    def paths(self) -> list[str]:
        """The files and folders that it names for krmfn to read, besides the templates."""
        return paths_in(self.spec)

    def on(self, cluster: str) -> "Platform":
        """Returns it with the settings that one of its `clusters` has of its own."""
        if not (capacity := self.clusters.get(cluster, self.spec["clusters"])["capacity"]):
            return self
        path = ("spec", "capacity")
        config = self.spec.resource.put(path, capacity.value, capacity.cause(path))
        return Platform(config, is_trusted=self.is_trusted)

    def for_member(self, name: str) -> "Platform":
        """Returns it with the `overrides` that match the member applied."""
        overrides = [
            override
            for override in self.spec["overrides"]
            if any(fnmatchcase(name, pattern) for pattern in override["members"].texts)
        ]
        if (key := tuple(override.path for override in overrides)) not in self._overridden:
            config = self.spec.resource
            for field in (field for one in overrides for field in one if field.key != "members"):
                path = ("spec", field.key)
                config = with_entries(config, path, field.mapping, field.cause(path))
            self._overridden[key] = Platform(config, is_trusted=self.is_trusted)
        return self._overridden[key]

    def _texts(self, key: str) -> list[str]:
        return self.spec[key].texts if key in self.spec.mapping else _DEFAULTS[key]


def paths_in(spec: Field) -> list[str]:
    snapshots = (entry["snapshot"].text for entry in spec["clusters"])
    return [*spec["crds"].texts, *spec["policies"].texts, *filter(None, snapshots)]


def capacity_key(name: str) -> str:
    """Returns the quota key that consumes a resource of the cluster."""
    is_extended = quota.is_extended(name) and not quota.limits_something(name)
    return f"requests.{name}" if name == "storage" or is_extended else quota.canonical(name)


def last_day(exception: Field) -> str | None:
    """Returns `until` as an ISO date. kustomize passes an unquoted date on as a timestamp."""
    from datetime import date

    match = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(?:T00:00:00Z)?", exception["until"].text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else None
    except ValueError:
        return None


def _check_spec(spec: Field) -> Iterator[Finding]:
    of_clusters = (entry for cluster in spec["clusters"] for entry in cluster["capacity"])
    for entry in (*spec["ceilings"], *spec["capacity"], *of_clusters):
        if Quantity.parse(entry.value) is None:
            yield not_a_quantity(entry)
        yield from amounts.amount(entry)
        is_ceiling = entry.path[1] == "ceilings"
        yield from resource_quota.key(entry, entry.key if is_ceiling else capacity_key(entry.key))
    for key in spec["locked"]:
        yield from resource_quota.key(key, key.text)
    for exception in spec["exceptions"]:
        yield from _check_exception(exception)
    yield from _check_clusters(spec["clusters"])


def _check_clusters(clusters: Field) -> Iterator[Finding]:
    for key in ("name", "server"):
        seen = set()
        for field in filter(None, (entry[key] for entry in clusters)):
            if field.text in seen:
                message = f"two clusters have the {key} {field.text}"
                yield field.breaks(rules.INVALID_PLATFORM, message, "keep one")
            seen.add(field.text)
    for entry in clusters:
        version = entry["kubernetes"]
        if version and not entry["snapshot"] and (error := versions.why_unknown(version.text)):
            fix = "choose one of those, or give the cluster a `snapshot`"
            yield version.breaks(rules.INVALID_PLATFORM, error, fix)


def _check_exception(exception: Field) -> Iterator[Finding]:
    rule, until = exception["rule"], exception["until"]
    waivable = {known.id: known.waivable for known in rules.BY_ID.values()}
    if rule.text not in waivable:
        waivable |= dict.fromkeys(extensions.names(extensions.RULES), True)
        waivable |= {rule.text: True} if rule.text.startswith(rules.POLICY_PREFIX) else {}
    if rule.text not in waivable:
        message = f"there is no rule {show(rule.text)}{did_you_mean(rule.text, waivable)}"
        yield rule.breaks(rules.INVALID_PLATFORM, message, "`krmfn explain` lists the rules")
    elif not waivable[rule.text]:
        message = f"the rule {rule.text} allows no exception"
        yield rule.breaks(rules.INVALID_PLATFORM, message, f"see `krmfn explain {rule.text}`")
    if last_day(exception) is None:
        message = f"until is {show(until.value)}, which is not a date"
        yield until.breaks(rules.INVALID_PLATFORM, message, "write it like 2027-03-01")
