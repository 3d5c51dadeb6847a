"""Turns an error of the API server into a finding."""

import re

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.live.connection import ApiError


def as_finding(item: Resource, error: ApiError) -> Finding:
    """Reports the error as missing permissions, a field conflict or another rejection."""
    message = " ".join(str(error).split())
    if error.is_rbac_denial:
        reason = message.partition("is forbidden: ")[2]
        return item.at().breaks(rules.MISSING_RIGHTS, reason or message)
    if error.status == 409 and (conflict := re.search(r"conflicts? with .*", message)):
        return item.at().breaks(rules.FIELD_CONFLICT, conflict[0])
    return item.at().breaks(rules.SERVER_REFUSED, message)
