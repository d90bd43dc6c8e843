from itertools import permutations

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from forestlab.errors import InputError
from forestlab.forest.bridge import to_sklearn
from tests.forest import oracles

X, Y, GROUPS, LEVELS = oracles.mixed_table()


def grow(**settings):
    return oracles.grow(X, Y, GROUPS, LEVELS, **settings)


def test_pruning_agrees_with_scikit_learn_on_the_same_tree():
    forest = grow(n_estimators=6)
    for index, theirs in enumerate(to_sklearn(forest)[0].estimators_):
        grown, collapse = theirs.tree_, forest.tree(index).collapse
        alphas = np.unique(collapse.round(11))
        for alpha in (alphas[:-1] + alphas[1:]) / 2:
            theirs.tree_, theirs.ccp_alpha = grown, alpha
            theirs._prune_tree()
            assert forest.view(ccp_alpha=alpha).leaf_counts[index] == theirs.get_n_leaves()


@pytest.mark.parametrize("alpha", [0.004, 0.01, 0.03, 0.4])
def test_a_single_tree_is_scikit_learns(alpha):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(600, 3))
    y = (values[:, 0] + values[:, 1] ** 2 + rng.normal(size=600) > 1).astype(int)
    rules = {"ccp_alpha": alpha, "min_samples_leaf": 15}
    ours = oracles.grow(values, y, bootstrap=False, n_estimators=1, max_features=None, **rules)
    theirs = DecisionTreeClassifier(random_state=0, **rules).fit(values, y)
    new = rng.normal(size=(500, 3))
    np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-12)
    gains = theirs.tree_.compute_feature_importances(normalize=False)
    np.testing.assert_allclose(ours.gini_importance, gains, atol=1e-12)


@pytest.mark.parametrize("count", [1, 13, 45])
@pytest.mark.parametrize("alpha", [0, 0.02, 1])
def test_a_view_equals_a_fresh_fit(count, alpha):
    viewed = grow(n_estimators=30, ccp_alpha=0.05).view(n_estimators=count, ccp_alpha=alpha)
    assert_same(viewed, grow(n_estimators=count, ccp_alpha=alpha))


def test_threads_do_not_change_the_result():
    values, y, groups, levels = oracles.mixed_table(3000)
    assert_same(
        *(oracles.grow(values, y, groups, levels, n_jobs=n, n_estimators=40) for n in (1, 5))
    )


def assert_same(first, second):
    np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(X))
    np.testing.assert_array_equal(first.oob.proba, second.oob.proba)
    np.testing.assert_array_equal(first.oob.wrong, second.oob.wrong)
    np.testing.assert_array_equal(first.gini_importance, second.gini_importance)
    np.testing.assert_array_equal(first.permutation_losses(), second.permutation_losses())


def test_the_seed_changes_the_forest():
    first, second = (grow(n_estimators=3, random_state=seed) for seed in (0, 1))
    bags = {forest.draws(index).tobytes() for forest in (first, second) for index in range(3)}
    assert len(bags) == 6


def test_a_smaller_view_regrows_nothing():
    forest = grow(n_estimators=20)
    assert np.shares_memory(forest.view(n_estimators=5).trees.nodes, forest.trees.nodes)


def test_a_view_cannot_change_growth():
    with pytest.raises(InputError, match="only n_estimators"):
        grow(n_estimators=2).view(max_depth=2)


@pytest.mark.parametrize("voting", ["soft", "hard"])
@pytest.mark.parametrize("alpha", [0, 0.02])
def test_probabilities_and_oob_curves_agree_with_numpy(voting, alpha):
    forest = grow(n_estimators=12, voting=voting, ccp_alpha=alpha)
    votes = np.array([oracles.tree_votes(forest, index, X, Y) for index in range(12)])
    unseen = np.array([forest.draws(index) == 0 for index in range(12)])
    np.testing.assert_allclose(forest.predict_proba(X), votes.mean(axis=0), atol=1e-12)
    for count in range(1, 13):
        voters = unseen[:count].sum(axis=0)
        sums = (votes * unseen[:, :, None])[:count].sum(axis=0)
        scored, wrong = voters > 0, sums.round(9).argmax(axis=1) != Y
        assert forest.oob.scored[count - 1].tolist() == np.bincount(Y, scored).tolist()
        assert forest.oob.wrong[count - 1].tolist() == np.bincount(Y, scored & wrong).tolist()
        oob = forest.view(n_estimators=count).oob
        assert np.isnan(oob.proba[~scored]).all()
        np.testing.assert_allclose(oob.proba[scored], sums[scored] / voters[scored, None])
        assert oob.error == pytest.approx(wrong[scored].mean())


@pytest.mark.parametrize("sets", [[0, 1, 2, 3, 4], [0, 0, 1, 0, 2]])
@pytest.mark.parametrize("alpha", [0, 0.02])
def test_each_permutation_loss_is_that_of_a_real_permutation(sets, alpha):
    """With five unseen rows a tree, all 120 permutations can be tried."""
    values, y = X[:16], Y[:16]
    forest = oracles.grow(values, y, levels=LEVELS, n_estimators=60, ccp_alpha=alpha)
    losses, checked = forest.permutation_losses(sets), []
    for index in range(60):
        unseen, votes = np.flatnonzero(forest.draws(index) == 0), forest.tree(index).votes
        if len(unseen) != 5:
            continue
        rows, donors = np.tile(unseen, 120), np.concatenate(list(permutations(unseen)))
        for number in range(max(sets) + 1):
            shuffled = np.where(np.array(sets) == number, values[donors], values[rows])
            kept = votes[forest.leaves(shuffled, index)[:, 0], y[rows]].reshape(120, 5).mean(axis=1)
            assert np.abs(kept[0] - kept - losses[index, number]).min() < 1e-12
            checked.append(losses[index, number])
    assert np.count_nonzero(checked) > 5


def test_mean_permutation_importance_agrees_with_numpy():
    forest, rng = grow(n_estimators=400), np.random.default_rng(0)
    expected = np.zeros((400, 5))
    for index in range(400):
        unseen, votes = forest.draws(index) == 0, forest.tree(index).votes
        copies = np.tile(X[unseen], (6, 1, 1))
        for feature in range(5):
            copies[feature, :, feature] = rng.permutation(copies[feature, :, feature])
        leaves = forest.leaves(copies.reshape(-1, 5), index).reshape(6, -1)
        kept = votes[leaves, Y[unseen]].mean(axis=1)
        expected[index] = kept[5] - kept[:5]
    np.testing.assert_allclose(forest.permutation_losses().mean(0), expected.mean(0), atol=0.01)
    assert expected.mean(axis=0).max() > 0.05  # well above the tolerance


@pytest.mark.parametrize("alpha", [0, 0.02])
@pytest.mark.parametrize("twist", ["none", "gap", "turn", "level"])
def test_a_grid_gets_the_votes_that_its_rows_get_one_by_one(alpha, twist):
    forest = grow(n_estimators=20, ccp_alpha=alpha)
    across, up = (axis.ravel() for axis in np.meshgrid(np.linspace(-3, 5, 300), np.arange(-2, 4)))
    grid = np.column_stack([across, up - across / 4, across * np.nan, up % 6, up * 0])
    if twist == "gap":
        grid[100:140, 0] = np.nan
    if twist == "turn":
        grid[:, 1] = np.abs(across - 1)
    if twist == "level":
        grid[:, 3] = np.arange(len(grid)) // 140 % 6
    leaves = forest.leaves(grid)
    expected = np.mean([forest.tree(index).votes[leaves[:, index]] for index in range(20)], axis=0)
    np.testing.assert_array_equal(forest.predict_proba(grid), expected)


@pytest.mark.parametrize("n_levels", [3, 31, 32, 40])
@pytest.mark.parametrize("n_rows", [1, 63, 700])
def test_a_block_gets_the_votes_that_its_rows_get_one_by_one(n_levels, n_rows):
    rng = np.random.default_rng(n_levels)

    def rows(count, levels):
        values = np.column_stack([rng.normal(size=(count, 2)), rng.integers(levels, size=count)])
        return np.where(rng.random(values.shape) < 0.1, np.nan, values)

    known = rows(400, n_levels)
    y = (np.nansum(known, axis=1) + rng.random(400)).astype(int) % 3
    forest = oracles.grow(known, y, levels=[0, 0, n_levels], n_estimators=10, max_depth=7)
    new = rows(n_rows, n_levels + 2)  # two levels that no tree has seen
    leaves = forest.leaves(new)
    expected = np.mean([forest.tree(index).votes[leaves[:, index]] for index in range(10)], axis=0)
    np.testing.assert_array_equal(forest.predict_proba(new), expected)
