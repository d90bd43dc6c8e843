"""Is a second table really new? Copies of training rows, shared ids, and shifted features."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.data import NewRows, Schema, Table, id_key

_OFTEN = 0.05  # of training rows match another patient's
_BY_LUCK = 0.1  # as many must still do with each column shuffled, which true duplicates do not
_BEYOND_LUCK = 0.3  # more matches than that, as a share of the new rows, are copies after all


def copied_rows(table: Table, X: NDArray[np.float64]) -> tuple[NDArray[np.bool_], bool]:
    """Which new rows equal a training row, and whether coarse features are enough to explain it."""
    known, keys = _row_keys(table.X), _row_keys(X)
    if np.array_equal(np.sort(known), np.sort(keys)):  # the same table, however coarse
        return np.ones(len(X), bool), False
    matches = np.isin(keys, known) & ~np.isnan(X).all(axis=1)
    usual = _shared(known, table.groups) if matches.any() else 0
    if usual < _OFTEN or matches.mean() > usual + _BEYOND_LUCK:
        return matches, False
    shuffled = np.random.default_rng(0).permuted(table.X, axis=0)
    return matches, _shared(_row_keys(shuffled), table.groups) >= _BY_LUCK * usual


def rows_with_known_ids(table: Table, rows: NewRows) -> NDArray[np.bool_]:
    if table.patient_ids is None or rows.patient_ids is None:
        return np.zeros(rows.n_rows, bool)
    known = {id_key(name) for name in table.patient_ids if name}
    return np.array([id_key(name) in known for name in rows.patient_ids])[rows.groups]


def far_outside(schema: Schema, X: NDArray[np.float64]) -> list[str]:
    """Features with most values outside the training range, or any by more than its width."""
    low, high = np.array([(each.low, each.high) for each in schema.features], float).T
    beyond = np.maximum(low - X, X - high)
    mostly = (beyond > 0).sum(axis=0) > np.maximum((~np.isnan(X)).sum(axis=0) / 2, 2)
    is_far = mostly | (beyond > high - low).any(axis=0)
    return [schema.features[index].name for index in np.flatnonzero(is_far)]


def _row_keys(X: NDArray[np.float64]) -> NDArray[np.uint64]:
    """Equal for rows that the forest cannot tell apart."""
    values = np.nan_to_num(X.astype(np.float32) + np.float32(0), nan=np.inf)  # adding 0 mends -0
    return pd.util.hash_array(np.array([row.tobytes() for row in values], object), categorize=False)


def _shared(keys: NDArray[np.uint64], groups: NDArray[np.int64]) -> float:
    """The share of rows that equal another patient's."""
    return float((pd.Series(groups).groupby(keys).transform("nunique") > 1).mean())
