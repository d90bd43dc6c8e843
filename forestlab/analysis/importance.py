"""Which features drive the forest's answers?"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.oob import OobSummary, oob_counts, oob_summary
from forestlab.display import Displayed
from forestlab.forest.forest import Forest

_STANDARD_ERRORS = 2


@dataclass(frozen=True, eq=False)
class Importance(Displayed):
    """Each array follows `names`, which are in the table's order."""

    names: tuple[str, ...]
    gini: NDArray[np.float64]  # the top is 100; all 0 where no tree asks anything
    permutation: NDArray[np.float64]  # the fall in a tree's OOB vote for the true class, 0 to 1
    spread: NDArray[np.float64]  # two standard errors of that mean over the trees; NaN for one tree
    order: NDArray[np.intp]  # most important first: by permutation, then by Gini
    may_be_noise: bool = False  # the forest itself is not clearly better than a coin

    @property
    def sentence(self) -> str:
        """Holds column names as they were typed."""
        top, *rest = self.order[:3]
        if not self.gini.any():
            return "No tree asks a question, so no feature drives the answers."
        if self.permutation[top] <= 0:
            return "Shuffling a feature never makes the out-of-bag answers worse: none stands out."
        text = (
            f"The forest leans most on {self.names[top]}: shuffling it costs a tree "
            f"{wording.number(100 * self.permutation[top])} points of out-of-bag accuracy."
        )
        if following := [self.names[index] for index in rest if self.permutation[index] > 0]:
            text += f" Next: {wording.listing(following)}."
        if self.may_be_noise:
            text += " But the forest is not clearly better than chance, so this order may be noise."
        return text

    def to_frame(self) -> pd.DataFrame:
        """Most important first."""
        columns = {
            "feature": self.names,
            "OOB permutation importance": self.permutation,
            "spread (2 standard errors)": self.spread,
            "Gini importance": self.gini,
        }
        return pd.DataFrame(columns).iloc[self.order].reset_index(drop=True)


def importance(model: Model) -> Importance:
    forest = model.forest
    is_real = any(_beats_a_coin(model.run(oob)) for oob in (oob_counts, oob_summary))
    result = ranked(tuple(model.schema.feature_names), forest.gini_importance, forest)
    return replace(result, may_be_noise=not is_real)


def permutation_importance(forest: Forest) -> NDArray[np.float64]:
    """Each feature's mean over the trees that have OOB rows; 0 where there is no such tree."""
    return _mean(_scored(forest.permutation_losses()))


def ranked(
    names: tuple[str, ...],
    gains: NDArray[np.float64],
    forest: Forest,
    sets: NDArray[np.intp] | None = None,
) -> Importance:
    """The importance of each feature, or of each of the `sets` of features shuffled together."""
    losses = _scored(forest.permutation_losses(sets))
    permutation, spread = _mean(losses), np.full(len(names), np.nan)
    if (trees := len(losses)) > 1:
        squares = np.einsum("ij,ij->j", losses, losses) - trees * permutation**2
        spread = _STANDARD_ERRORS * np.sqrt(np.maximum(squares, 0) / (trees - 1) / trees)
    gini = 100 * (gains / gains.max()) if gains.max() > 0 else np.zeros(len(names))
    return Importance(names, gini, permutation, spread, np.lexsort((-gini, -permutation)))


def _beats_a_coin(summary: OobSummary) -> bool:
    """By three standard errors of the AUC of random scores: an OOB AUC varies more than theirs."""
    patients = summary.class_patients[summary.class_patients > 1]
    if len(patients) < 2:
        return False
    variances = (1 / patients + 1 / (patients.sum() - patients)) / 12
    # The AUC is a mean over classes, of which all but one are free to vary.
    return summary.auc > 0.5 + 3 * math.sqrt(variances.mean() / (len(patients) - 1))


def _scored(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    has_rows = ~np.isnan(losses[:, 0])
    return losses if has_rows.all() else losses[has_rows]


def _mean(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(losses.sum(axis=0) / max(len(losses), 1))
