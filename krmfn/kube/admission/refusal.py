"""Why the API server refuses an object."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from krmfn.core.data import Path

RefusalCause = Literal[
    "quota",  # A ResourceQuota is exceeded.
    "unspecified resources",  # A ResourceQuota needs a request or a limit that is not set.
    "limit range",
    "pod security",
    "policy",
    "missing object",
    "invalid",
    "node port",
    "priority",
    "overhead",
]


class Refusal(NamedTuple):
    """`cause` is for code to branch on. `message` is in the API server's own words."""

    cause: RefusalCause
    message: str
    field: Path = ()


class RefusedError(Exception):
    """Ends the admission of an object."""

    def __init__(self, cause: RefusalCause, message: str, field: Path = ()) -> None:
        super().__init__(message)
        self.refusal = Refusal(cause, message, field)


def aggregate(reasons: Iterable[str]) -> str:
    """Joins several reasons as the API server does, without duplicates."""
    distinct = list(dict.fromkeys(reasons))
    return distinct[0] if len(distinct) == 1 else f"[{', '.join(distinct)}]"
