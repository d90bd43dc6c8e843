import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.forest import oracles

BIG = float(np.finfo(np.float32).max)
TINY = 2.0**-149
AWKWARD = [np.nan, 0.0, -0.0, 1.0, 1 + 2**-23, 1 + 2**-22, -1.0, BIG, -BIG, TINY, -TINY]


def assert_every_split_is_best(forest, X, y):
    for index in range(forest.n_trees):
        tree, weights = forest.tree(index), oracles.class_weights_by_row(forest, index, y)
        seen, in_bag = oracles.as_seen_by(tree, X), forest.draws(index) > 0
        reached = {node: rows & in_bag for node, rows in oracles.rows_by_node(tree, X).items()}
        for node, rows in reached.items():
            here = weights[rows]
            np.testing.assert_allclose(tree.shares[node], here.sum(0) / here.sum(), atol=1e-12)
            if len(set(y[rows])) == 1:
                assert not tree.is_split[node]
                continue
            best = oracles.best_decrease(seen[rows], here, forest.settings.min_samples_leaf)
            assert tree.is_split[node] == (best is not None)
            if best is not None:
                sides = [reached[tree.left[node] + side] for side in (0, 1)]
                made = oracles.risk(here) - sum(oracles.risk(weights[side]) for side in sides)
                assert made == pytest.approx(best, abs=1e-9)
                assert tree.gain[node] * weights.sum() == pytest.approx(best, abs=1e-8)
                assert min(side.sum() for side in sides) >= forest.settings.min_samples_leaf


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 30))
    cells = st.sampled_from(AWKWARD) | st.floats(width=32, allow_infinity=False)
    X = draw(arrays(np.float32, (rows, draw(st.integers(1, 3))), elements=cells))
    y = draw(arrays(int, rows, elements=st.integers(0, 3), fill=st.nothing()))
    return X, y, draw(arrays(int, rows, elements=st.integers(0, 12), fill=st.nothing()))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(tables(), st.integers(1, 3), st.booleans())
def test_every_split_is_the_best_by_brute_force(table, min_leaf, balance):
    X, y, groups = table
    rules = {"min_samples_leaf": min_leaf, "balance_classes": balance}
    forest = oracles.grow(X, y, groups, n_estimators=2, max_features=None, **rules)
    assert_every_split_is_best(forest, X, y)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("min_leaf", [1, 7])
def test_large_nodes_with_ties_categories_and_gaps(classes, min_leaf):
    X, y, groups, levels = oracles.mixed_table(400, classes)
    X[:, 1] = (X[:, 1] * 30).round()
    X[:, 2] = X[:, 2].round()
    rules = {"min_samples_leaf": min_leaf, "max_features": None}
    forest = oracles.grow(X, y, groups, levels, n_estimators=1, **rules)
    assert_every_split_is_best(forest, X, y)


def test_small_nodes_of_a_long_table():
    """A few hundred rows whose ranks are spread over 200,000."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200_000, 2)).astype(np.float32), np.zeros(200_000, int)
    few = np.argsort(X[:, 0])[:300]
    y[few] = rng.integers(1, 3, size=300)
    tree = oracles.grow(X, y, bootstrap=False, n_estimators=1, max_features=None).tree(0)
    reached, weights = oracles.rows_by_node(tree, X[few]), np.eye(3)[y[few]]
    assert tree.draws[1].sum() == 300
    for node in np.flatnonzero(tree.is_split)[1:]:
        best = oracles.best_decrease(X[few][reached[node]], weights[reached[node]], 1)
        assert tree.gain[node] * len(y) == pytest.approx(best, abs=1e-8)


def stump(values, y, **options):
    column = np.array(values)[:, None]
    return oracles.grow(column, y, bootstrap=False, n_estimators=1, max_depth=1, **options)


def test_threshold_is_midway_between_the_nodes_own_values():
    X, y, groups, levels = oracles.mixed_table()
    forest = oracles.grow(X, y, groups, levels, n_estimators=1)
    tree = forest.tree(0)
    seen, reached = oracles.as_seen_by(tree, X), oracles.rows_by_node(tree, X)
    for node in np.flatnonzero(tree.is_split & np.isfinite(tree.threshold)):
        values = seen[reached[node] & (forest.draws(0) > 0), tree.feature[node]]
        cut = tree.threshold[node]
        middle = (values[values <= cut].max() + values[values > cut].min()) / 2
        assert cut == pytest.approx(middle, rel=2e-7)


@pytest.mark.parametrize(("y", "larger"), [([0, 0, 0, 1], 0), ([0, 1, 1, 1], 1)])
def test_missing_values_never_met_go_to_the_larger_child(y, larger):
    assert stump([1, 2, 3, 4], y).predict_proba([[np.nan]])[0, larger] == 1


@pytest.mark.parametrize("label", [0, 1])
def test_missing_values_go_where_they_belong(label):
    forest = stump([1, 2, 3, 4, np.nan], [0, 0, 1, 1, label])
    assert forest.predict_proba([[np.nan]])[0, label] == 1


def test_a_level_the_tree_never_saw_counts_as_missing():
    forest = stump([0, 0, 0, 2, np.nan], [0, 0, 0, 1, 1], levels=[3])
    assert forest.predict_proba([[1], [np.nan], [7], [-1], [0]])[:, 1].tolist() == [1, 1, 1, 1, 0]


def test_a_constant_feature_does_not_use_up_a_draw():
    rng = np.random.default_rng(0)
    X, y = np.zeros((60, 40)), np.arange(60) % 2
    X[:, 7], X[:, 30] = y, rng.normal(size=60)
    forest = oracles.grow(X, y, n_estimators=30, max_features=2)
    assert {forest.tree(index).feature[0] for index in range(30)} == {7}


def test_features_are_drawn_evenly():
    rng = np.random.default_rng(0)
    forest = oracles.grow(rng.normal(size=(20, 5)), np.arange(20) % 2, max_features=1)
    roots = np.bincount([forest.tree(index).feature[0] for index in range(500)])
    assert roots.min() > 70
    assert roots.max() < 130


def test_max_depth():
    X, y, _, levels = oracles.mixed_table()
    assert oracles.grow(X, y, levels=levels, n_estimators=1, max_depth=3).tree(0).depth.max() == 3


@pytest.mark.parametrize("classes", [2, 4])
def test_levels_follow_the_first_principal_component_of_the_bags_class_shares(classes):
    X, y, groups, _ = oracles.mixed_table(400, classes)
    column = X[:, 4]
    forest = oracles.grow(column[:, None], y, groups, [40], n_estimators=5)
    for index in range(5):
        weights = oracles.class_weights_by_row(forest, index, y)
        totals = np.array([weights[column == level].sum(axis=0) for level in range(40)])
        in_bag, ranks = totals.sum(axis=1) > 0, forest.tree(index).ranks(0)
        sizes = totals[in_bag].sum(axis=1)
        shares = totals[in_bag] / sizes[:, None]
        axis = np.linalg.eigh(np.cov(shares.T, aweights=sizes))[1][:, -1]
        steps = np.diff((shares @ axis)[np.argsort(ranks[in_bag])])
        assert np.array_equal(np.isnan(ranks), ~in_bag)
        assert (steps > -1e-4).all() or (steps < 1e-4).all()
