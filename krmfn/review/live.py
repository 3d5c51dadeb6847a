"""What a merge would do to what runs now."""

from krmfn.core import rules
from krmfn.core.findings import Place
from krmfn.core.words import format_list
from krmfn.live import facts, inventory
from krmfn.live.client import Client
from krmfn.review.effects import Effect
from krmfn.review.verdict import Affected, Review
from krmfn.tenancy import budget


def with_facts(review: Review, client: Client) -> Review:
    effects = dict(review.effects)

    def add(effect: Effect, member: str, place: Place | None = None) -> None:
        effects.setdefault(effect, Affected([], place)).members.append(member)

    for name in review.deletes:
        found = inventory.Inventory(client)
        held = inventory.summary(found.contents(name))
        unseen = (
            f", and you may not list {format_list(sorted(found.unseen))}" if found.unseen else ""
        )
        add(Effect("Deletions", f"in the cluster it holds {held or 'nothing'}{unseen}"), name)
    usage = facts.usage(client) if review.changed else {}
    for before, after in review.changed:
        old, used = budget.granted(before), usage.get(after.name, {})
        for key, amount in budget.granted(after).items():
            if key in used and used[key] > amount and old.get(key) != amount:
                text = f"{key} of {amount} is below the {used[key]} in use now"
                add(
                    Effect("Quota", text, rules.QUOTA_BELOW_USAGE),
                    after.name,
                    after.name_field.resource.place(),
                )
    return review._replace(effects=effects)
