"""Rules about remote sources."""

from krmfn.core.findings import Rule, warning_rule

SOURCE_UNAVAILABLE = Rule(
    "source-unavailable",
    "If a source cannot be fetched, verified or unpacked, krmfn does not fall back to another one.",
    "check the address",
)
SOURCE_NOT_PINNED = warning_rule(
    "source-not-pinned",
    "A tag or a branch can move, so the same input could produce different objects later.",
    "pin the commit or the digest",
)
