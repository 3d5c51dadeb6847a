"""Which namespaces `deletionPolicy` gives up. Wherever there is doubt, a namespace is kept.

A removed entry takes its policy with it, so the status records the policy of each namespace.
"""

from krmfn.core.data import Data
from krmfn.kube.resource import Field, Resource
from krmfn.live.identity import goes_to
from krmfn.tenancy.request import requests_of

KEY = "deletionPolicy"


def policy_of(spec: Field) -> str:
    return spec[KEY].text or "Keep"


def with_member(member: Resource, cluster: str) -> set[str]:
    """Returns the namespaces that go when the Member is deleted as it is now."""
    here = (request for request in requests_of(member) if goes_to(request, cluster))
    return {request.namespace.text for request in here if policy_of(request.spec) == "Delete"}


def by_edit(member: Resource, cluster: str) -> set[str]:
    """Returns the namespaces that go because the spec no longer has them in this cluster."""
    status, requests = member.at("status"), requests_of(member)
    before = member.put(("spec",), status["accepted"].mapping)
    names = {request.namespace.text for request in requests}
    # A misspelt name looks like one entry that is removed and one that is added.
    may_be_renamed = not names <= {request.namespace.text for request in requests_of(before)}
    is_revoked = (policy_of(before.at("spec")), policy_of(member.at("spec"))) == ("Delete", "Keep")
    if may_be_renamed or is_revoked or status["cluster"].text != cluster:
        return set()
    doomed = {entry["name"] for entry in records(member, cluster) if entry.get(KEY) == "Delete"}
    return doomed - {request.namespace.text for request in requests if goes_to(request, cluster)}


def records(member: Resource, cluster: str) -> list[Data]:
    """Returns `status.namespaces`. A change to Keep counts at once, even in a refused spec."""
    status = member.at("status")
    requests = sorted(requests_of(member), key=lambda request: goes_to(request, cluster))
    # Of two entries with one name, this cluster's comes last and wins.
    policies = {request.namespace.text: policy_of(request.spec) for request in requests}
    # An edit that the controller never saw may have said Keep before the entry was removed.
    edits = member.at("metadata", "generation").number - status["observedGeneration"].number
    kept = {name for name, policy in policies.items() if policy == "Keep"}
    return [
        entry.mapping | ({KEY: "Keep"} if edits > 1 or entry["name"].text in kept else {})
        for entry in status["namespaces"]
    ]
