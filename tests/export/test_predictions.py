import csv
import io

import numpy as np
import pandas as pd
import pytest

from forestlab import ForestClassifier, InputError, load_study
from forestlab.analysis.predictions import oob_predictions, predict
from forestlab.export.csv import csv_bytes

SCORES = ["predicted", "p(disease)", "p(healthy)"]


def test_the_probabilities_are_the_estimators(study, clinic):
    X = clinic[["thickness", "slope", "site"]].astype({"site": "category"})
    forest = ForestClassifier(n_estimators=25).fit(X, clinic["diagnosis"], clinic["patient id"])
    scored = study.predict(clinic)
    assert list(scored.columns) == ["patient id", "surname", "diagnosis", *SCORES]
    np.testing.assert_array_equal(scored[SCORES[1:]], forest.predict_proba(X))
    assert list(scored["predicted"]) == list(forest.predict(X))


def test_the_threshold_decides(study, clinic):
    scored = study.with_threshold(0.2).predict(clinic)
    assert list(scored["predicted"] == "disease") == list(scored["p(disease)"] >= 0.2)
    assert not scored["predicted"].equals(study.predict(clinic)["predicted"])


@pytest.mark.parametrize("form", ["semicolons", "excel", "parquet", "shouting"])
def test_columns_match_by_name_in_any_order_and_form(study, clinic, form):
    turned, file = clinic[clinic.columns[::-1]], io.BytesIO()
    if form == "semicolons":
        turned.to_csv(file, sep=";", decimal=",", index=False, encoding="utf-16")
    elif form == "shouting":
        turned.assign(site=turned["site"].str.upper()).rename(columns=str.upper).to_csv(file)
    else:
        getattr(turned, f"to_{form}")(file, index=False)
    pd.testing.assert_frame_equal(study.predict(file)[SCORES], study.predict(clinic)[SCORES])


def test_a_frame_keeps_its_index_and_types(study, clinic):
    given = clinic.assign(seen=pd.Timestamp("2020-01-02")).set_index("patient id").iloc[::-3]
    scored = study.predict(given)
    others = ["surname", "diagnosis", "seen"]
    pd.testing.assert_frame_equal(scored[others], given[others])
    np.testing.assert_array_equal(scored["p(disease)"], study.predict(clinic)["p(disease)"][::-3])


@pytest.mark.parametrize(
    "rows",
    [
        ["007,300,0.1,north"],
        ["007,,,", "008,300,0.1,north", "009,310,0.2,west"],
        ["007,300,0.1,north", "008,,,", "009,310,0.2,west", "010,,,"],
        ["007,300,0.1,north", "007,300,0.1,north", "011,NA,NA,NA"],
    ],
)
def test_no_row_is_dropped_and_ids_stay_as_typed(study, rows):
    scored = study.predict("\n".join(["id,thickness,slope,site", *rows, ""]).encode())
    assert list(scored["id"]) == [row.partition(",")[0] for row in rows]
    assert scored["predicted"].notna().all()


def test_with_no_id_a_blank_row_keeps_the_others_in_place(study, clinic):
    new = clinic[["thickness", "slope", "site"]].head(6).copy()
    new.iloc[2] = None
    scored = study.predict(new.to_csv(index=False).encode())
    pd.testing.assert_frame_equal(scored, study.predict(new))
    assert scored.attrs["notes"] == [
        "Every feature is missing in 1 row; ignore that score.",
        "Also in the training table, so scored too well: 5 rows. Use OOB predictions.",
    ]
    double_spaced = clinic[new.columns].to_csv(index=False, lineterminator="\n\n").encode()
    assert len(study.predict(double_spaced)) == len(clinic)


def test_a_table_of_one_feature_alone(clinic):
    study = load_study(clinic[["thickness", "diagnosis"]], settings={"n_estimators": 9})
    assert list(study.predict(b"thickness\n200\n500\n")["predicted"]) == ["healthy", "disease"]


def test_a_missing_column_is_named(study, clinic):
    with pytest.raises(InputError, match=r'"slope".*Did you mean "slop"'):
        study.predict(clinic.rename(columns={"slope": "slop"}))


def test_unseen_levels_and_values_out_of_range_are_counted(study, clinic):
    new = clinic.head(5).assign(site=["east", "east", "north", None, "west"], thickness=9000.0)
    notes = " ".join(map(str, predict(study.model, new).notes))
    assert '2 in "site"' in notes and '5 in "thickness"' in notes
    with pytest.warns(UserWarning, match='2 in "site"'):
        scored = study.predict(new)
    as_missing = study.predict(new.replace({"east": None}))
    pd.testing.assert_frame_equal(scored, as_missing)


def test_scoring_a_scored_table_loses_no_column(study, clinic):
    scored = study.predict(clinic.assign(**{"predicted": "old", "predicted (input)": "older"}))
    assert scored.columns.is_unique
    assert scored.iloc[0, 3:5].tolist() == ["old", "older"]
    assert scored["predicted"].equals(study.predict(clinic)["predicted"])


def test_oob_predictions_line_up_with_the_file(clinic):
    given = clinic.assign(diagnosis=clinic["diagnosis"].mask(clinic.index == 2))
    study = load_study(given, settings={"n_estimators": 2})
    scored = oob_predictions(study.model).to_frame()
    assert list(scored["patient id"]) == list(clinic["patient id"])
    np.testing.assert_array_equal(scored[SCORES[1:]].drop(index=2), study.forest.oob.proba)
    assert scored["predicted"].isna().equals(scored["p(disease)"].isna())
    assert scored.loc[2, SCORES].isna().all() and 1 < scored["predicted"].isna().sum() < 80


def test_formulas_stay_text_and_negative_numbers_stay_numbers(clinic):
    named = clinic.replace({"diagnosis": {"disease": "=ill", "healthy": "-well"}})
    study = load_study(named, settings={"n_estimators": 9})
    new = b"@id,change,thickness,slope,site\n=1+1,-2.5,500,-2,north\n+x,-3,200,2,north\n"
    rows = list(csv.reader(io.StringIO(csv_bytes(study.predict(new)).decode("utf-8-sig"))))
    assert [row[:3] for row in rows] == [
        ["'@id", "change", "predicted"],
        ["'=1+1", "-2.5", "'=ill"],
        ["'+x", "-3", "'-well"],
    ]


def test_a_skipped_row_is_never_silent(study, clinic):
    file = (clinic.to_csv(index=False) + "see the other sheet,,,,,\n").encode()
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        assert len(study.predict(file)) == len(clinic)
