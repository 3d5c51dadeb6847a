from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from krmfn.kube.quantity import Quantity, suggest_quantity
from support import thing

FACTORS = {
    **{
        name: Fraction(10) ** (3 * power)
        for power, name in enumerate(["n", "u", "m", "", *"kMGTP"], -3)
    },
    **{f"{name}i": 1024**power for power, name in enumerate("KMGT", 1)},
    **{f"e{power}": Fraction(10) ** power for power in (-4, 0, 2, 7)},
}
numbers = st.from_regex(r"[-+]?[0-9]{1,5}(\.[0-9]{1,4})?", fullmatch=True)
suffixes = st.sampled_from(sorted(FACTORS))
quantities = st.builds(lambda number, suffix: Quantity.parse(number + suffix), numbers, suffixes)


@given(numbers, suffixes)
def test_the_value_is_exact_but_for_rounding_up_to_a_billionth(number, suffix):
    exact = abs(Fraction(number) * FACTORS[suffix] * 10**9)
    nanos = Quantity.parse(number + suffix).nanos
    assert exact <= abs(nanos) < exact + 1
    assert (nanos < 0) == (Fraction(number) < 0)


@given(quantities)
def test_the_canonical_form_reads_back(quantity):
    assert Quantity.parse(str(quantity)) == quantity
    assert "." not in str(quantity)


@given(quantities, quantities)
def test_sums_lose_nothing(one, other):
    assert (one + other) - other == one
    assert (one + other > one) == (other.nanos > 0)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1GB", "1G"),
        ("24gi", "24Gi"),
        ("1 GiB", "1Gi"),
        ("512mb", "512M"),
        ("1K", "1k"),
        ("0,5", "0.5"),
        ("2 cores", "2"),
        ("500 m", "500m"),
        ("1,000", None),
        ("lots", None),
    ],
)
def test_a_misspelt_quantity_gets_a_suggestion(text, meant):
    assert Quantity.parse(text) is None
    assert suggest_quantity(text) == meant


@pytest.mark.programs
def test_the_api_server_reads_and_prints_them_alike(cluster):
    numbers = (
        "",
        "0",
        "1",
        "1.",
        ".5",
        "1.5",
        "007",
        "+2",
        "1000",
        "1024",
        "1536",
        "0.0001",
        "1.2.3",
        ".",
    )
    suffixes = (
        "",
        *"numkKMGTPEe",
        "Ki",
        "Mi",
        "Gi",
        "Ei",
        "gi",
        "GB",
        "e3",
        "E-2",
        "e+1",
        "e1.5",
        " ",
        " Gi",
    )
    for value in [number + suffix for number in numbers for suffix in suffixes] + [1, 0.5, True]:
        quota = thing("ResourceQuota", spec={"hard": {"memory": value}})
        accepted, answer = cluster.create(quota, dry_run=True)
        quantity = Quantity.parse(value)
        assert (quantity is not None) == accepted, value
        if accepted and quantity < Quantity.parse("1000E"):
            stored = answer["spec"]["hard"]["memory"]
            assert quantity.stored() == Quantity.parse(stored), value
            # The server echoes some spellings, such as "+2" and "1.", as they came.
            assert stored in (str(quantity.stored()), str(value).strip()), value
