"""How few features would do, and would more patients help?"""

import math
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.crossval import Design, held_out, margin, plan
from forestlab.analysis.folds import Fold, some_patients
from forestlab.analysis.importance import permutation_importance
from forestlab.analysis.model import Model
from forestlab.analysis.scoring import auc
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.forest import Forest

BY_HAND = (
    "Unticking weak features by hand flatters the OOB figures, because the same patients chose "
    "them. Here the features are chosen afresh inside each fold."
)
_FEATURE_COUNTS = 10
_MOST_ROWS = 20_000
_CLOSE = 0.01  # of AUC
_SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_LEVELLED_OFF = 0.005  # of AUC, for twice the patients


@dataclass(frozen=True, eq=False)
class SizeCurve(Displayed):
    """Cross-validated AUC against a count of `what`."""

    what: ClassVar[str]
    design: Design
    sizes: tuple[int, ...]
    fold_auc: NDArray[np.float64]  # (folds, sizes)

    @property
    def auc(self) -> NDArray[np.float64]:
        return np.asarray(self.fold_auc.mean(axis=0))

    def to_frame(self) -> pd.DataFrame:
        low, high = np.quantile(self.fold_auc, [0.25, 0.75], axis=0)
        quartiles = {"lower quartile of folds": low, "upper quartile of folds": high}
        return pd.DataFrame({self.what: self.sizes, "cross-validated AUC": self.auc, **quartiles})

    def to_dict(self) -> dict[str, Any]:
        return {"design": asdict(self.design), self.what: [*self.sizes], "auc": self.auc.tolist()}


class FewFeatures(SizeCurve):
    what = "features"

    @property
    def enough(self) -> int:
        """The fewest features whose AUC is within 0.01 of that with all, or better."""
        return self.sizes[np.argmax(self.auc >= self.auc[-1] - _CLOSE)]

    @property
    def sentence(self) -> str:
        everything = (
            f"{self.sizes[-1]:,} features (cross-validated AUC {wording.number(self.auc[-1])})"
        )
        if self.enough == self.sizes[-1]:
            return f"No smaller set that was tried comes within {_CLOSE} of all {everything}."
        area = wording.number(self.auc[self.sizes.index(self.enough)])
        top = "feature alone does" if self.enough == 1 else f"{self.enough:,} features do"
        return f"The top {top} about as well as all {everything}, with {area}."


class LearningCurve(SizeCurve):
    what = "patients"

    @property
    def sentence(self) -> str:
        half = _SHARES.index(1 / 2)
        gains = self.fold_auc[:, -1] - self.fold_auc[:, half]
        gain, noise = gains.mean(), margin(gains, self.design)
        if gain > max(noise, _LEVELLED_OFF):
            verdict = "More patients would probably help"
        elif gain > _LEVELLED_OFF:
            verdict = "More patients may help, though the rise is within noise"
        else:
            verdict = "There is little sign that more patients would raise the AUC"
        return (
            f"{verdict}: from {self.sizes[half]:,} to {self.sizes[-1]:,} training patients, the "
            f"cross-validated AUC goes from {wording.number(self.auc[half])} to "
            f"{wording.number(self.auc[-1])}."
        )


def few_features(model: Model) -> FewFeatures:
    """Each fold ranks the features by OOB permutation importance on its own training rows."""
    n_features, y = len(model.schema.features), model.table.y
    if n_features < 2:
        raise InputError("The table has only one feature, so there are no fewer to try.")
    counts, folds = _counts(n_features), plan(model, few_features_steps(model), _MOST_ROWS, 3)

    def score(fold: Fold) -> list[float]:
        whole = Forest.grow(model.training(fold.train), folds.settings, 1)
        order = np.lexsort((-whole.gini_importance, -permutation_importance(whole)))
        answers = [
            held_out(model, fold, folds.settings.changed(max_features=tried), order[:count])
            for count, tried in zip(counts[:-1], _tried(model, counts), strict=False)
        ]
        answers.append(whole.predict_proba(model.table.X[fold.test]))
        return [auc(y[fold.test], proba) for proba in answers]

    return FewFeatures(folds.design, counts, np.array(folds.run(score, "Trying fewer features")))


def few_features_steps(model: Model) -> float:
    tried = _tried(model, _counts(len(model.schema.features)))
    return effort.tree_steps(model.training(), tried, views=4)


def learning_curve(model: Model) -> LearningCurve:
    table, folds = model.table, plan(model, learning_curve_steps(model))

    def score(fold: Fold) -> list[tuple[int, float]]:
        y, groups, seed = table.y[fold.train], table.groups[fold.train], int(fold.test.sum())
        points = []
        for share in _SHARES:
            rows = fold.train[some_patients(y, groups, share, seed)]
            proba = held_out(model, Fold(rows, fold.test), folds.settings)
            points.append((len(np.unique(table.groups[rows])), auc(table.y[fold.test], proba)))
        return points

    patients, areas = np.moveaxis(np.array(folds.run(score, "Trying fewer patients")), 2, 0)
    return LearningCurve(folds.design, tuple(map(round, patients.mean(axis=0))), areas)


def learning_curve_steps(model: Model) -> float:
    return sum(_SHARES) * effort.tree_steps(model.training(), [model.features_per_split])


def _counts(n_features: int) -> tuple[int, ...]:
    return tuple(
        np.unique(np.geomspace(1, n_features, _FEATURE_COUNTS).round().astype(int)).tolist()
    )


def _tried(model: Model, counts: tuple[int, ...]) -> list[int]:
    """Max features for each count: the same power of it, so a square root stays a square root."""
    power = math.log(model.features_per_split, max(counts[-1], 2))
    return [round(count**power) for count in counts]
