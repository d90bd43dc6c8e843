"""Would a forest grown on other patients find the same patients hard?"""

import math

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.folds import Fold, dealing_order
from forestlab.analysis.intervals import auc_influence
from forestlab.analysis.model import Model
from forestlab.forest.forest import Forest
from forestlab.progress import track

_MOST_TREES = 200
_MOST_SPLITS = 8
_PATIENTS_IN_ALL_SPLITS = 1000
_MOST_ROWS_IN_A_HALF = 4000  # smaller forests are less stable, so this errs on the safe side


def instability(model: Model) -> float:
    """From 0, if forests on disjoint halves agree on every patient, to 1, if they agree by luck.

    Each patient is scored twice, out of bag by their own half and by the other half. This is one
    minus the correlation between their two pulls on the AUC.
    """
    settings = model.settings.changed(n_estimators=min(model.settings.n_estimators, _MOST_TREES))
    table, splits = model.table, _halves(model)
    agreement = np.zeros(2)
    for index, halves in enumerate(track(splits, "Refitting for the intervals", len(splits))):
        forests = [
            Forest.grow(model.training(rows), settings.changed(random_state=2 * index + side))
            for side, rows in enumerate(halves)
        ]
        for rows, own, other in zip(halves, forests, forests[::-1], strict=True):
            across = other.predict_proba(table.X[rows])
            agreement += _agreement(table.y[rows], table.groups[rows], own.oob.proba, across)
    shared, total = agreement
    return float(np.clip(1 - shared / total, 0, 1)) if total > 0 else 1.0


def _halves(model: Model) -> list[Fold]:
    table, strata = model.table, model.training().strata
    if len(strata) < 2:
        return []
    parts = min(max(math.ceil(table.n_rows / _MOST_ROWS_IN_A_HALF), 2), len(strata))
    random = np.random.default_rng(model.settings.random_state)
    count = np.clip(_PATIENTS_IN_ALL_SPLITS // len(strata), 1, _MOST_SPLITS)
    deals = ((dealing_order(strata, random) % parts)[table.groups] for _ in range(count))
    return [Fold(np.flatnonzero(part == 0), np.flatnonzero(part == 1)) for part in deals]


def _agreement(
    y: NDArray[np.int64],
    groups: NDArray[np.int64],
    own: NDArray[np.float64],
    across: NDArray[np.float64],
) -> NDArray[np.float64]:
    """The covariance and the variance of the two pulls, summed over the classes."""
    scored, sums = ~np.isnan(own[:, 0]), np.zeros(2)
    y, groups, own, across = y[scored], groups[scored], own[scored], across[scored]
    labels = np.unique(y)
    for label in labels[1:] if len(labels) <= 2 else labels:
        first, second = (auc_influence(y == label, p[:, label], groups)[1] for p in (own, across))
        sums += first @ second, (first @ first + second @ second) / 2
    return sums
