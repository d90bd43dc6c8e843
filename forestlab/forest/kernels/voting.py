"""Collect the trees' votes for a block of rows."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.descent import Walkers, descend, keep_if_moving
from forestlab.forest.kernels.routes import MIXED, Tree, View, tree_of
from forestlab.forest.kernels.sifting import Sieve, mark_levels, sift

Block = NDArray[np.float32]
Sums = NDArray[np.float64]


@inlined
def add_vote(tree: Tree, leaf: np.uint32, sums: Sums, row: np.uint32) -> None:
    sole = tree.routes[leaf].sole_class
    if sole != MIXED:
        sums[row, sole] += 1.0
    else:
        node = tree.nodes[leaf]
        for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
            sums[row, tree.mixes[slot].label] += tree.mixes[slot].share


@inlined
def vote_for(tree: Tree, leaf: np.uint32, label: np.uint32) -> float:
    """How much of its one vote a leaf gives to this class."""
    sole = tree.routes[leaf].sole_class
    if sole != MIXED:
        return 1.0 * (sole == label)
    node, vote = tree.nodes[leaf], 0.0
    for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
        vote += tree.mixes[slot].share * (tree.mixes[slot].label == label)
    return vote


@kernel
def find_leaves(
    view: View, X: Block, chosen: NDArray[np.int64], leaves: NDArray[np.int32], walkers: Walkers
) -> None:
    """Fill (rows, chosen trees) with each row's leaf."""
    for column in range(len(chosen)):
        for row in range(len(X)):
            walkers.ids[row], walkers.at[row] = row, 0
        descend(tree_of(view, chosen[column]), X, len(X), walkers, None)
        for row in range(len(X)):
            leaves[row, column] = walkers.leaves[row]


@kernel
def find_votes(
    view: View, chosen: NDArray[np.int64], leaves: NDArray[np.int32], label: int, votes: Sums
) -> None:
    """Fill (rows, chosen trees) with the vote that each of those leaves gives to one class."""
    for column in range(len(chosen)):
        tree = tree_of(view, chosen[column])
        for row in range(len(leaves)):
            votes[row, column] = vote_for(tree, np.uint32(leaves[row, column]), np.uint32(label))


@kernel
def sum_votes(view: View, X: Block, sums: Sums, walkers: Walkers, sieve: Sieve) -> None:
    mark_levels(view.lookups, sieve)
    for index in range(len(view.trees.class_weights)):
        tree, moving = tree_of(view, index), np.uint64(0)
        sift(tree, len(X), sieve)
        for row in range(len(X)):
            walkers.leaves[row] = node = sieve.at[row]
            moving = keep_if_moving(tree, np.uint32(row), node, moving, walkers)
        descend(tree, X, np.int64(moving), walkers, None)
        for row in range(len(X)):
            add_vote(tree, walkers.leaves[row], sums, np.uint32(row))


@inlined
def descend_out_of_bag(
    tree: Tree,
    X: Block,
    groups: NDArray[np.uint32],
    draws: NDArray[np.uint8],
    unseen: NDArray[np.uint32],
    walkers: Walkers,
) -> int:
    """List in `unseen` the rows that the tree never saw, find their leaves, and return how many."""
    size = np.uint64(0)
    for row in range(len(groups)):
        unseen[size] = row
        size += np.uint64(draws[groups[row]] == 0)
    for i in range(size):
        walkers.ids[i], walkers.at[i] = unseen[i], 0
    descend(tree, X, np.int64(size), walkers, None)
    return int(np.int64(size))


@inlined
def _leader(sums: Sums, row: np.uint32, label: np.uint32, leader: np.uint32) -> np.uint32:
    """Which of two classes leads. The first wins a tie."""
    ahead = sums[row, label] - sums[row, leader]
    return label if (ahead > 0) | ((ahead == 0) & (label < leader)) else leader


@inlined
def _new_leader(
    tree: Tree, leaf: np.uint32, sums: Sums, row: np.uint32, leader: np.uint32
) -> np.uint32:
    """Only a class of the leaf that just voted can have taken the lead."""
    sole = tree.routes[leaf].sole_class
    if sole != MIXED:
        return _leader(sums, row, np.uint32(sole), leader)
    node = tree.nodes[leaf]
    for slot in range(np.uint64(node.mix), np.uint64(node.mix + node.n_mix)):
        leader = _leader(sums, row, tree.mixes[slot].label, leader)
    return leader


@kernel
def sum_oob_votes(
    view: View,
    X: Block,
    y: NDArray[np.uint32],
    groups: NDArray[np.uint32],
    sums: Sums,
    voters: NDArray[np.int64],
    leaders: NDArray[np.uint32],
    changes: NDArray[np.int64],
    unseen: NDArray[np.uint32],
    walkers: Walkers,
) -> None:
    """Let each tree vote on the rows it never saw.

    changes[tree, class] gets how that tree changed the number of rows (scored, scored rightly).
    """
    for index in range(len(view.trees.class_weights)):
        tree = tree_of(view, index)
        size = descend_out_of_bag(tree, X, groups, view.trees.draws[index], unseen, walkers)
        for i in range(size):
            row = unseen[i]
            leaf, before, is_first = walkers.leaves[row], leaders[row], voters[row] == 0
            add_vote(tree, leaf, sums, row)
            voters[row] += 1
            leaders[row] = after = _new_leader(tree, leaf, sums, row, before)
            if is_first or after != before:
                changes[index, y[row], 0] += is_first
                was_right = before == y[row] and not is_first
                changes[index, y[row], 1] += np.int64(after == y[row]) - np.int64(was_right)
