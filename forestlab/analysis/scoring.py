"""From probabilities to decisions and to AUC."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

DEFAULT_THRESHOLD = 0.5


def decide(
    proba: NDArray[np.float64], positive: int, threshold: float = DEFAULT_THRESHOLD
) -> NDArray[np.int64]:
    """Each row's class. By default the likeliest, the first of equals, as in scikit-learn.

    With another threshold (two classes only), positive from that probability up.
    """
    if threshold == DEFAULT_THRESHOLD:
        return np.asarray(proba.argmax(axis=1), np.int64)
    return np.where(proba[:, positive] >= threshold, positive, 1 - positive)


def class_auc(is_case: NDArray[np.bool_], score: NDArray[np.float64]) -> float:
    """The chance that a case outscores a non-case, a tie counting half. NaN without both.

    scikit-learn's roc_auc_score gives the same, but its checks take longer than a refit.
    """
    cases, others = np.sort(score[is_case]), np.sort(score[~is_case])
    if not (len(cases) and len(others)):
        return math.nan
    beaten = others.searchsorted(cases, "left") + others.searchsorted(cases, "right")
    return float(beaten.sum() / (2 * len(cases) * len(others)))


def auc(y: NDArray[Any], proba: NDArray[np.float64]) -> float:
    """The mean of each class's AUC against the rest, over the rows and classes that were scored."""
    scored = ~np.isnan(proba[:, 0])
    y, proba = y[scored], proba[scored]
    labels = [1] if proba.shape[1] == 2 else np.unique(y)
    values = [class_auc(y == label, proba[:, label]) for label in labels]
    return float(np.mean(values)) if values else math.nan
