"""Rules about what arrives on stdin."""

from krmfn.core.findings import Rule

INVALID_RESOURCE_LIST = Rule(
    "invalid-resource-list",
    "If krmfn misread a ResourceList, it would return too few items, and the orchestrator would "
    "delete the missing ones.",
    "send one ResourceList of config.kubernetes.io/v1, with `items` and `functionConfig`",
)
EMPTY_INPUT = Rule(
    "empty-input",
    "Empty input usually means that the previous command failed. Accepting it would hide the "
    "failure.",
    "check the command or the path that provides the input",
)
INPUT_LIMIT = Rule(
    "input-limit",
    "Size, nesting depth and aliases are limited, so that a small file cannot exhaust a CI runner.",
    "split the input, or raise the limit with the variable that the message names",
)
USAGE = Rule(
    "usage",
    "The command line or the environment is wrong, so the command could not run.",
    "see the command's --help",
)
TEST_FAILED = Rule(
    "test-failed",
    "A case of `krmfn test` does not give the expected objects or findings.",
    "correct the template or policy; if the change is meant, run `krmfn test --update`",
)
