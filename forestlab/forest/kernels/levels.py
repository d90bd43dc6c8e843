"""Order a category's levels by outcome, from one tree's bag alone."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.heap import EMPTY, merge, new_heap, without_top
from forestlab.forest.kernels.layout import Columns, Scratch, draws_of, label_of, tag_of

Floats = NDArray[np.float64]

_MAX_ITERATIONS = 200
_TOLERANCE = 1e-16  # on the squared change of a unit vector


@inlined
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@inlined
def _centre_shares(shares: Floats, level_weights: Floats, mean: Floats) -> None:
    """Turn class weights by level into class shares less the overall shares."""
    mean[:] = 0.0
    total = 0.0
    for level in range(len(shares)):
        level_weights[level] = 0.0
        for label in range(len(mean)):
            level_weights[level] += shares[level, label]
            mean[label] += shares[level, label]
        total += level_weights[level]
    for level in range(len(shares)):
        if level_weights[level] > 0:
            for label in range(len(mean)):
                shares[level, label] /= level_weights[level]
                shares[level, label] -= mean[label] / total


@inlined
def _first_component(shares: Floats, level_weights: Floats, axis: Floats, step: Floats) -> None:
    """Power iteration. With two classes the axis is the second class's share, found at once."""
    for label in range(len(axis)):
        axis[label] = np.sqrt(label + 2.0)  # uneven, so that no symmetric pattern is orthogonal
    for _ in range(_MAX_ITERATIONS):
        step[:] = 0.0
        for level in range(len(shares)):
            score = level_weights[level] * _dot(shares[level], axis)
            for label in range(len(axis)):
                step[label] += score * shares[level, label]
        length = np.sqrt(_dot(step, step))
        if length == 0:
            return
        change = 0.0
        for label in range(len(axis)):
            moved = step[label] / length - axis[label]
            change += moved * moved
            axis[label] = step[label] / length
        if change < _TOLERANCE:
            return


@inlined
def rank_levels(
    columns: Columns,
    feature: int,
    bag: NDArray[np.int64],
    class_weights: Floats,
    scratch: Scratch,
    level_ranks: NDArray[np.float32],
) -> None:
    """Rank the levels along the first principal component of their class shares."""
    start, n_levels = columns.level_starts[feature], np.int64(columns.missing_key[feature])
    shares, axis = scratch.level_shares[:n_levels], scratch.axes[0]
    shares[:] = 0.0
    for packed in bag:
        level, label = columns.keys[feature, tag_of(packed)], label_of(packed)
        if level < n_levels:
            shares[level, label] += draws_of(packed) * class_weights[label]
    _centre_shares(shares, scratch.level_weights, axis)
    _first_component(shares, scratch.level_weights, axis, scratch.axes[1])

    heap = np.int64(EMPTY)
    for level in range(n_levels):
        if scratch.level_weights[level] > 0:
            new_heap(scratch.heaps, level, -_dot(shares[level], axis), np.int64(EMPTY))
            heap = merge(scratch.heaps, heap, level)
    level_keys = scratch.level_keys[start + feature :]
    level_keys[n_levels] = n_levels
    rank = 0
    while heap != EMPTY:
        level_keys[heap] = rank
        level_ranks[start + heap] = rank
        heap = without_top(scratch.heaps, heap)
        rank += 1
