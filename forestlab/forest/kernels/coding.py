"""Code each column once as integer keys that sort like its values."""

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.jit import kernel
from forestlab.forest.kernels.layout import Columns

_SIGN = 1 << 31
_LOW_WORD = (1 << 32) - 1  # also the pattern given to a missing value, which sorts last
_INFINITY = 0x7F800000


@kernel
def pack_sortable(float_bits: NDArray[np.uint32], first: int, packed: NDArray[np.uint64]) -> None:
    """Fill (columns, rows) with each cell's order-preserving bit pattern above its row number."""
    for row in range(packed.shape[1]):
        for column in range(packed.shape[0]):
            bits = np.int64(float_bits[row, first + column])
            size = bits & (_SIGN - 1)
            pattern = _SIGN - size if bits & _SIGN else _SIGN + size
            pattern = np.int64(_LOW_WORD) if size > _INFINITY else pattern
            packed[column, row] = (pattern << 32) | row


@kernel
def assign_keys(packed: NDArray[np.uint64], first: int, columns: Columns) -> None:
    """Turn sorted patterns into dense ranks. A category keeps its level numbers."""
    for column in range(packed.shape[0]):
        feature = first + column
        keys, cells = columns.keys[feature], packed[column]
        n_levels = columns.level_starts[feature + 1] - columns.level_starts[feature]
        if n_levels:
            for row in range(len(keys)):
                level = columns.X[row, feature]
                keys[row] = np.int64(level) if 0 <= level < n_levels else n_levels
            columns.missing_key[feature] = n_levels
            continue
        rank, previous = -1, np.int64(-1)
        for cell in cells:
            pattern = np.int64(cell >> np.uint64(32))
            rank += pattern != previous
            previous = pattern
            keys[cell & np.uint64(_LOW_WORD)] = rank
        columns.missing_key[feature] = rank if previous == _LOW_WORD else rank + 1
