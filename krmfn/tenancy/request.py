"""What a Member asks for, one namespace at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.core.words import format_list
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.platform import Platform


class NamespaceRequest(NamedTuple):
    member: Resource  # With the entry laid over its `spec`.
    namespace: Field
    clusters: Field  # Empty for all.
    entry: Field | None = None  # Of `spec.namespaces`.
    listed: Mapping[str, Sequence[Field]] = {}  # All of those, by name.

    def layers(self, key: str) -> list[Field]:
        """Returns the Member's and then the entry's value of a map, each with its own lines."""
        specs = [self.entry.resource.at("spec"), self.entry] if self.entry else [self.spec]
        return [spec[key] for spec in specs if spec.mapping.get(key)]

    @property
    def spec(self) -> Field:
        return self.member.at("spec")

    def goes_to(self, cluster: str) -> bool:
        """With no name, it is any cluster."""
        return not (cluster and self.clusters) or cluster in self.clusters.texts

    def traced(self, finding: Finding) -> Finding:
        """Gives a finding about a value from the entry the path that the entry has."""
        path = finding.field[1:]
        if not (self.entry and path and finding.resource == self.member.ref):
            return finding
        written = self.entry.resource.at(*self.entry.path, *path)
        is_entrys = finding.field[0] == "spec" and written.is_set
        return finding._replace(field=written.path) if is_entrys else finding


def requests_of(member: Resource) -> list[NamespaceRequest]:
    """A Member with no `namespaces` asks for one that is named after it."""
    entries = member.at("spec", "namespaces")
    if not entries:
        return [NamespaceRequest(member, member.at("metadata", "name"), entries["clusters"])]
    listed: dict[str, list[Field]] = {}
    for entry in entries:
        listed.setdefault(entry["name"].text, []).append(entry)
    return [
        NamespaceRequest(
            _with_entry(member, entry), entry["name"], entry["clusters"], entry, listed
        )
        for entry in entries
    ]


def share_a_cluster(first: Sequence[str], second: Sequence[str]) -> bool:
    """Takes the `clusters` of two namespaces. One that names none goes to all."""
    return not (first and second) or not set(first).isdisjoint(second)


def check_clusters(request: NamespaceRequest, platform: Platform) -> Iterator[Finding]:
    if not request.clusters:
        return
    yield from _absent_siblings(request)
    for name in request.clusters:
        if name.text in platform.clusters:
            continue
        known = list(platform.clusters)
        listed = f"; it lists {format_list(known)}" if known else ""
        hint = did_you_mean(name.text, known) or listed
        message = f"the Platform has no cluster {show(name.text)}{hint}"
        if platform.has_config:
            yield name.breaks(rules.UNKNOWN_CLUSTER, message)
        else:
            message = f"cannot check the cluster {show(name.text)}: there is no Platform"
            yield name.breaks(rules.CANNOT_JUDGE, message, "list it in a Platform's `clusters`")


def _absent_siblings(request: NamespaceRequest) -> Iterator[Finding]:
    """A NetworkPolicy names a namespace of its own cluster, where anyone may then take the name."""
    for source in (entry["from"] for entry in request.spec["allow"]):
        named = [entry["clusters"] for entry in request.listed.get(source.text, ())]
        if named and not any(share_a_cluster(request.clusters.texts, one.texts) for one in named):
            message = (
                f"{source.text} is on no cluster that {request.namespace.text} is on, so it cannot "
                "connect, and a namespace of that name there would"
            )
            fix = "allow it only in the entries that share a cluster with it"
            yield request.traced(source.breaks(rules.ENTRY_MATCHES_NOTHING, message, fix))


def _with_entry(member: Resource, entry: Field) -> Resource:
    for field in entry:
        if field.key not in ("name", "clusters"):
            path = ("spec", field.key)
            member = member.put(path, _over(field.value, member.at(*path).value), field.cause(path))
    return member


def _over(value: Any, below: Any) -> Any:
    if not (type(value) is dict and type(below) is dict):
        return value
    return below | {key: _over(inner, below.get(key)) for key, inner in value.items()}
