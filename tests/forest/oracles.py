"""Slow, plain NumPy versions of what the kernels compute."""

import numpy as np

from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training, code_columns


def grow(X, y, groups=None, levels=None, bootstrap=True, n_jobs=-1, **settings):
    X, y = np.asarray(X, np.float32), np.asarray(y)
    columns = code_columns(X, np.zeros(X.shape[1], int) if levels is None else levels)
    training = Training.of(columns, y, y.max() + 1, groups)
    return Forest.grow(training, Settings(**settings), n_jobs, bootstrap)


def mixed_table(rows=150, classes=3, seed=0):
    """Three numbers and two categories, with missing cells and up to three rows a patient."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    X = rng.normal(size=(rows, 5)) + y[:, None] * [1, 0.5, 0, 0, 0]
    X[:, 3] = (y + rng.integers(3, size=rows)) % 6
    X[:, 4] = rng.integers(40, size=rows)
    X[rng.random(X.shape) < 0.1] = np.nan
    groups = np.repeat(np.arange(rows), rng.integers(1, 4, size=rows))[:rows]
    return X.astype(np.float32), y, groups, [0, 0, 0, 6, 40]


def as_seen_by(tree, X):
    """X with each level replaced by its rank in this tree."""
    seen = np.array(X, np.float32).astype(float)
    for feature in range(seen.shape[1]):
        ranks = tree.ranks(feature)
        if len(ranks):
            seen[:, feature] = [np.nan if np.isnan(v) else ranks[int(v)] for v in seen[:, feature]]
    return seen


def goes_right(tree, node, seen):
    values = seen[:, tree.feature[node]]
    return np.where(np.isnan(values), tree.missing_right[node], values > tree.threshold[node])


def rows_by_node(tree, X):
    """For each node that alpha keeps, which rows reach it."""
    seen = as_seen_by(tree, X)
    reached = {0: np.ones(len(X), bool)}
    for node in np.flatnonzero(tree.is_split):
        right = goes_right(tree, node, seen)
        reached[tree.left[node]] = reached[node] & ~right
        reached[tree.left[node] + 1] = reached[node] & right
    return reached


def class_weights_by_row(forest, index, y):
    """(rows, classes): each row's weight in the bag, under its class."""
    draws = np.eye(y.max() + 1)[y] * forest.draws(index)[:, None]
    totals = np.bincount(y).astype(float)
    if forest.settings.balance_classes:
        totals = (totals > 0) * len(y) / np.count_nonzero(totals)
    return draws * totals / np.maximum(draws.sum(axis=0), 1)


def tree_votes(forest, index, X, y):
    """Each training row's vote from one tree, with leaf shares recounted from the bag."""
    tree, weights = forest.tree(index), class_weights_by_row(forest, index, y)
    votes = np.full(weights.shape, np.nan)
    for node, rows in rows_by_node(tree, X).items():
        if not tree.is_split[node]:
            shares = weights[rows].sum(axis=0) / weights[rows].sum()
            if forest.settings.voting == "hard":
                shares = np.eye(len(shares))[shares.round(10).argmax()]
            votes[rows] = shares
    return votes


def risk(weights):
    """Gini impurity times weight."""
    totals = weights.sum(axis=0)
    return totals.sum() - (totals**2).sum() / totals.sum()


def best_decrease(seen, weights, min_leaf):
    """Over every feature, threshold and side for the missing; None if no cut is allowed."""
    best = None
    for values in seen.T:
        missing = np.isnan(values)
        for threshold in np.unique(values[~missing]):
            for left in (values <= threshold, (values <= threshold) | missing):
                if min(left.sum(), (~left).sum()) >= min_leaf:
                    decrease = risk(weights) - risk(weights[left]) - risk(weights[~left])
                    best = decrease if best is None else max(best, decrease)
    return best
