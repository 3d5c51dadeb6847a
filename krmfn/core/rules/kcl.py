"""Rules about KCL programs."""

from krmfn.core.findings import Rule, info_rule, warning_rule

HOW_TO_TRUST_KCL = (
    "if you trust the program, pass --trust-kcl; where no flag can be passed, set KRMFN_TRUST_KCL=1"
)

KCL_ASSERTION = Rule(
    "kcl-assertion",
    "An `assert` or a schema's `check` in a KCL program failed.",
    "change the object or the params, as the message says",
)
KCL_FAILED = Rule(
    "kcl-failed",
    "The KCL program did not compile, crashed or returned no objects, so it checked nothing.",
    "correct the program",
)
# Its id is also the `cause` of other rules' findings that confinement may explain.
KCL_CONFINED = Rule(
    "kcl-confined",
    "A KCL program that comes with the input or is stored in the cluster is untrusted. It can "
    "read only its own source, cannot write files, and has no network access, environment "
    "variables or credentials.",
    HOW_TO_TRUST_KCL,
)
SCHEMA_INCOMPLETE = warning_rule(
    "schema-incomplete",
    "OpenAPI cannot express everything in a KCL schema, so the result accepts more than the KCL "
    "schema does.",
    "also run the module as a validator",
)
KCL_PRINTED = info_rule(
    "kcl-printed",
    "What a KCL program prints is reported separately, to keep it out of the objects.",
    "",
)
