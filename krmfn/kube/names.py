"""The API server's rules for names. Each function returns what is wrong, or None."""

import re
from collections.abc import Sequence
from functools import lru_cache

_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_NAME_PART = r"([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_ENDS = "with a letter or digit at each end"
_LOWER_CASE = "must consist of lower case alphanumeric characters"
_ANY_CASE = "consist of alphanumeric characters, '-', '_' or '.'"
_START_AND_END = "and must start and end with an alphanumeric character"


class Problem(str):
    """What is wrong with a name, in plain words that can follow the name in a sentence.

    `causes` has the API server's own sentences, which `checks.wording` prints.
    """

    causes: Sequence[str]

    def __new__(cls, plain: str, causes: Sequence[str] = ()) -> "Problem":
        problem = super().__new__(cls, plain)
        problem.causes = causes or [plain]
        return problem


def mismatch(rule: str, pattern: str, *examples: str) -> str:
    """Returns the server's sentence for a text that does not match a pattern."""
    listed = " or ".join(f"'{example}', " for example in examples)
    return f"{rule} (e.g. {listed}regex used for validation is '{pattern}')"


def _problem(text: str, max_length: int, plain: str = "", *causes: str) -> Problem | None:
    """Adds the length to whatever else is wrong."""
    if len(text.encode(errors="replace")) > max_length:
        plain = plain or f"has {len(text)} characters, and at most {max_length} are allowed"
        causes = (f"must be no more than {max_length} characters", *causes)
    return Problem(plain, causes) if plain else None


@lru_cache(maxsize=256)
def dns_label(text: str) -> Problem | None:
    if re.fullmatch(_LABEL, text):
        return _problem(text, 63)
    rule = f"a lowercase RFC 1123 label {_LOWER_CASE} or '-', {_START_AND_END}"
    cause = mismatch(rule, _LABEL, "my-name", "123-abc")
    if re.fullmatch(_SUBDOMAIN, text):
        cause = "must not contain dots"
    return _problem(text, 63, f"must be lower-case letters, digits and '-', {_ENDS}", cause)


@lru_cache(maxsize=256)
def dns_1035_label(text: str) -> Problem | None:
    pattern = "[a-z]([-a-z0-9]*[a-z0-9])?"
    if re.fullmatch(pattern, text):
        return _problem(text, 63)
    rule = f"a DNS-1035 label {_LOWER_CASE} or '-', start with an alphabetic character, "
    rule += "and end with an alphanumeric character"
    cause = mismatch(rule, pattern, "my-name", "abc-123")
    return _problem(text, 63, dns_label(text) or "must start with a letter", cause)


@lru_cache(maxsize=256)
def dns_subdomain(text: str, max_length: int = 253) -> Problem | None:
    if re.fullmatch(_SUBDOMAIN, text):
        return _problem(text, max_length)
    plain = f"must be lower-case letters, digits, '-' and '.', {_ENDS} of each part"
    rule = f"a lowercase RFC 1123 subdomain {_LOWER_CASE}, '-' or '.', {_START_AND_END}"
    return _problem(text, max_length, plain, mismatch(rule, _SUBDOMAIN, "example.com"))


def wildcard_subdomain(text: str) -> Problem | None:
    pattern = rf"\*\.{_SUBDOMAIN}"
    if re.fullmatch(pattern, text):
        return _problem(text, 253)
    rule = "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, "
    rule += f"which {_LOWER_CASE}, '-' or '.' and end with an alphanumeric character"
    cause = mismatch(rule, pattern, "*.example.com")
    return _problem(text, 253, "must be '*.' and a DNS name", cause)


def path_segment(text: str) -> Problem | None:
    causes = [f"may not contain '{sign}'" for sign in "/%" if sign in text]
    if text in (".", ".."):
        causes = [f"may not be '{text}'"]
    return Problem("must not be '.' or '..', nor hold '/' or '%'", causes) if causes else None


@lru_cache(maxsize=1024)
def qualified_name(text: str) -> Problem | None:
    """Checks a label key or a resource name: `name` or `domain/name`."""
    prefix, slash, name = text.rpartition("/")
    of_prefix, of_name = dns_subdomain(prefix) if slash else None, label_value(name)
    if name and not (of_prefix or of_name):
        return None
    plain = f"has a prefix that {of_prefix}" if of_prefix else of_name or "has no name"
    rule = mismatch(
        f"must {_ANY_CASE}, {_START_AND_END}", _NAME_PART, "MyName", "my.name", "123-abc"
    )
    if "/" in prefix:
        optional = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        return Problem(plain, [f"a qualified name {rule} {optional}"])
    empty = ["must be non-empty"]
    in_prefix = (of_prefix.causes if prefix else empty) if of_prefix else []
    in_name = [*(too_long.causes if (too_long := _problem(name, 63)) else [] if name else empty)]
    if not re.fullmatch(_NAME_PART, name):
        in_name.append(rule)
    causes = [f"prefix part {cause}" for cause in in_prefix]
    return Problem(plain, causes + [f"name part {cause}" for cause in in_name])


@lru_cache(maxsize=256)
def label_value(text: str) -> Problem | None:
    if not text or re.fullmatch(_NAME_PART, text):
        return _problem(text, 63)
    rule = f"a valid label must be an empty string or {_ANY_CASE}, {_START_AND_END}"
    cause = mismatch(rule, f"({_NAME_PART})?", "MyValue", "my_value", "12345")
    return _problem(text, 63, f"must be ASCII letters, digits, '-', '_' and '.', {_ENDS}", cause)


def as_dns_label(text: str) -> str:
    """Returns the most similar valid name, as a suggestion."""
    import unicodedata

    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return re.sub(r"[^a-z0-9]+", "-", letters).strip("-")[:63].rstrip("-")


@lru_cache(maxsize=256)
def port_name(text: str) -> Problem | None:
    faults = {
        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)": not re.fullmatch(
            "[-a-z0-9]+", text
        ),
        "must contain at least one letter (a-z)": not re.search("[a-z]", text),
        "must not contain consecutive hyphens": "--" in text,
        "must not begin or end with a hyphen": text != text.strip("-"),
    }
    causes = [cause for cause, is_there in faults.items() if is_there]
    plain = f"must be lower-case letters, digits and single '-', {_ENDS} and a letter in it"
    return _problem(text, 15, plain if causes else "", *causes)
