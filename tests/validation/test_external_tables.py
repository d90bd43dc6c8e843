import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from forestlab import InputError, Study
from forestlab.analysis.model import Model
from forestlab.analysis.scores import CHOSEN_HERE
from forestlab.analysis.subgroups import split_scores
from forestlab.data import Choices, load_table, subgroup_names


def hospital(seed, first_id=1, rows=80):
    random = np.random.default_rng(seed)
    sick = np.arange(rows) // 2 % 2
    columns = {
        "patient_id": first_id + np.arange(rows) // 2,
        "a": random.normal(10, 1, rows) + sick,
        "b": np.where(random.random(rows) < 0.2, np.nan, random.normal(size=rows)),
        "sex": random.choice(["f", "m"], rows),
        "diagnosis": np.where(sick, "sick", "well"),
    }
    return pd.DataFrame(columns)


def study_of(frame):
    table = load_table(frame, Choices(label="diagnosis", positive="sick"))
    return Study(table).with_settings(n_estimators=50)


@pytest.fixture
def study():
    return study_of(hospital(0))


def test_columns_match_by_name_and_the_threshold_is_frozen(study):
    other = hospital(1, 500)
    given, sick = study.predict(other)["p(sick)"], other["diagnosis"] == "sick"
    result = study.with_threshold(0.3).external(other.iloc[:, ::-1])
    assert result.performance.auc.value == approx(metrics.roc_auc_score(sick, given))
    assert result.performance.sensitivity.value == approx(np.mean(given[sick] >= 0.3))
    assert "80 rows from 40 patients" in result.sentence and CHOSEN_HERE not in result.sentence
    assert not result.notes and result.question is None


def test_copies_go_with_their_patients_other_rows(study, tmp_path):
    other = hospital(1, 500)
    other.iloc[:5, 1:] = hospital(0).iloc[:5, 1:]
    other.to_csv(tmp_path / "other.csv", index=False)
    result = study.external(tmp_path / "other.csv")
    assert result.to_dict()["copied_rows"] == 5
    assert "5 rows, and 1 other row" in result.notes[0]
    assert result.to_frame().equals(study.external(other.iloc[6:]).to_frame())
    with pytest.raises(InputError, match="nobody new"):
        study.external(hospital(0))


def test_coarse_features_match_without_being_copies():
    first, second = (hospital(*each).drop(columns="b").round() for each in ((0,), (1, 500)))
    result = study_of(first).external(second)
    assert result.to_dict()["rows"] == 80 and "coarse" in result.notes[0]
    with pytest.raises(InputError, match="nobody new"):
        study_of(first).external(first.iloc[::-1])


def test_duplicates_in_training_do_not_make_fine_features_coarse():
    first = hospital(0)
    doubled = pd.concat([first, first.assign(patient_id=first["patient_id"] + 100)])
    second = pd.concat([first.iloc[:10], hospital(1, 500)])
    assert study_of(doubled).external(second).to_dict()["copied_rows"] == 10


def test_shared_ids_are_asked_about(study):
    other = hospital(1, first_id=31)
    asked = study.external(other)
    assert "10 patients" in asked.question and asked.question in asked.sentence
    same, different = (study.external(other, same_people=answer) for answer in (True, False))
    assert [each.to_dict()["patients"] for each in (same, different)] == [30, 40]
    assert same.question is None and different.question is None
    with pytest.raises(InputError, match="Every patient"):
        study.external(hospital(1), same_people=True)


def test_what_differs_from_training_is_reported(study):
    other = hospital(1, 500)
    other["a"] /= 1000
    other.loc[:2, "sex"], other.loc[:3, "diagnosis"] = "x", "unsure"
    notes = " ".join(study.external(other).notes)
    assert '3 in "sex"' in notes and "check the units: a." in notes
    assert "no known outcome: 4 rows" in notes


@pytest.mark.parametrize("column", ["a", "diagnosis"])
def test_a_missing_column_is_named(study, column):
    with pytest.raises(InputError, match=f'"{column}"'):
        study.external(hospital(1, 500).drop(columns=column))


def test_a_table_of_cases_alone_has_a_sensitivity_and_no_auc(study):
    result = study.external(hospital(1, 500).query("diagnosis == 'sick'"))
    assert "no AUC" in result.sentence and result.to_dict()["auc"]["value"] is None
    assert result.performance.sensitivity.value == result.performance.accuracy.value


def test_subgroups_follow_the_rows_that_were_kept(study):
    other = hospital(1, 31).assign(site=np.repeat(["north", "south"], 40))
    result = study.external(other, same_people=True)
    table = result.screened.table
    assert set(subgroup_names(table)) == {"sex", "site"}
    parts = split_scores(table, result.performance.scores, "site", 0.5).parts
    assert {site: part.scores.patients for site, part in parts.items()} == {
        "north": 10,
        "south": 20,
    }


def test_a_study_without_rows_still_scores_and_says_what_it_cannot_check(study):
    bare = Study(Model.restored(study.schema, None, study.settings, study.forest.trees))
    result = bare.external(hospital(1, 500))
    assert result.performance.auc == study.external(hospital(1, 500)).performance.auc
    assert "cannot be found" in result.notes[0]
