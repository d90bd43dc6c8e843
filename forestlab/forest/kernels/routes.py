"""The trees as one alpha and one vote leave them, packed tight for sending rows down."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined, kernel
from forestlab.forest.trees import Records, Trees

# One for each node. A leaf leads to itself, so a row can take steps without checking for the end.
_ROUTE = np.dtype(
    [
        ("feature", "u4"),
        ("threshold", "f4"),
        ("left", "u4"),
        ("missing_right", "u2"),
        ("sole_class", "u2"),  # the class that gets the node's whole vote, or MIXED
    ],
    align=True,
)
MIXED = 0xFFFF

# One for each feature. A question sees value * keep + ranks[start + min(value, n_levels)]: a number
# as it is, or a level's rank, with no branch between the two.
_LOOKUP = np.dtype([("keep", "f4"), ("n_levels", "f4"), ("start", "u8")], align=True)


class View(NamedTuple):
    trees: Trees
    routes: Records
    lookups: Records  # empty if there are no categories
    ranks: NDArray[
        np.float32
    ]  # level_ranks, with 0 first for the numbers and NaN after each column


class Tree(NamedTuple):
    nodes: Records
    mixes: Records
    routes: Records
    lookups: Records
    ranks: NDArray[np.float32]


def new_view(trees: Trees, alpha: float, hard: bool) -> View:
    routes = np.empty(len(trees.nodes), _ROUTE)
    _fill_routes(trees, alpha, hard, routes)
    if not trees.level_ranks.size:
        return View(trees, routes, np.empty(0, _LOOKUP), trees.level_ranks)
    n_levels = np.diff(trees.level_starts)
    is_category = n_levels > 0
    lookups = np.empty(trees.n_features, _LOOKUP)
    lookups["keep"], lookups["n_levels"] = ~is_category, n_levels
    lookups["start"] = (trees.level_starts[:-1] + np.cumsum(is_category)) * is_category
    ranks = np.insert(trees.level_ranks, np.unique(trees.level_starts), np.nan, axis=1)
    ranks[:, 0] = 0
    return View(trees, routes, lookups, np.ascontiguousarray(ranks))


@kernel
def _fill_routes(trees: Trees, alpha: float, hard: bool, routes: Records) -> None:
    for tree in range(len(trees.node_starts) - 1):
        start = trees.node_starts[tree]
        for at in range(trees.node_starts[tree + 1] - start):
            node, route = trees.nodes[np.uint64(start + at)], routes[np.uint64(start + at)]
            is_split = node.collapse > alpha
            # Arithmetic, since a branch on is_split would be mispredicted half the time.
            route.feature = node.feature * is_split
            route.threshold = max(node.threshold, _LOWEST_THRESHOLD[np.uint8(is_split)])
            route.left = at + (node.left - at) * is_split
            route.missing_right = node.missing_right * is_split
            route.sole_class = node.winner | MIXED * ((node.n_mix > 1) & (not hard))


_LOWEST_THRESHOLD = np.array([np.inf, -np.inf], np.float32)  # of a leaf, and of a split


@inlined
def tree_of(view: View, index: int) -> Tree:
    trees = view.trees
    start, stop = trees.node_starts[index], trees.node_starts[index + 1]
    mixes = trees.mixes[trees.mix_starts[index] :]
    return Tree(
        trees.nodes[start:stop], mixes, view.routes[start:stop], view.lookups, view.ranks[index]
    )


@inlined
def is_split(tree: Tree, at: np.uint32) -> bool:
    return bool(tree.routes[at].left != at)


@inlined
def level_of(n_levels: np.float32, value: np.float32) -> np.uint32:
    """One past the last level if the value is missing, or is no level."""
    return np.uint32(np.int32(abs(value) if abs(value) < n_levels else n_levels))


@inlined
def goes_right(value: np.float32, threshold: np.float32, missing_right: bool) -> bool:
    return bool((value > threshold) | (np.isnan(value) & missing_right))


@inlined
def child(
    tree: Tree, at: np.uint32, X: NDArray[np.float32], row: np.uint32, is_plain: bool
) -> np.uint32:
    """The node that this row's value leads to. `is_plain` promises numbers only, none missing."""
    route = tree.routes[at]
    value = X[row, route.feature]
    if not is_plain and len(tree.lookups):
        lookup = tree.lookups[route.feature]
        value = value * lookup.keep + tree.ranks[lookup.start + level_of(lookup.n_levels, value)]
    missing_right = (route.missing_right > 0) & (not is_plain)
    return np.uint32(route.left + np.uint8(goes_right(value, route.threshold, missing_right)))
