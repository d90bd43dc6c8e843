"""Collect the trees' votes for a block of rows."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.descent import Tree, View, Walkers, descend, tree_of

Block = NDArray[np.float32]
Sums = NDArray[np.float64]


@inlined
def _descend_all(tree: Tree, X: Block, walkers: Walkers) -> None:
    for row in range(len(X)):
        walkers.rows[row] = row
    descend(tree, X, len(X), walkers)


@inlined
def _add_vote(tree: Tree, leaf: np.uint32, sums: Sums, row: np.uint32) -> None:
    node = tree.nodes[leaf]
    if tree.hard or node.n_mix == 1:
        sums[row, node.winner] += 1.0
    else:
        for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
            sums[row, tree.mixes[slot].label] += tree.mixes[slot].share


@inlined
def vote_for(tree: Tree, leaf: np.uint32, label: np.uint32) -> float:
    """How much of its one vote a leaf gives to this class."""
    node = tree.nodes[leaf]
    if tree.hard or node.n_mix == 1:
        return 1.0 * (node.winner == label)
    vote = 0.0
    for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
        vote += tree.mixes[slot].share * (tree.mixes[slot].label == label)
    return vote


@kernel
def find_leaves(
    view: View, X: Block, chosen: NDArray[np.int64], leaves: NDArray[np.int32], walkers: Walkers
) -> None:
    """Fill (rows, chosen trees) with each row's leaf."""
    for column in range(len(chosen)):
        _descend_all(tree_of(view, chosen[column]), X, walkers)
        for row in range(len(X)):
            leaves[row, column] = walkers.leaves[row]


@kernel
def sum_votes(view: View, X: Block, sums: Sums, walkers: Walkers) -> None:
    for index in range(len(view.trees.class_weights)):
        tree = tree_of(view, index)
        _descend_all(tree, X, walkers)
        for row in range(len(X)):
            _add_vote(tree, walkers.leaves[row], sums, np.uint32(row))


@inlined
def list_out_of_bag(
    draws: NDArray[np.uint8], groups: NDArray[np.uint32], rows: NDArray[np.uint32]
) -> int:
    size = np.uint64(0)
    for row in range(len(groups)):
        rows[size] = row
        size += np.uint64(draws[groups[row]] == 0)
    return int(np.int64(size))


@inlined
def _new_leader(tree: Tree, leaf: np.uint32, sums: Sums, row: np.uint32, leader: int) -> int:
    """Only a class of the leaf that just voted can have taken the lead. The first wins a tie."""
    node = tree.nodes[leaf]
    for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
        label = np.int64(tree.mixes[slot].label)
        ahead = sums[row, np.uint64(label)] - sums[row, np.uint64(leader)]
        leader = int(label) if (ahead > 0) | ((ahead == 0) & (label < leader)) else leader
    return leader


@kernel
def sum_oob_votes(
    view: View,
    X: Block,
    y: NDArray[np.uint32],
    groups: NDArray[np.uint32],
    sums: Sums,
    voters: NDArray[np.int64],
    leaders: NDArray[np.int64],
    changes: NDArray[np.int64],
    unseen: NDArray[np.uint32],
    walkers: Walkers,
) -> None:
    """Let each tree vote on the rows it never saw.

    changes[tree, class] gets how that tree changed the number of rows (scored, scored rightly).
    """
    for index in range(len(view.trees.class_weights)):
        tree = tree_of(view, index)
        size = list_out_of_bag(view.trees.draws[index], groups, unseen)
        for i in range(size):
            walkers.rows[i] = unseen[i]
        descend(tree, X, size, walkers)
        for i in range(size):
            row = unseen[i]
            leaf, before, is_first = walkers.leaves[row], leaders[row], voters[row] == 0
            _add_vote(tree, leaf, sums, row)
            voters[row] += 1
            leaders[row] = after = _new_leader(tree, leaf, sums, row, before)
            if is_first or after != before:
                changes[index, y[row], 0] += is_first
                was_right = before == y[row] and not is_first
                changes[index, y[row], 1] += np.int64(after == y[row]) - np.int64(was_right)
