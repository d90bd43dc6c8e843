import re

import numpy as np
import pandas as pd
import pytest

import forestlab
from forestlab import InputError, load_study
from forestlab.analysis.comparison import comparison
from forestlab.analysis.tuning import tuning
from forestlab.export.report import report_bytes
from forestlab.export.report.methods import methods_paragraph
from forestlab.export.study_file import study_bytes
from tests.export.report_page import Report
from tests.odd_tables import ODD

FEW_TREES = {"n_estimators": 20}


@pytest.fixture(scope="module")
def report(study):
    return Report(report_bytes(study.with_settings(random_state=4242)))


def test_it_has_every_part(study, report):
    seeded = study.with_settings(random_state=4242)
    for part in (
        "80 rows from 40 patients",
        "Table 1",
        "site: north",
        seeded.performance().sentence,
        seeded.performance().brier.range(),
        seeded.oob().sentence,
        seeded.importance().sentence,
        methods_paragraph(seeded),
        "TRIPOD+AI",
        "Seed 4242",
        f"numpy {np.__version__}",
    ):
        assert part in report.text
    assert len(report.figures) == 6 and "Not shown" not in report.text


def test_its_figures_are_the_apps(study, report):
    seeded = study.with_settings(random_state=4242)
    results = [seeded.performance().roc(), seeded.performance().calibration(), seeded.oob_curve()]
    for figure, result in zip(report.figures, results, strict=False):
        assert len(figure["data"]) == len(forestlab.plot(result).data)
        assert np.isin(forestlab.plot(result).data[0].y[-3:], report.figure_numbers).all()


def test_it_refers_to_nothing_outside_itself(report):
    assert not re.search(r"https?:|\bsrc=|@import|url\(", report.source)
    assert re.findall(r'href="([^"]*)"', report.source) == ["data:,"]


def test_no_id_and_no_value_of_a_patient_is_in_its_source(clinic):
    messy = clinic.astype({"slope": object})
    messy.loc[5, "slope"] = "ask Dr Quux"
    messy.loc[[0, 1, 2, 3], "site"] = ["Kerguelen", "Kerguelen", "Tristan", "Tristan"]
    study = load_study(messy, settings={"n_estimators": 30, "max_features": 1})
    assert "Quux" in str(study.table.notes)
    report = Report(
        report_bytes(study, study.external(clinic.assign(slope=clinic["slope"] + 1e-3), False))
    )
    values = pd.concat([clinic["thickness"], clinic["slope"]]).dropna().to_numpy()
    secrets = [*clinic["patient id"], *clinic["surname"], "Quux", "Kerguelen", "Tristan"]
    assert not [secret for secret in [*secrets, *map(str, values)] if secret in report.source]
    assert not np.isclose(values[:, None], report.figure_numbers, rtol=2e-7, atol=0).any()


def test_a_rare_level_is_hidden_in_the_tree_and_the_boundary(clinic):
    rare = clinic[["site", "diagnosis"]].copy()
    rare.loc[rare.index[rare["diagnosis"] == "disease"][:4], "site"] = "Kerguelen"
    report = Report(report_bytes(load_study(rare, settings=FEW_TREES)))
    assert "Kerguelen" not in report.source
    assert all("rare level 1" in str(figure) for figure in report.figures[-2:])


def test_ids_that_were_made_features_stay_out(clinic):
    numbered = clinic.assign(**{"record id": np.repeat(np.arange(88_101, 88_141), 2)})
    study = load_study(numbered, settings={"include": ["surname", "record id"]} | FEW_TREES)
    report = Report(report_bytes(study))
    assert not re.search("Zq|88,?1[0-4]", report.text + str(report.figures[-1]["layout"]))
    assert report.text.count("It could identify a patient") == 2


def test_a_few_ids_that_link_no_rows_stay_out(clinic):
    visits = clinic.assign(**{"patient id": np.repeat([f"MRN-{n}" for n in range(8)], 10)})
    study = load_study(visits, patient=None, settings={"include": "patient id"} | FEW_TREES)
    for each in (study, load_study(visits, patient=None, settings=FEW_TREES)):
        assert "MRN-" not in Report(report_bytes(each)).source
    with pytest.raises(InputError, match='"patient id" holds an id'):
        study_bytes(study, with_data=False)


def test_users_text_stays_text(clinic):
    odd = "</script><img src=x onerror=alert(1)>{{7*7}}"
    named = clinic.rename(columns={"thickness": odd, "diagnosis": f"y {odd}"})
    named = named.replace({"disease": "<b>ill</b>", "north": "<a href=x>"})
    report = Report(report_bytes(load_study(named, f"y {odd}", settings=FEW_TREES, name=odd)))
    assert odd in report.text and "<b>ill</b>" in report.text
    assert not re.search("<img|<a |<b>", report.source)
    assert not re.search("<img|<a |<b>ill</b>", str(report.figures))


def test_the_audit_speaks_in_it(clinic):
    leaky = clinic.assign(treated=clinic["diagnosis"] == "disease")
    text = Report(report_bytes(load_study(leaky, "diagnosis", settings=FEW_TREES))).text
    assert '"treated" gives the outcome away' in text


def test_the_methods_follow_the_settings(clinic):
    changes = {"ccp_alpha": 0.015, "voting": "hard", "min_samples_leaf": 2, "max_depth": 4}
    changes |= {"balance_classes": True, "threshold": 0.35, "max_features": 2, "random_state": 8}
    plain = methods_paragraph(load_study(clinic, settings=FEW_TREES))
    changed = methods_paragraph(load_study(clinic, ignore="site", settings=changes | FEW_TREES))
    for before, after in {
        "No column was left out by hand": 'We left out by hand "site"',
        "2 numeric and 1 categorical features": "2 numeric features",
        "were not pruned": "alpha 0.015",
        "probabilities were averaged": "each cast one vote",
        "its total in the whole table": "the same total",
        "likeliest class": "0.35 or more was called positive; this threshold was chosen on these",
        "among 1 feature ": "among 2 features",
        "seed 0": "seed 8",
    }.items():
        assert before in plain and before not in changed
        assert after in changed and after not in plain
    for only_changed in ("2 rows in a leaf", "depth of at most 4", "not the defaults"):
        assert only_changed in changed and only_changed not in plain
    assert "each with all their rows" in plain
    alone = methods_paragraph(load_study(clinic, patient=None, settings=FEW_TREES))
    assert "taken to be a different patient" in alone and "all their rows" not in alone


def test_the_methods_and_the_report_name_only_what_was_run(clinic):
    study = load_study(clinic, settings=FEW_TREES)
    phrases = ["shuffling the outcome", "logistic regression", "inside each fold", "external table"]
    assert not [phrase for phrase in phrases if phrase in Report(report_bytes(study)).text]
    external = study.external(clinic.assign(thickness=clinic["thickness"] + 1), same_people=False)
    results = [study.chance(), study.run(comparison), study.tuned(), external]
    text = Report(report_bytes(study, external)).text
    assert all(phrase in methods_paragraph(study, external) for phrase in phrases)
    assert all(result.sentence in text for result in results)
    assert "shuffling the outcome" not in methods_paragraph(study.with_settings(ccp_alpha=0.1))
    suggested = study.with_settings(**vars(tuning(study.model).suggested))
    assert "grid search" in methods_paragraph(suggested)


@pytest.mark.parametrize("kind", ODD)
def test_every_export_works_on_an_odd_table(kind):
    study = ODD[kind]()
    report = Report(report_bytes(study))
    assert not re.search(r"\b(nan|None)\b", report.text) and len(report.figures) >= 4
    for with_data in (True, False):
        again = load_study(study_bytes(study, with_data)).forest.predict_proba(study.table.X)
        np.testing.assert_array_equal(again, study.forest.predict_proba(study.table.X))
    assert len(study.predict(study.table.frame())) == len(study.predict_oob()) == study.table.n_rows


def test_it_needs_the_rows_and_spares_the_table(study, clinic_csv, tmp_path):
    with pytest.raises(InputError, match="without its rows"):
        forestlab.write_report(load_study(study_bytes(study, False)), tmp_path / "report.html")
    with pytest.raises(InputError, match="would be overwritten"):
        forestlab.write_report(load_study(clinic_csv), clinic_csv)
    assert list(tmp_path.iterdir()) == [clinic_csv]
