"""Reads and writes objects of any kind, which it finds by discovery."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from krmfn.core.data import Data, dig, dig_list, dig_text, show
from krmfn.kube.resource import Resource
from krmfn.live.connection import ApiError, Connection
from krmfn.yaml.emitter import as_json

PAGE = 500

_WATCH_SECONDS = 240


class Kind(NamedTuple):
    api_version: str
    name: str
    plural: str
    is_namespaced: bool
    verbs: tuple[str, ...] = ()

    def path(self, namespace: str = "", name: str = "") -> str:
        inside = ["namespaces", namespace] if namespace and self.is_namespaced else []
        steps = (quote(step, safe="") for step in (*inside, self.plural, name) if step)
        return "/".join([_base(self.api_version), *steps])


class Client(Connection):
    def __init__(self, kubeconfig: str | None = None, context: str | None = None) -> None:
        super().__init__(kubeconfig, context)
        self._served: dict[str, list[Kind]] = {}

    def kind(self, api_version: str, name: str) -> Kind | None:
        """None if the server does not serve it. A miss asks again, for a CRD may be new."""
        for is_fresh in (False, True):
            if is_fresh and re.fullmatch(r"(\w[\w.-]*/)?\w+", api_version):
                self._served[api_version] = self._discover(api_version)
            for kind in self._served.get(api_version, ()):
                if kind.name == name:
                    return kind
        return None

    def kind_of(self, item: Resource) -> Kind | None:
        return self.kind(item.api_version, item.kind)

    def kinds(self) -> list[Kind]:
        """Each kind that can be listed, in the version that the server prefers."""
        found: dict[tuple[str, str], Kind] = {}
        groups = dig_list(self.get("apis"), "groups")
        for version in (
            "v1",
            *(one["groupVersion"] for each in groups for one in each["versions"]),
        ):
            try:
                self._served[version] = self._served.get(version) or self._discover(version)
            except ApiError:
                continue  # An aggregated API that is down stores nothing of ours.
            for kind in self._served[version]:
                found.setdefault((version.rpartition("/")[0], kind.name), kind)
        return [kind for kind in found.values() if "list" in kind.verbs]

    def path_of(self, item: Resource) -> str:
        if (kind := self.kind_of(item)) is None:
            raise ApiError(404, f"the cluster does not serve {item.kind} in {item.api_version}")
        for name in (item.namespace, item.name):  # The server would take it for another path.
            if name in (".", "..") or "/" in name or "%" in name or not name.isprintable():
                raise ApiError(422, f"{show(name)} cannot be a name")
        return kind.path(item.namespace, item.name)

    def read(self, item: Resource) -> Resource | None:
        """The object of that kind and name, as it is now."""
        try:
            return Resource(self.get(self.path_of(item)))
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def apply(
        self, item: Resource, manager: str, *, force: bool, dry_run: bool = False, part: str = ""
    ) -> Resource:
        query = {"fieldManager": manager, "force": force, "fieldValidation": "Strict"}
        query |= {"dryRun": "All"} if dry_run else {}
        # As text, because Go's YAML reader refuses the surrogate pairs of JSON in ASCII.
        body = as_json(item.data, None)
        path = self.path_of(item) + part
        return Resource(self.call("PATCH", path, body, "application/apply-patch+yaml", **query))

    def merge(self, item: Resource, patch: Data) -> Resource:
        return Resource(
            self.call("PATCH", self.path_of(item), patch, "application/merge-patch+json")
        )

    def delete(self, live: Resource, *, dry_run: bool = False) -> None:
        """Only this very object, and not a later one of its name."""
        options = {
            "preconditions": {"uid": dig(live.data, "metadata", "uid")},
            "propagationPolicy": "Background",
            "dryRun": ["All"] * dry_run,
        }
        try:
            self.call("DELETE", self.path_of(live), options)
        except ApiError as error:
            if error.status != 404:
                raise

    def listing(
        self, kind: Kind, namespace: str = "", labels: str = ""
    ) -> tuple[list[Resource], str]:
        """All of them, a page at a time, and the version to watch from."""
        head = {"apiVersion": kind.api_version, "kind": kind.name}
        items: list[Resource] = []
        query: Data = {"limit": PAGE, "labelSelector": labels}
        while True:
            page = self.get(kind.path(namespace), **query)
            items += (Resource(head | item) for item in dig_list(page, "items"))
            query["continue"] = dig_text(page, "metadata", "continue")
            if not query["continue"]:
                return items, dig_text(page, "metadata", "resourceVersion")

    def all_of(
        self, api_version: str, name: str, namespace: str = "", labels: str = ""
    ) -> list[Resource]:
        kind = self.kind(api_version, name)
        return self.listing(kind, namespace, labels)[0] if kind else []

    def watch(self, kind: Kind, labels: str, version: str) -> Iterator[tuple[str, Resource]]:
        """Until the server ends it. Raises ApiError with 410 if the version is too old."""
        query = {
            "watch": True,
            "labelSelector": labels,
            "resourceVersion": version,
            "allowWatchBookmarks": True,
            "timeoutSeconds": _WATCH_SECONDS,
        }
        for event in self.lines(kind.path(), query, _WATCH_SECONDS):
            if event["type"] == "ERROR":
                raise ApiError(
                    event["object"].get("code", 500), dig_text(event, "object", "message")
                )
            yield event["type"], Resource(event["object"])

    def _discover(self, api_version: str) -> list[Kind]:
        try:
            resources = dig_list(self.get(_base(api_version)), "resources")
        except ApiError as error:
            if error.status != 404:
                raise
            return []
        return [
            Kind(
                api_version, one["kind"], one["name"], one["namespaced"], tuple(one["verbs"] or ())
            )
            for one in resources
            if "/" not in one["name"]
        ]


def _base(api_version: str) -> str:
    return f"apis/{api_version}" if "/" in api_version else f"api/{api_version}"
