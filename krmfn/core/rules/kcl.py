"""Rules about KCL programs."""

from krmfn.core.findings import Rule

TRUST_IT = (
    "if you trust the program, pass --trust-kcl; where no flag can be passed, set KRMFN_TRUST_KCL=1"
)

KCL_ASSERTION = Rule(
    "kcl-assertion",
    "An `assert` or a schema's `check` in a KCL program does not hold.",
    "change the object or the params, as the message says",
)
KCL_FAILED = Rule(
    "kcl-failed",
    "A KCL program that does not compile, crashes or gives no objects has judged nothing.",
    "correct the program",
)
KCL_CONFINED = Rule(
    "kcl-confined",
    "A KCL program that comes with the input, or is stored in the cluster, may be anyone's. "
    "It reads only its own source, writes nothing, and has no network, variables or logins.",
    TRUST_IT,
)
SCHEMA_INCOMPLETE = Rule(
    "schema-incomplete",
    "OpenAPI cannot say all that a KCL schema says, so it accepts more than the schema does.",
    "also run the module as a validator",
    "warning",
)
KCL_PRINTED = Rule(
    "kcl-printed", "What a KCL program prints must stay out of the objects.", "", "info"
)
