"""The plane of two features: its axes, and a whole patient for each point of it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.data.table import Feature, Table

MOST_LEVELS = 20  # on one axis
_FAR_OUT = 4  # times the spread of the middle 96% of the values
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True, eq=False)
class Axis:
    """A number axis runs in the column's units; on a category axis, place k is `levels[k]`."""

    index: int
    feature: Feature
    low: float  # round, and beyond the values: never some patient's own
    high: float
    levels: NDArray[np.intp] | None
    is_stepped: bool  # one cell for each level, or for each of a few whole numbers

    @classmethod
    def of(cls, table: Table, index: int) -> "Axis":
        feature, values = table.schema.features[index], table.X[:, index]
        values = values[~np.isnan(values)]
        if feature.levels is None and _is_score(values):
            return cls(index, feature, values.min() - 0.5, values.max() + 0.5, None, True)
        if feature.levels is None:
            return cls(index, feature, *_round_limits(values), None, False)
        counts = np.bincount(values.astype(np.intp), minlength=len(feature.levels))
        levels = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        return cls(index, feature, -0.5, len(levels) - 0.5, levels, True)

    @property
    def level_names(self) -> list[str]:
        names = self.feature.levels or ()
        return [] if self.levels is None else [names[level] for level in self.levels]

    def centres(self, cells: int) -> NDArray[np.float64]:
        """Of `cells` equal cells, counted along the axis."""
        return self.low + (np.arange(cells) + 0.5) * (self.high - self.low) / cells

    def grid(self, cells: int) -> NDArray[np.float64]:
        """The coded value in each cell, of which a stepped axis has its own number."""
        if self.levels is not None:
            return self.levels.astype(np.float64)
        return self.centres(round(self.high - self.low) if self.is_stepped else cells)

    def places(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Where coded values lie; NaN if they are missing or off the axis."""
        if self.levels is None:
            return np.where((values >= self.low) & (values <= self.high), values, np.nan)
        matches = values[:, None] == self.levels
        return np.where(matches.any(axis=1), matches.argmax(axis=1), np.nan)

    def predictors(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """The columns that stand for this axis in a regression."""
        if self.levels is None:
            return ((values - self.low) / (self.high - self.low) - 0.5)[:, None]
        return np.asarray(values[:, None] == self.levels, np.float64)


class Followers:
    """Every feature as the axes predict it, by linear regression; the outcome plays no part.

    A number stays within its range, a category takes its likeliest level, and a column that is
    mostly missing stays missing.
    """

    def __init__(self, table: Table, axes: tuple[Axis, ...], rows: NDArray[np.intp]) -> None:
        self._axes = axes
        X = table.X[rows]
        design = self._design(X[:, [axis.index for axis in axes]])
        is_known = ~np.isnan(X)
        is_usual = 2 * is_known.sum(axis=0) >= max(len(X), 1)
        level_counts = table.schema.level_counts
        self._low = np.fmin.reduce(X, axis=0, initial=np.inf).astype(np.float32)
        self._high = np.fmax.reduce(X, axis=0, initial=-np.inf).astype(np.float32)
        self._slopes = np.full((design.shape[1], X.shape[1]), np.nan)
        is_whole = is_known.all(axis=0) & is_usual
        self._slopes[:, is_whole] = _solve(design, design.T @ X[:, is_whole])
        self._level_slopes = {}
        for column in np.flatnonzero(is_usual & (~is_whole | (level_counts > 0))):
            known, values = design[is_known[:, column]], X[is_known[:, column], column]
            if level_counts[column]:
                sums = [np.bincount(values.astype(np.intp), weights) for weights in known.T]
                self._level_slopes[column] = _solve(known, np.array(sums))
            else:
                self._slopes[:, column] = _solve(known, known.T @ values)

    def __call__(self, points: NDArray[np.float64]) -> NDArray[np.float32]:
        """(points, features) from the coded values on the axes, which the caller then sets."""
        design = self._design(points)
        X = np.clip(design @ self._slopes, self._low, self._high).astype(np.float32)
        for column, slopes in self._level_slopes.items():
            X[:, column] = (design @ slopes).argmax(axis=1)
        return X

    def _design(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        parts = [axis.predictors(values) for axis, values in zip(self._axes, points.T, strict=True)]
        return np.column_stack([np.ones(len(points)), *parts])


def _solve(design: NDArray[np.float64], products: NDArray[Any]) -> NDArray[np.float64]:
    """Least squares from design.T @ targets. Levels beside an intercept make it singular."""
    return np.asarray(np.linalg.pinv(design.T @ design, 1e-10, hermitian=True) @ products)


def _is_score(values: NDArray[np.float64]) -> bool:
    """A few small whole numbers, between which a map would show patients who cannot exist."""
    is_small = len(values) > 0 and np.ptp(values) < MOST_LEVELS and abs(values[0]) < 1e6
    return bool(is_small and (values == values.round()).all())


def _round_limits(values: NDArray[np.float64]) -> tuple[float, float]:
    """Just beyond the values, but for any so far out that the rest would shrink to a line."""
    if not len(values):
        return -1.0, 1.0
    inner_low = np.quantile(values, 0.02, method="higher")
    inner_high = np.quantile(values, 0.98, method="lower")
    if (reach := _FAR_OUT * (inner_high - inner_low)) > 0:
        values = values[(values >= inner_low - reach) & (values <= inner_high + reach)]
    low, high = float(values.min()), float(values.max())
    span = (high - low) or abs(high) or 1.0
    power = 10.0 ** math.floor(math.log10(span / 12))
    step = max(power * factor for factor in (1, 2, 5) if power * factor <= span / 11.9)
    low, high = math.floor(low / step - 0.3) * step, math.ceil(high / step + 0.3) * step
    return max(low, -_LARGEST), min(high, _LARGEST)
