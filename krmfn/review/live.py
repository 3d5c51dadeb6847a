"""What a merge would do to what runs in the cluster now."""

from krmfn.core import rules
from krmfn.core.findings import Place
from krmfn.core.words import format_list
from krmfn.live import facts, inventory
from krmfn.live.client import Client
from krmfn.review.effects import Effect
from krmfn.review.verdict import Affected, Review
from krmfn.tenancy import budget


def with_live_effects(review: Review, client: Client) -> Review:
    """Adds what the deleted namespaces hold, and the quotas that would fall below their usage."""
    effects = dict(review.effects)

    def add(effect: Effect, member: str, place: Place | None = None) -> None:
        effects.setdefault(effect, Affected([], place)).members.append(member)

    for name in review.deletes:
        lister = inventory.Inventory(client)
        text = f"in the cluster it holds {inventory.summary(lister.contents(name)) or 'nothing'}"
        if lister.unseen:
            text += f", and you may not list {format_list(sorted(lister.unseen))}"
        add(Effect("Deletions", text), name)
    usage = facts.usage(client) if review.changed else {}
    for before, after in review.changed:
        old, used = budget.hard_limits(before), usage.get(after.name, {})
        for key, amount in budget.hard_limits(after).items():
            if key in used and used[key] > amount and old.get(key) != amount:
                text = f"{key} of {amount} is below the {used[key]} in use now"
                place = after.name_field.resource.place()
                add(Effect("Quota", text, rules.QUOTA_BELOW_USAGE), after.name, place)
    return review._replace(effects=effects)
