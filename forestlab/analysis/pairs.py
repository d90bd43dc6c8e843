"""OOB figures for a forest that puts cases and non-cases in the same leaves.

Leaving a case out lowers its leaf's share of cases, and leaving a non-case out raises it. Where the
forest cannot tell two patients apart, their OOB scores therefore rank them wrongly nearly every
time, in place of half the time. The trees that saw neither of them are fair to both.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.sampling import some_rows

BY_PAIRS = (
    "Many patients share their leaves, so the AUC compares each pair on the trees that saw "
    "neither. The ROC curve ranks single OOB scores, and its area is lower."
)
_MIXED = 0.1  # of the root's impurity, left in the leaves
_LITTLE = 0.05  # of probability, between the whole forest and OOB
_MOST_VOTES, _FEWEST_ROWS_A_CLASS, _MOST_ROWS_A_CLASS = 600_000, 20, 600


@dataclass(frozen=True, eq=False)
class Ballots:
    """What each tree says of a sample of the scored rows."""

    rows: NDArray[np.int64]  # positions in the table, rising
    y: NDArray[np.int64]
    groups: NDArray[np.int64]
    votes: dict[int, NDArray[np.float32]]  # by class, (rows, trees); NaN where in the bag

    def gain(self, label: int, among: NDArray[np.intp] | None, by_patient: bool = False) -> float:
        """What comparing by pairs adds to the AUC of these rows; 0 if too little to matter."""
        chosen = np.isin(self.rows, self.rows if among is None else among)
        votes, is_case = self.votes[label][chosen].astype(np.float64), self.y[chosen] == label
        if by_patient:
            groups = self.groups[chosen]
            votes = pd.DataFrame(votes).groupby(groups).mean().to_numpy()
            is_case = pd.Series(is_case).groupby(groups).first().to_numpy()
        if is_case.all() or not is_case.any():
            return 0.0
        gain = _gain(is_case, votes)
        return gain if gain > min(0.02, 0.25 / math.sqrt(len(is_case))) else 0.0


def _gain(is_case: NDArray[np.bool_], votes: NDArray[np.float64]) -> float:
    """A pair that shares no tree keeps the order of its OOB scores."""
    unseen, votes = 1.0 - np.isnan(votes), np.fmax(votes, 0)
    scores = votes.sum(axis=1) / unseen.sum(axis=1)
    cases, others = unseen[is_case], unseen[~is_case].T
    paired = np.sign((votes[is_case] @ others - cases @ votes[~is_case].T).round(9))
    single = np.sign(np.subtract.outer(scores[is_case], scores[~is_case]))
    shares_a_tree = cases.astype(np.float32) @ others.astype(np.float32) > 0
    return float(((paired - single) * shares_a_tree).mean() / 2)


def ballots(model: Model) -> Ballots | None:
    """None if the leaves are nearly pure, as they are without pruning on fine features."""
    table, forest = model.table, model.forest
    is_scored, n_classes = forest.oob.is_scored, len(model.schema.classes)
    if forest.gini_importance.sum() >= (1 - _MIXED) * forest.tree(0).gini[0] or not is_scored.any():
        return None
    labels = [model.schema.positive_index] if n_classes == 2 else range(n_classes)
    affordable = _MOST_VOTES // (forest.n_trees * len(labels) * n_classes)
    most = int(np.clip(affordable, _FEWEST_ROWS_A_CLASS, _MOST_ROWS_A_CLASS))
    by_class = (np.flatnonzero(is_scored & (table.y == label)) for label in range(n_classes))
    rows = np.sort(np.concatenate([own[some_rows(len(own), most)] for own in by_class]))
    trees, in_bag = np.arange(forest.n_trees), forest.trees.draws[:, table.groups[rows]].T > 0
    votes = {
        label: np.where(in_bag, np.nan, forest.tree_votes(table.X[rows], trees, label))
        for label in labels
    }
    narrow = {label: each.astype(np.float32) for label, each in votes.items()}
    return Ballots(rows, table.y[rows], table.groups[rows], narrow)


def steadied(model: Model) -> NDArray[np.float64]:
    """The OOB probabilities, or the whole forest's where leaving the patient out changes little.

    Of a large leaf right at the threshold, OOB calls every patient wrongly and the forest half.
    """
    oob, whole = model.forest.oob.proba, model.forest.predict_proba(model.table.X)
    return np.where(np.abs(whole - oob).max(axis=1, keepdims=True) < _LITTLE, whole, oob)


def mean_gain(model: Model) -> float:
    """Over the classes that were scored."""
    found = ballots(model)
    if found is None:
        return 0.0
    gains = [found.gain(label, None) for label in found.votes if label in found.y]
    return float(np.mean(gains)) if gains else 0.0
