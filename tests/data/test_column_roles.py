import json

import pytest

from forestlab.data import (
    SAMPLES,
    Choices,
    audit,
    load_sample,
    load_table,
    subgroup,
    subgroup_names,
)
from forestlab.errors import InputError

PAIRS = [f"{100 + row // 2 * 7 % 23}" for row in range(40)]


@pytest.mark.parametrize(
    "name",
    [
        "ID",
        "PatientID",
        "patient_no",
        "Subject",
        "MRN",
        "record_id",
        "Pt #",
        "USUBJID",
        "oct_patient_id",
    ],
)
def test_the_patient_column_is_found(table_with, name):
    table = table_with({name: PAIRS})
    assert (table.schema.patient, table.n_patients) == (name, 20)
    assert table.schema.feature_names == ["filler"]
    assert table_with({name: PAIRS}, ignore=[name]).n_patients == 20
    alone = table_with({name: PAIRS}, patient=None)
    assert (alone.n_patients, alone.schema.feature_names) == (40, ["filler"])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Patients number per hour", PAIRS),
        ("patient age", PAIRS),
        ("site_id", PAIRS),
        ("patient_site_id", PAIRS),
        ("patient_group_id", PAIRS),
        ("eye_id", ["OD", "OS"] * 20),
        ("Hospital ID", ["1", "2", "3", "4"] * 10),
        ("study_id", ["1", "2", "3", "4"] * 10),
        ("patient sex", ["m", "f"] * 20),
        ("eye", ["OD", "OS"] * 20),
        ("patient", ["0", "1"] * 20),
        ("patient", ["inpatient", "outpatient", "emergency", "day case"] * 10),
    ],
)
def test_what_is_not_the_patient(table_with, name, cells):
    assert table_with({name: cells}).schema.patient is None


def test_the_id_that_repeats_wins(table_with):
    assert table_with({"id": range(40), "subject": PAIRS}).schema.patient == "subject"
    assert table_with({"id": range(40), "record id": PAIRS}).schema.patient == "record id"
    assert table_with({"patient no": range(40), "id": PAIRS}).schema.patient == "id"


@pytest.mark.parametrize(
    ("ids", "groups"),
    [
        ("a7,,k2,,c9,,x1,", "00112233"),
        ("1,2,,3,4,5,6,7,8", "011234567"),
        ("1,2,,4,,,7,8", "01234567"),
        ("a7,k2,,c9,x1,b5,e3,z8", "01234567"),
        ("1,1,,2,2,,3,3", "00122344"),
        ("P1,p1 ,007,7,7.0,1.1,1.10", "0011123"),
        ("12345678901234567,12345678901234568,12345678901234569,12345678901234569", "0122"),
    ],
)
def test_patient_numbers(table_with, ids, groups):
    assert "".join(map(str, table_with({"patient id": ids.split(",")}).groups)) == groups


def test_filling_down_passes_over_a_row_with_no_outcome(table_with):
    table = table_with(
        {"id": ["1", "", "2", "", "3", ""], "outcome": ["a", "a", "", "b", "b", "a"]}
    )
    assert table.patient_ids == ("1", "2", "3") and table.groups.tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize(
    ("header", "outcome"),
    [
        ("Diagnosis,a,x,b", "Diagnosis"),
        ("a,b,x,c", "c"),
        ("heart disease,b,x,c", "heart disease"),
        ("a,x,heart disease,c", "heart disease"),
        ("sex,glaucoma,x,smoker", "glaucoma"),
        ("PCOS,Blood group,x,x2", "PCOS"),
        ("a,Final outcome,x,b", "Final outcome"),
        ("a,x,b,form_complete", "b"),
    ],
)
def test_the_outcome_is_guessed(csv_of, header, outcome):
    cells = {
        n: [r * 1.7 % 5 if n[0] == "x" else r % 2 for r in range(20)] for n in header.split(",")
    }
    assert load_table(csv_of(cells)).schema.label == outcome


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("0", "1"),
        ("no", "yes"),
        ("B", "M"),
        ("normal", "glaucoma"),
        ("notckd", "ckd"),
        ("Control", "AD"),
        ("alive", "dead"),
        ("non-responder", "responder"),
        ("Disease free", "Recurrence"),
        ("HIV-", "HIV+"),
        ("ER negative", "ER positive"),
        ("2, No", "1, Yes"),
        ("1 = Alive", "0 = Dead"),
        ("0 = none of these", "1 = stenosis"),
    ],
)
def test_the_positive_class_is_guessed_even_where_it_is_the_commoner(
    table_with, negative, positive
):
    assert table_with({"outcome": [positive] * 3 + [negative]}).schema.positive == positive


def test_a_cutoff_splits_a_number_outcome(table_with):
    outcome = {"outcome": ["5.1", "6,5", "", "9.25", "<4", "6.49"]}
    table = table_with(outcome, cutoff=6.5)
    assert table.schema.classes == ("below 6.5", "6.5 or above")
    assert (table.y.tolist(), table.schema.positive_index) == ([0, 1, 1, 0, 0], 1)
    with pytest.raises(InputError, match="leaves one class"):
        table_with(outcome, cutoff=20)


def test_choices_survive_json():
    choices = Choices("y", "1", None, ("a", "b"), "Sheet 2", 6.5, as_category=("c",))
    assert Choices.from_dict(json.loads(json.dumps(choices.to_dict()))) == choices
    assert Choices.from_dict({}) == Choices()


@pytest.mark.parametrize(
    "data", [[], {"lable": "y"}, {"ignore": [{}]}, {"cutoff": "high"}, {"cutoff": float("nan")}]
)
def test_bad_choices_are_refused(data):
    with pytest.raises(InputError, match="not valid"):
        Choices.from_dict(data)


def test_subgroups_come_from_any_column(table_with):
    columns = {"grade": [1, 2, 3, 1] * 5, "eye": ["OD", "os", "OS", "OS"] * 5}
    table = table_with(columns | {"outcome": ["", "a", "b", "a"] * 5}, ignore=["eye"])
    assert subgroup_names(table) == ["grade"]  # only left eyes have an outcome
    table = table_with(columns, ignore=["eye"])
    assert subgroup_names(table) == ["eye", "grade"]
    assert list(subgroup(table, "eye")[:3]) == ["OD", "OS", "OS"]


def test_the_samples():
    assert {sample.key: load_sample(sample.key).sentence for sample in SAMPLES} == {
        "breast_cancer": "569 rows, 30 features, 212 positive",
        "optic_disc_simulated": "149 rows from 114 patients, 23 features, 85 positive",
        "ischemic_stroke": "126 rows, 28 features, 64 positive",
        "alzheimers": "333 rows, 130 features, 91 positive",
        "penguins": "344 rows, 7 features, 3 classes",
    }
    for sample in SAMPLES:  # uploaded as they are, they get the same outcome
        assert load_table(sample.path).schema.label == sample.choices.label


EYES = [f"P{row // 2:02}_{'OS' if row % 2 else 'OD'}" for row in range(40)]
KEYS = [str(1_000_003 + row // 2 * 7_654_321 % 8_999_999) for row in range(40)]


@pytest.mark.parametrize(
    "ids",
    [
        *([*EYES[:-1], last] for last in ("P19", "P19_OU", "P19_0S", "p19 left eye")),
        [f"{name[:3]} ({name[-2:]})" for name in EYES],
        [f"{name[-2:]}_{name[:3]}" for name in EYES],
        [f"{name}_{row}.png" for row, name in enumerate(EYES)],
        [f"{row // 2 + 1}{'RL'[row % 2]}" for row in range(40)],
    ],
)
@pytest.mark.parametrize("name", ["patient_id", "Eye ID", "filename"])
def test_eyes_are_linked_however_their_ids_name_the_side(table_with, name, ids):
    table = table_with({name: ids})
    assert table.groups.tolist() == [row // 2 for row in range(40)]
    assert "differ only by the eye" in table.notes[0].text


def test_eyes_are_linked_where_only_patients_with_two_have_a_side(table_with):
    assert table_with({"id": [*EYES[:6], *(f"Q{n}" for n in range(34))]}).n_patients == 37


@pytest.mark.parametrize("slip", ["", "7"])
def test_a_slip_in_a_row_id_does_not_make_it_the_patient(table_with, slip):
    rows = [*range(1, 20), slip, *range(21, 41)]
    assert table_with({"Patient no": rows, "MRN": KEYS}).schema.patient == "MRN"
    assert table_with({"record_id": rows, "study_id": KEYS}).schema.patient == "study_id"


@pytest.mark.parametrize(
    "name", ["Hosp No", "Unit No", "CHI number", "Trial number", "Patient Ref", "MR#", "Fallnummer"]
)
def test_a_hospital_number_is_the_patient(table_with, name):
    table = table_with({name: KEYS})
    assert (table.n_patients, table.schema.feature_names) == (20, ["filler"])


def test_a_clinics_number_is_not_the_patient(table_with):
    table = table_with({"Clinic number": [row * 7 % 12 + 1 for row in range(200)]})
    assert table.schema.patient is None and "Clinic number" in table.schema.feature_names


def test_long_keys_under_any_name_are_no_feature_but_rounded_counts_are(table_with):
    table = table_with({"PAS": KEYS, "plt": [f"{key[:3]}000" for key in KEYS]})
    assert table.schema.feature_names == ["plt", "filler"]
    assert '"PAS" suggests several rows' in audit(table)[0].text
