"""Rules about function configs."""

from krmfn.core.findings import Rule, warning_rule

INVALID_CONFIG = Rule(
    "invalid-config",
    "Function configs are validated against their schema, because a misspelt field would be "
    "silently ignored.",
    "correct the field; `krmfn explain KIND` lists the fields",
)
UNKNOWN_FUNCTION = Rule(
    "unknown-function",
    "The config's apiVersion and kind do not match any krmfn function.",
    "run `krmfn functions` to list the kinds",
)
CONFIG_NOT_RUN = warning_rule(
    "config-not-run",
    "A function config among the input objects has no effect. Only the one passed as the config "
    "runs.",
    "pass it with --config",
)
FUNCTION_FAILED = Rule(
    "function-failed",
    "A custom Python function or rule raised an exception, so it checked nothing.",
    "correct the function",
)
