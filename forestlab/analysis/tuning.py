"""Which is the simplest forest that is as good as the best?"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.model import Model
from forestlab.analysis.noise import error_noise
from forestlab.analysis.scoring import auc
from forestlab.display import Displayed
from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training
from forestlab.progress import track

_FEATURE_COUNTS = 7
_ALPHAS = 11
_SAMPLE_TREES = 32

OPTIMISM = "The same rows chose these settings, so their OOB error is a little optimistic."


@dataclass(frozen=True, eq=False)
class Tuning(Displayed):
    """Each grid is (max features, alphas), out of bag; NaN where no row was scored."""

    max_features: tuple[int, ...]
    alphas: tuple[float, ...]
    n_trees: int  # in each forest tried: fewer than the settings ask for on a large table
    error: NDArray[np.float64]
    auc: NDArray[np.float64]
    leaves: NDArray[np.float64]  # the mean of a tree
    is_as_good: NDArray[np.bool_]  # as the best, within noise
    choice: tuple[int, int]  # the suggested cell
    suggested: Settings

    @property
    def sentence(self) -> str:
        if not self.is_as_good.any():
            return "No patient was ever out of bag, so no setting can be told from another."
        return (
            f"Max features {self.suggested.max_features:,} with alpha {self.suggested.ccp_alpha:g} "
            f"is the simplest forest that is as good as the best, within noise: "
            f"{wording.number(self.leaves[self.choice])} leaves a tree, and an OOB error of "
            f"{wording.percent(self.error[self.choice])} against the lowest, "
            f"{wording.percent(np.nanmin(self.error))}."
        )

    def suggests(self, model: Model) -> bool:
        """Whether the model has the suggested settings."""
        return self.suggested == model.settings.changed(max_features=model.features_per_split)

    def to_frame(self) -> pd.DataFrame:
        rows, columns = np.indices(self.error.shape).reshape(2, -1)
        return pd.DataFrame(
            {
                "max features": np.array(self.max_features)[rows],
                "pruning alpha": np.array(self.alphas)[columns],
                "trees": self.n_trees,
                "OOB error": self.error.ravel(),
                "OOB AUC": self.auc.ravel(),
                "mean leaves": self.leaves.ravel(),
                "as good as the best": self.is_as_good.ravel(),
                "suggested": (rows == self.choice[0]) & (columns == self.choice[1]),
            }
        )


def tuning(model: Model) -> Tuning:
    return _start(model).run(_search_table)


def known_tuning(model: Model) -> Tuning | None:
    """The same, if it has been computed."""
    return _start(model).peek(_search_table)


def _start(model: Model) -> Model:
    """The search ignores the two settings that it tries, so all their values share one result."""
    return model.with_settings(max_features="sqrt", ccp_alpha=0.0)


def search(training: Training, settings: Settings, n_jobs: int | None = -1) -> Tuning:
    """Try max features against alpha on these rows alone. The other settings stay as given."""
    counts = feature_counts(training.X.shape[1])
    n_trees = effort.affordable_trees(settings.n_estimators, search_steps(training))
    start = settings.changed(n_estimators=n_trees, max_features="sqrt", ccp_alpha=0.0)
    alphas = _alphas(Forest.grow(training, start.changed(n_estimators=_SAMPLE_TREES), n_jobs))
    scores = [
        _scores(training, start.changed(max_features=count), alphas, n_jobs)
        for count in track(counts, "Trying settings", len(counts))
    ]
    error, noise, area, leaves = np.moveaxis(np.array(scores), 2, 0)
    is_as_good = as_good_as_best(error, noise, area, _rarest_class_patients(training))
    simplest = np.argmin(np.where(is_as_good, leaves, np.inf))
    row, column = divmod(int(simplest), len(alphas))
    suggested = settings.changed(max_features=counts[row], ccp_alpha=alphas[column])
    return Tuning(
        counts, alphas, n_trees, error, area, leaves, is_as_good, (row, column), suggested
    )


def search_steps(training: Training) -> float:
    """What each tree adds to the search."""
    counts = feature_counts(training.X.shape[1])
    return effort.tree_steps(training, counts, views=len(counts) * (_ALPHAS + 1))


def feature_counts(n_features: int) -> tuple[int, ...]:
    """From one to all in steps of equal ratio, with the default in the middle."""
    if n_features <= _FEATURE_COUNTS:
        return tuple(range(1, n_features + 1))
    counts = np.geomspace(1, n_features, _FEATURE_COUNTS).round().astype(int)
    counts[_FEATURE_COUNTS // 2] = math.isqrt(n_features)
    return tuple(np.unique(counts).tolist())


def as_good_as_best(
    error: NDArray[np.float64], noise: NDArray[np.float64], area: NDArray[np.float64], cases: int
) -> NDArray[np.bool_]:
    """Within one standard error of the lowest error and, among those, of the highest AUC.

    On error alone a rare outcome would get the forest that calls everyone healthy.
    """
    if np.isnan(error).all():
        return np.zeros(error.shape, bool)
    best = np.nanargmin(error)
    is_close = error <= error.flat[best] + noise.flat[best]
    area = np.nan_to_num(area, nan=0.5)
    highest = area[is_close].max()
    # The most that an AUC's standard error can be, given the size of the smaller class.
    return np.asarray(is_close & (area >= highest - math.sqrt(highest * (1 - highest) / cases)))


def _search_table(model: Model) -> Tuning:
    return search(model.training(), model.settings)


def _alphas(sample: Forest) -> tuple[float, ...]:
    """0, then equal ratios from where a quarter of the splits fall to where half the trees do."""
    collapse = sample.trees.nodes["collapse"]
    falls = collapse[collapse > 1e-12]
    if not len(falls):
        return (0.0,)
    low = np.quantile(falls, 0.25)
    high = max(np.median(collapse[sample.trees.node_starts[:-1]]), low)
    return (0.0, *sorted({float(f"{alpha:.2g}") for alpha in np.geomspace(low, high, _ALPHAS)}))


def _scores(
    training: Training, settings: Settings, alphas: tuple[float, ...], n_jobs: int | None
) -> list[tuple[float, float, float, float]]:
    forest = Forest.grow(training, settings, n_jobs)
    views = (forest.view(ccp_alpha=alpha) for alpha in alphas)
    return [
        (
            view.oob.error,
            error_noise(view),
            auc(training.y, view.oob.proba),
            view.leaf_counts.mean(),
        )
        for view in views
    ]


def _rarest_class_patients(training: Training) -> int:
    patients = np.bincount(training.strata)
    return int(patients[patients > 0].min())
