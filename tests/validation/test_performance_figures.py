import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from benchmarks.coverage import truth
from forestlab import InputError, Study, plot
from forestlab.analysis.performance import BALANCED, assess
from forestlab.analysis.scores import CHOSEN_HERE, EXTERNAL, Scores
from forestlab.analysis.subgroups import split_scores, subgroups
from forestlab.data import load_sample


@pytest.mark.parametrize("population", [{}, {"eyes": 2}, {"third_class": True}])
def test_each_measure_is_scikit_learns_and_lies_in_its_interval(simulated, population):
    study = simulated(**population)
    result = study.performance()
    for name, value in truth(study.table.y, study.forest.oob.proba).items():
        figure = getattr(result, name)
        assert figure.value == approx(value)
        assert 0 < figure.low < figure.value < figure.high < 1


def test_the_positive_class_may_come_first(simulated):
    study = simulated()
    table = replace(study.table, schema=replace(study.schema, positive="class 0"))
    usual, turned = study.performance(), Study(table, study.settings).performance()
    assert (turned.sensitivity, turned.ppv) == (usual.specificity, usual.npv)
    assert turned.auc.value == approx(usual.auc.value)


def test_a_threshold_moves_the_calls_and_is_named_wherever_they_show(simulated):
    study = simulated()
    y, given = study.table.y, study.forest.oob.proba[:, 1]
    usual, moved = study.performance(), study.with_threshold(0.35).performance()
    assert (moved.confusion().confusion == metrics.confusion_matrix(y, given >= 0.35)).all()
    assert moved.sensitivity.value == approx(metrics.recall_score(y, given >= 0.35))
    assert (moved.auc, moved.brier) == (usual.auc, usual.brier)
    assert CHOSEN_HERE in moved.sentence and CHOSEN_HERE not in usual.sentence
    for shown in (moved, moved.roc(), moved.precision_recall(), moved.confusion()):
        assert CHOSEN_HERE in plot(shown).to_json()


def test_curves_are_scikit_learns(simulated):
    study = simulated(trees=30)  # few trees give ties
    y, given, result = study.table.y, study.forest.oob.proba[:, 1], study.performance()
    (curve,) = result.roc().curves
    alarms, found, _ = metrics.roc_curve(y, given, drop_intermediate=False)
    assert (curve.x, curve.y) == (approx(alarms), approx(found))
    assert result.roc().point == approx((1 - result.specificity.value, result.sensitivity.value))
    (curve,) = result.precision_recall().curves
    precision, recall, _ = metrics.precision_recall_curve(y, given)
    assert (curve.x[1:], curve.y[1:]) == (approx(recall[-2::-1]), approx(precision[-2::-1]))
    assert curve.area == approx(metrics.average_precision_score(y, given))


@pytest.fixture
def calibrated(simulated):
    """20,000 rows whose outcomes are drawn at their probabilities."""
    random, rows = np.random.default_rng(0), np.arange(20_000)
    given = random.random(len(rows))
    y, proba = (random.random(len(rows)) < given).astype(int), np.column_stack([1 - given, given])
    return assess(Scores(simulated().schema, EXTERNAL, y, proba, rows, rows), 0.5)


def test_calibration_is_scikit_learns_where_bins_are_full(calibrated):
    from sklearn.calibration import calibration_curve

    observed, predicted = calibration_curve(
        calibrated.scores.y, calibrated.scores.proba[:, 1], n_bins=10
    )
    result = calibrated.calibration()
    assert result.predicted == approx(predicted)
    assert [share.value for share in result.observed] == approx(observed)


def test_a_large_table_sends_few_points_and_says_so(calibrated):
    roc = calibrated.roc()
    (curve,) = roc.curves
    assert len(curve.x) <= 600 and "thinned" in plot(roc).layout.title.text
    assert np.trapezoid(curve.y, curve.x) == approx(calibrated.auc.value, abs=1e-4)


def test_no_calibration_bin_is_small_enough_to_show_a_patient(simulated):
    for patients in (6, 11, 30, 114):
        rows = simulated(patients=patients).performance().calibration().rows
        assert rows.min() >= 5 and rows.sum() == patients


def test_net_benefit_by_its_definition(simulated):
    study = simulated(positives=0.3)
    y, given = study.table.y, study.forest.oob.proba[:, 1]
    row = study.performance().decision_curve().to_frame().set_index("threshold").loc[0.2]
    assert row["forest"] == approx(np.mean((given >= 0.2) * np.where(y, 1, -0.25)))
    assert row["treat everyone"] == approx(np.mean(np.where(y, 1, -0.25)))


def test_predictive_values_follow_bayes_rule(simulated):
    result = simulated().performance()
    assert [each.value for each in result.at_prevalence(0.5)] == approx(
        [result.ppv.value, result.npv.value]
    )
    found, alarms = 10 * result.sensitivity.value, 990 * (1 - result.specificity.value)
    ppv = result.at_prevalence(0.01)[0]
    assert ppv.low < ppv.value == approx(found / (found + alarms)) and ppv.value < ppv.high
    assert simulated(5).performance().at_prevalence(0.01)[0].low < 0.2
    with pytest.raises(InputError, match="between 0 and 1"):
        result.at_prevalence(5)


def test_a_patient_can_be_scored_by_their_mean(simulated):
    study = simulated(eyes=2, patients=50)
    means = pd.Series(study.forest.oob.proba[:, 1]).groupby(study.table.groups).mean()
    result = study.performance(by_patient=True)
    assert result.auc.value == approx(metrics.roc_auc_score(study.table.y[::2], means))
    with pytest.raises(InputError, match="differ in outcome"):
        simulated(eyes=2, fellow_eye=True).performance(by_patient=True)


def test_subgroups_are_scored_by_row_on_a_column_that_is_no_feature():
    study = Study(load_sample("optic_disc_simulated")).with_settings(n_estimators=100)
    eyes, result = study.table.source.frame()["eye"].to_numpy(), study.run(subgroups, "eye")
    assert set(result.parts) == set(eyes)
    for eye, part in result.parts.items():
        rows = eyes == eye
        expected = metrics.roc_auc_score(study.table.y[rows], study.forest.oob.proba[rows, 1])
        assert part.auc.value == approx(expected)
    of_means = split_scores(study.table, study.performance(by_patient=True).scores, "eye", 0.5)
    assert of_means.to_frame().equals(result.to_frame())


def test_notes_name_what_changes_the_figures(simulated):
    study = simulated()
    assert not study.performance().notes
    assert study.with_settings(balance_classes=True).performance().notes == (BALANCED,)
    one_tree = study.with_settings(n_estimators=1)
    unscored = np.count_nonzero(one_tree.forest.draws(0))
    assert f"{unscored} patients" in one_tree.performance().notes[0]
    assert json.loads(json.dumps(one_tree.performance().to_dict()))["rows"] == 114 - unscored
