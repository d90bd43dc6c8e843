"""Gini importance, and out-of-bag permutation importance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.descent import Tree, View, child, is_split, tree_of
from forestlab.forest.kernels.random import State, draw_below, start_stream
from forestlab.forest.kernels.voting import list_out_of_bag, vote_for

_SHUFFLE_STREAMS = 1 << 40  # apart from the streams that grew the trees


@kernel
def sum_gains(view: View, gains: NDArray[np.float64], splits: NDArray[np.int64]) -> None:
    """Add up each feature's gains and count each tree's splits."""
    for index in range(len(splits)):
        tree = tree_of(view, index)
        count = 0
        for at in range(len(tree.nodes)):
            kept = is_split(tree, np.uint32(at))
            gains[tree.nodes[at].feature] += tree.nodes[at].gain * kept
            count += kept
        splits[index] = count


class Shuffles(NamedTuple):
    """One tree's shuffles: its unseen rows in a random order, rotated differently for each set."""

    set_of: NDArray[np.uint32]  # by feature; the features of a set move together
    random: State
    rows: NDArray[np.uint32]
    rotation: NDArray[np.int64]  # by set
    last_diverted: NDArray[np.int64]  # by set: the last row whose path its shuffle changed


def new_shuffles(set_of: NDArray[np.uint32], n_sets: int, n_rows: int) -> Shuffles:
    rotation, last_diverted = np.empty(n_sets, np.int64), np.empty(n_sets, np.int64)
    rows = np.empty(n_rows, np.uint32)
    return Shuffles(set_of, np.empty(1, np.uint64), rows, rotation, last_diverted)


@inlined
def _shuffle(tree: Tree, size: int, shuffles: Shuffles) -> None:
    rows = shuffles.rows
    for i in range(size - 1, 0, -1):
        j = draw_below(shuffles.random, i + 1)
        rows[i], rows[j] = rows[j], rows[i]
    for at in range(len(tree.nodes)):
        moved = shuffles.set_of[tree.nodes[at].feature]
        shuffles.rotation[moved] = draw_below(shuffles.random, size)
        shuffles.last_diverted[moved] = -1


@inlined
def _leaf_below(
    tree: Tree,
    at: np.uint32,
    X: NDArray[np.float32],
    row: np.uint32,
    donor: np.uint32,
    moved: np.uint32,
    set_of: NDArray[np.uint32],
) -> np.uint32:
    """Where a row ends when it takes one set of features from a donor."""
    while is_split(tree, at):
        at = child(tree, at, X, donor if set_of[tree.nodes[at].feature] == moved else row)
    return at


@kernel
def permutation_losses(
    view: View,
    X: NDArray[np.float32],
    y: NDArray[np.uint32],
    groups: NDArray[np.uint32],
    seed: int,
    first: int,
    losses: NDArray[np.float64],
    shuffles: Shuffles,
) -> None:
    """Fill (trees from `first`, sets) with the mean vote that the true class loses to a shuffle.

    A shuffle matters to a row only from the first node of its path that the donor's value answers
    differently, so only the rest of the way is walked again.
    """
    root, set_of = np.uint32(0), shuffles.set_of
    for offset in range(len(losses)):
        tree, loss = tree_of(view, first + offset), losses[offset]
        size = list_out_of_bag(view.trees.draws[first + offset], groups, shuffles.rows)
        if size == 0:
            loss[:] = np.nan
            continue
        start_stream(shuffles.random, seed, _SHUFFLE_STREAMS + first + offset)
        _shuffle(tree, size, shuffles)
        for i in range(size):
            row = shuffles.rows[i]
            vote = vote_for(tree, _leaf_below(tree, root, X, row, row, root, set_of), y[row])
            at = root
            while is_split(tree, at):
                moved = set_of[tree.nodes[at].feature]
                turn = i + shuffles.rotation[moved]
                donor = shuffles.rows[np.uint64(turn - size if turn >= size else turn)]
                at, other = child(tree, at, X, row), child(tree, at, X, donor)
                if other != at and shuffles.last_diverted[moved] != i:
                    shuffles.last_diverted[moved] = i
                    leaf = _leaf_below(tree, other, X, row, donor, moved, set_of)
                    loss[moved] += (vote - vote_for(tree, leaf, y[row])) / size
