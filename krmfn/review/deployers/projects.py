"""AppProjects: which the repo deploys, and what they permit. The messages are Argo CD's."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from krmfn.core import globs
from krmfn.discovery.argocd import written_sources
from krmfn.discovery.deployers import ARGO_GROUP
from krmfn.discovery.origin import is_placeholder
from krmfn.kube.resource import Field, Resource
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER, Deployer, Unit
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.side import Side
from krmfn.sources.address import without_password

_KIND = "AppProject"

_Key = tuple[str | None, str]  # The cluster and the name.


class Project(NamedTuple):
    """With no `definitions` the repo does not know the project, and it permits everything.

    There are several where the repo has alternatives, and then any of them may be in force.
    """

    name: str
    definitions: list[Resource]
    is_deleted: bool = False

    def refusal_of_application(self, unit: Unit, application: Resource) -> str:
        if self.is_deleted:
            return f"Application referencing project {self.name} which does not exist"
        return _unanimous(
            next(_refusals(one.at("spec"), unit, application, self.name), "")
            for one in self.definitions
        )

    def refusal_of_object(self, item: Resource, unit: Unit, is_namespaced: bool | None) -> str:
        """`is_namespaced` is None for a kind whose scope is not known."""
        scopes = (True, False) if is_namespaced is None else (is_namespaced,)
        return _unanimous(
            self._refusal(one.at("spec"), item, unit, scope)
            for one in self.definitions
            for scope in scopes
        )

    def _refusal(self, spec: Field, item: Resource, unit: Unit, is_namespaced: bool) -> str:
        scope = "namespace" if is_namespaced else "cluster"
        allowed, denied = spec[f"{scope}ResourceWhitelist"], spec[f"{scope}ResourceBlacklist"]
        is_allowed = _lists(allowed, item) or (is_namespaced and not allowed.is_set)
        if not is_allowed or _lists(denied, item):
            return f"resource {item.group}:{item.kind} is not permitted in project {self.name}"
        namespace = item.namespace or unit.namespace
        if is_namespaced and not _permits_destination(spec, unit, namespace):
            return f"namespace {namespace} is not permitted in project '{self.name}'"
        return ""


class Projects:
    """The projects before and after a merge."""

    def __init__(self, pairing: Pairing) -> None:
        self._sides = (pairing.base, pairing.merge)
        self._definitions: dict[int, dict[_Key, list[Resource]]] = {}
        self._deleted: set[_Key] = set()
        self._changes: dict[_Key, bool] = {}

    @cached_property
    def may_inherit(self) -> bool:
        """A global project adds its permissions to others."""
        return bool(self._sides[1].inventory.context.mentioning("globalProjects"))

    def note_deletions(self, steps: Iterable[Step]) -> None:
        """A project with a finalizer stays for as long as an Application uses it."""
        for step in (step for step in steps if step.item.is_a(_KIND, ARGO_GROUP)):
            is_certain = step.action == "delete" and not (step.is_assumed or step.is_race)
            if is_certain and not step.item.at("metadata", "finalizers"):
                self._deleted.add((step.unit.cluster, step.item.name))

    def before(self, deployer: Deployer) -> Project:
        return self._of(deployer, self._sides[0])

    def after(self, deployer: Deployer) -> Project:
        project = self._of(deployer, self._sides[1])
        if project.definitions:
            return project
        is_deleted = (deployer.cluster, project.name) in self._deleted
        return self.before(deployer)._replace(is_deleted=is_deleted)

    def change(self, deployer: Deployer) -> bool:
        old, new = (self._of(deployer, side) for side in self._sides)
        if (key := (deployer.cluster, new.name)) not in self._changes:
            before, after = ([one.data for one in side.definitions] for side in (old, new))
            self._changes[key] = before != after
        return self._changes[key]

    def _of(self, deployer: Deployer, side: Side) -> Project:
        if id(side) not in self._definitions:
            self._definitions[id(side)] = _deployed(side)
        name, known = deployer.resource.at("spec", "project").text or "default", self._definitions
        found = (known[id(side)].get((cluster, name)) for cluster in (deployer.cluster, None))
        return Project(name, next(filter(None, found), []))


def _deployed(side: Side) -> dict[_Key, list[Resource]]:
    inventory, found = side.inventory, dict[_Key, list[Resource]]()
    files = set(inventory.context.mentioning(_KIND))
    everything = (*inventory.units, *inventory.bootstrap, *inventory.unreferenced) if files else ()
    units = [unit for unit in everything if not files.isdisjoint(inventory.reads([unit]))]
    side.render(units)
    for unit in units:
        for item in side.jobs.objects(unit):
            if item.is_a(_KIND, ARGO_GROUP):
                found.setdefault((unit.cluster, item.name), []).append(item)
    return found


def _unanimous(refusals: Iterable[str]) -> str:
    found = list(refusals)
    return found[0] if found and all(found) else ""


def _refusals(spec: Field, unit: Unit, application: Resource, name: str) -> Iterator[str]:
    for url in (source["repoURL"].text for source in written_sources(application)):
        if not _permits_source(spec["sourceRepos"].texts, url):
            yield f"application repo {without_password(url)} is not permitted in project '{name}'"
    if not _permits_destination(spec, unit, unit.namespace):
        written = application.at("spec", "destination")
        cluster = written["name"].text or without_password(written["server"].text)
        yield (
            f"application destination server '{cluster}' and namespace '{unit.namespace}' "
            f"do not match any of the allowed destinations in project '{name}'"
        )


def _lists(entries: Field, item: Resource) -> bool:
    return any(
        globs.go_path(entry["group"].text)(item.group)
        and globs.go_path(entry["kind"].text)(item.kind)
        and globs.go_path(entry["name"].text or "*")(item.name)
        for entry in entries
    )


def _permits_source(patterns: list[str], url: str) -> bool:
    """A pattern with `!` permits all that it does not deny."""
    if any(map(is_placeholder, (url, *patterns))):
        return True
    is_permitted = False
    for pattern in patterns:
        plain = _normalized(pattern.removeprefix("!"))
        matches = pattern == "*" or bool(globs.double_star(plain)(_normalized(url)))
        if pattern.startswith("!") and matches:
            return False
        is_permitted = is_permitted or matches or pattern.startswith("!")
    return is_permitted


def _normalized(url: str) -> str:
    url = url.strip().lower().removesuffix(".git")
    return re.sub(r"^([^/:]+@[^/:]+):", r"\1/", url).removeprefix("ssh://")


def _permits_destination(spec: Field, unit: Unit, namespace: str) -> bool:
    server, name = _server_and_name(unit)
    is_permitted = False
    by_namespace = _destinations(spec.resource)
    entries = (*by_namespace.get(None, ()), *by_namespace.get(namespace, ()))
    for entry in spec["destinations"] if is_placeholder(namespace) else entries:
        denies = {key: entry[key].text.startswith("!") for key in ("server", "name", "namespace")}
        at_server, at_name = _matches(entry["server"], server), _matches(entry["name"], name)
        in_namespace = _matches(entry["namespace"], namespace)
        if (at_server or at_name) and in_namespace:
            is_permitted = True
        elif (
            (denies["name"] and not at_name)
            or (denies["server"] and not at_server and in_namespace)
            or (denies["namespace"] and not in_namespace and at_server and server is not None)
        ):
            return False
    return is_permitted


@lru_cache(maxsize=64)
def _destinations(project: Resource) -> dict[str | None, list[Field]]:
    """Groups those that say nothing about any other namespace than one. The rest is under None."""
    found: dict[str | None, list[Field]] = {}
    for entry in project.at("spec", "destinations"):
        namespace = entry["namespace"].text
        is_for_one = re.fullmatch(r"[a-z0-9-]+", namespace) and entry["name"].text[:1] != "!"
        found.setdefault(namespace if is_for_one else None, []).append(entry)
    return found


def _server_and_name(unit: Unit) -> tuple[str | None, str | None]:
    """A destination gives one of the two. The other is None unless the repo shows it."""
    written = (unit.deployer.resource if unit.deployer else Resource({})).at("spec", "destination")
    server, name = written["server"].text, written["name"].text
    if name == IN_CLUSTER or server == IN_CLUSTER_SERVER:
        return IN_CLUSTER_SERVER, IN_CLUSTER
    is_named = unit.cluster and "://" not in unit.cluster
    return server.rstrip("/") or None, unit.cluster if name or is_named else None


def _matches(pattern: Field, value: str | None) -> bool:
    """What is not known matches any pattern that is set."""
    text = pattern.text
    if value is None or is_placeholder(value) or is_placeholder(text):
        return bool(text)
    return bool(globs.with_braces(text.removeprefix("!"))(value)) != text.startswith("!")
