"""Sets of small numbers as the bits of an integer, whose unions and intersections cost little."""

from collections.abc import Collection, Iterator


def first(count: int) -> int:
    """Returns the set of 0, 1, ... `count` - 1."""
    return (1 << count) - 1


def of(numbers: Collection[int]) -> int:
    octets = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        octets[number // 8] |= 1 << number % 8
    return int.from_bytes(octets, "little")


def lowest(numbers: int) -> int:
    return (numbers & -numbers).bit_length() - 1


def members(numbers: int) -> Iterator[int]:
    """Yields them in ascending order."""
    digits, position = f"{numbers:b}"[::-1], -1
    while (position := digits.find("1", position + 1)) >= 0:
        yield position
