"""Parses an AdmissionReview request and writes its response."""

import base64
import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text, format_path
from krmfn.core.findings import Finding, has_errors
from krmfn.kube import names
from krmfn.kube.resource import Resource

API_VERSION = "admission.k8s.io/v1"

_MAX_FINDINGS = 10
_MAX_WARNING_LENGTH = 256  # The server may cut a longer one.
# Their messages start with the field's path, as the API server's do.
_RULES_NAMING_THE_FIELD = (rules.REQUIRED_FIELD, rules.INVALID_VALUE, rules.INVALID_CUSTOM_RESOURCE)


class MalformedError(Exception):
    """The HTTP request does not hold a valid AdmissionReview."""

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
    def is_of_the_spec(self) -> bool:
        """False for a subresource such as the status, which rules and policies do not judge."""
        return self.subresource in ("", "ephemeralcontainers")

    @property
    def identities(self) -> list[str]:
        return [dig_text(self.user, "username"), *map(str, dig_list(self.user, "groups"))]

    def is_by(self, patterns: Sequence[str]) -> bool:
        """Whether the user or one of its groups matches one of the globs."""
        return any(fnmatchcase(name, glob) for name in self.identities for glob in patterns)


def read(body: bytes) -> Request:
    """Parses an AdmissionReview. Raises MalformedError."""
    try:
        review = json.loads(body, parse_constant=_reject_constant)
    except (ValueError, RecursionError):
        raise MalformedError("the body is not JSON") from None
    if (dig(review, "apiVersion"), dig(review, "kind")) != (API_VERSION, "AdmissionReview"):
        raise MalformedError(f"the body is not an AdmissionReview of {API_VERSION}")
    request = dig_map(review, "request")
    uid, operation = dig_text(request, "uid"), dig_text(request, "operation")
    namespace, subresource = dig_text(request, "namespace"), dig_text(request, "subResource")
    new = Resource(data) if (data := dig_map(request, "object")) else None
    old = Resource(data) if (data := dig_map(request, "oldObject")) else None
    needed = {"CREATE": new, "UPDATE": new and old, "DELETE": old, "CONNECT": True}
    if not (uid and needed.get(operation)):
        raise MalformedError("the request lacks its uid, its operation or its object")
    if namespace and names.dns_label(namespace):
        raise MalformedError("the request's namespace is not a valid name")
    return Request(uid, operation, namespace, subresource, dig_map(request, "userInfo"), new, old)


def answer(request: Request, findings: Sequence[Finding], patch: Sequence[Data] = ()) -> bytes:
    """Returns the AdmissionReview that denies on any error, and otherwise carries the patch."""
    response: Data = {"uid": request.uid, "allowed": not has_errors(findings)}
    if errors := [_describe(finding) for finding in findings if finding.severity == "error"]:
        message = "; ".join(errors[:_MAX_FINDINGS])
        response["status"] = {"code": 403, "reason": "Forbidden", "message": message}
    elif patch:
        encoded = base64.b64encode(json.dumps(patch).encode()).decode()
        response |= {"patchType": "JSONPatch", "patch": encoded}
    if warnings := [_describe(finding) for finding in findings if finding.severity == "warning"]:
        response["warnings"] = [text[:_MAX_WARNING_LENGTH] for text in warnings[:_MAX_FINDINGS]]
    review = {"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response}
    return json.dumps(review).encode()


def _reject_constant(constant: str) -> Any:
    raise ValueError(constant)


def _describe(finding: Finding) -> str:
    text = f"{finding.message} [{finding.rule.id}]"
    if finding.field and finding.rule not in _RULES_NAMING_THE_FIELD:
        text = f"{format_path(finding.field)}: {text}"
    # Other KCL findings have that rule's id as their cause if the confinement may explain them.
    if rules.KCL_CONFINED.id in (finding.rule.id, finding.cause):
        text += "; to trust the stored programs, start the webhook with --trust-kcl"
    return "".join(character if character.isprintable() else " " for character in text)
