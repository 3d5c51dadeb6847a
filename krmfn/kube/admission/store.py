"""The objects that admission policies can look up: params and Namespaces."""

from typing import NamedTuple

from krmfn.kube import secrets, selectors
from krmfn.kube.admission.request import ServerObject
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Field, Resource


class MisconfiguredError(Exception):
    """A binding cannot be applied to a request, in the server's words."""


class Entry(NamedTuple):
    item: Resource
    stored: ServerObject

    @property
    def is_real(self) -> bool:
        return self.stored.manifest is None


class Store:
    def __init__(self, api: KubeAPI) -> None:
        self._api = api
        self._kinds: dict[tuple[str, str], dict[tuple[str, str], Entry]] = {}
        # For the core kinds that were asked about, the secret values of each object that has any.
        self._secrets: dict[str, dict[tuple[str, str], set[str]]] = {}

    def add(self, item: Resource) -> None:
        is_stored = self._api.state and self._api.state.is_stored(item)
        stored = ServerObject.real(item.data) if is_stored else ServerObject.stored(item, self._api)
        self._kinds.setdefault((item.group, item.kind), {})[self._key(item)] = Entry(item, stored)
        if not item.group and item.kind in self._secrets:
            self._note_secrets(item)

    def remove(self, item: Resource) -> None:
        self._kinds.get((item.group, item.kind), {}).pop(self._key(item), None)
        if not item.group:
            self._secrets.get(item.kind, {}).pop(self._key(item), None)

    def secret_values(self, kind: str) -> set[str]:
        """Returns those in the objects of a core kind. Each object is searched once."""
        if kind not in self._secrets:
            entries = self._kinds.get(("", kind), {}).items()
            found = ((key, secrets.values_in([entry.item.data])) for key, entry in entries)
            self._secrets[kind] = {key: values for key, values in found if values}
        return set().union(*self._secrets[kind].values())

    def _note_secrets(self, item: Resource) -> None:
        if values := secrets.values_in([item.data]):
            self._secrets[item.kind][self._key(item)] = values
        else:
            self._secrets[item.kind].pop(self._key(item), None)

    def _key(self, item: Resource) -> tuple[str, str]:
        return "" if self._api.is_namespaced(item) is False else item.namespace, item.name

    def all(self, group: str, kind: str) -> list[Entry]:
        return list(self._kinds.get((group, kind), {}).values())

    def get(self, group: str, kind: str, name: str) -> Entry | None:
        """Returns a cluster-scoped object."""
        return self._kinds.get((group, kind), {}).get(("", name))

    def params(self, kind: Resource, reference: Field, namespace: str) -> tuple[list[Entry], bool]:
        """Returns what a paramRef selects for a request in `namespace`, and whether that is all.

        The input is taken to hold everything of a Namespace or a CRD that it creates. Raises
        MisconfiguredError.
        """
        is_namespaced = self._api.is_namespaced(kind)
        namespace = reference["namespace"].text or namespace
        if is_namespaced and not namespace:
            where = "in policy binding that matches cluster-scoped resources"
            raise MisconfiguredError(f"cannot use namespaced paramRef {where}")
        if is_namespaced is False and reference["namespace"]:
            what = "a cluster-scoped `paramKind`"
            raise MisconfiguredError(f"paramRef.namespace must not be provided for {what}")
        name, selector = reference["name"].text, selectors.from_field(reference["selector"])
        entries = self._kinds.get((kind.group, kind.kind), {})
        if name and ("", name) not in entries:
            entries = {key: entries[key] for key in [(namespace, name)] if key in entries}
        selected = [
            entry
            for (where, called), entry in entries.items()
            if where in ("", namespace)  # A manifest without a namespace may be meant for any.
            and name in ("", called)
            and selector.selects(entry.item.labels)
        ]
        definition = f"{self._api.plural(kind)}.{kind.group}"
        owners = (
            self.get("", "Namespace", namespace) if is_namespaced is not False else None,
            self.get("apiextensions.k8s.io", "CustomResourceDefinition", definition),
        )
        return selected, bool(selected) or any(owner and not owner.is_real for owner in owners)
