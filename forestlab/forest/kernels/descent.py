"""Send many rows down one tree together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.routes import Tree, child, is_split

Indices = NDArray[np.uint32]

_STEPS_BETWEEN_CHECKS = 4


class Walkers(NamedTuple):
    ids: Indices  # of those still moving: rows, or else hybrids
    at: Indices  # the node that each of those has reached
    leaves: Indices  # by id, where it ended
    has_missing: bool


class Hybrids(NamedTuple):
    """Rows that each take one set of features from a donor."""

    rows: Indices
    donors: Indices
    moved: Indices  # which set
    set_of: Indices  # by feature


def new_walkers(size: int, has_missing: bool) -> Walkers:
    ids, at, leaves = np.empty((3, size), np.uint32)
    return Walkers(ids, at, leaves, has_missing)


@inlined
def is_plain(tree: Tree, walkers: Walkers) -> bool:
    return not (walkers.has_missing or len(tree.lookups))


@inlined
def _step(
    tree: Tree,
    X: NDArray[np.float32],
    moving: int,
    walkers: Walkers,
    hybrids: Hybrids | None,
    plain: bool,
) -> None:
    for i in range(moving):
        row, at = walkers.ids[i], walkers.at[i]
        if hybrids is not None:
            own, donor = hybrids.rows[row], hybrids.donors[row]
            is_moved = hybrids.set_of[tree.routes[at].feature] == hybrids.moved[row]
            row = np.uint32(own ^ (own ^ donor) * is_moved)
        walkers.at[i] = child(tree, at, X, row, plain)


@inlined
def keep_if_moving(
    tree: Tree, walker: np.uint32, node: np.uint32, kept: np.uint64, walkers: Walkers
) -> np.uint64:
    """Add a walker to the `kept` ones unless it is at a leaf, and return their new number."""
    walkers.ids[kept], walkers.at[kept] = walker, node
    return kept + np.uint64(is_split(tree, node))


@inlined
def descend(
    tree: Tree, X: NDArray[np.float32], moving: int, walkers: Walkers, hybrids: Hybrids | None
) -> None:
    """Take the first `moving` walkers from where they are to their leaves.

    All take one step before any takes the next, so no step waits on another, and no branch depends
    on the data.
    """
    while moving:
        for _ in range(_STEPS_BETWEEN_CHECKS):
            if is_plain(tree, walkers):
                _step(tree, X, moving, walkers, hybrids, True)
            else:
                _step(tree, X, moving, walkers, hybrids, False)
        kept = np.uint64(0)
        for i in range(moving):
            walker, node = walkers.ids[i], walkers.at[i]
            walkers.leaves[walker] = node
            kept = keep_if_moving(tree, walker, node, kept, walkers)
        moving = int(np.int64(kept))
