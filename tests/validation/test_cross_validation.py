import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.false_positives import tuned_aucs
from benchmarks.simulated import Population, table_of
from forestlab import InputError, Study
from forestlab.analysis import tuned
from forestlab.analysis.comparison import METHODS, comparison
from forestlab.analysis.crossval import Design, margin, plan
from forestlab.analysis.folds import patient_folds, some_patients
from forestlab.analysis.leave_one_out import leave_one_out
from forestlab.analysis.sizes import few_features, learning_curve


def test_baselines_are_scikit_learns_on_the_same_folds(simulated):
    study = simulated(eyes=2, patients=40, trees=30)
    table, result = study.table, study.run(comparison)
    folds = patient_folds(table.y, table.groups, result.design.folds, result.design.repeats)
    for method, estimator in (("Logistic regression", LogisticRegression()), ("SVM", SVC())):
        pipeline = make_pipeline(StandardScaler(), estimator)
        expected = cross_val_score(pipeline, table.X, table.y, cv=folds, scoring="roc_auc")
        assert result.fold_auc[:, METHODS.index(method)] == approx(expected)
    assert result.auc["Commonest class"] == result.accuracy["Commonest class"] == 0.5


def test_it_says_which_of_the_forest_and_logistic_regression_won(simulated):
    assert (
        simulated(1.5, trees=50)
        .run(comparison)
        .sentence.startswith("Logistic regression does as well")
    )
    X = np.random.default_rng(0).normal(size=(400, 2))
    crossed = Study(table_of(X, (X[:, 0] * X[:, 1] > 0).astype(int), np.arange(400)))
    result = crossed.with_settings(n_estimators=30).run(comparison)
    assert result.sentence.startswith("The forest does better")
    assert result.auc["One pruned tree"] > 0.8


def test_no_method_learns_two_eyed_noise(simulated):
    studies = [simulated(0, seed, 30, eyes=2, patients=200) for seed in range(3)]
    areas = np.concatenate([study.run(comparison).fold_auc for study in studies])
    assert areas.mean(axis=0) == approx(0.5, abs=0.07)


def test_the_margin_is_the_plain_t_interval_widened_for_overlap():
    values = np.random.default_rng(0).normal(size=10)
    plain = np.ptp(stats.ttest_1samp(values, 0).confidence_interval()) / 2
    assert margin(values, Design(5, 2, 100, 100, False, None)) == approx(plain * np.sqrt(3.5))


def test_leaving_one_patient_out_leaves_out_both_eyes(simulated):
    from forestlab.forest.forest import Forest

    study = simulated(eyes=2, patients=20, trees=30)
    table, right = study.table, []
    for train, test in LeaveOneGroupOut().split(table.X, groups=table.groups):
        forest = Forest.grow(study.model.training(train), study.settings)
        right += [*(forest.predict_proba(table.X[test]).argmax(axis=1) == table.y[test])]
    assert study.run(leave_one_out).accuracy.value == approx(np.mean(right))


def test_leaving_one_out_does_not_punish_a_forest_of_roots(simulated):
    roots = simulated(trees=5).with_settings(ccp_alpha=1.0)
    assert roots.run(leave_one_out).accuracy.value == 0.5


def test_a_large_table_is_sampled_or_refused_and_says_so(simulated):
    study = simulated(patients=20_000, features=5, positives=0.01, trees=500)
    folds = plan(study.model, 1e6, most_rows=5000)
    assert study.table.y[folds.rows].sum() == 50 and "a sample of 5,000" in folds.design.text
    with pytest.raises(InputError, match="20,000 large refits"):
        study.run(leave_one_out)


def test_the_search_never_sees_the_patients_that_score_it(simulated, monkeypatch):
    study, seen, search = simulated(eyes=2, patients=30, trees=10), [], tuned.search

    def watched(training, *rest):
        seen.append(frozenset(training.X[:, 0].tolist()))
        return search(training, *rest)

    monkeypatch.setattr(tuned, "search", watched)
    result, table = study.tuned(), study.table
    folds = patient_folds(table.y, table.groups, result.design.folds, result.design.repeats)
    assert set(seen) == {frozenset(np.float32(table.X[train, 0]).tolist()) for train, _ in folds}
    assert result.auc.low < result.auc.value == approx(result.fold_auc.mean())
    assert study.with_settings(max_features=2, ccp_alpha=0.1).tuned() is result


def test_tuning_on_noise_scores_a_half_though_it_promises_more():
    nested, promised = tuned_aucs(Population(0, features=6), 30, seed=1, n_estimators=15)
    assert nested == approx(0.5, abs=0.03) and promised > nested + 0.02


def test_features_picked_from_noise_score_a_half(simulated):
    areas = [simulated(0, seed, 40, features=500).run(few_features).auc for seed in range(5)]
    assert np.mean(areas, axis=0) == approx(0.5, abs=0.08)


def test_a_few_features_carry_a_sparse_signal(simulated):
    assert 2 <= simulated(1.5, trees=60).run(few_features).enough <= 6


def test_the_learning_curve_rises_until_the_task_is_learned(simulated):
    hard = [simulated(0.8, seed, trees=60).run(learning_curve) for seed in range(3)]
    assert hard[0].sizes == (12, 24, 46, 69, 91)
    assert np.mean([curve.auc[-1] - curve.auc[0] for curve in hard]) > 0.1
    assert all(curve.sentence.startswith("More patients") for curve in hard)
    assert "little sign" in simulated(5, trees=60).run(learning_curve).sentence


def test_a_share_of_the_patients_keeps_them_whole_and_every_class():
    groups = np.repeat(np.arange(21), 2)
    y = (groups == 20).astype(int)
    few, more = (some_patients(y, groups, share) for share in (0.25, 0.5))
    assert np.bincount(y[few]).tolist() == [10, 2] and set(few) < set(more)
    assert (groups[few][::2] == groups[few][1::2]).all()
