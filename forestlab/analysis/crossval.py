"""What the cross-validated analyses share: their folds, and scoring and comparing fold by fold."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.folds import Fold, folds_for_every_class, patient_folds, some_patients
from forestlab.analysis.model import Model
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.threads import map_on_threads

R = TypeVar("R")

_ROWS_IN_ALL_REPEATS = 1200  # repeats steady a small table's result; a large one needs none


@dataclass(frozen=True)
class Design:
    """How a cross-validation was run."""

    folds: int
    repeats: int
    rows: int
    patients: int
    is_sample: bool  # of a large table
    fewer_trees: int | None  # in each forest, where the settings ask for more than time allows

    @property
    def text(self) -> str:
        text = f"Cross-validated, {self.folds} folds"
        text += f" × {self.repeats} repeats, " if self.repeats > 1 else ", "
        text += ("a sample of " if self.is_sample else "") + wording.cohort(
            self.rows, self.patients
        )
        return text + (f", {self.fewer_trees:,} trees" if self.fewer_trees else "")


@dataclass(frozen=True, eq=False)
class Plan:
    design: Design
    rows: NDArray[np.intp]
    folds: list[Fold]  # of positions in the whole table
    settings: Settings

    def run(self, work: Callable[[Fold], R], label: str) -> list[R]:
        """Each fold takes one thread, so `work` should pass n_jobs=1."""
        return map_on_threads(work, self.folds, label)


def plan(
    model: Model, steps_per_tree: float, most_rows: int | None = None, most_repeats: int = 5
) -> Plan:
    """`steps_per_tree` is what each tree would add to one fold's work on the whole table."""
    table, settings = model.table, model.settings
    share = min((most_rows or table.n_rows) / table.n_rows, 1)
    rows = some_patients(table.y, table.groups, share, settings.random_state)
    y, groups = table.y[rows], table.groups[rows]
    n_folds = folds_for_every_class(y, groups)
    steps = steps_per_tree * share * n_folds
    trees = effort.affordable_trees(settings.n_estimators, steps)
    affordable = min(_ROWS_IN_ALL_REPEATS // len(rows), int(effort.UNASKED / (steps * trees)))
    repeats = min(max(affordable, 1), most_repeats)
    folds = patient_folds(y, groups, n_folds, repeats, settings.random_state)
    # AUC is taken fold by fold, so a fold with one class on either side says nothing.
    usable = [fold for fold in folds if all(np.ptp(y[part]) > 0 for part in fold)]
    if not usable:
        raise InputError("Cross-validation needs two classes with at least two patients each.")
    design = Design(
        len(folds) // repeats,
        repeats,
        len(rows),
        len(np.unique(groups)),
        len(rows) < table.n_rows,
        trees if trees < settings.n_estimators else None,
    )
    folds = [Fold(rows[train], rows[test]) for train, test in usable]
    return Plan(design, rows, folds, settings.changed(n_estimators=trees))


def held_out(
    model: Model, fold: Fold, settings: Settings, features: NDArray[Any] | None = None
) -> NDArray[np.float64]:
    """The test rows' probabilities, from a forest grown on the training rows."""
    forest, X = Forest.grow(model.training(fold.train, features), settings, 1), model.table.X
    return forest.predict_proba(
        X[fold.test] if features is None else X[np.ix_(fold.test, features)]
    )


def margin(values: NDArray[np.float64], design: Design) -> float:
    """Half the 95% interval of a mean over folds, which overlap: Nadeau and Bengio's correction."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return math.inf
    variance = values.var(ddof=1) * (1 / len(values) + 1 / (design.folds - 1))
    return float(stdtrit(len(values) - 1, 0.975) * math.sqrt(variance))
