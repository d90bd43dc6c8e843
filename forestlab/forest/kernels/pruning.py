"""Cost-complexity pruning: the alpha at which each node collapses."""

import numpy as np

from forestlab.forest.jit import inlined
from forestlab.forest.kernels.heap import EMPTY, merge, new_heap, without_top
from forestlab.forest.kernels.layout import Scratch
from forestlab.forest.trees import Records

_ABOVE_ZERO = 1e-300  # alpha 0 prunes nothing, not even a split that gains nothing


@inlined
def set_collapse_alphas(nodes: Records, scratch: Scratch) -> None:
    """Weakest-link pruning for every alpha at once, in n log n.

    A split falls together with those below it that would outlast it on their own, at their mean
    gain. Each node's heap holds the groups below it that fall earlier.
    """
    heaps, merged = scratch.heaps, scratch.merged_splits
    for index in range(len(nodes) - 1, -1, -1):
        left = np.int64(nodes[index].left)
        if left == 0:
            continue
        below = merge(
            heaps,
            left if nodes[left].left else EMPTY,
            left + 1 if nodes[left + 1].left else EMPTY,
        )
        gain, splits = nodes[index].gain, 1
        while below != EMPTY and heaps.key[below] * splits > gain:
            gain += heaps.key[below] * merged[below]
            splits += merged[below]
            below = without_top(heaps, below)
        merged[index] = splits
        new_heap(heaps, index, gain / splits, below)
        nodes[index].collapse = max(gain / splits, _ABOVE_ZERO)
    for index in range(len(nodes)):
        left = np.int64(nodes[index].left)
        if left:
            for child in (left, left + 1):
                nodes[child].collapse = min(nodes[child].collapse, nodes[index].collapse)
