import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, sem, spearmanr
from scipy.stats.contingency import association
from sklearn.inspection import partial_dependence

from forestlab import plot
from forestlab.analysis.correlated import associations, group_importance
from forestlab.analysis.dependence import dependence
from forestlab.analysis.importance import importance, permutation_importance
from forestlab.forest.bridge import to_sklearn


def test_gini_is_scikit_learn_s_decrease_with_the_top_at_100(model_of, shifted):
    model = model_of(*shifted(), ccp_alpha=0.01)
    trees = to_sklearn(model.forest)[0].estimators_
    gains = sum(tree.tree_.compute_feature_importances(normalize=False) for tree in trees)
    result = importance(model)
    assert result.gini == pytest.approx(100 * gains / gains.max())
    assert result.gini.max() == 100


def shuffled_by_hand(model, sets):
    """(trees, sets): the accuracy that each tree loses on its unseen rows."""
    X, y, random = model.table.X, model.table.y, np.random.default_rng(1)
    losses = np.zeros((model.forest.n_trees, len(sets)))
    for index, tree in enumerate(to_sklearn(model.forest)[0].estimators_):
        unseen = model.forest.draws(index) == 0
        right = np.mean(tree.predict(X[unseen]) == y[unseen])
        for number, features in enumerate(map(list, sets)):
            shuffled = X[unseen]
            shuffled[:, features] = random.permutation(shuffled[:, features])
            losses[index, number] = right - np.mean(tree.predict(shuffled) == y[unseen])
    return losses


def test_permutation_agrees_with_shuffling_by_hand(model_of, shifted):
    model = model_of(*shifted(columns=4), n_estimators=300)
    losses = shuffled_by_hand(model, [[0], [1], [2], [3]])
    result = importance(model)
    assert np.all(abs(result.permutation - losses.mean(axis=0)) < 1.5 * result.spread)
    assert result.spread == pytest.approx(2 * sem(losses), rel=0.2)
    assert result.spread == pytest.approx(2 * sem(model.forest.permutation_losses()))
    assert np.array_equal(result.permutation, permutation_importance(model.forest))


def test_a_yes_no_signal_comes_first_though_gini_puts_it_last(model_of, shifted):
    X, y = shifted(rows=400, columns=5, signal=0)
    X[:, 4] = y ^ (np.random.default_rng(1).random(400) < 0.35)
    result = importance(model_of(X, y, levels={4: 2}))
    assert result.order[0] == result.gini.argmin() == 4
    assert result.to_frame()["feature"][0] == "x4"
    bars = plot(result, most=1).data[1]
    assert list(bars.x) == [result.gini[4], 100]


def test_trees_with_no_unseen_rows_are_left_out(model_of):
    assert permutation_importance(model_of([[0], [1]], [0, 1]).forest).tolist() == [0]
    forest = model_of([[0], [1], [2]], [0, 1, 1]).forest
    losses = forest.permutation_losses()
    assert np.isnan(losses).any()
    assert permutation_importance(forest) == pytest.approx(np.nanmean(losses))


def test_associations_are_spearman_s_rho_the_correlation_ratio_and_cramer_s_v():
    X = np.random.default_rng(0).normal(size=(200, 5)).cumsum(axis=1)
    X[:, 1] = -np.exp(X[:, 1])
    X[:, 2], X[:, 3], X[:, 4] = np.digitize(X[:, 2], [-1, 1]), np.digitize(X[:, 3], [-1, 0, 1]), 7
    found = associations(X, np.array([0, 0, 3, 4, 0]))
    ranks = pd.Series(rankdata(X[:, 0]))
    assert found[0, 1] == pytest.approx(abs(spearmanr(X[:, 0], X[:, 1]).statistic))
    assert found[0, 2] == pytest.approx(
        ranks.groupby(X[:, 2]).transform("mean").std() / ranks.std()
    )
    assert found[2, 3] == pytest.approx(association(pd.crosstab(X[:, 2], X[:, 3]).to_numpy()))
    assert not found[4].any()


def test_copies_hide_each_other_until_shuffled_together(model_of, shifted):
    X, y = shifted(rows=300, columns=3, shift=2)
    copies = X[:, [0]] * [1, -1, 2, 3, -5] + np.random.default_rng(1).normal(0, 0.05, (300, 5))
    model = model_of(np.hstack([X, copies]), y, n_estimators=300)
    result = group_importance(model)
    top = result.together.order[0]
    assert sorted(map(sorted, result.members)) == [[0, 3, 4, 5, 6, 7], [1], [2]]
    assert result.alone.order[0] == 1
    assert len(result.members[top]) == 6
    expected = shuffled_by_hand(model, result.members).mean(axis=0)
    assert np.all(abs(result.together.permutation - expected) < 1.5 * result.together.spread)
    assert result.together.gini[top] == 100


@pytest.mark.parametrize("settings", [{}, {"voting": "hard", "ccp_alpha": 0.02}])
def test_dependence_equals_scikit_learn_s(model_of, shifted, settings):
    X, y = shifted(rows=60, columns=3)
    y[::5], X[::7, 0], X[::4, 1] = 2, np.nan, np.nan
    model = model_of(X, y, n_estimators=15, **settings)
    result = dependence(model, 0)
    expected = partial_dependence(
        to_sklearn(model.forest)[0], X, [0], custom_values={0: result.grid}, kind="both"
    )
    assert result.mean == pytest.approx(expected["average"].T)
    assert result.curves == pytest.approx(expected["individual"].transpose(1, 2, 0))
    assert result.by_class[:, 2] == pytest.approx(pd.Series(X[:, 0]).groupby(y).median().to_numpy())
    assert result.missing_rows == 9
    average = result.to_frame().query("series == 'average'")
    assert average["p(c2)"].to_numpy() == pytest.approx(expected["average"][2])


@pytest.mark.parametrize(("levels", "names"), [(3, ["l0", "l1", "l2"]), (0, ["0", "1", "2"])])
def test_a_category_or_a_grade_is_tried_and_counted_value_by_value(
    model_of, shifted, levels, names
):
    X, y = shifted(rows=90, columns=2)
    X[:, 0] = np.digitize(X[:, 0], [0, 1])
    model = model_of(X, y, levels={0: levels}, n_estimators=15)
    result, (forest, columns) = dependence(model, 0), to_sklearn(model.forest)
    for level in range(3):
        changed = np.column_stack([np.full(90, level), X[:, 1]])
        assert result.mean[level] == pytest.approx(forest.predict_proba(columns(changed)).mean(0))
    assert result.grid_names == names
    assert np.array_equal(result.by_class, pd.crosstab(y, X[:, 0]))


def test_dependence_is_bounded_and_reaches_a_rare_value(model_of, shifted):
    X, y = shifted(rows=5000, columns=2)
    X[40:, 0] = 0
    result = dependence(model_of(X, y, n_estimators=5), 0)
    assert result.grid.max() == X[:, 0].max()
    assert sum(len(trace.x) for trace in plot(result).data if trace.x is not None) < 2500


def test_a_ranking_of_noise_says_that_it_may_be(model_of, shifted):
    noise = [importance(model_of(*shifted(signal=0, seed=seed))) for seed in range(40)]
    assert sum(result.may_be_noise for result in noise) >= 38
    assert "may be noise" not in importance(model_of(*shifted())).sentence


def test_of_many_classes_dependence_opens_on_the_one_that_the_feature_marks(model_of, shifted):
    X, y = shifted(signal=0)[0], np.arange(160) % 4
    X[:, 0] += 4 * (y == 3)
    result = dependence(model_of(X, y), 0)
    assert result.main_class == 3
    assert "c3" in result.sentence
