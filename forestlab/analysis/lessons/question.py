"""One yes/no question, and the Gini impurity that each threshold removes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.lessons.clinic import clinic
from forestlab.analysis.model import Model
from forestlab.analysis.questions import short_limit, written
from forestlab.analysis.sampling import some_rows
from forestlab.analysis.tree_reading import grow_cart
from forestlab.data.table import Feature, Schema
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training

_STOPS = 36
_MOST_DOTS = 600
_MOST_CLASSES = 3  # with more, one question shows little
_FEWEST_VALUES = 10  # with fewer there is little to drag


@dataclass(frozen=True, eq=False)
class QuestionLesson:
    schema: Schema
    feature: Feature
    is_simulated: bool
    limits: NDArray[np.float64]
    best: int  # the stop that a tree would choose
    counts: NDArray[np.int64]  # (stops, yes and no, classes), of the rows that have the value
    dots: NDArray[np.float64]
    dot_classes: NDArray[np.int64]
    noun: str

    @property
    def before(self) -> float:
        return float(_gini(self.counts[0].sum(axis=0)))

    @property
    def impurity(self) -> NDArray[np.float64]:
        """(stops, yes and no)"""
        return _gini(self.counts)

    @property
    def decrease(self) -> NDArray[np.float64]:
        after = np.average(self.impurity, axis=1, weights=self.counts.sum(axis=2))
        return np.asarray(np.maximum(self.before - after, 0))

    @property
    def lines(self) -> list[str]:
        return [
            f"Is {self.feature.name} at most {written(limit)}?\nImpurity falls from "
            f"{self.before:.3f} to {self.before - fall:.3f}."
            + (" The best cut: a tree asks this." if stop == self.best else "")
            for stop, (limit, fall) in enumerate(zip(self.limits, self.decrease, strict=True))
        ]

    @property
    def caption(self) -> str:
        total = int(self.counts[0].sum())
        if self.is_simulated:
            return (
                f"{total} simulated patients: to use your own, this step needs a measurement "
                f"with many values and at most {_MOST_CLASSES} classes."
            )
        drawn = f"; a random {len(self.dots):,} are drawn" if len(self.dots) < total else ""
        return f"The {wording.count(total, self.noun)} of your table with this measurement{drawn}."

    def to_frame(self) -> pd.DataFrame:
        yes, no = self.impurity.T
        return pd.DataFrame(
            {"threshold": self.limits, "gini yes": yes, "gini no": no, "decrease": self.decrease}
        )


def question_lesson(model: Model) -> QuestionLesson:
    """On the number that one question sorts best, or on simulated patients if there is none."""
    feature = _best_number(model) if model.has_rows else None
    if feature is None:
        return _lesson(Model.of(clinic(120, 0.1, seed=1)), 0, is_simulated=True)
    return _lesson(model, feature, is_simulated=False)


def _best_number(model: Model) -> int | None:
    table, numbers = model.table, np.flatnonzero(model.schema.level_counts == 0)
    steps = np.diff(np.sort(table.X[some_rows(table.n_rows, 2000)][:, numbers], axis=0), axis=0)
    numbers = numbers[np.sum(steps > 0, axis=0) + 1 >= _FEWEST_VALUES]
    if not len(numbers) or len(model.schema.classes) > _MOST_CLASSES:
        return None
    stump = grow_cart(model.training(None, numbers), Settings(max_depth=1)).tree(0)
    if not stump.is_split[0]:
        return None
    feature = int(numbers[stump.feature[0]])
    return feature if np.isfinite(_best_limit(model, feature)) else None


def _best_limit(model: Model, feature: int) -> float:
    """The last value before a tree's cut of the rows that have one; NaN if it would not cut."""
    table = model.table
    rows = np.flatnonzero(~np.isnan(table.X[:, feature]))
    columns = model.training(rows, np.array([feature])).columns
    training = Training.of(columns, table.y[rows], len(model.schema.classes))
    stump = grow_cart(training, Settings(max_depth=1)).tree(0)
    if not stump.is_split[0]:
        return np.nan
    return float(table.X[rows, feature][columns.X[:, 0] <= stump.threshold[0]].max())


def _lesson(model: Model, feature: int, is_simulated: bool) -> QuestionLesson:
    table, best = model.table, _best_limit(model, feature)
    is_known = ~np.isnan(table.X[:, feature])
    values, y = table.X[is_known, feature], table.y[is_known]
    limits = np.quantile(values, np.linspace(0.02, 0.98, _STOPS), method="lower")
    # One stop for each way of dividing the rows, and none that leaves a side empty.
    limits = np.append(best, limits[limits < values.max()])
    limits = limits[np.unique(np.sort(values).searchsorted(limits, "right"), return_index=True)[1]]
    by_class = [np.sort(values[y == label]) for label in range(len(model.schema.classes))]
    yes = np.column_stack([own.searchsorted(limits, "right") for own in by_class])
    drawn = some_rows(len(values), _MOST_DOTS)
    return QuestionLesson(
        schema=model.schema,
        feature=model.schema.features[feature],
        is_simulated=is_simulated,
        limits=np.array([_readable(limit, values) for limit in limits.tolist()]),
        best=int(limits.searchsorted(best)),
        counts=np.stack([yes, np.array([len(own) for own in by_class]) - yes], axis=1),
        dots=values[drawn],
        dot_classes=y[drawn],
        noun=wording.row_noun(table.n_rows, table.n_patients),
    )


def _readable(limit: float, values: NDArray[np.float64]) -> float:
    """A long value such as 53.3333333 gives way to a short one that divides the rows alike."""
    if float(f"{limit:.6g}") == limit:
        return limit
    following = float(values[values > limit].min())
    short = short_limit((limit + following) / 2, values)
    return short if limit <= short < following else limit


def _gini(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return np.asarray((shares * (1 - shares)).sum(axis=-1))
