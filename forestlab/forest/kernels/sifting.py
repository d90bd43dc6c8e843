"""Put a tree's busiest questions to a whole block of rows at once.

In SIMD lanes a question costs so little for each row that it pays to ask it of all of them, as long
as a fair share are at its node. The few rows at each of the other nodes then walk on.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.descent import Indices
from forestlab.forest.kernels.routes import Tree, goes_right, is_split, level_of
from forestlab.forest.trees import Records

_BUSY = 16  # a node is busy if it holds more than one in this many rows
_MASK_BITS = 32
_ROWS_A_TURN = _LINE_BYTES = 64
_NOWHERE = 0xFFFFFFFF


class Sieve(NamedTuple):
    columns: NDArray[np.float32]  # (features, rows and padding)
    at: Indices  # the node that each row has reached
    pending: Indices  # a stack of busy nodes, each with its number of rows; no two share a row


def new_sieve(X: NDArray[np.float32]) -> Sieve:
    """Each column fills whole vectors and starts on a cache line, so no load straddles two."""
    n_rows, n_features = X.shape
    width = -(-n_rows // _ROWS_A_TURN) * _ROWS_A_TURN
    room = np.zeros((n_features + 1) * width + _LINE_BYTES, np.float32)
    start = -room.ctypes.data % _LINE_BYTES // room.itemsize
    lines = room[start : start + (n_features + 1) * width].reshape(-1, width)
    lines[1:, :n_rows] = X.T
    return Sieve(lines[1:], lines[0].view(np.uint32), np.empty((_BUSY + 2, 2), np.uint32))


@inlined
def mark_levels(lookups: Records, sieve: Sieve) -> None:
    """Once for a sieve: replace each level by a word with that bit set."""
    for feature in range(len(lookups)):
        column, n_levels = sieve.columns[feature], lookups[feature].n_levels
        if 0 < n_levels < _MASK_BITS:
            for row in range(len(column)):
                column.view(np.uint32)[row] = 1 << level_of(n_levels, column[row])


@inlined
def _right_levels(tree: Tree, node: np.uint32) -> np.uint32:
    """A bit for each level that goes right, and a last one for missing."""
    route = tree.routes[node]
    lookup, mask = tree.lookups[route.feature], 0
    for level in range(np.int64(lookup.n_levels) + 1):
        rank = tree.ranks[lookup.start + np.uint64(level)]
        mask |= goes_right(rank, route.threshold, route.missing_right > 0) << level
    return np.uint32(mask)


@inlined
def _ask(
    tree: Tree, node: np.uint32, column: NDArray[np.float32], at: Indices, is_category: bool
) -> np.uint32:
    """Move the node's rows to its children, and return how many go right."""
    route = tree.routes[node]
    left, threshold, missing_right = route.left, route.threshold, route.missing_right > 0
    levels = _right_levels(tree, node) if is_category else np.uint32(0)
    level_bits, n_right = column.view(np.uint32), np.uint32(0)
    for row in range(len(column)):
        if is_category:
            is_right = bool(levels & level_bits[row])
        else:
            is_right = goes_right(column[row], threshold, missing_right)
        is_here = at[row] == node
        at[row] = np.uint32(left + is_right) if is_here else at[row]
        n_right = np.uint32(n_right + (is_here & is_right))
    return n_right


@inlined
def sift(tree: Tree, n_rows: int, sieve: Sieve) -> None:
    """Fill sieve.at with a node on each row's path."""
    columns, at, pending = sieve
    at[:n_rows], at[n_rows:] = 0, _NOWHERE
    pending[0, 0], pending[0, 1], n_pending = 0, n_rows, np.int64(is_split(tree, np.uint32(0)))
    while n_pending:
        n_pending -= 1
        node, size = pending[n_pending, 0], np.int64(pending[n_pending, 1])
        route = tree.routes[node]
        n_levels = tree.lookups[route.feature].n_levels if len(tree.lookups) else 0
        if n_levels >= _MASK_BITS:
            continue
        if n_levels:
            n_right = _ask(tree, node, columns[route.feature], at, True)
        else:
            n_right = _ask(tree, node, columns[route.feature], at, False)
        for side in range(2):
            below, rows = np.uint32(route.left + side), n_right if side else size - n_right
            pending[n_pending, 0], pending[n_pending, 1] = below, rows
            n_pending += is_split(tree, below) & (rows * _BUSY > n_rows)
