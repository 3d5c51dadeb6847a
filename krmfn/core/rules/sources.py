"""Rules about remote sources."""

from krmfn.core.findings import Rule

SOURCE_UNAVAILABLE = Rule(
    "source-unavailable",
    "A source that cannot be fetched, verified or unpacked is never replaced by something else.",
    "check the address",
)
SOURCE_NOT_PINNED = Rule(
    "source-not-pinned",
    "A tag or a branch can move, so the same request could give other objects tomorrow.",
    "name the commit or the digest",
    "warning",
)
