"""Why random features help: the variance of N trees is r·s² + (1 - r)·s²/N.

Trees are independent given one table, so s² and r are measured across many simulated tables. The
variance that they predict is observed on other tables; on the same ones it would be an identity.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.threads import map_on_threads
from forestlab.forest.training import Training, code_columns

FEATURES = 20
MAX_FEATURES = (FEATURES, 14, 10, 6, 4, 2, 1)  # the first is bagging
TREE_COUNTS = np.array([1, 2, 4, 8, 16, 32, 64])
_SIGNALS = 4
_PATIENTS = 100
_TEST_PATIENTS = 200
_TABLES = 40  # for the formula, and as many again to observe

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class VarianceLesson:
    """A stop for each of MAX_FEATURES. All are of the probability, at fixed test patients."""

    s2: Floats
    r: Floats
    observed: Floats  # (stops, TREE_COUNTS)
    bias2: Floats  # against the true probability, at the most trees

    def predicted(self, tree_counts: NDArray[np.number] = TREE_COUNTS) -> Floats:
        r, s2 = self.r[:, None], self.s2[:, None]
        return np.asarray(r * s2 + (1 - r) * s2 / tree_counts, np.float64)

    @property
    def error(self) -> Floats:
        return self.bias2 + self.observed[:, -1]

    @property
    def lines(self) -> list[str]:
        lines = []
        for count, s2, r, error in zip(MAX_FEATURES, self.s2, self.r, self.error, strict=True):
            change = error / self.error[0] - 1
            verdict = f"{abs(change):.0%} {'more' if change > 0 else 'less'} error than bagging."
            if count == FEATURES:
                verdict = "this is bagging."
            lines.append(
                f"{count} of {FEATURES} features: {verdict}"
                f"\nOne tree's wobble s² = {s2:.3f}; two trees' likeness r = {r:.3f}."
            )
        return lines

    @property
    def caption(self) -> str:
        return (
            f"Lines: r·s² + (1 − r)·s²/N, measured on {_TABLES} simulated studies of {_PATIENTS} "
            f"patients. Marks: observed on {_TABLES} others, at held-out patients."
        )

    def to_frame(self) -> pd.DataFrame:
        def each(values: Floats) -> Floats:
            return np.repeat(values, len(TREE_COUNTS))

        return pd.DataFrame(
            {
                "max features": np.repeat(MAX_FEATURES, len(TREE_COUNTS)),
                "trees": np.tile(TREE_COUNTS, len(MAX_FEATURES)),
                "s2": each(self.s2),
                "r": each(self.r),
                "predicted variance": self.predicted().ravel(),
                "observed variance": self.observed.ravel(),
                "squared bias": each(self.bias2),
            }
        )


@cache
def variance_lesson() -> VarianceLesson:
    test, truth = _patients(np.random.default_rng(0), _TEST_PATIENTS)
    seeds = range(1, 2 * _TABLES + 1)
    # (max features, tables, test patients, trees)
    votes = np.stack(map_on_threads(lambda s: _votes(s, test), seeds, "Simulating studies"), axis=1)
    s2, r = np.transpose([variance_and_correlation(own[:_TABLES]) for own in votes])
    others = votes[:, _TABLES:]
    means = np.stack([others[..., :n].mean(axis=3, dtype=float) for n in TREE_COUNTS], axis=3)
    observed = means.var(axis=1, ddof=1).mean(axis=1)
    error = ((means[..., -1] - truth) ** 2).mean(axis=(1, 2))
    return VarianceLesson(s2, r, observed, error - observed[:, -1])


def variance_and_correlation(votes: NDArray[np.floating]) -> tuple[float, float]:
    """From (tables, test patients, trees): the trees' mean variance across tables, and the mean
    covariance of two different trees over that."""
    n_trees = votes.shape[2]
    s2 = votes.var(axis=0, ddof=1, dtype=float).mean()
    of_sum = votes.sum(axis=2, dtype=float).var(axis=0, ddof=1).mean()
    covariance = (of_sum - n_trees * s2) / (n_trees * (n_trees - 1))
    return float(s2), float(covariance / s2)


def _patients(random: np.random.Generator, count: int) -> tuple[Floats, Floats]:
    """Features, and the true probability. A few related features matter; the rest are noise."""
    X = random.standard_normal((count, FEATURES))
    X[:, :_SIGNALS] += 0.7 * random.standard_normal((count, 1))
    return X, 1 / (1 + np.exp(-0.6 * X[:, :_SIGNALS].sum(axis=1)))


def _votes(seed: int, test: Floats) -> NDArray[np.float32]:
    random = np.random.default_rng(seed)
    X, risk = _patients(random, _PATIENTS)
    columns = code_columns(X, np.zeros(FEATURES, np.int64), n_jobs=1)
    training, trees = Training.of(columns, random.random(_PATIENTS) < risk, 2), TREE_COUNTS[-1]
    forests = (
        Forest.grow(training, Settings(trees, count, random_state=seed), n_jobs=1)
        for count in MAX_FEATURES
    )
    return np.array([each.tree_votes(test, np.arange(trees), 1) for each in forests], np.float32)
