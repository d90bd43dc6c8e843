"""Which patients does the forest treat like this one, and what became of them?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.case import Case
from forestlab.analysis.model import Model
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.progress import track

MOST_NEIGHBOURS = 10
_BATCH_CELLS = 4_000_000  # rows times trees whose leaves are held at once


@dataclass(frozen=True, eq=False)
class Neighbours(Displayed):
    """The nearest first, and one row of each patient."""

    schema: Schema
    rows: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    met: NDArray[np.int64]  # trees in which the two reach the same leaf
    judges: NDArray[np.int64]  # trees that saw neither

    @property
    def proximity(self) -> NDArray[np.float64]:
        return self.met / self.judges

    @property
    def sentence(self) -> str:
        counts = np.bincount(self.outcomes)
        parts = [
            f"{counts[label]} “{self.schema.class_names[label]}”"
            for label in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ]
        return (
            f"Outcomes of the {wording.count(len(self.rows), 'patient')} that the trees treat most "
            f"like this one: {wording.listing(parts)}."
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "row": self.rows + 1,
                "outcome": [self.schema.classes[label] for label in self.outcomes],
                "proximity": self.proximity,
                "trees with the same leaf": self.met,
                "trees that saw neither": self.judges,
            }
        )


def neighbours(model: Model, case: Case) -> Neighbours:
    """Only trees that saw neither patient count: any other has sorted one of them by outcome."""
    table, forest = model.table, model.forest
    met, judges = _meetings(model, case)
    if not np.any(forest.leaf_counts[case.voters(model)] > 1):
        raise InputError(
            "These trees ask no questions, so all patients are alike to them. "
            "Try a lower pruning alpha."
        )
    if case.row is not None:
        met[table.groups == table.groups[case.row]] = 0
    # Shuffled, since tables are often sorted by outcome and ties would go to the first class.
    rows = np.random.default_rng(case.row or 0).permutation(np.flatnonzero(met))
    if not len(rows):
        raise InputError(
            "No other patient shares a leaf with this one in a tree that saw neither. "
            "Add more trees."
        )
    rows = rows[np.lexsort((-met[rows], -met[rows] / judges[rows]))]
    rows = rows[~pd.Index(table.groups[rows]).duplicated()][:MOST_NEIGHBOURS]
    return Neighbours(model.schema, rows, table.y[rows], met[rows], judges[rows])


def _meetings(model: Model, case: Case) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    forest, training, trees = model.forest, model.training(), case.voters(model)
    own = forest.leaves(case.values(model)[None], trees)[0]
    met, judges = np.zeros((2, len(training.y)), np.int64)
    parts = np.array_split(np.arange(len(trees)), len(trees) * len(met) // _BATCH_CELLS + 1)
    for part in track(parts, "Finding similar patients", len(parts)):
        unseen = (forest.trees.draws[trees[part]] == 0)[:, training.groups].T
        judges += unseen.sum(axis=1)
        met += (unseen & (forest.leaves(training.X, trees[part]) == own[part])).sum(axis=1)
    return met, judges
