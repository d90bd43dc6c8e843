"""Choose a node's question, and divide its rows by it."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.gini import NO_SCORE, Cut, Totals, better_cut
from forestlab.forest.kernels.layout import Columns, Rules, Scratch, tag_of
from forestlab.forest.kernels.levels import rank_levels
from forestlab.forest.kernels.ordering import order_entries
from forestlab.forest.kernels.random import draw_below

Rows = NDArray[np.int64]

_NEARLY_ALL = 1 - 1e-12


@inlined
def _is_category(columns: Columns, feature: int) -> bool:
    return bool(columns.level_starts[feature + 1] > columns.level_starts[feature])


@inlined
def _load_keys(columns: Columns, feature: int, rows: Rows, scratch: Scratch) -> tuple[int, int]:
    """Fill scratch.keys for these rows, and return the lowest and highest."""
    column, keys = columns.keys[feature], scratch.keys
    for i in range(len(rows)):
        keys[i] = column[tag_of(rows[i])]
    if _is_category(columns, feature):
        level_keys = scratch.level_keys[columns.level_starts[feature] + feature :]
        for i in range(len(rows)):
            keys[i] = level_keys[keys[i]]
    low = high = keys[0]
    for i in range(len(rows)):
        low, high = min(low, keys[i]), max(high, keys[i])
    return int(np.int64(low)), int(np.int64(high))


@inlined
def choose_cut(
    columns: Columns,
    rules: Rules,
    bag: Rows,
    rows: Rows,
    node: Totals,
    n_constant: int,
    level_ranks: NDArray[np.float32],
    scratch: Scratch,
) -> tuple[int, Cut, int]:
    """The best feature and cut among a random few, and how many features are known constant."""
    features = scratch.features
    best_feature, best = 0, Cut(NO_SCORE, 0, 0, False, False)
    perfect = (node.weight * node.weight - node.squares) * _NEARLY_ALL
    tried = 0
    while tried < rules.max_features and n_constant + tried < len(features):
        seen = n_constant + tried
        drawn = seen + draw_below(scratch.random, len(features) - seen)
        feature = np.int64(features[drawn])
        features[drawn], features[seen] = features[seen], feature
        if _is_category(columns, feature) and not scratch.is_ranked[feature]:
            rank_levels(columns, feature, bag, node.class_weights, scratch, level_ranks)
            scratch.is_ranked[feature] = True
        low, high = _load_keys(columns, feature, rows, scratch)
        if low == high:
            features[seen], features[n_constant] = features[n_constant], feature
            n_constant += 1
            continue
        tried += 1
        size = order_entries(rows, low, high, node.mix, rules.min_samples_leaf == 1, scratch)
        missing_key = np.int64(columns.missing_key[feature])
        cut = better_cut(best, size, missing_key, rules.min_samples_leaf, node, scratch)
        if cut.score > best.score:
            best_feature, best = int(feature), cut
            if best.score >= perfect:
                break
    return best_feature, best, n_constant


@inlined
def _midpoint(low: float, high: float) -> np.float32:
    """The largest float32 not above the midpoint, which divides float32 values just as it does."""
    middle = (np.float64(low) + np.float64(high)) / 2
    rounded = np.float32(middle)
    return np.nextafter(rounded, np.float32(-np.inf)) if rounded > middle else rounded


@inlined
def divide(
    columns: Columns, feature: int, cut: Cut, rows: Rows, scratch: Scratch
) -> tuple[int, np.float32]:
    """Move the rows that go left to the front, in order. Return how many, and the threshold."""
    _load_keys(columns, feature, rows, scratch)
    missing_key, right_rows = np.int64(columns.missing_key[feature]), scratch.entries
    also_left = -1 if cut.missing_right else missing_key
    n_left, n_right = np.uint64(0), np.uint64(0)
    below = above = rows[0]
    for i in range(len(rows)):
        key, row = np.int64(scratch.keys[i]), rows[i]
        below = row if key == cut.last_left else below
        above = row if key == cut.first_right else above
        goes_left = np.uint64((key <= cut.last_left) | (key == also_left))
        rows[n_left] = right_rows[n_right] = row
        n_left += goes_left
        n_right += np.uint64(1) - goes_left
    for j in range(n_right):
        rows[n_left + j] = right_rows[j]

    if cut.first_right == missing_key:
        threshold = np.float32(np.inf)  # the question is only whether the value is missing
    elif _is_category(columns, feature):
        threshold = np.float32((cut.last_left + cut.first_right) / 2)
    else:
        threshold = _midpoint(columns.X[tag_of(below), feature], columns.X[tag_of(above), feature])
    return int(np.int64(n_left)), threshold
