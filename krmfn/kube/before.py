"""The objects that were applied earlier, over which the input is applied."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from krmfn.core.data import same
from krmfn.core.findings import Finding, has_errors
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects as checks
from krmfn.kube.resource import Resource

if TYPE_CHECKING:
    from krmfn.kube.updates import Update


class Before:
    """Holds manifests as they were applied, not as the server stored them.

    `removed` are those of them that are now deleted. `server_side` says what is applied with
    server-side apply: everything, or some of them and of the new objects. `replaced` are those
    over which the new manifest is put whole, as by `kubectl replace`.
    """

    def __init__(
        self,
        objects: Iterable[Resource],
        *,
        removed: Sequence[Resource] = (),
        server_side: bool | Collection[Resource] = False,
        replaced: Collection[Resource] = (),
    ) -> None:
        self.objects = list(objects)
        self.removed = removed
        self.server_side, self.replaced = server_side, replaced
        self._by_name: dict[tuple[str | None, ...], list[Resource]] = {}
        for item in self.objects:
            for namespace in (None, _namespace(item)):
                key = (item.group, item.kind, namespace, item.name)
                self._by_name.setdefault(key, []).append(item)
        self._updates: dict[tuple[Resource, KubeAPI], Update] = {}

    def of(self, item: Resource, api: KubeAPI) -> Resource | None:
        """Returns the earlier version of the object, or None if the object is new.

        Overlays can each have the object, so the one with the most similar path is taken.
        """
        namespace = None if api.is_namespaced(item) is False else _namespace(item)
        named = (
            self._by_name.get((item.group, item.kind, namespace, item.name)) if item.name else []
        )
        if not (named and len(named) > 1):
            return named[0] if named else None
        return max(reversed(named), key=lambda old: _shared_end(old, item), default=None)

    def is_unchanged(self, item: Resource, api: KubeAPI) -> bool:
        old = self.of(item, api)
        return old is not None and old not in self.replaced and same(old.data, item.data)

    def is_server_side(self, item: Resource) -> bool:
        return self.server_side if isinstance(self.server_side, bool) else item in self.server_side

    def update(self, item: Resource, api: KubeAPI) -> "Update | None":
        """Returns what applying the object over its earlier version gives, if it has one."""
        if (item, api) not in self._updates and (old := self.of(item, api)):
            from krmfn.kube import updates

            self._updates[item, api] = updates.apply(
                item, old, api, server_side=self.is_server_side(old), replaces=old in self.replaced
            )
        return self._updates.get((item, api))

    def check(self, item: Resource, api: KubeAPI) -> list[Finding]:
        """As `objects.check`, and for an object that was there before, as an update."""
        is_as_created = self.is_unchanged(item, api) and not api.defines(item)  # No ratcheting.
        update = None if is_as_created else self.update(item, api)
        if update:
            return update.findings
        findings = checks.check(item, api)
        return findings if has_errors(findings) else [*findings, *self.check_keys(item, api)]

    def check_keys(self, item: Resource, api: KubeAPI) -> list[Finding]:
        """Returns what only server-side apply refuses in a new object."""
        if not self.is_server_side(item) or self.of(item, api):
            return []
        from krmfn.kube import updates

        return updates.check_keys(item, api)

    def changed(
        self, change: Callable[[Resource], Resource], new: Iterable[tuple[Resource, Resource]]
    ) -> "Before":
        """Returns it with each object changed. `new` pairs the input with its changed form."""
        earlier = [(item, change(item)) for item in self.objects]
        server_side = {now for was, now in (*earlier, *new) if self.is_server_side(was)}
        replaced = {now for was, now in earlier if was in self.replaced}
        return Before((now for _, now in earlier), server_side=server_side, replaced=replaced)

    def forget_updates(self) -> None:
        """Frees the stored objects that `update` has kept. It makes them again if asked."""
        self._updates.clear()

    def removing(self, removed: Sequence[Resource]) -> "Before":
        """Returns it with other objects as the removed ones."""
        from copy import copy

        other = copy(self)
        other.removed = removed
        return other


def _namespace(item: Resource) -> str:
    return item.namespace or "default"


def _shared_end(old: Resource, new: Resource) -> int:
    """Counts the folders and the name that end the paths of both files."""
    pairs = zip(reversed(old.file.split(os.sep)), reversed(new.file.split(os.sep)), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
