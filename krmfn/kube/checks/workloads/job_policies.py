"""Checks the rules by which a Job fails or succeeds."""

import re

from krmfn.kube import pods
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import (
    NULL,
    OMITTED,
    Findings,
    at_most,
    duplicate,
    invalid,
    quoted,
    required,
    too_long,
)
from krmfn.kube.resource import Field

_MOST_RULES = 20
_MOST_EXIT_CODES = 255
_LONGEST_INDEXES = 64 * 1024
_STATUSES = 'valid values: ["False" "True" "Unknown"]'


def check(spec: Field, completions: int | None, context: Context) -> Findings:
    failure, success = spec["podFailurePolicy"]["rules"], spec["successPolicy"]["rules"]
    yield from at_most(failure, _MOST_RULES)
    for rule in failure:
        yield from _failure_rule(rule, spec)
        if spec.resource.kind == "CronJob" and context.api.minor < 34:  # No default reaches it.
            missing = (part["status"] for part in rule["onPodConditions"] if not part["status"])
            yield from (required(status, _STATUSES) for status in missing)
    if completions is not None and spec["completionMode"].text == "Indexed":
        yield from at_most(success, _MOST_RULES)
        for rule in success:
            yield from _success_rule(rule, completions)


def _failure_rule(rule: Field, spec: Field) -> Findings:
    codes, conditions = rule["onExitCodes"], rule["onPodConditions"]
    if rule["action"].text == "FailIndex" and not spec["backoffLimitPerIndex"].is_set:
        yield invalid(rule["action"], "requires the backoffLimitPerIndex to be set")
    if codes.is_set and conditions:
        detail = "specifying both OnExitCodes and OnPodConditions is not supported"
        yield invalid(rule, detail, OMITTED)
    elif not (codes.is_set or conditions):
        yield invalid(
            rule, "specifying one of OnExitCodes and OnPodConditions is required", OMITTED
        )
    yield from at_most(conditions, _MOST_RULES)
    if codes.is_set:
        yield from _exit_codes(codes, spec["template"]["spec"])


def _exit_codes(codes: Field, pod: Field) -> Findings:
    name, values = codes["containerName"], codes["values"]
    if name.is_set and all(part["name"].text != name.text for part in pods.container_fields(pod)):
        detail = "must be one of the container or initContainer names in the pod template"
        yield invalid(name, detail)
    if not values:
        yield invalid(values, "at least one value is required", None if values.is_set else NULL)
    yield from at_most(values, _MOST_EXIT_CODES)
    seen = set()
    for value in values:
        if value.number == 0 and codes["operator"].text == "In":
            yield invalid(value, "must not be 0 for the In operator", 0)
        if value.number in seen:
            yield duplicate(value, value.number)
        seen.add(value.number)
    if (numbers := [value.number for value in values]) != sorted(numbers):
        yield invalid(values, "must be ordered", numbers)


def _success_rule(rule: Field, completions: int) -> Findings:
    count, indexes, total = rule["succeededCount"], rule["succeededIndexes"], None
    if not (count.is_set or indexes.is_set):
        yield required(rule, "at least one of succeededCount or succeededIndexes must be specified")
    if len(indexes.text) > _LONGEST_INDEXES:
        yield too_long(indexes, _LONGEST_INDEXES)
    elif indexes.is_set:
        try:
            total = _count_indexes(indexes.text, completions)
        except ValueError as error:
            yield invalid(indexes, f"error parsing succeededIndexes: {error}")
    head = "must be less than or equal to"
    if count.number < 0:
        yield invalid(count, "must be greater than or equal to 0")
    if count.is_set and count.number > completions:
        yield invalid(count, f"{head} {completions} (the number of specified completions)")
    if total is not None and count.number > total:
        what = "the number of indexes in the specified succeededIndexes field"
        yield invalid(count, f"{head} {total} ({what})")


def _count_indexes(text: str, completions: int) -> int:
    """Counts the indexes in a text such as `1,3-5`. Raises ValueError."""
    total, previous = 0, -1
    for interval in text.split(",") if text else ():
        ends = interval.split("-")
        if len(ends) > 2:
            rule = "an index interval can have at most two parts separated by '-'"
            raise ValueError(
                f"the fragment {quoted(interval)} violates the requirement that {rule}"
            )
        indexes = [_index(end, completions) for end in ends]
        for index in indexes:
            if index <= previous:
                raise ValueError(f"non-increasing order, previous: {previous}, current: {index}")
            previous = index
        total += indexes[-1] - indexes[0] + 1
    return total


def _index(text: str, completions: int) -> int:
    if not (match := re.fullmatch(r"\+?0*([0-9]{1,18})", text)):
        raise ValueError(f"cannot convert string to integer for index: {quoted(text)}")
    if int(match[1]) >= completions:
        raise ValueError(f"too large index: {quoted(text)}")
    return int(match[1])
