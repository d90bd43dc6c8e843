import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forestlab import wording


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"), (0.5, "0.500"), (0.031249, "0.0312"), (12.34, "12.3"), (-1234, "-1,230"),
        (9.996, "10.0"), (999.6, "1,000"), (1.234e-7, "1.23e-07"), (math.inf, "inf"),
        (math.nan, "n/a"),
    ],
)  # fmt: skip
def test_number(value, text):
    assert wording.number(value) == text


@settings(derandomize=True)
@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_number_reads_back_to_three_digits(value):
    assert float(wording.number(value).replace(",", "")) == float(f"{value:.2e}")


@pytest.mark.parametrize(
    ("fraction", "text"),
    [(0, "0%"), (0.03869, "3.87%"), (0.86, "86.0%"), (0.9999, ">99.9%"), (1, "100%")],
)
def test_percent(fraction, text):
    assert wording.percent(fraction) == text


def test_few_patients_get_counts_and_not_a_rate():
    assert wording.rate(1, 4) == "1 of 4"
    assert wording.rate(1, 5) == "20.0%"
    assert wording.rate(2, 8, patients=4) == "2 of 8"
    assert wording.rate(0, 0, patients=9) == "0 of 0"


def test_rows_are_called_patients_only_when_they_are():
    assert wording.cohort(1000, 1000) == "1,000 patients"
    assert wording.cohort(2, 1) == "2 rows from 1 patient"


def test_listing():
    assert [wording.listing(list("abcd")[:n], most=3) for n in range(5)] == [
        "", "a", "a and b", "a, b and c", "a, b, c and 1 more"
    ]  # fmt: skip
