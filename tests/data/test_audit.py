import numpy as np
import pandas as pd
import pytest

from forestlab.data import SAMPLES, audit, load_sample, load_table, table_one

N = 80
RNG = np.random.default_rng(0)
SICK = np.arange(N) % 2
GRADE = np.resize([0, 0, 0, 1, 2], N)
NOISE = RNG.normal(60, 8, N).round(1)


@pytest.mark.parametrize(
    ("columns", "finding"),
    [
        ({"x": NOISE + 100 * SICK}, '"x" gives the outcome away'),
        ({"x": np.where(SICK, "treated", "untreated")}, '"x" gives the outcome away'),
        ({"x": np.arange(N) % 3 * -9.5, "outcome": np.arange(N) % 3}, '"x" gives the outcome'),
        ({"x": (GRADE > 0) * NOISE, "outcome": GRADE}, '"x" gives the outcome away'),
        ({"x": np.where(SICK, NOISE, np.nan)}, '"x" is missing far more often'),
        ({"x": [999, *NOISE[1:]]}, '999 in "x"'),
        ({"x": [-99, *NOISE[1:]]}, '-99 in "x"'),
        ({"x": [-1, *NOISE[1:]]}, '-1 in "x"'),
        ({"x": [9, 9, *RNG.integers(0, 2, N - 2)]}, '9 in "x"'),
        ({"Follow-up (months)": NOISE}, "follow-up time"),
        ({"os_months": NOISE}, "follow-up time"),
        ({"eye": RNG.choice(["R", "L"], N)}, "no patient column"),
        ({"Code": [f"K{row // 2}" for row in range(N)]}, '"Code" suggests several rows'),
        ({"Visit": RNG.choice([1, 2, 3], N)}, "no patient column"),
        ({"outcome": ["a", "b"] * 38 + ["c"] * 4}, '"c" has 4 patients'),
    ],
)
def test_each_trap_gets_one_finding(table_with, columns, finding):
    (found,) = audit(table_with(columns))
    assert finding in found.text


@pytest.mark.parametrize(
    "columns",
    [
        {"x": NOISE + 16 * SICK},
        {"x": np.where(RNG.random(N) < 0.4, np.nan, NOISE)},
        {"age": [99, *RNG.integers(40, 95, N - 1)]},
        {"x": RNG.integers(-1, 2, N)},
        {"x": RNG.integers(0, 10, N)},
        {"prothrombin time": NOISE},
        {"side effects": RNG.choice(["y", "n"], N)},
        {"patient": np.arange(N) // 2, "eye": RNG.choice(["R", "L"], N)},
    ],
)
def test_a_sound_table_gets_none(table_with, columns):
    assert audit(table_with(columns)) == ()


def test_the_samples_are_sound():
    assert [audit(load_sample(sample.key)) for sample in SAMPLES] == [()] * len(SAMPLES)


def test_copies_are_reported_unless_rows_match_by_chance():
    fine = pd.DataFrame(RNG.normal(size=(N, 4))).assign(outcome=SICK)
    (found,) = audit(load_table(pd.concat([fine, fine[:3]])))
    assert found.text.startswith("3 rows repeat another row")
    coarse = pd.DataFrame(RNG.integers(0, 2, (N, 4))).assign(outcome=SICK)
    assert audit(load_table(coarse)) == ()


def test_table_one_agrees_with_pandas():
    table = load_sample("penguins")
    found = table_one(table).to_frame().set_index("Feature")
    raw = pd.read_csv(SAMPLES[-1].path)
    for species, rows in raw.groupby("species"):
        column = found[f"{species} (n = {len(rows)})"]
        low, median, high = rows["bill_depth_mm"].quantile([0.25, 0.5, 0.75])
        numbers = column["bill_depth_mm"].replace("(", "").replace(")", "").replace("to", "")
        assert [*map(float, numbers.split())] == pytest.approx([median, low, high], abs=0.051)
        males = (rows["sex"] == "male").sum()
        assert column["sex: male"] == f"{males} ({males / rows['sex'].count():.0%})"
    assert found.loc["sex: female", "Missing"] == f"{raw['sex'].isna().mean():.0%}"


def test_a_shareable_table_one_shows_no_single_patient(table_with):
    table = table_with(
        {"x": [777, *NOISE[1:]], "job": ["mayor"] + ["nurse"] * 79, "outcome": ["a"] + ["b"] * 79}
    )
    private, shared = (table_one(table, shareable=s).to_frame().to_csv() for s in (False, True))
    assert "777" in private and "mayor" in private
    assert "777" not in shared and "mayor" not in shared


def test_table_one_counts_a_column_coded_one_and_two_under_named_classes(table_with):
    table = table_with({"sex": np.resize([1, 2, 2, 2], N), "outcome": SICK})
    found = table_one(table).to_frame().set_index("Feature").loc["sex: 2"]
    assert found["outcome = 0 (n = 40)"] == "20 (50%)"
    assert found["outcome = 1 (n = 40)"] == "40 (100%)"


def test_patients_who_match_by_chance_on_related_answers_are_not_called_copies():
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 2, (40, 25))  # few patterns, though each question divides evenly
    frame = pd.DataFrame(kinds[rng.integers(40, size=300)]).add_prefix("q")
    frame["age"] = rng.integers(30, 90, 300)
    assert frame.duplicated().sum() > 10
    assert not audit(load_table(frame.assign(outcome=rng.integers(0, 2, 300))))


def test_a_shareable_table_one_says_nothing_of_a_lone_patient(table_with):
    columns = {"hiv": np.where(SICK, "pos", "neg"), "pregnant": SICK, "weight": NOISE}
    table = table_with(columns | {"outcome": ["CJD"] + ["a", "b", "b"] * 26 + ["a"]})
    frame = table_one(table, shareable=True).to_frame()
    assert set(frame["CJD (n = 1)"]) == {"–"} and "–" not in set(frame["a (n = 27)"])
