"""Send rows down trees, stopping where the current alpha has collapsed a node."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.trees import Records, Trees


class View(NamedTuple):
    trees: Trees
    alpha: float
    hard: bool  # winner-takes-all


class Tree(NamedTuple):
    nodes: Records
    mixes: Records
    level_ranks: NDArray[np.float32]
    level_starts: NDArray[np.int64]
    alpha: float
    hard: bool


class Walkers(NamedTuple):
    """Rows of one block on their way down one tree."""

    rows: NDArray[np.uint32]  # those still moving
    at: NDArray[np.uint32]  # the node that each of those has reached
    leaves: NDArray[np.uint32]  # by row, where it ended


def new_walkers(n_rows: int) -> Walkers:
    return Walkers(*(np.empty(n_rows, np.uint32) for _ in Walkers._fields))


@inlined
def tree_of(view: View, index: int) -> Tree:
    trees = view.trees
    return Tree(
        trees.nodes[trees.node_starts[index] : trees.node_starts[index + 1]],
        trees.mixes[trees.mix_starts[index] :],
        trees.level_ranks[index],
        trees.level_starts,
        view.alpha,
        view.hard,
    )


@inlined
def is_split(tree: Tree, at: np.uint32) -> bool:
    return bool(tree.nodes[at].collapse > tree.alpha)


@inlined
def child(tree: Tree, at: np.uint32, X: NDArray[np.float32], row: np.uint32) -> np.uint32:
    """The child of node `at` that this row's value leads to."""
    node = tree.nodes[at]
    value = X[row, node.feature]
    if len(tree.level_ranks):
        start = tree.level_starts[node.feature]
        n_levels = tree.level_starts[node.feature + np.uint32(1)] - start
        is_level = (value >= 0) & (value < n_levels)
        rank = tree.level_ranks[np.uint64(start + np.int64(value) if is_level else 0)]
        value = rank if is_level else (np.float32(np.nan) if n_levels else value)
    goes_right = np.uint8(value > node.threshold) | (np.uint8(np.isnan(value)) & node.missing_right)
    return np.uint32(node.left + goes_right)


@inlined
def descend(tree: Tree, X: NDArray[np.float32], moving: int, walkers: Walkers) -> None:
    """Set walkers.leaves for walkers.rows[:moving].

    All rows take one step before any takes the next. No step waits on another, and no branch
    depends on the data.
    """
    rows, at, leaves = walkers
    if not is_split(tree, np.uint32(0)):
        leaves[:] = 0
        return
    at[:moving] = 0
    while moving:
        for i in range(moving):
            at[i] = child(tree, at[i], X, rows[i])
        kept = np.uint64(0)
        for i in range(moving):
            row, node = rows[i], at[i]
            leaves[row] = node
            rows[kept], at[kept] = row, node
            kept += np.uint64(is_split(tree, node))
        moving = int(np.int64(kept))
