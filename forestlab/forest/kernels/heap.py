"""A skew heap on flat arrays: the largest key is on top, and two heaps merge in log time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import inlined

EMPTY = -1


class Heaps(NamedTuple):
    """Room for any number of heaps. A heap is named by the item on its top."""

    key: NDArray[np.float64]
    left: NDArray[np.int32]
    right: NDArray[np.int32]


def new_heaps(items: int) -> Heaps:
    return Heaps(np.empty(items), np.empty(items, np.int32), np.empty(items, np.int32))


@inlined
def merge(heaps: Heaps, first: int, second: int) -> int:
    if first == EMPTY or second == EMPTY:
        return max(first, second)
    if heaps.key[first] < heaps.key[second]:
        first, second = second, first
    top = first
    while second != EMPTY:
        below = int(heaps.right[first])
        heaps.right[first] = heaps.left[first]
        if below == EMPTY or heaps.key[below] < heaps.key[second]:
            below, second = second, below
        heaps.left[first] = below
        first = below
    return top


@inlined
def new_heap(heaps: Heaps, item: int, key: float, smaller: int) -> None:
    """Put `item` on top of the heap `smaller`, whose keys must not exceed `key`."""
    heaps.key[item], heaps.left[item], heaps.right[item] = key, smaller, EMPTY


@inlined
def without_top(heaps: Heaps, top: int) -> int:
    rest: int = merge(heaps, np.int64(heaps.left[top]), np.int64(heaps.right[top]))
    return rest
