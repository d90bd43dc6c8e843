"""What does the forest score when each patient in turn is left out?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forestlab import wording
from forestlab.analysis import effort
from forestlab.analysis.crossval import held_out
from forestlab.analysis.folds import Fold
from forestlab.analysis.intervals import Estimate, share
from forestlab.analysis.model import Model
from forestlab.analysis.scores import oob_scores
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.threads import map_on_threads

_BUDGET = 3e10


@dataclass(frozen=True)
class LeaveOneOut(Displayed):
    """It has no AUC: probabilities from different forests should not be ranked together."""

    accuracy: Estimate  # of the likeliest class
    oob_accuracy: float
    patients: int

    @property
    def sentence(self) -> str:
        return (
            f"Leaving out each of the {self.patients:,} patients in turn, the forest's accuracy is "
            f"{self.accuracy.text(wording.percent, '95% interval ')}; out of bag it is "
            f"{wording.percent(self.oob_accuracy)}."
        )

    def to_frame(self) -> pd.DataFrame:
        rows = {"leave one patient out": vars(self.accuracy), "OOB": {"value": self.oob_accuracy}}
        frame = pd.DataFrame({"protocol": name, **row} for name, row in rows.items())
        return frame.rename(columns={"value": "accuracy"})

    def to_dict(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy.to_dict(), "oob_accuracy": self.oob_accuracy}


def leave_one_out(model: Model) -> LeaveOneOut:
    """Each refit keeps the whole table's class weights, or the left-out class would always lose."""
    table, scores = model.table, model.run(oob_scores, False)
    if not can_leave_one_out(model):
        raise InputError(
            f"Leaving one patient out would take {table.n_patients:,} large refits, so it is not "
            "run. The out-of-bag accuracy estimates the same thing."
        )
    right = np.empty(table.n_rows, bool)

    def score(patient: int) -> None:
        is_out = table.groups == patient
        fold = Fold(np.flatnonzero(~is_out), np.flatnonzero(is_out))
        right[is_out] = held_out(model, fold, model.settings).argmax(axis=1) == table.y[is_out]

    map_on_threads(score, range(table.n_patients), "Leaving out each patient")
    accuracy = share(right, table.groups, scores.instability)
    return LeaveOneOut(accuracy, 1 - model.forest.oob.error, table.n_patients)


def leave_one_out_steps(model: Model) -> float:
    training = model.training()
    growing = effort.tree_steps(training, [model.features_per_split]) * model.settings.n_estimators
    sorting = effort.tree_steps(training, views=len(model.schema.features))
    return model.table.n_patients * (growing + sorting)


def can_leave_one_out(model: Model) -> bool:
    return leave_one_out_steps(model) <= _BUDGET
