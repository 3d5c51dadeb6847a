"""Reads and writes objects of any kind, using API discovery."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from krmfn.core.data import Data, dig, dig_list, dig_text, show
from krmfn.kube.resource import Resource
from krmfn.live.connection import ApiError, Connection, KindNotServedError, ignore_status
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
        scope = ["namespaces", namespace] if namespace and self.is_namespaced else []
        segments = (quote(segment, safe="") for segment in (*scope, self.plural, name) if segment)
        return "/".join([_group_path(self.api_version), *segments])


class Client(Connection):
    """A dynamic client that caches discovery. The arguments are those of Connection."""

    def __init__(
        self,
        kubeconfig: str | None = None,
        context: str | None = None,
        *,
        retry_seconds: int | None = None,
    ) -> None:
        super().__init__(kubeconfig, context, retry_seconds=retry_seconds)
        self._served: dict[str, list[Kind]] = {}

    def kind(self, api_version: str, name: str) -> Kind | None:
        """Returns None if the kind is not served. A cache miss asks again: a CRD may be new."""
        for rediscover in (False, True):
            if rediscover and re.fullmatch(r"(\w[\w.-]*/)?\w+", api_version):
                self._served[api_version] = self._discover(api_version)
            for kind in self._served.get(api_version, ()):
                if kind.name == name:
                    return kind
        return None

    def kind_of(self, item: Resource) -> Kind | None:
        return self.kind(item.api_version, item.kind)

    def kinds(self) -> list[Kind]:
        """Returns each kind that can be listed, in the server's preferred version."""
        by_name: dict[tuple[str, str], Kind] = {}
        groups = dig_list(self.get("apis"), "groups")
        versions = (entry["groupVersion"] for group in groups for entry in group["versions"])
        for version in ("v1", *versions):
            try:
                self._served[version] = self._served.get(version) or self._discover(version)
            except ApiError:
                continue  # An aggregated API that is down stores nothing of ours.
            for kind in self._served[version]:
                by_name.setdefault((version.rpartition("/")[0], kind.name), kind)
        return [kind for kind in by_name.values() if "list" in kind.verbs]

    def path_of(self, item: Resource) -> str:
        """Returns the object's URL path. Raises ApiError for an unknown kind or an invalid name."""
        if (kind := self.kind_of(item)) is None:
            message = f"the cluster does not serve {item.kind} in {item.api_version}"
            raise KindNotServedError(404, message)
        for name in (item.namespace, item.name):  # The server would take it for another path.
            if name in (".", "..") or "/" in name or "%" in name or not name.isprintable():
                raise ApiError(422, f"{show(name)} cannot be a name")
        return kind.path(item.namespace, item.name)

    def read(self, item: Resource) -> Resource | None:
        """Returns the live object of that kind and name, or None if there is none."""
        with ignore_status(404):
            return Resource(self.get(self.path_of(item)))
        return None

    def apply(
        self, item: Resource, manager: str, *, force: bool, dry_run: bool = False, part: str = ""
    ) -> Resource:
        """Runs a server-side apply and returns the result. `part` is a subresource: "/status"."""
        query = {"fieldManager": manager, "force": force, "fieldValidation": "Strict"}
        query |= {"dryRun": "All"} if dry_run else {}
        # As text, because Go's YAML reader refuses the surrogate pairs of JSON in ASCII.
        body = as_json(item.data, None)
        path = self.path_of(item) + part
        return Resource(self.call("PATCH", path, body, "application/apply-patch+yaml", **query))

    def merge(self, item: Resource, patch: Data) -> Resource:
        """Sends a JSON merge patch and returns the result."""
        path = self.path_of(item)
        return Resource(self.call("PATCH", path, patch, "application/merge-patch+json"))

    def delete(self, live: Resource, *, dry_run: bool = False) -> None:
        """Deletes this object by its UID, never a later one of its name. It may be gone already."""
        options = {
            "preconditions": {"uid": dig(live.data, "metadata", "uid")},
            "propagationPolicy": "Background",
            "dryRun": ["All"] if dry_run else [],
        }
        with ignore_status(404):
            self.call("DELETE", self.path_of(live), options)

    def listing(
        self, kind: Kind, namespace: str = "", labels: str = ""
    ) -> tuple[list[Resource], str]:
        """Lists the objects page by page. Also returns the resourceVersion to watch from."""
        type_meta = {"apiVersion": kind.api_version, "kind": kind.name}
        items: list[Resource] = []
        query: Data = {"limit": PAGE, "labelSelector": labels}
        while True:
            page = self.get(kind.path(namespace), **query)
            items += (Resource(type_meta | item) for item in dig_list(page, "items"))
            query["continue"] = dig_text(page, "metadata", "continue")
            if not query["continue"]:
                return items, dig_text(page, "metadata", "resourceVersion")

    def all_of(
        self, api_version: str, name: str, namespace: str = "", labels: str = ""
    ) -> list[Resource]:
        """Lists the objects of a kind. A kind that is not served has none."""
        kind = self.kind(api_version, name)
        return self.listing(kind, namespace, labels)[0] if kind else []

    def watch(self, kind: Kind, labels: str, version: str) -> Iterator[tuple[str, Resource]]:
        """Yields events until the server ends the watch. Raises ApiError 410 for an old version."""
        query = {
            "watch": True,
            "labelSelector": labels,
            "resourceVersion": version,
            "allowWatchBookmarks": True,
            "timeoutSeconds": _WATCH_SECONDS,
        }
        for event in self.lines(kind.path(), query, _WATCH_SECONDS):
            if event["type"] == "ERROR":
                status = event["object"]
                raise ApiError(status.get("code", 500), dig_text(status, "message"))
            yield event["type"], Resource(event["object"])

    def _discover(self, api_version: str) -> list[Kind]:
        kinds = []
        with ignore_status(404):
            for entry in dig_list(self.get(_group_path(api_version)), "resources"):
                if "/" not in entry["name"]:
                    name, plural, verbs = entry["kind"], entry["name"], tuple(entry["verbs"] or ())
                    kinds.append(Kind(api_version, name, plural, entry["namespaced"], verbs))
        return kinds


def _group_path(api_version: str) -> str:
    return f"apis/{api_version}" if "/" in api_version else f"api/{api_version}"
