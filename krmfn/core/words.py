"""Formats counts and lists for messages."""

from collections.abc import Sequence


def pluralize(number: int, noun: str) -> str:
    """Returns the number with its noun, such as "1 member" or "2 members"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def format_list(names: Sequence[str], most: int = 6) -> str:
    """Joins the names with commas. A list longer than `most` ends in "and N more"."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"
