"""Bags, and the traps in which a plain forest scores noise far from one half."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from forestlab.analysis.scoring import auc
from forestlab.forest.training import patient_classes
from tests.forest import oracles


def noise(kind, rng, patients=80):
    rows_each = rng.integers(1, 7, patients) if kind == "unequal rows" else np.full(patients, 2)
    groups = np.repeat(np.arange(patients), rows_each)
    y = rng.permutation(np.arange(patients) % 2)[groups]
    if kind == "eyes differ":
        y = rng.integers(2, size=len(groups))
    X = rng.normal(size=(patients, 6))[groups] + 0.2 * rng.normal(size=(len(groups), 6))
    if kind == "many levels":
        X[:, :3] = rng.integers(30, size=(len(groups), 3))
        return X, y, groups, [30, 30, 30, 0, 0, 0]
    return X, y, groups, None


@pytest.mark.parametrize("kind", ["two eyes", "unequal rows", "eyes differ", "many levels"])
@pytest.mark.parametrize("alpha", [0, 0.04, 1])
def test_noise_scores_one_half(kind, alpha):
    rng, scores = np.random.default_rng(0), []
    for _ in range(40):
        X, y, groups, levels = noise(kind, rng)
        forest = oracles.grow(X, y, groups, levels, n_estimators=100, ccp_alpha=alpha)
        scores.append(roc_auc_score(y, forest.oob.proba[:, 1]))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.04)
    if alpha == 1:
        assert set(scores) == {0.5}


def test_two_eyed_noise_flatters_a_forest_that_is_not_told_the_patients():
    X, y, _, _ = noise("two eyes", np.random.default_rng(0))
    assert auc(y, oracles.grow(X, y).oob.proba) > 0.8


@pytest.mark.parametrize("balance", [False, True])
def test_bags_draw_whole_patients_within_each_class(balance):
    X, y, groups, levels = oracles.mixed_table()
    forest = oracles.grow(X, y, groups, levels, n_estimators=200, balance_classes=balance)
    strata, first_rows = patient_classes(y, groups), np.unique(groups, return_index=True)[1]
    totals = np.full(3, len(y) / 3) if balance else np.bincount(y)
    for index in range(200):
        draws, tree = forest.draws(index), forest.tree(index)
        assert np.array_equal(draws, draws[first_rows][groups])
        assert np.array_equal(np.bincount(strata, draws[first_rows]), np.bincount(strata))
        np.testing.assert_allclose(tree.draws[0] * tree.class_weights, totals)
    assert forest.oob.voters.mean() / 200 == pytest.approx(0.36, abs=0.02)
    assert forest.oob.voters.min() > 40


def test_a_patient_belongs_to_their_commonest_class_and_a_tie_to_the_rarer():
    y, groups = np.array([0, 0, 1, 0, 1, 0, 0]), np.array([0, 0, 0, 1, 1, 2, 2])
    assert patient_classes(y, groups).tolist() == [0, 1, 0]
    assert patient_classes(1 - y, groups).tolist() == [1, 0, 1]


def test_permutation_importance_finds_a_yes_no_signal_that_gini_buries():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 5)), rng.integers(2, size=600)
    X[:, 0] = y ^ (rng.random(600) < 0.35)
    forest = oracles.grow(X, y)
    assert forest.gini_importance.argmin() == 0
    assert forest.permutation_losses().mean(axis=0).argmax() == 0


@pytest.mark.parametrize("classes", [2, 4])
def test_auc_is_scikit_learns_on_the_scored_rows(classes):
    X, y, groups, levels = oracles.mixed_table(classes=classes)
    oob = oracles.grow(X, y, groups, levels, n_estimators=4).oob
    scored = oob.is_scored
    proba = oob.proba[scored, 1] if classes == 2 else oob.proba[scored]
    assert not scored.all()
    assert auc(y, oob.proba) == pytest.approx(roc_auc_score(y[scored], proba, multi_class="ovr"))
