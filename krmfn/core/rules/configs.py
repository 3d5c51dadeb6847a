"""Rules about function configs."""

from krmfn.core.findings import Rule

INVALID_CONFIG = Rule(
    "invalid-config",
    "A config is checked against its schema, because a misspelt field would silently do nothing.",
    "correct the field; `krmfn explain KIND` lists the fields",
)
UNKNOWN_FUNCTION = Rule(
    "unknown-function",
    "The config's apiVersion and kind name no function of krmfn.",
    "`krmfn functions` lists the kinds",
)
CONFIG_NOT_RUN = Rule(
    "config-not-run",
    "A function config among the objects does nothing. Only the one given as the config runs.",
    "pass it with --config",
    "warning",
)
FUNCTION_FAILED = Rule(
    "function-failed",
    "A team's own Python function or rule raised an exception, and has judged nothing.",
    "correct the function",
)
