"""The OOB AUC where cases and non-cases share their leaves."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from benchmarks.simulated import Population, table_of
from forestlab.analysis.pairs import BY_PAIRS
from forestlab.analysis.performance import performance
from forestlab.export.report.methods import methods_paragraph
from forestlab.study import Study
from tests.forest import oracles


@pytest.mark.parametrize("patients", [114, 400])
def test_a_forest_of_one_sign_has_the_auc_of_that_sign(simulated, patients):
    study = simulated(1.2, trees=300, patients=patients, features=1, yes_no=True)
    table, result = study.table, study.performance()
    sign = roc_auc_score(table.y, table.X[:, 0])
    assert roc_auc_score(table.y, study.forest.oob.proba[:, 1]) < sign - 0.05
    assert [result.auc.value, study.oob().auc, result.roc().curves[0].area] == approx([sign] * 3)
    assert BY_PAIRS in result.notes and "saw neither" in methods_paragraph(study)


def test_it_is_the_share_of_pairs_that_their_common_trees_rank_rightly(simulated):
    study = simulated(1, trees=150, patients=40, features=2, yes_no=True)
    forest, X, y = study.forest, study.table.X, study.table.y
    votes = np.array([oracles.tree_votes(forest, tree, X, y)[:, 1] for tree in range(150)])
    unseen = np.array([forest.draws(tree) == 0 for tree in range(150)])
    leads = [
        (votes[:, case] - votes[:, other])[unseen[:, case] & unseen[:, other]].sum()
        for case in np.flatnonzero(y)
        for other in np.flatnonzero(y == 0)
    ]
    assert study.performance().auc.value == approx((np.sign(leads).mean() + 1) / 2)


def test_patients_means_and_parts_are_compared_by_pairs_too(simulated):
    study = simulated(1.2, trees=300, eyes=2, features=1, yes_no=True)
    table, scores = study.table, study.performance().scores
    means = table.X[:, 0].reshape(-1, 2).mean(axis=1)
    by_patient = study.run(performance, 0.5, True).auc.value
    assert by_patient == approx(roc_auc_score(table.y[::2], means))
    one_eye = scores.part(np.arange(0, table.n_rows, 2)).aucs[0].value
    assert one_eye == approx(roc_auc_score(table.y[::2], table.X[::2, 0]))


def test_heavy_pruning_is_not_underrated():
    gaps = []
    for seed in range(12):
        random, population = np.random.default_rng(seed), Population(1, 300, features=1)
        study = Study(population.draw(random)).with_settings(n_estimators=200, ccp_alpha=0.04)
        new = population.draw(random, 4000)
        true = roc_auc_score(new.y, study.forest.predict_proba(new.X)[:, 1])
        gaps.append(study.oob().auc - true)
    assert abs(np.mean(gaps)) < 0.02  # its standard error is 0.008


def test_pure_leaves_leave_the_usual_auc(simulated):
    study = simulated(0)
    assert study.oob().auc == approx(roc_auc_score(study.table.y, study.forest.oob.proba[:, 1]))
    assert BY_PAIRS not in study.performance().notes


def test_intervals_hold_the_truth_for_a_leaf_right_at_the_threshold():
    """Half the patients are sure cases; in the other half, a coin decides."""
    sign = np.arange(400) < 200
    y = np.where(sign, 1, np.arange(400) % 2)
    result = Study(table_of(1.0 * sign[:, None], y, np.arange(400))).performance()
    assert result.accuracy.value < 0.68
    assert result.accuracy.low < 0.75 < result.accuracy.high
