"""Find the best cut of a node's ordered rows.

With class weights L on the left, summing to w, in a node of class weights T summing to W, a cut
lowers the weighted Gini impurity by |W L - w T|^2 / (W w (W - w)). Its score here is W times that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.layout import Scratch, draws_of, label_of, tag_of
from forestlab.forest.trees import Records

NO_SCORE = -1.0


class Totals(NamedTuple):
    mix: Records
    class_weights: NDArray[np.float64]
    weight: float  # W
    squares: float  # |T|^2


class Cut(NamedTuple):
    score: float
    last_left: int  # the keys on either side
    first_right: int
    missing_right: bool
    met_missing: bool


@inlined
def node_totals(mix: Records, class_weights: NDArray[np.float64], scratch: Scratch) -> Totals:
    """Sum a node up, and note what one draw of each class adds to a scan's running `pull`."""
    weight, squares = 0.0, 0.0
    for slot in range(len(mix)):
        label = mix[slot].label
        total = mix[slot].draws * class_weights[label]
        weight += total
        squares += total * total
        scratch.class_slot[label] = slot
        scratch.class_pull[label] = total * class_weights[label]  # pull is then L . T
    if len(mix) == 2:  # pull is then W L - w T of the first class, and the second mirrors it
        first, second = mix[0].label, mix[1].label
        both = class_weights[first] * class_weights[second]
        scratch.class_pull[first] = both * mix[1].draws
        scratch.class_pull[second] = -both * mix[0].draws
    return Totals(mix, class_weights, weight, squares)


@inlined
def _scan(
    entries: NDArray[np.int64], first: int, stop: int, best: float, node: Totals, scratch: Scratch
) -> tuple[float, int]:
    """Try a cut after each of entries[first:stop]. Return the best score, and where, or -1."""
    two_classes = len(node.mix) == 2
    if not two_classes:
        for slot in range(len(node.mix)):
            scratch.class_left[node.mix[slot].label] = 0
    # In memory, or the compiler drops the branch below and makes each entry wait for a division.
    scratch.best_at[0] = -1
    left, pull, left_squares = 0.0, 0.0, 0.0
    for i in range(stop):
        label, draws = label_of(entries[i]), draws_of(entries[i])
        class_weight = node.class_weights[label]
        weight = draws * class_weight
        left += weight
        pull += draws * scratch.class_pull[label]
        if two_classes:
            distance = 2.0 * pull * pull
        else:
            before = scratch.class_left[label]
            scratch.class_left[label] = before + draws
            left_squares += weight * class_weight * (2 * before + draws)
            distance = node.weight * (node.weight * left_squares - 2.0 * left * pull)
            distance += left * left * node.squares
        spread = left * (node.weight - left)
        if distance > best * spread and tag_of(entries[i]) != tag_of(entries[i + 1]) and i >= first:
            best, scratch.best_at[0] = max(distance / spread, 0.0), i
    return best, scratch.best_at[0]


@inlined
def better_cut(
    best: Cut, size: int, missing_key: int, min_leaf: int, node: Totals, scratch: Scratch
) -> Cut:
    """The best cut of scratch.entries[:size] if it beats `best`, else `best`."""
    entries = scratch.entries
    present = size
    while tag_of(entries[present - 1]) == missing_key:
        present -= 1
    n_missing = size - present
    # The missing rows sort last. To try them on the left, repeat the others behind them.
    for turn in range(2 if n_missing else 1):
        start, first = 0, min_leaf - 1
        if turn:
            for i in range(present):
                entries[size + i] = entries[i]
            start, first = present, max(first, n_missing)
        window = entries[start:]
        score, at = _scan(window, first, size - min_leaf, best.score, node, scratch)
        if at >= 0:
            best = Cut(score, tag_of(window[at]), tag_of(window[at + 1]), turn == 0, n_missing > 0)
    return best
