"""Gini importance, and out-of-bag permutation importance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.descent import (
    Hybrids,
    Indices,
    Walkers,
    descend,
    is_plain,
    new_walkers,
)
from forestlab.forest.kernels.random import State, draw_below, start_stream
from forestlab.forest.kernels.routes import Tree, View, child, tree_of
from forestlab.forest.kernels.voting import Block, descend_out_of_bag, vote_for
from forestlab.forest.trees import Trees

_SHUFFLE_STREAMS = 1 << 40  # apart from the streams that grew the trees
_HYBRIDS_AT_ONCE = 1024


@kernel
def sum_gains(
    trees: Trees, alpha: float, gains: NDArray[np.float64], splits: NDArray[np.int64]
) -> None:
    """Add up each feature's gains and count each tree's splits."""
    for tree in range(len(splits)):
        count = 0
        for node in trees.nodes[trees.node_starts[tree] : trees.node_starts[tree + 1]]:
            gains[node.feature] += node.gain * (node.collapse > alpha)
            count += node.collapse > alpha
        splits[tree] = count


class Shuffles(NamedTuple):
    """One thread's buffers."""

    random: State
    unseen: Indices  # the tree's out-of-bag rows
    donors: Indices  # the same, shuffled
    parents: Indices  # by node
    path: Indices  # one row's nodes, from its leaf up
    last_diverted: NDArray[np.int64]  # by set: the last row whose path its shuffle changed
    row_walkers: Walkers
    hybrid_walkers: Walkers
    hybrids: Hybrids


def new_shuffles(
    set_of: Indices, n_sets: int, n_rows: int, most_nodes: int, missing: bool
) -> Shuffles:
    room = _HYBRIDS_AT_ONCE + n_sets + 1
    unseen, donors = np.empty((2, n_rows), np.uint32)
    parents, path = np.empty((2, most_nodes), np.uint32)
    hybrid_rows, hybrid_donors, moved = np.empty((3, room), np.uint32)
    return Shuffles(
        random=np.empty(1, np.uint64),
        unseen=unseen,
        donors=donors,
        parents=parents,
        path=path,
        last_diverted=np.empty(n_sets, np.int64),
        row_walkers=new_walkers(n_rows, missing),
        hybrid_walkers=new_walkers(room, missing),
        hybrids=Hybrids(hybrid_rows, hybrid_donors, moved, set_of),
    )


@inlined
def _prepare(tree: Tree, size: int, shuffles: Shuffles) -> None:
    donors = shuffles.donors
    for i in range(size):
        j = draw_below(shuffles.random, i + 1)
        donors[i] = donors[j]
        donors[j] = shuffles.unseen[i]
    for at in range(len(tree.nodes)):
        node = tree.nodes[at]
        shuffles.parents[node.left] = shuffles.parents[node.left + np.uint32(node.left > 0)] = at
        shuffles.last_diverted[shuffles.hybrids.set_of[node.feature]] = -1


@inlined
def _add_hybrids(tree: Tree, X: Block, i: int, count: np.uint64, shuffles: Shuffles) -> np.uint64:
    """Start a hybrid wherever the donor first answers a set's question differently."""
    row, donor, path = shuffles.unseen[i], shuffles.donors[i], shuffles.path
    hybrids, walkers = shuffles.hybrids, shuffles.hybrid_walkers
    depth, at = 0, shuffles.row_walkers.leaves[row]
    while at:
        path[np.uint64(depth)] = at
        depth, at = depth + 1, shuffles.parents[at]
    for step in range(depth):
        own = path[np.uint64(depth - 1 - step)]
        other = child(tree, at, X, donor, is_plain(tree, walkers))
        moved = hybrids.set_of[tree.routes[at].feature]
        last = shuffles.last_diverted[moved]
        is_new = (other != own) & (last != i)
        shuffles.last_diverted[moved] = last + (i - last) * is_new
        hybrids.rows[count], hybrids.donors[count], hybrids.moved[count] = row, donor, moved
        walkers.ids[count], walkers.at[count] = count, other
        count += np.uint64(is_new)
        at = own
    return count


@inlined
def _add_losses(
    tree: Tree, X: Block, y: Indices, count: int, loss: NDArray[np.float64], shuffles: Shuffles
) -> None:
    hybrids = shuffles.hybrids
    descend(tree, X, count, shuffles.hybrid_walkers, hybrids)
    for hybrid in range(count):
        row = hybrids.rows[hybrid]
        before = vote_for(tree, shuffles.row_walkers.leaves[row], y[row])
        after = vote_for(tree, shuffles.hybrid_walkers.leaves[hybrid], y[row])
        loss[hybrids.moved[hybrid]] += before - after


@kernel
def permutation_losses(
    view: View,
    X: Block,
    y: Indices,
    groups: Indices,
    seed: int,
    first: int,
    losses: NDArray[np.float64],
    sizes: NDArray[np.float64],
    shuffles: Shuffles,
) -> None:
    """For the trees from `first`, sum the votes that true classes lose to each set's shuffle.

    `sizes` gets each tree's number of out-of-bag rows. A shuffle matters to a row only from the
    first node of its path that the donor answers differently, so only the rest is walked again.
    """
    for offset in range(len(losses)):
        tree, draws = tree_of(view, first + offset), view.trees.draws[first + offset]
        size = descend_out_of_bag(tree, X, groups, draws, shuffles.unseen, shuffles.row_walkers)
        sizes[offset] = size if size else np.nan
        start_stream(shuffles.random, seed, _SHUFFLE_STREAMS + first + offset)
        _prepare(tree, size, shuffles)
        count = np.uint64(0)
        for i in range(size):
            count = _add_hybrids(tree, X, i, count, shuffles)
            if count >= _HYBRIDS_AT_ONCE or i == size - 1:
                _add_losses(tree, X, y, np.int64(count), losses[offset], shuffles)
                count = np.uint64(0)
