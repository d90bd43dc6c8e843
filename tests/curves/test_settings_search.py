import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from forestlab.analysis import effort
from forestlab.analysis.tuning import as_good_as_best, feature_counts, known_tuning, search, tuning
from forestlab.forest.forest import Forest


def test_every_cell_is_a_fresh_fit(model_of, shifted):
    X, y = shifted(columns=3)
    model = model_of(X, y, n_estimators=40, min_samples_leaf=2, random_state=5)
    for cell in tuning(model).to_frame().to_dict("records"):
        changes = {"max_features": cell["max features"], "ccp_alpha": cell["pruning alpha"]}
        fresh = Forest.grow(model.training(), model.settings.changed(**changes)).oob
        assert cell["OOB error"] == np.mean(fresh.predicted != y)
        assert cell["OOB AUC"] == pytest.approx(roc_auc_score(y, fresh.proba[:, 1]))


def test_the_suggestion_is_the_smallest_forest_within_noise(model_of, shifted):
    model = model_of(*shifted(), voting="hard", random_state=3)
    result = tuning(model)
    best = result.error.min()
    assert result.error[result.is_as_good].max() <= best + np.sqrt(best * (1 - best) / 160) + 1e-12
    assert result.leaves[result.choice] == result.leaves[result.is_as_good].min()
    assert result.leaves[result.choice] < result.leaves[:, 0].min()
    applied = model.with_settings(**vars(result.suggested))
    assert (applied.settings.voting, applied.settings.random_state) == ("hard", 3)
    assert applied.forest.oob.error == result.error[result.choice]
    assert known_tuning(applied) is result
    assert result.suggests(applied) and not result.suggests(model)


def test_a_rare_outcome_is_not_given_a_forest_of_bare_roots(model_of, shifted):
    result = tuning(model_of(*shifted(rows=600, positives=0.02, shift=1.5)))
    assert result.error[result.choice] < 0.03
    assert result.auc[result.choice] > 0.7


def test_equal_errors_are_told_apart_by_auc():
    error, area = np.array([[0.02, 0.02, 0.02, 0.2]]), np.array([[0.9, 0.88, 0.5, 0.99]])
    is_as_good = as_good_as_best(error, np.full((1, 4), 0.005), area, cases=20)
    assert is_as_good.tolist() == [[True, True, False, False]]


def test_the_search_sees_only_its_own_rows_whatever_the_threads(model_of, shifted):
    X, y = shifted()
    rows, other = np.arange(0, 160, 2), X.copy()
    other[1::2] = 99
    first, second = model_of(X, y), model_of(other, y, max_features=7, ccp_alpha=0.1)
    one = search(first.training(rows), first.settings, n_jobs=1)
    two = search(second.training(rows), second.settings, n_jobs=2)
    assert one.to_frame().equals(two.to_frame())
    assert one.suggested == two.suggested


def test_sliders_can_show_every_value_tried(model_of, shifted):
    assert all(float(f"{alpha:g}") == alpha for alpha in tuning(model_of(*shifted())).alphas)
    for features in (1, 2, 7, 8, 9, 30, 20_000):
        counts = feature_counts(features)
        assert {1, int(features**0.5), features} <= set(counts)
        assert len(counts) <= 7


def test_a_large_search_uses_fewer_trees_but_keeps_the_user_s(model_of, shifted, monkeypatch):
    monkeypatch.setattr(effort, "_ON_REQUEST", 1)
    result = tuning(model_of(*shifted(), n_estimators=500))
    assert (result.n_trees, result.suggested.n_estimators) == (50, 500)
