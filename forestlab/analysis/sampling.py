"""Bound the rows that an analysis looks at or a figure draws."""

import numpy as np
from numpy.typing import NDArray


def some_rows(n_rows: int, most: int) -> NDArray[np.int64]:
    """All positions, or the same random `most` of them every time, rising."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
