"""The API server's rules for names. Each function returns what is wrong, or None."""

import re
from functools import lru_cache

_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL = re.compile(_LABEL)
_SUBDOMAIN = re.compile(rf"{_LABEL}(?:\.{_LABEL})*")
_NAME_PART = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_ENDS = "with a letter or digit at each end"


def _too_long(text: str, max_length: int) -> str | None:
    if len(text) > max_length:
        return f"has {len(text)} characters, and at most {max_length} are allowed"
    return None


@lru_cache(maxsize=256)
def dns_label(text: str) -> str | None:
    if not _DNS_LABEL.fullmatch(text):
        return f"must be lower-case letters, digits and '-', {_ENDS}"
    return _too_long(text, 63)


def dns_1035_label(text: str) -> str | None:
    return dns_label(text) or (None if text[0].isalpha() else "must start with a letter")


@lru_cache(maxsize=256)
def dns_subdomain(text: str, max_length: int = 253) -> str | None:
    if not _SUBDOMAIN.fullmatch(text):
        return f"must be lower-case letters, digits, '-' and '.', {_ENDS} of each part"
    return _too_long(text, max_length)


def path_segment(text: str) -> str | None:
    if text in (".", "..") or "/" in text or "%" in text:
        return "must not be '.' or '..', nor hold '/' or '%'"
    return None


@lru_cache(maxsize=1024)
def qualified_name(text: str) -> str | None:
    """Checks a label key or a resource name: `name` or `domain/name`."""
    prefix, slash, name = text.rpartition("/")
    if slash and (error := dns_subdomain(prefix)):
        return f"has a prefix that {error}"
    return label_value(name) if name else "has no name"


@lru_cache(maxsize=256)
def label_value(text: str) -> str | None:
    if text and not _NAME_PART.fullmatch(text):
        return f"must be ASCII letters, digits, '-', '_' and '.', {_ENDS}"
    return _too_long(text, 63)


def as_dns_label(text: str) -> str:
    """Returns the most similar valid name, as a suggestion."""
    import unicodedata

    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return re.sub(r"[^a-z0-9]+", "-", letters).strip("-")[:63].rstrip("-")


def port_name(text: str) -> str | None:
    if not _DNS_LABEL.fullmatch(text) or "--" in text or not re.search("[a-z]", text):
        return f"must be lower-case letters, digits and single '-', {_ENDS} and a letter in it"
    return _too_long(text, 15)
