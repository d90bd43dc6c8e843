"""How the falls in impurity add up, question by question and tree by tree, to the 0-100 bars."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.errors import InputError

_BARS = 10
_SINGLE_QUESTIONS = 4
_TREE_COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500)


@dataclass(frozen=True, eq=False)
class TallyLesson:
    names: tuple[str, ...]  # the first tree's first questions' features, and the forest's top ones
    stops: tuple[str, ...]
    lines: tuple[str, ...]
    sums: NDArray[np.float64]  # (stops, names): the impurity removed so far
    tops: NDArray[np.float64]  # (stops,): the largest sum of any feature, drawn or not
    n_features: int

    @property
    def scaled(self) -> NDArray[np.float64]:
        return np.asarray(100 * self.sums / self.tops[:, None])

    @property
    def caption(self) -> str:
        shown = ""
        if len(self.names) < self.n_features:
            shown = f" {len(self.names)} of {self.n_features:,} features are drawn."
        return f"Your table and your forest; measured on each tree's own bag, not OOB.{shown}"

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "after": np.repeat(self.stops, len(self.names)),
                "feature": self.names * len(self.stops),
                "impurity removed": self.sums.ravel(),
                "Gini importance": self.scaled.ravel(),
            }
        )


def tally_lesson(model: Model) -> TallyLesson:
    forest, names = model.forest, model.schema.feature_names
    if not forest.gini_importance.any():
        raise InputError(
            "Your trees ask no questions, so there is nothing to add up. Try a lower pruning alpha."
        )
    first = int(np.argmax(forest.leaf_counts > 1))
    tree = forest.tree(first)
    splits = np.flatnonzero(tree.is_split)
    splits = splits[np.argsort(tree.depth[splits], kind="stable")][:_SINGLE_QUESTIONS]
    stops, lines = [], []
    sums: list[NDArray[Any]] = []
    for count, node in enumerate(splits, 1):
        stops.append(wording.count(count, "question"))
        lines.append(
            f"Tree {first + 1}, question {count}, is about {names[tree.feature[node]]}.\n"
            f"It removes {wording.number(tree.gain[node])} of impurity, credited to that feature."
        )
        sums.append(
            np.bincount(tree.feature[splits[:count]], tree.gain[splits[:count]], len(names))
        )
    for count in (*(n for n in _TREE_COUNTS if first < n < forest.n_trees), forest.n_trees):
        sums.append(count * forest.view(n_estimators=count).gini_importance)
        stops.append(wording.count(count, "tree"))
        lines.append(
            f"After {stops[-1]}, {names[sums[-1].argmax()]} leads with "
            f"{wording.number(sums[-1].max())}.\nThe leader's total is called 100."
        )
    ranked = np.argsort(-sums[-1], kind="stable")
    is_early = np.isin(ranked, tree.feature[splits])
    shown = ranked[np.sort(np.argsort(~is_early, kind="stable")[:_BARS])]
    return TallyLesson(
        names=tuple(names[index] for index in shown),
        stops=tuple(stops),
        lines=tuple(lines),
        sums=np.array(sums)[:, shown],
        tops=np.maximum(np.max(sums, axis=1), np.finfo(float).tiny),
        n_features=len(names),
    )
