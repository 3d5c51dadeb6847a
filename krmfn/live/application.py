"""Tells the applications in one set apart, so that pruning one never deletes another's objects.

A set is a label, and without --set it is only a namespace's name. So each object also records the
id of the application that it was applied with. A later input is the same application if it still
has one of those objects. With --set the id is that name and the target namespace, as kubectl's
ApplySet is a name in a namespace. A member's set is never shared, and needs no id.
"""

import hashlib
from collections.abc import Mapping, Sequence

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import order
from krmfn.kube.entries import ANNOTATIONS, with_entries
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.targeting import TargetedObjects

_NO_ID = ""  # Release 0.1 recorded none.
_UPGRADED = "upgraded:"  # Starts the id of an application whose objects had none.


class Application:
    """`objects` maps each object of the input to what the cluster has under its name."""

    def __init__(
        self, objects: Mapping[Resource, Resource | None], wanted: TargetedObjects
    ) -> None:
        self.sets = {item.labels[ownership.SET] for item in objects}
        self.sets |= set(map(ownership.member_set, wanted.members))
        self.namespaces = sorted({item.namespace for item in objects} - {""})
        non_member = {item: live for item, live in objects.items() if not _belongs_to_member(item)}
        self._is_named = wanted.set_name is not None
        self._ids = {_id_of(live) for live in _identifying_objects(non_member, wanted.namespace)}
        self._is_new = not self._ids
        if wanted.set_name:
            self._id = "/".join(filter(None, (wanted.set_name, wanted.namespace)))
        else:
            digest = hashlib.sha256(repr(sorted(item.identity for item in non_member)).encode())
            prefix = _UPGRADED if _NO_ID in self._ids else "auto:"
            self._id = min(self._ids - {_NO_ID}, default=prefix + digest.hexdigest()[:12])
        self._ids = self._ids - {_NO_ID} | {self._id}

    def with_id(self, item: Resource, live: Resource | None, *, is_whole: bool) -> Resource:
        """Annotates the object with its id. A partial input may hold several applications."""
        if _belongs_to_member(item):
            return item
        earlier = _id_of(live) if live and _is_in_same_set(live, item) else _NO_ID
        takes_over = (is_whole or self._is_named) and order.stage(item) > 0
        chosen = earlier if earlier and not takes_over else self._id
        return with_entries(item, ANNOTATIONS, {ownership.APPLICATION: chosen})

    def select_owned(self, applied: Sequence[Resource]) -> list[Resource]:
        """Returns the objects of its sets that this application applied."""
        without_id = (live for live in applied if not (_id_of(live) or _belongs_to_member(live)))
        # A set that also fills other namespaces than the input's is shared with someone.
        is_alone = {live.namespace for live in without_id} <= {"", *self.namespaces}
        is_upgraded = any(known.startswith(_UPGRADED) for known in self._ids)
        ids = self._ids | ({_NO_ID} if self._is_named or (is_upgraded and is_alone) else set())
        return [live for live in applied if _belongs_to_member(live) or _id_of(live) in ids]

    def report_skipped(self, others: Sequence[Resource]) -> list[Finding]:
        """Reports the other objects of its sets, with a warning if their owner is uncertain."""
        if not others:
            return []
        names = format_list([str(live.ref) for live in others], 4)
        if self._is_named or (not self._is_new and all(map(_id_of, others))):
            message = f"another application with the same set keeps its objects: {names}"
            return [Finding(rules.NOT_DELETED, "info", message, "")]
        message = f"these may be another application's, and are not deleted: {names}"
        fix = "if they are left over, delete them with kubectl; name each application with --set"
        return [rules.NOT_DELETED.found(message, None, fix)]


def _identifying_objects(
    objects: Mapping[Resource, Resource | None], target: str | None
) -> list[Resource]:
    """Returns the live objects that identify the application.

    Applications often share the objects outside the target namespace, so those are a second choice.
    Namespaces and CRDs are the last, and count only if the input creates nothing.
    """
    specific = [item for item in objects if order.stage(item) > 0]
    identifying = [item for item in specific if item.namespace == target] or specific
    if not identifying:
        identifying = list(objects) if all(objects.values()) else []
    return [live for item in identifying if (live := objects[item]) and _is_in_same_set(live, item)]


def _is_in_same_set(live: Resource, item: Resource) -> bool:
    return same(live.labels.get(ownership.SET), item.labels[ownership.SET])


def _belongs_to_member(item: Resource) -> bool:
    return ownership.is_member_set(item.labels[ownership.SET])


def _id_of(live: Resource) -> str:
    return live.at(*ANNOTATIONS, ownership.APPLICATION).text
