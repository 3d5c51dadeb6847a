"""Rules about what arrives on stdin."""

from krmfn.core.findings import Rule

INVALID_RESOURCE_LIST = Rule(
    "invalid-resource-list",
    "A ResourceList that is misread would be answered with too few items, and the orchestrator "
    "would delete the rest.",
    "send one ResourceList of config.kubernetes.io/v1, with `items` and `functionConfig`",
)
EMPTY_INPUT = Rule(
    "empty-input",
    "An empty input mostly means that the command before krmfn failed. To pass it would hide that.",
    "check the command or the path that gives the input",
)
INPUT_LIMIT = Rule(
    "input-limit",
    "Size, depth and aliases are limited, so that a small file cannot use up a CI runner.",
    "split the input, or raise the limit with the variable that the message names",
)
