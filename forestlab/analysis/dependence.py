"""How does the forest's answer change with one feature, and how does it differ by class?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.questions import value_text
from forestlab.analysis.sampling import some_rows
from forestlab.data.table import Feature, Schema
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.progress import track

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_GRID_VALUES = 24
_MOST_ROWS = 600
_MOST_CELLS = 2_000_000
_CURVES = 60
_MOST_COUNTED = 10
_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class Dependence(Displayed):
    """Of the whole forest on the table's own rows: it describes the forest, and scores nothing."""

    schema: Schema
    feature: Feature
    grid: NDArray[np.float64]  # the values tried, or the numbers of the levels
    mean: NDArray[np.float64]  # (grid, classes): the partial dependence
    averaged_rows: int
    curves: NDArray[np.float64]  # (some of those rows, grid, classes)
    curve_classes: NDArray[np.int64]  # their true classes
    is_counted: bool  # a category, or a number with a few values such as a grade
    by_class: NDArray[np.float64]  # (classes, grid) rows if counted, else (classes, QUANTILES)
    dots: NDArray[np.float64]  # the averaged rows' own values
    dot_classes: NDArray[np.int64]
    n_rows: int
    missing_rows: int
    noun: str

    @property
    def grid_names(self) -> list[str]:
        if self.is_counted:
            return [value_text(self.feature, value) for value in self.grid]
        return [wording.number(value) for value in self.grid]

    @property
    def main_class(self) -> int:
        """Of two classes the positive; of more, the one that the feature moves most."""
        if len(self.schema.classes) == 2:
            return self.schema.positive_index
        return int(np.ptp(self.mean, axis=0).argmax())

    @property
    def sentence(self) -> str:
        return self.sentence_for(self.main_class)

    def sentence_for(self, label: int) -> str:
        """Holds names as they were typed."""
        mean, names = self.mean[:, label], self.grid_names
        subject = f"The average probability of “{self.schema.class_names[label]}”"
        if np.ptp(mean) < 1e-9:
            return f"{subject} does not change with {self.feature.name}."
        first, last = sorted((int(mean.argmin()), int(mean.argmax())))
        return (
            f"{subject} goes from {wording.percent(mean[first])} with {self.feature.name} set to "
            f"{names[first]}, to {wording.percent(mean[last])} at {names[last]}."
        )

    def to_frame(self) -> pd.DataFrame:
        """The average, each single curve, and the distribution by class, one under another."""
        classes = self.schema.classes
        values = self.grid_names if self.feature.levels else self.grid

        def part(series: Any, true: int | None, **columns: Any) -> pd.DataFrame:
            name = "" if true is None else classes[true]
            return pd.DataFrame({"series": series, "true class": name, "value": values} | columns)

        def curve(series: str, true: int | None, proba: NDArray[np.float64]) -> pd.DataFrame:
            return part(
                series, true, **{f"p({name})": proba[:, k] for k, name in enumerate(classes)}
            )

        singles = enumerate(zip(self.curve_classes, self.curves, strict=True), 1)
        percentiles = [f"percentile {100 * share:.0f}" for share in QUANTILES]
        spread = [
            part("count", true, rows=own) if self.is_counted else part(percentiles, true, value=own)
            for true, own in enumerate(self.by_class)
        ]
        curves = [curve(f"curve {number}", *single) for number, single in singles]
        return pd.concat([curve("average", None, self.mean), *curves, *spread], ignore_index=True)


def dependence(model: Model, feature: int) -> Dependence:
    """Give each row each value of the feature in turn, and leave its other features as they are."""
    table, described = model.table, model.schema.features[feature]
    values = table.X[:, feature]
    known = ~np.isnan(values)
    if not known.any():
        raise InputError(f"{described.name} has no values, so there is nothing to show.")
    grid = _levels(values[known]) if described.levels else _values(values[known])
    rows = some_rows(table.n_rows, min(_MOST_ROWS, max(_MOST_CELLS // table.X.shape[1], _CURVES)))
    X, proba = table.X[rows].astype(np.float32), []
    for value in track(grid, "Varying the feature", len(grid)):
        X[:, feature] = value
        proba.append(model.forest.predict_proba(X))
    curves, drawn = np.stack(proba, axis=1), some_rows(len(rows), _CURVES)
    by_class = [values[known & (table.y == label)] for label in range(curves.shape[2])]
    is_counted = bool(described.levels) or len(np.unique(values[known])) <= _MOST_COUNTED
    summary = (lambda own: (own[:, None] == grid).sum(axis=0)) if is_counted else _quantiles
    return Dependence(
        schema=model.schema,
        feature=described,
        grid=grid,
        mean=curves.mean(axis=0),
        averaged_rows=len(rows),
        curves=curves[drawn],
        curve_classes=table.y[rows][drawn],
        is_counted=is_counted,
        by_class=np.array([summary(own) for own in by_class], float),
        dots=values[rows],
        dot_classes=table.y[rows],
        n_rows=table.n_rows,
        missing_rows=int((~known).sum()),
        noun=wording.row_noun(table.n_rows, table.n_patients),
    )


def _levels(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The commonest, in the column's own order."""
    levels, rows = np.unique(values, return_counts=True)
    return np.sort(levels[np.argsort(-rows, kind="stable")[:_GRID_VALUES]])


def _values(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """All of them if they are few; else half at even steps, and half where the rows are."""
    if len(distinct := np.unique(values)) <= _GRID_VALUES:
        return distinct
    dense = np.quantile(values, np.linspace(_TAIL, 1 - _TAIL, _GRID_VALUES // 2 + 2))
    if dense[0] == dense[-1]:  # nearly all rows share one value, so the rest are the story
        dense = np.append(np.quantile(distinct, np.linspace(0, 1, _GRID_VALUES // 2)), dense[0])
    return np.union1d(dense, np.linspace(dense.min(), dense.max(), _GRID_VALUES // 2))


def _quantiles(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.quantile(values, QUANTILES) if len(values) else np.full(len(QUANTILES), np.nan)
