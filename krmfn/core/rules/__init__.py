"""The registry of rules. A constant is named after its id: `no-match` is `rules.NO_MATCH`."""

# ruff: noqa: F403
import sys

from krmfn.core.findings import Rule, waivable_rule
from krmfn.core.rules.afterwards import *
from krmfn.core.rules.configs import *
from krmfn.core.rules.conversion import *
from krmfn.core.rules.inputs import *
from krmfn.core.rules.isolation import *
from krmfn.core.rules.kcl import *
from krmfn.core.rules.live import *
from krmfn.core.rules.members import *
from krmfn.core.rules.objects import *
from krmfn.core.rules.optional import *
from krmfn.core.rules.platform import *
from krmfn.core.rules.repo import *
from krmfn.core.rules.review import *
from krmfn.core.rules.sources import *
from krmfn.core.rules.sync_order import *
from krmfn.core.rules.teams import *
from krmfn.core.rules.templates import *
from krmfn.core.rules.yaml import *

POLICY_PREFIX = "policy/"

_MODULES = {
    "Members": "members",
    "Several namespaces and clusters": "teams",
    "Templates": "templates",
    "The Platform": "platform",
    "Isolation": "isolation",
    "Moving in": "conversion",
    "Objects and patches": "objects",
    "Configs": "configs",
    "KCL": "kcl",
    "Sources": "sources",
    "Repos": "repo",
    "Reviews": "review",
    "The order of a sync": "sync_order",
    "After the merge": "afterwards",
    "A live cluster": "live",
    "YAML": "yaml",
    "Input": "inputs",
    "Optional": "optional",
}
BY_TOPIC = {
    topic: [rule for rule in vars(sys.modules[f"{__name__}.{name}"]).values() if type(rule) is Rule]
    for topic, name in _MODULES.items()
}
BY_ID = {rule.id: rule for rules in BY_TOPIC.values() for rule in rules}


def of_policy(name: str) -> Rule:
    """Returns the rule under which one of a Platform's `policies` reports its findings."""
    reason = "One of the Platform's `policies` rejects the object."
    return waivable_rule(POLICY_PREFIX + name, reason, "change the object, as the message says")
