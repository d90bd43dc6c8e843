"""Is the forest better than one CART tree grown on all the rows?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.folds import Fold, patient_folds
from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import grow_cart
from forestlab.forest.forest import Forest
from forestlab.progress import track

_FOLDS = 5


@dataclass(frozen=True)
class SingleTree:
    tree_wrong: int
    forest_wrong: int
    rows: int
    patients: int
    folds: int
    trees: int  # in each fold's forest: on a large table, fewer than the settings ask for

    @property
    def sentence(self) -> str:
        tree, forest = (
            wording.rate(wrong, self.rows, self.patients)
            for wrong in (self.tree_wrong, self.forest_wrong)
        )
        return (
            f"Cross-validated error, on the same {self.folds} folds: {tree} for a single tree, "
            f"{forest} for a forest of {wording.count(self.trees, 'tree')}."
        )

    def to_frame(self) -> pd.DataFrame:
        wrong = np.array([self.tree_wrong, self.forest_wrong])
        columns = {"wrong": wrong, "rows": self.rows, "cross-validated error": wrong / self.rows}
        return pd.DataFrame({"model": ["single tree", "forest"], **columns})


def single_tree(model: Model) -> SingleTree:
    """Both are grown afresh in each fold, under the current settings and alpha."""
    table, trees = model.table, _trees(model)
    folds = patient_folds(table.y, table.groups, _FOLDS, seed=model.settings.random_state)

    def mistakes(fold: Fold) -> list[np.intp]:
        training = model.training(fold.train)
        forest = Forest.grow(training, model.settings.changed(n_estimators=trees))
        return [
            np.count_nonzero(
                grown.predict_proba(table.X[fold.test]).argmax(axis=1) != table.y[fold.test]
            )
            for grown in (grow_cart(training, model.settings), forest)
        ]

    wrong = np.sum(
        [mistakes(fold) for fold in track(folds, "Cross-validating", len(folds))], axis=0
    )
    return SingleTree(
        int(wrong[0]), int(wrong[1]), table.n_rows, table.n_patients, len(folds), trees
    )


def is_quick(model: Model) -> bool:
    """Whether a page may run `single_tree` unasked."""
    return _trees(model) * _steps_per_tree(model) <= effort.UNASKED


def _trees(model: Model) -> int:
    return effort.affordable_trees(model.settings.n_estimators, _steps_per_tree(model))


def _steps_per_tree(model: Model) -> float:
    return _FOLDS * effort.tree_steps(model.training(), [model.features_per_split])
