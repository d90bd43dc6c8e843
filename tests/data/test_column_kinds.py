import numpy as np
import pandas as pd
import pytest

from forestlab.data import Choices, describe, load_table
from forestlab.errors import InputError

NAN = np.nan
RNG = np.random.default_rng(0)


def notes(table):
    return " ".join(map(str, table.notes))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25", "3", "1,234"], [1.5, 2.25, 3, 1.234]),
        (["1,234.5", "12,000", "7", "1,000,000"], [1234.5, 12000, 7, 1e6]),
        (["1.234,5", "12.000", "7", "0,125"], [1234.5, 12000, 7, 0.125]),
        (["1\xa0234,5", "12 000", "1'000", "−3"], [1234.5, 12000, 1000, -3]),
        (["1.5", "2,5", "3.25", "4"], [1.5, 2.5, 3.25, 4]),
        (["45%", "7.5 %", "100%", "0"], [45, 7.5, 100, 0]),
        (["45%", "0.3", "20%", "8%", "9%", "0"], [45, NAN, 20, 8, 9, 0]),
        (["(2.5)", "(1,200.5)", "3.25-", "4"], [-2.5, -1200.5, -3.25, 4]),
        (["(2.5)", "-1", "3", "4", "5"], [NAN, -1, 3, 4, 5]),
        (["70 kg", "81kg", "65.5 kg", "90"], [70, 81, 65.5, 90]),
        (["１２．５", "+3", "1E-3", "007"], [12.5, 3, 0.001, 7]),
        (["'12.5", "'3", "4", "5"], [12.5, 3, 4, 5]),
        (["1.5", "None", "#VALUE!", "??", "#WERT!", "2"], [1.5, NAN, NAN, NAN, NAN, 2]),
        (["1.5", "inf", "-Infinity", "1e39", "3e38", "2"], [1.5, NAN, NAN, NAN, 3e38, 2]),
    ],
)
def test_numbers(table_with, cells, values):
    np.testing.assert_array_equal(table_with({"x": cells}).X[:, 0], values)


def test_lab_limits_sort_just_beyond_their_value_in_float32(table_with):
    table = table_with({"x": ["<0.5", "0.5", "0.51", "90", "> 90", "<0", "0"]})
    x = table.X[:, 0].astype(np.float32)
    assert x[5] < x[6] < x[0] < x[1] < x[2] < x[3] < x[4]
    np.testing.assert_allclose(x[[0, 4]], [0.5, 90], rtol=1e-6)
    assert "3 values written with < or >" in notes(table)


def test_typos_are_named_only_in_the_private_part_of_the_note(table_with):
    table = table_with({"x": ["1.5", "2..3", *(f"{n}.25" for n in range(12)), "l2"]})
    assert np.flatnonzero(np.isnan(table.X[:, 0])).tolist() == [1, 14]
    (note,) = table.notes
    assert '"2..3" in row 3 and "l2" in row 16' in note.detail
    assert "2..3" not in note.text


def test_a_long_column_is_read_like_a_short_one(table_with):
    odd = ["<0.5", "oops", "", "2,5", "1e99", "1,200", "45%"]
    numbers = [f"{value:.2f}" for value in np.random.default_rng(1).normal(size=2000)]
    short, long = (table_with({"x": odd + numbers[:rows]}) for rows in (100, 2000))
    np.testing.assert_array_equal(long.X[:107, 0], short.X[:, 0])
    assert long.X[7:, 0].tolist() == [*map(float, numbers)] and long.notes == short.notes


def test_a_second_unit_is_not_read_as_the_first(table_with):
    table = table_with({"x": [f"{50 + n * 3} kg" for n in range(20)] + ["180 lb"]})
    assert np.isnan(table.X[-1, 0]) and "180 lb" in notes(table)


@pytest.mark.parametrize(
    ("other", "separator", "first"),
    [("0,5", ";", 1.25), ("0.5", ";", 1250), ("5", ";", 1.25), ("5", "\t", 1250)],
)
def test_an_ambiguous_comma_follows_the_file_and_is_reported(other, separator, first):
    text = f"x|z|outcome\n1,250|{other}|a\n980|1|b\n2,500|2|a\n".replace("|", separator).encode()
    table = load_table(text)
    assert table.X[0, 0] == first and "thousands or decimals" in notes(table)
    assert load_table(text, Choices(decimal_comma=["x"])).X[0, 0] == 1.25
    assert load_table(text, Choices(decimal_point=["x"])).X[0, 0] == 1250


def test_thousands_points_in_a_file_of_decimal_commas():
    table = load_table(b"wbc;hb;outcome\n7.800;13,5;a\n950;9,1;b\n12.000;11;a\n")
    assert table.X[:, 0].tolist() == [7800, 950, 12000]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "mild", "NA", "-"], ["mild", "None"]),
        (["-", "+", "++", "?"], ["+", "++", "-"]),
        (["Yes", "yes ", "YES", "Yes", "no", "No", "no"], ["no", "Yes"]),
        (["M", "m", "M", "F", "f", "F"], ["F", "M"]),
        (["TRUE", "True", "TRUE", "FALSE", "0", "FALSE"], ["FALSE", "TRUE"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AA", "AG", "GG", "aa", "AA"], ["AA", "AG", "GG"]),
        (["hid", "hId", "hed", "hEd"], ["hEd", "hed", "hId", "hid"]),
        (["1", "2", "3a", "3b", "10"], ["1", "2", "10", "3a", "3b"]),
        (["<40", "40-60", ">60"], ["40-60", "<40", ">60"]),
        (["<50", ">=50"], ["<50", ">=50"]),
        (["0", "1", "1.0", "unknown"], ["0", "1", "unknown"]),
        (["1+", "2+", "3+", "0"], ["0", "1+", "2+", "3+"]),
        (["20/20", "20/40", "20/200"], ["20/20", "20/40", "20/200"]),
    ],
)
def test_levels(table_with, cells, levels):
    assert sorted(table_with({"x": cells * 5}).schema.features[0].levels) == sorted(levels)


def test_merging_case_is_said_and_can_be_overridden(table_with):
    outcome = {"outcome": ["Glaucoma", "glaucoma", "Glaucoma", "normal"]}
    assert 'Read "glaucoma" as "Glaucoma"' in notes(table_with(outcome))
    assert len(table_with(outcome, keep_case=["outcome"]).schema.classes) == 3
    genes = {"gene": ["AA", "Aa", "aa", "BB"] * 3}
    assert "kept apart" in notes(table_with(genes))
    assert len(table_with(genes, merge_case=["gene"]).schema.features[0].levels) == 2


def test_classes_and_unlabelled_rows(table_with):
    found = describe(table_with({"outcome": ["1.0", "1", "0", "", "NA", "0.00"]}))
    assert (found["classes"], found["unlabelled_rows"]) == ({"0": 2, "1": 2}, 2)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", range(1, 41), "a row number"),
        ("Unnamed: 0", range(40), "a row number"),
        ("q", [*range(1, 21), *range(1, 21)], "a row number"),
        ("q", [*range(1001, 1021), *range(2001, 2021)], "a row number"),
        ("q", RNG.permutation(40) + 500, "an id"),
        ("q", np.cumsum(RNG.integers(1, 90, 40)) + 80_000, "an id"),
        ("q", np.repeat(range(1, 21), 2), "an id"),
        ("q", np.repeat(range(301, 321), 2), "an id"),
        ("sample_id", RNG.choice(10**6, 40, replace=False), "an id"),
        ("Biopsy no.", RNG.choice(10**6, 40, replace=False), "an id"),
        ("q", [f"S-{n // 3}" for n in range(40)], "an id"),
        ("q", [f"S-{n}" for n in range(40)], "an id"),
        ("Surname", [f"Name{'abcdefghijklmnopqrst'[n // 2]}" for n in range(40)], "names"),
        ("q", [f"{n % 9 + 1}/3/2021" for n in range(40)], "dates"),
        ("q", [f"{n % 9 + 1}-Mar-21" for n in range(40)], "dates"),
        ("scan date", RNG.integers(20200101, 20200128, 40), "dates"),
        ("q", [f"seen again after {n} days" for n in range(40)], "free text"),
        ("Comments", ["moved", "blurred scan"] + [""] * 38, "free text"),
        ("q", ["7"] * 39 + [""], "the same in every row"),
        ("q", ["NA"] * 40, "empty"),
    ],
)
def test_what_is_not_a_feature(table_with, name, cells, reason):
    ((column, found),) = table_with({name: list(cells)}, patient=None).ignored.items()
    assert found.startswith(reason)
    if reason != "empty":
        table = table_with({name: list(cells)}, include=[column], patient=None)
        assert table.schema.feature_names[0] == column


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("q", RNG.choice(range(150_000, 450_000), 60, replace=False)),
        ("q", np.sort(RNG.normal(size=60))),
        ("platelets", np.sort(RNG.choice(range(150, 450), 60, replace=False))),
        ("age", range(20, 80)),
        ("lipid", RNG.choice(900, 60, replace=False)),
        ("NO", RNG.normal(size=60)),
        ("ID thickness (um)", RNG.choice(900, 60, replace=False)),
        ("Number of lesions", RNG.choice(900, 60, replace=False)),
        ("hospital", [f"H{n % 30}" for n in range(60)]),
        ("drug name", ["timolol", "latanoprost", "none"] * 20),
        ("diabetic", ["x", "", ""] * 20),
        ("titre", ["1:40", "1:80", "1:20"] * 20),
    ],
)
def test_what_is_a_feature(table_with, name, cells):
    assert table_with({name: list(cells)}).ignored == {}


def test_rising_numbers_are_an_id_where_the_file_is_sorted_by_outcome(table_with):
    rising = {"q": np.cumsum(np.random.default_rng(2).integers(1, 90, 40))}
    assert table_with(rising).ignored == {}
    assert table_with(rising | {"outcome": ["a"] * 20 + ["b"] * 20}).ignored == {"q": "an id"}


def test_kinds_can_be_forced(table_with):
    columns = {"site": ["3", "1", "10", "1"], "dose": ["1", "high", "high", "2"]}
    site, dose, _ = table_with(columns, as_category=["site"], as_number=["dose"]).schema.features
    assert site.levels == ("1", "3", "10")
    assert (dose.kind, dose.low, dose.high) == ("number", 1, 2)


def test_a_frames_categories_stay_categories():
    frame = pd.DataFrame({"site": pd.Categorical([3, 1, 3, None]), "y": [True, False] * 2})
    table = load_table(frame)
    assert table.schema.features[0].levels == ("1", "3")
    assert table.schema.positive == "True"
    assert load_table(frame, Choices(positive=0)).schema.positive == "False"


@pytest.mark.parametrize("field", ["label", "patient", "ignore", "include", "as_category"])
def test_a_mistyped_name_gets_the_nearest(table_with, field):
    with pytest.raises(InputError, match='Did you mean "pressure"'):
        table_with({"pressure": [1, 5, 2, 7]}, **{field: "presure"})
