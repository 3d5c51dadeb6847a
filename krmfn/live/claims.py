"""Says whose a live object is, so that no member takes over another's."""

from krmfn.config.kinds import API_VERSION
from krmfn.kube.entries import LABELS
from krmfn.kube.resource import Field, Resource
from krmfn.live import ownership
from krmfn.tenancy import labels


def is_to_member(reference: Field) -> bool:
    return (reference["apiVersion"].text, reference["kind"].text) == (API_VERSION, "Member")


def holder_of(live: Resource) -> str:
    """Returns the member's name, or "". A label can drift, so an owner reference outranks it."""
    owners = filter(is_to_member, live.at("metadata", "ownerReferences"))
    return next((owner["name"].text for owner in owners), live.at(*LABELS, labels.MEMBER).text)


def describe(live: Resource) -> str:
    """Says who has an object that a member asks for."""
    what = f"the namespace {live.name}" if live.is_a("Namespace") else str(live.ref)
    holder = holder_of(live)
    return f"{what} belongs to the member {holder}" if holder else f"{what} is someone else's"


def is_available(namespace: Resource, member: str) -> bool:
    """Whether the controller may manage an existing namespace for a Member."""
    claim = ownership.ownership_of(namespace)
    if holder := holder_of(namespace):
        return holder == member and claim is not None
    # `krmfn apply --adopt` writes the same annotation, and that is no offer to every Member.
    is_offered = namespace.name == member or ownership.SET not in namespace.labels
    return claim == "adopted" and is_offered


def how_to_hand_over(namespace: Resource, member: str) -> str:
    holder, label = holder_of(namespace), f"label it {labels.MEMBER}={member}"
    if holder not in ("", member):
        return f"to hand it over, remove it from that Member and {label}"
    steps = [label] if not holder and namespace.name != member else []
    steps.append(f"annotate it with {ownership.OWNERSHIP}=adopted")
    return f"to hand it over, {' and '.join(steps)}"
