"""Which values push patients towards a class, and which away from it?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.case import label_or_positive
from forestlab.analysis.explanation import NEGLIGIBLE
from forestlab.analysis.model import Model
from forestlab.analysis.questions import value_text
from forestlab.analysis.sampling import some_rows
from forestlab.analysis.shapley import summed_shap
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.progress import track

MOST_FEATURES = 12
MOST_ROWS = 600
_FEWEST_ROWS = 100
_FEWEST_TREES = 20
_STEP_BUDGET = 1e9  # of TreeSHAP, which takes about leaves × depth² steps for a row and a tree
_OOB_SHARE = 0.37


@dataclass(frozen=True, eq=False)
class Beeswarm(Displayed):
    schema: Schema
    label: int
    rows: NDArray[np.int64]  # positions in the table
    features: NDArray[np.int64]  # the strongest first, by mean absolute contribution
    contributions: NDArray[np.float64]  # (rows, features), to the probability of `label`
    values: NDArray[np.float64]  # (rows, features), coded
    scored_rows: int
    trees_used: int
    n_trees: int
    noun: str

    @property
    def sentence(self) -> str:
        top = self.schema.features[self.features[0]].name
        points = wording.number(100 * np.abs(self.contributions[:, 0]).mean())
        return (
            f"{top} moves the probability of “{self.schema.class_names[self.label]}” most, by "
            f"{points} points on average. Each dot is one {self.noun}: the further right, the more "
            "that value raised it."
        )

    @property
    def caption(self) -> str:
        """Says where rows or trees were left out."""
        who = wording.count(self.scored_rows, self.noun)
        if len(self.rows) < self.scored_rows:
            who = f"a random {len(self.rows):,} of {who}"
        text = f"OOB SHAP values of {who}"
        if self.trees_used < self.n_trees:
            text += f", from the first {self.trees_used:,} of {self.n_trees:,} trees"
        return f"{text}."

    def to_frame(self) -> pd.DataFrame:
        features = [self.schema.features[index] for index in self.features] * len(self.rows)
        return pd.DataFrame(
            {
                "row": np.repeat(self.rows + 1, len(self.features)),
                "feature": [feature.name for feature in features],
                "value": list(map(value_text, features, self.values.ravel())),
                "contribution": self.contributions.ravel(),
            }
        )


def beeswarm(model: Model, label: int | None = None) -> Beeswarm:
    """SHAP values add over trees, so each tree explains only the rows that it never saw."""
    table, forest = model.table, model.forest
    label = label_or_positive(model.schema, label)
    n_rows, n_trees = _affordable(forest)
    is_unseen = forest.trees.draws[:n_trees] == 0
    groups = model.training().groups
    rows = np.flatnonzero(is_unseen.any(axis=0)[groups])
    if not len(rows):
        raise InputError("No patient has been out of bag yet. Add more trees.")
    rows = rows[some_rows(len(rows), n_rows)]
    means = _mean_shap(forest, model.training().X[rows], is_unseen[:, groups[rows]], label)
    sizes = np.abs(means).mean(axis=0)
    top = np.argsort(-sizes, kind="stable")[: min(MOST_FEATURES, np.sum(sizes > NEGLIGIBLE))]
    if not len(top):
        raise InputError(
            "No value moves any patient's probability: the trees ask no question that matters. "
            "Try a lower pruning alpha."
        )
    return Beeswarm(
        schema=model.schema,
        label=label,
        rows=rows,
        features=top,
        contributions=means[:, top],
        values=table.X[np.ix_(rows, top)],
        scored_rows=int(forest.oob.is_scored.sum()),
        trees_used=n_trees,
        n_trees=forest.n_trees,
        noun=wording.row_noun(table.n_rows, table.n_patients),
    )


def _affordable(forest: Forest) -> tuple[int, int]:
    """How many rows and trees to use. Rows give way first."""
    tree = forest.tree(0)
    depths = tree.depth[tree.is_kept & ~tree.is_split]
    steps = float(np.sum((np.minimum(depths, forest.trees.n_features) + 1) ** 2))
    pairs = _STEP_BUDGET / (steps * _OOB_SHARE)
    n_rows = int(np.clip(pairs / forest.n_trees, _FEWEST_ROWS, MOST_ROWS))
    return n_rows, min(max(round(pairs / n_rows), _FEWEST_TREES), forest.n_trees)


def _mean_shap(
    forest: Forest, X: NDArray[np.float32], is_unseen: NDArray[np.bool_], label: int
) -> NDArray[np.float64]:
    sums = np.zeros(X.shape)
    trees = np.flatnonzero(is_unseen.any(axis=1)).tolist()
    for tree in track(trees, "Explaining each patient", len(trees)):
        rows = np.flatnonzero(is_unseen[tree])
        _, features, values = summed_shap(forest, [tree], X[rows], label)
        sums[np.ix_(rows, features)] += values
    return np.asarray(sums / is_unseen.sum(axis=0)[:, None])
