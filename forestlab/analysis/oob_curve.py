"""Where do more trees stop helping?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.model import Model
from forestlab.analysis.noise import error_noise
from forestlab.analysis.oob import oob_counts
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.forest.settings import Settings

_LOOK_AHEAD = Settings().n_estimators
_SMALLEST_GAIN = 0.001  # a tenth of a point is not worth more trees, however many the rows
_NEARLY_ALL = 0.99
_FEWEST_TREES_TO_JUDGE = 30


@dataclass(frozen=True, eq=False)
class OobCurve(Displayed):
    """Row k of each array is the forest of the first k + 1 trees. It may run past `n_trees`."""

    schema: Schema
    n_trees: int  # the current count
    scored: NDArray[np.int64]  # (trees, classes): rows that have been out of bag
    wrong: NDArray[np.int64]  # (trees, classes)
    class_patients: NDArray[np.int64]
    baseline: float  # the error of always guessing the commonest class
    enough_trees: int | None  # from here on more do not help; None if the curve has not settled
    noun: str

    @property
    def error(self) -> NDArray[np.float64]:
        return _share(self.wrong.sum(axis=1), self.scored.sum(axis=1))

    @property
    def class_errors(self) -> NDArray[np.float64]:
        """(trees, classes); NaN until a class has a row out of bag."""
        return _share(self.wrong, self.scored)

    @property
    def has_rate(self) -> NDArray[np.bool_]:
        """By class: whether it has enough patients for a rate to mean something."""
        return self.class_patients >= wording.FEWEST_PATIENTS_FOR_A_RATE

    @property
    def sentence(self) -> str:
        if not self.scored[-1].any():
            return ""
        if self.enough_trees is None:
            trees = wording.count(len(self.scored), "tree")
            return f"The error has not settled by {trees}: more may still help."
        if self.enough_trees > self.n_trees:
            return f"More trees would help: the error settles at about {self.enough_trees:,}."
        return f"More trees stop helping at about {self.enough_trees:,}."

    def to_frame(self) -> pd.DataFrame:
        by_class = zip(self.schema.classes, self.class_errors.T, strict=True)
        return pd.DataFrame(
            {
                "trees": np.arange(1, len(self.scored) + 1),
                "rows scored": self.scored.sum(axis=1),
                "OOB error": self.error,
                **{f"OOB error in {name}": errors for name, errors in by_class},
            }
        )


def oob_curve(model: Model) -> OobCurve:
    """Where trees are cheap the curve runs on to 500, to show what more of them would bring."""
    n_trees = model.settings.n_estimators
    steps = effort.tree_steps(model.training(), [model.features_per_split], views=1)
    drawn = max(n_trees, _LOOK_AHEAD) if steps * _LOOK_AHEAD <= effort.AT_ONCE else n_trees
    return replace(model.with_settings(n_estimators=drawn).run(_whole_curve), n_trees=n_trees)


def enough_trees(scored: NDArray[np.int64], wrong: NDArray[np.int64], noise: float) -> int | None:
    """The count from which the smoothed error is never more than `noise` above where it ends.

    It must fall in the curve's first half: any curve stays near its end over its last few trees.
    """
    if len(scored) < _FEWEST_TREES_TO_JUDGE or not scored[-1]:
        return None
    error = _smoothed(wrong / np.maximum(scored, 1))
    ceiling = error[-1] + max(noise, 1 / scored[-1], _SMALLEST_GAIN)
    is_settled = (error <= ceiling + 1e-12) & (scored >= _NEARLY_ALL * scored[-1])
    count = int(np.flatnonzero(~is_settled).max(initial=-1)) + 2
    unit = 1 if count < 10 else 5 if count < 50 else 10 if count < 100 else 50
    return -(-count // unit) * unit if count <= len(error) / 2 else None


def _smoothed(error: NDArray[np.float64]) -> NDArray[np.float64]:
    """At k trees, the mean from k/√2 to k√2: one borderline patient must not move the verdict."""
    counts, sums = np.arange(1, len(error) + 1), np.append(0, np.cumsum(error))
    first = np.ceil(counts / np.sqrt(2)).astype(int)
    last = np.minimum(counts * np.sqrt(2), len(error)).astype(int)
    return np.asarray((sums[last] - sums[first - 1]) / (last - first + 1))


def _whole_curve(model: Model) -> OobCurve:
    summary, oob = model.run(oob_counts), model.forest.oob
    return OobCurve(
        schema=model.schema,
        n_trees=model.settings.n_estimators,
        scored=oob.scored,
        wrong=oob.wrong,
        class_patients=summary.class_patients,
        baseline=summary.baseline_error,
        enough_trees=enough_trees(
            oob.scored.sum(axis=1), oob.wrong.sum(axis=1), error_noise(model.forest)
        ),
        noun=summary.noun,
    )


def _share(part: NDArray[np.int64], whole: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))
