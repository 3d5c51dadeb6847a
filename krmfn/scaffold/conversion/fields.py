"""Says with a Member's fields how objects differ from a template's, and with patches the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from krmfn.core.data import Data, dig, same
from krmfn.kube import quota
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Field, Resource
from krmfn.scaffold.conversion.comparison import without_own
from krmfn.tenancy import access, labels
from krmfn.yaml import emitter

# For each object of the template, the folder's that it stands for.
Pairs = list[tuple[Resource, Resource | None]]

# An object under another name is still the same, if it agrees in this.
_ALIKE_BY = {
    "ResourceQuota": (),
    "LimitRange": (),
    "NetworkPolicy": ("spec",),
    "RoleBinding": ("roleRef",),
}


def paired(generated: Sequence[Resource], objects: Sequence[Resource]) -> Pairs:
    free = {item.identity: item for item in objects}
    exact = {item.identity: free.pop(item.identity, None) for item in generated}

    def renamed(item: Resource) -> Resource | None:
        for other in free.values() if item.kind in _ALIKE_BY else ():
            is_alike = all(
                item.at(key).value == other.at(key).value for key in _ALIKE_BY[item.kind]
            )
            if is_alike and other.identity[:3] == item.identity[:3]:
                return free.pop(other.identity)
        return None

    return [(item, exact[item.identity] or renamed(item)) for item in generated]


def fields(baseline: list[Resource], objects: Sequence[Resource], namespace: str) -> Data:
    """`baseline` is the template in the namespace. Where a field misses, a patch follows."""
    spec: Data = {"owners": _owners(baseline, objects, namespace), "quota": {}, "limits": {}}
    pairs = [(ours, theirs) for ours, theirs in paired(baseline, objects) if theirs]
    for ours, theirs in pairs:
        if ours.is_a("ResourceQuota") and not quota.is_scoped(ours):
            spec["quota"] |= _changed(ours.at(*quota.HARD), theirs.at(*quota.HARD))
        elif ours.is_a("LimitRange") and (limits := _container(theirs)):
            changes = {part.key: _changed(_container(ours)[part.key], part) for part in limits}
            spec["limits"] |= {key: change for key, change in changes.items() if change}
        elif ours.is_a("Namespace"):
            old, new = (without_own(item).at("metadata") for item in (ours, theirs))
            spec |= {key: _changed(old[key], new[key]) for key in ("labels", "annotations")}
            spec["annotations"].pop(labels.SYNC_OPTIONS, None)  # A patch adds the deletion guard.
            spec["description"] = spec["annotations"].pop(labels.DESCRIPTION, None)
    return spec | {"allow": _allow(baseline, pairs)}


def patches(pairs: Pairs) -> Iterator[Data]:
    kinds = Counter(ours.kind for ours, _ in pairs)
    for ours, theirs in pairs:
        name = {"name": re.sub(r"([^\w-])", r"\\\1", ours.name)} if kinds[ours.kind] > 1 else {}
        target = {"kind": ours.kind, **name}
        if theirs is None:
            yield {"target": target, "patch": "$patch: delete\n"}
        elif operations := rfc6902.between(ours.data, _with_own(theirs, ours)):
            lines = (f"- {emitter.flow(operation)}\n" for operation in operations)
            yield {"target": target, "patch": "".join(lines)}


def _with_own(theirs: Resource, ours: Resource) -> Data:
    """Returns the folder's object with what krmfn has added to the template's."""
    metadata, bare = dict(theirs.at("metadata").mapping), without_own(ours).at("metadata")
    for section in ("labels", "annotations"):
        entries = ours.at("metadata", section).mapping
        if own := {
            key: value for key, value in entries.items() if key not in bare[section].mapping
        }:
            metadata[section] = theirs.at("metadata", section).mapping | own
    if theirs.is_a("Namespace"):
        guarded = {labels.SYNC_OPTIONS: labels.with_deletion_guards(theirs)}
        metadata["annotations"] = dict(metadata.get("annotations") or {}) | guarded
    return theirs.data | {"metadata": metadata}


def _owners(baseline: list[Resource], objects: Sequence[Resource], namespace: str) -> list[Data]:
    bound = access.with_owners(baseline, _probe({"kind": "User", "name": "probe"}), namespace)
    for ours, theirs in paired(bound, objects):
        if theirs and ours.kind == "RoleBinding" and ours not in baseline:
            fixed = [subject.value for subject in ours.at("subjects")][:-1]
            added = (subject for subject in theirs.at("subjects") if subject.value not in fixed)
            return [_owner(subject, namespace) for subject in added]
    return []


def _owner(subject: Field, namespace: str) -> Data:
    owner = {"kind": subject["kind"].value, "name": subject["name"].value}
    is_foreign = owner["kind"] == "ServiceAccount" and subject["namespace"].text not in (
        "",
        namespace,
    )
    return owner | ({"namespace": subject["namespace"].text} if is_foreign else {})


def _allow(baseline: list[Resource], pairs: Sequence[tuple[Resource, Resource]]) -> list[Data]:
    opened, _ = access.with_allowed(baseline, _probe({"from": "probe"}))
    policies = [(ours, theirs) for ours, theirs in pairs if ours not in opened]
    if len(policies) != 1:
        return []
    old, new = (list(policy.at("spec", "ingress")) for policy in policies[0])
    added = (rule for rule in new if all(rule.value != other.value for other in old))
    return list(filter(None, map(_allowed, added)))


def _allowed(rule: Field) -> Data | None:
    name = dig(rule.value, "from", 0, "namespaceSelector", "matchLabels", NAMESPACE_NAME)
    if rule["from"].value != [{"namespaceSelector": {"matchLabels": {NAMESPACE_NAME: name}}}]:
        return None
    if any(port["endPort"] or not port["port"] for port in rule["ports"]):
        return None
    ports = [
        port["port"].value if port["protocol"].text in ("", "TCP") else port.value
        for port in rule["ports"]
    ]
    return {"from": name} | ({"ports": ports} if ports else {})


def _probe(entry: Data) -> Field:
    """Returns a list of one entry, to see which object of the template it lands in."""
    return Resource({"entries": [entry]}).at("entries")


def _container(limit_range: Resource) -> Field:
    entries = (one for one in limit_range.at("spec", "limits") if one["type"].text == "Container")
    return next(entries, Resource({}).at())


def _changed(before: Field, after: Field) -> Data:
    """A value that is no text and no number is left to a patch."""
    entries = (
        (key, value) for key, value in after.mapping.items() if type(value) in (str, int, float)
    )
    return {key: value for key, value in entries if not same(before[key].value, value)}
