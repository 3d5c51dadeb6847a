"""Checks CertificateSigningRequests. Of the request it reads the form, and not the signature."""

import re
from base64 import b64decode

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks import wording
from krmfn.kube.checks.config import decoded
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import OMITTED, Findings, invalid, quoted, required, too_long
from krmfn.kube.resource import Field

_PEM = r"(?m)^-----BEGIN ([^\n]*)-----[ \t\r]*\n([^-]*)^-----END \1-----"
_SEQUENCE, _BIT_STRING = 0x30, 0x03


def request(spec: Field, context: Context) -> Findings:
    signer, lifetime = spec["signerName"], spec["expirationSeconds"]
    if error := _request_error(decoded(spec["request"])):
        yield invalid(spec["request"], error, OMITTED)  # It may be a private key, by mistake.
    if not spec["usages"]:
        yield required(spec["usages"])
    if context.old is None:
        yield from wording.duplicates(spec["usages"])
    if signer.text == "kubernetes.io/legacy-unknown" and context.old is None:
        yield invalid(signer, "the legacy signerName is not allowed via this API version")
    yield from signer_name(signer)
    if lifetime.number_or(600) < 600:
        yield invalid(lifetime, "may not specify a duration less than 600 seconds (10 minutes)")


def signer_name(field: Field) -> Findings:
    domain, _, path = field.text.partition("/")
    if not field:
        yield required(field)
        return
    if field.text.count("/") != 1:
        form = "'example.com/signer-name'"
        yield invalid(field, f"must be a fully qualified domain and path of the form {form}")
        return
    for part, rule in ((domain, names.dns_label), (path, names.dns_subdomain)):
        if label := next(([label] for label in part.split(".") if rule(label)), None):
            for cause in getattr(rule(label[0]), "causes", ()):
                yield invalid(field, f"validating label {quoted(label[0])}: {cause}", part)
    if "." not in domain:
        detail = "should be a domain with at least two segments separated by dots"
        yield invalid(field, detail, domain)
    for text, most in ((domain, 253), (field.text, 571)):
        if len(text) > most:
            yield too_long(field, most)


def _request_error(pem: bytes) -> str | None:
    block = re.search(_PEM, pem.decode(errors="replace"))
    if (
        not block
        or block[1] != "CERTIFICATE REQUEST"
        or must.base64(text := "".join(block[2].split()))
    ):
        return "PEM block type must be CERTIFICATE REQUEST"
    outer = _elements(b64decode(text))
    tags = [tag for tag, _ in _elements(outer[0][1])] if len(outer) == 1 else []
    is_signed = tags == [_SEQUENCE, _SEQUENCE, _BIT_STRING]
    return None if is_signed else "the PEM block does not hold a signed request"


def _elements(der: bytes) -> list[tuple[int, bytes]]:
    """Returns the tag and the content of each element, or none if the last is cut short."""
    elements, at = [], 0
    while at + 2 <= len(der):
        tag, length, at = der[at], der[at + 1], at + 2
        if length > 0x80:
            length, at = int.from_bytes(der[at : at + length - 0x80]), at + length - 0x80
        elements.append((tag, der[at : at + length]))
        at += length
    return elements if at == len(der) else []


CHECKS = Checks(
    contextual={"certificates.v1.CertificateSigningRequestSpec": request},
    not_required={"CertificateSigningRequestSpec": "request signerName"},
)
