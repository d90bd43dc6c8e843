"""A shortcut for grids and curves, where the rows come in sweeps.

In a sweep of consecutive rows no number turns back, and no level or gap changes. Any question then
divides it at one point at most, so it goes down a tree in a few pieces and not row by row.
"""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.kernels.descent import Indices
from forestlab.forest.kernels.routes import Tree, View, child, is_split, tree_of
from forestlab.forest.kernels.voting import Block, Sums, add_vote

_UP, _DOWN = 1, 2
_BOTH_WAYS = _UP | _DOWN


@kernel
def find_sweeps(X: Block, is_category: NDArray[np.bool_], ends: Indices, ways: Indices) -> int:
    """Fill `ends` with where each sweep stops and return how many; 0 if there are too many."""
    count = 0
    ways[:] = 0
    for row in range(1, len(X)):
        before, now, is_broken = X[row - 1], X[row], False
        for feature in range(len(ways)):
            a, b = before[feature], now[feature]
            way = np.uint32((a < b) * _UP | (a > b) * _DOWN)
            jumps = (np.isnan(a) != np.isnan(b)) | (is_category[feature] & (way > 0))
            ways[feature] |= way
            is_broken |= jumps | (ways[feature] == _BOTH_WAYS)
        if is_broken:
            if count + 1 >= len(ends):
                return 0
            ends[count] = row
            count += 1
            ways[:] = 0
    ends[count] = len(X)
    return count + 1


@inlined
def _leading_piece(
    tree: Tree, X: Block, first: np.uint32, last: np.uint32
) -> tuple[np.uint32, np.uint32]:
    """The leaf of a sweep's first row, and the last row that shares it."""
    at = np.uint32(0)
    while is_split(tree, at):
        below = child(tree, at, X, first, False)
        if child(tree, at, X, last, False) != below:
            last, beyond = first, last
            while beyond - last > 1:
                middle = np.uint32((last + beyond) >> 1)
                if child(tree, at, X, middle, False) == below:
                    last = middle
                else:
                    beyond = middle
        at = below
    return at, last


@kernel
def sum_sweep_votes(view: View, X: Block, ends: Indices, sums: Sums) -> None:
    for index in range(len(view.trees.class_weights)):
        tree, first = tree_of(view, index), np.uint32(0)
        for end in ends:
            while first < end:
                leaf, last = _leading_piece(tree, X, first, np.uint32(end - 1))
                for row in range(first, last + 1):
                    add_vote(tree, leaf, sums, np.uint32(row))
                first = np.uint32(last + 1)
