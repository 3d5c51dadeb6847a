"""The registry of rules. A constant is named after its id: `quota-above-ceiling` is
`rules.QUOTA_ABOVE_CEILING`.
"""

# ruff: noqa: F403
from krmfn.core.findings import Rule
from krmfn.core.rules import (
    configs,
    inputs,
    kcl,
    live,
    members,
    objects,
    optional,
    repo,
    review,
    sources,
    yaml,
)
from krmfn.core.rules.configs import *
from krmfn.core.rules.inputs import *
from krmfn.core.rules.kcl import *
from krmfn.core.rules.live import *
from krmfn.core.rules.members import *
from krmfn.core.rules.objects import *
from krmfn.core.rules.optional import *
from krmfn.core.rules.repo import *
from krmfn.core.rules.review import *
from krmfn.core.rules.sources import *
from krmfn.core.rules.yaml import *

POLICY_PREFIX = "policy/"

BY_TOPIC = {
    topic: [rule for rule in vars(module).values() if isinstance(rule, Rule)]
    for topic, module in {
        "Members": members,
        "Objects and patches": objects,
        "Configs": configs,
        "KCL": kcl,
        "Sources": sources,
        "Repos": repo,
        "Reviews": review,
        "A live cluster": live,
        "YAML": yaml,
        "Input": inputs,
        "Optional": optional,
    }.items()
}
BY_ID = {rule.id: rule for rules in BY_TOPIC.values() for rule in rules}


def of_policy(name: str) -> Rule:
    """Returns the rule under which one of a Platform's `policies` reports its findings."""
    reason = "One of the Platform's `policies` rejects the object."
    return Rule(
        POLICY_PREFIX + name, reason, "change the object, as the message says", waivable=True
    )
