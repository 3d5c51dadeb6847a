"""AdmissionReview: the question and the answer."""

import base64
import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text, format_path
from krmfn.core.findings import Finding, refused
from krmfn.kube import names
from krmfn.kube.resource import Resource

API_VERSION = "admission.k8s.io/v1"

_MOST_FINDINGS = 10
_LONGEST_WARNING = 256  # The server may cut a longer one.


class MalformedError(Exception):
    """There is no request to answer."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class Request(NamedTuple):
    uid: str
    operation: str
    namespace: str
    subresource: str
    user: Data
    new: Resource | None
    old: Resource | None

    @property
    def item(self) -> Resource:
        return self.new or self.old or Resource({})

    @property
    def identities(self) -> list[str]:
        return [dig_text(self.user, "username"), *map(str, dig_list(self.user, "groups"))]

    def is_by(self, patterns: Sequence[str]) -> bool:
        return any(fnmatchcase(name, one) for name in self.identities for one in patterns)


def read(body: bytes) -> Request:
    try:
        review = json.loads(body, parse_constant=_refuse)
    except (ValueError, RecursionError):
        raise MalformedError("the body is not JSON") from None
    if (dig(review, "apiVersion"), dig(review, "kind")) != (API_VERSION, "AdmissionReview"):
        raise MalformedError(f"the body is no AdmissionReview of {API_VERSION}")
    asked = dig_map(review, "request")
    uid, operation, namespace, subresource = (
        dig_text(asked, key) for key in ("uid", "operation", "namespace", "subResource")
    )
    new, old = (
        Resource(one) if (one := dig_map(asked, key)) else None for key in ("object", "oldObject")
    )
    needed = {"CREATE": new, "UPDATE": new and old, "DELETE": old, "CONNECT": True}
    if not (uid and needed.get(operation)):
        raise MalformedError("the request lacks its uid, its operation or its object")
    if namespace and names.dns_label(namespace):
        raise MalformedError("the request's namespace is no name of one")
    return Request(uid, operation, namespace, subresource, dig_map(asked, "userInfo"), new, old)


def answer(request: Request, findings: Sequence[Finding], patch: Sequence[Data] = ()) -> bytes:
    response: Data = {"uid": request.uid, "allowed": not refused(findings)}
    errors, warnings = (
        [_in_words(found) for found in findings if found.severity == severity][:_MOST_FINDINGS]
        for severity in ("error", "warning")
    )
    if errors:
        response["status"] = {"code": 403, "reason": "Forbidden", "message": "; ".join(errors)}
    elif patch:
        encoded = base64.b64encode(json.dumps(patch).encode()).decode()
        response |= {"patchType": "JSONPatch", "patch": encoded}
    if warnings:
        response["warnings"] = [text[:_LONGEST_WARNING] for text in warnings]
    return json.dumps(
        {"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response}
    ).encode()


def _refuse(constant: str) -> Any:
    raise ValueError(constant)


def _in_words(finding: Finding) -> str:
    where = f"{format_path(finding.field)}: " if finding.field else ""
    text = f"{where * (where not in finding.message)}{finding.message} [{finding.rule.id}]"
    if rules.TRUST_IT in finding.fix:
        text += "; to trust the stored programs, start the webhook with --trust-kcl"
    return "".join(sign if sign.isprintable() else " " for sign in text)
