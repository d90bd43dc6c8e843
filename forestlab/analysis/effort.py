"""Roughly how long work will take, from the table's shape alone.

It decides what a page runs unasked and how far long work is cut down. No clock is read, so the
results are the same on every machine.
"""

import math
from collections.abc import Iterable

from forestlab.forest.training import Training

# In steps, as the forest counts them: one row passing one node, a few nanoseconds.
AT_ONCE = 1e8
UNASKED = 2e9
_ON_REQUEST = 1e10
_FEWEST_TREES = 50


def tree_steps(training: Training, grown: Iterable[int] = (), views: int = 0) -> float:
    """To grow one tree at each of the `grown` max features, and score it under `views` alphas."""
    rows = len(training.y)
    return rows * math.log2(rows + 1) * (sum(count + 2 for count in grown) + views)


def affordable_trees(wanted: int, steps_per_tree: float) -> int:
    """`wanted`, or on a large table fewer, in fifties."""
    fifties = max(int(_ON_REQUEST / steps_per_tree / _FEWEST_TREES), 1)
    return min(wanted, fifties * _FEWEST_TREES)
