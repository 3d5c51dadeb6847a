"""Semantic versions."""

import re
from typing import Any, Self

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library, accepts
from krmfn.kube.cel.printing import quote
from krmfn.kube.cel.values import Opaque


class _Version(Opaque):
    TYPE = types.SEMVER

    def __init__(self, text: str, is_loose: bool = False) -> None:
        spend(len(text))
        self._text = text = _normalize(text) if is_loose else text
        if not text:
            raise EvaluationError("Version string empty")
        if text.count(".") < 2:
            raise EvaluationError("No Major.Minor.Patch elements found")
        major, minor, rest = text.split(".", 2)
        rest, plus, build = rest.partition("+")
        patch, dash, labels = rest.partition("-")
        parts = {"major": major, "minor": minor, "patch": patch}
        self.numbers = [_read_part(name, digits) for name, digits in parts.items()]
        # A release comes after its prereleases, and a word after any number.
        self._rank = (
            self.numbers,
            not dash,
            [*map(_read_label, labels.split(".") if dash else ())],
        )
        for word in build.split(".") if plus else ():
            _check_word(word, "build meta data", "Build meta data is empty")

    def __str__(self) -> str:
        return self._text

    def equals(self, other: Self) -> bool:
        return self._rank == other._rank

    def compare(self, other: Self) -> int:
        return (self._rank > other._rank) - (self._rank < other._rank)

    def part(self, index: int) -> int:
        return (self.numbers[index] + 2**63) % 2**64 - 2**63


def _normalize(text: str) -> str:
    """Makes `1.2.0` of `v01.2`."""
    parts = [re.sub(r"^0+(?=[0-9])", "", part) for part in text.removeprefix("v").split(".", 2)]
    parts = [part if re.match(r"(?s)[0-9]|[\0-\x7f]?\Z", part) else "0" + part for part in parts]
    if len(parts) < 3 and re.search("[-+]", parts[-1]):
        raise EvaluationError("short version cannot contain PreRelease/Build meta data")
    return ".".join([*parts, "0", "0"][:3])


def _read_part(name: str, digits: str) -> int:
    if not re.fullmatch("[0-9]*", digits):
        raise EvaluationError(f"Invalid character(s) found in {name} number {quote(digits)}")
    return _read_number(f"{name.title()} number", digits)


def _read_number(what: str, digits: str) -> int:
    if len(digits) > 1 and digits[0] == "0":
        raise EvaluationError(f"{what} must not contain leading zeroes {quote(digits)}")
    if not digits or int(digits[:21]) >= 2**64:
        fault = "value out of range" if digits else "invalid syntax"
        raise EvaluationError(f"strconv.ParseUint: parsing {quote(digits)}: {fault}")
    return int(digits)


def _read_label(label: str) -> tuple[bool, Any]:
    _check_word(label, "prerelease", "Prerelease is empty")
    if label.isdigit():
        return False, _read_number("Numeric PreRelease version", label)
    return True, label


def _check_word(word: str, what: str, if_empty: str) -> None:
    if not re.fullmatch("[-0-9A-Za-z]+", word):
        fault = f"Invalid character(s) found in {what} {quote(word)}"
        raise EvaluationError(fault if word else if_empty)


FUNCTIONS: Library = {
    "semver(string) -> semver": _Version,
    "semver(string, bool) -> semver": _Version,
    "isSemver(string) -> bool": accepts(_Version),
    "isSemver(string, bool) -> bool": accepts(_Version),
    "semver. isGreaterThan(semver) -> bool": lambda left, right: left.compare(right) > 0,
    "semver. isLessThan(semver) -> bool": lambda left, right: left.compare(right) < 0,
    "semver. compareTo(semver) -> int": _Version.compare,
    "semver. major() -> int": lambda version: version.part(0),
    "semver. minor() -> int": lambda version: version.part(1),
    "semver. patch() -> int": lambda version: version.part(2),
}
