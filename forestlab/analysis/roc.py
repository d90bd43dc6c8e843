"""What does each threshold find, and at what price? The ROC and precision-recall curves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.scores import Scores
from forestlab.analysis.scoring import decide
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.errors import InputError

_MOST_POINTS = 600  # in a curve; a third of that where there are several


class Curve(NamedTuple):
    """One class against the rest. It holds rates alone, and so nobody's probability."""

    label: int
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    area: float
    by_luck: float  # the area of a forest that knows nothing


@dataclass(frozen=True, eq=False)
class Curves(Displayed):
    schema: Schema
    origin: str
    curves: tuple[Curve, ...]
    point: tuple[float, float] | None  # at the threshold, for two classes
    point_text: str
    thinned: bool

    def _frame(self, x: str, y: str) -> pd.DataFrame:
        parts = (
            pd.DataFrame({"class": self.schema.classes[curve.label], x: curve.x, y: curve.y})
            for curve in self.curves
        )
        return pd.concat(parts, ignore_index=True)


class Roc(Curves):
    def to_frame(self) -> pd.DataFrame:
        return self._frame("1 - specificity", "sensitivity")


class PrecisionRecall(Curves):
    """A curve's area is its average precision."""

    def to_frame(self) -> pd.DataFrame:
        return self._frame("sensitivity", "positive predictive value")


def roc(scores: Scores, threshold: float) -> Roc:
    curves = []
    for label, found, alarms in _tallies(scores):
        x, y = np.append(0, alarms / alarms[-1]), np.append(0, found / found[-1])
        curves.append(Curve(label, x, y, scores.aucs[scores.labels.index(label)].value, 0.5))
    point = None
    if scores.is_binary:
        is_case, called = _calls(scores, threshold)
        point = float(called[~is_case].mean()), float(called[is_case].mean())
    return Roc(*_parts(scores, curves, point, threshold))


def precision_recall(scores: Scores, threshold: float) -> PrecisionRecall:
    curves = []
    for label, found, alarms in _tallies(scores):
        x, y = np.append(0, found / found[-1]), found / (found + alarms)
        curves.append(Curve(label, x, np.append(y[0], y), float(np.diff(x) @ y), float(y[-1])))
    point = None
    if scores.is_binary:
        is_case, called = _calls(scores, threshold)
        if called.any():
            point = float(called[is_case].mean()), float(is_case[called].mean())
    return PrecisionRecall(*_parts(scores, curves, point, threshold))


def _tallies(scores: Scores) -> list[tuple[int, NDArray[np.int64], NDArray[np.int64]]]:
    """By class, the cases found and the false alarms as the threshold falls.

    scikit-learn's curves are the same, but importing them would hold the page up for a second.
    """
    tallies = []
    for label in scores.labels:
        is_case = scores.y == label
        if is_case.any() and not is_case.all():
            level = np.unique(-scores.proba[:, label], return_inverse=True)[1]
            found, alarms = (
                np.bincount(level[rows], minlength=level.max() + 1).cumsum()
                for rows in (is_case, ~is_case)
            )
            tallies.append((label, found, alarms))
    if not tallies:
        raise InputError("This curve needs scored patients of two classes.")
    return tallies


def _calls(scores: Scores, threshold: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    positive = scores.schema.positive_index
    return scores.y == positive, decide(scores.proba, positive, threshold) == positive


def _parts(
    scores: Scores, curves: list[Curve], point: tuple[float, float] | None, threshold: float
) -> tuple[Schema, str, tuple[Curve, ...], tuple[float, float] | None, str, bool]:
    most = _MOST_POINTS if len(curves) == 1 else _MOST_POINTS // 3
    drawn = tuple(_thinned(curve, most) for curve in curves)
    is_thinned = any(len(curve.x) > most for curve in curves)
    return scores.schema, scores.origin, drawn, point, scores.threshold_text(threshold), is_thinned


def _thinned(curve: Curve, most: int) -> Curve:
    """Points at even distances along the curve, so that a steep start keeps its shape."""
    if len(curve.x) <= most:
        return curve
    length = np.append(0, np.hypot(np.diff(curve.x), np.diff(curve.y)).cumsum())
    kept = np.unique(length.searchsorted(np.linspace(0, length[-1], most)))
    return curve._replace(x=curve.x[kept], y=curve.y[kept])
