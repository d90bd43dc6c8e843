"""How often is the forest wrong about patients that its trees never saw?"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.model import Model
from forestlab.analysis.pairs import mean_gain
from forestlab.analysis.scoring import auc
from forestlab.data.table import Schema
from forestlab.display import Displayed


@dataclass(frozen=True, eq=False)
class OobSummary(Displayed):
    schema: Schema
    confusion: NDArray[np.int64]  # (true class, predicted class), over the scored rows
    class_patients: NDArray[np.int64]  # patients with a row of each class
    unscored_rows: int  # never out of bag
    unscorable_classes: tuple[str, ...]  # whose one patient is in every bag
    auc: float
    noun: str  # "patient", or "row" where a patient has several

    @property
    def scored_rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def wrong(self) -> int:
        return self.scored_rows - int(self.confusion.trace())

    @property
    def error(self) -> float:
        return self.wrong / self.scored_rows if self.scored_rows else math.nan

    @property
    def baseline_error(self) -> float:
        """Of always guessing the commonest class, on the same rows."""
        commonest = int(self.confusion.sum(axis=1).max())
        return 1 - commonest / self.scored_rows if self.scored_rows else math.nan

    @property
    def sentence(self) -> str:
        """Holds class names as they were typed."""
        if not self.scored_rows:
            return f"No {self.noun} was ever out of bag, so there is no OOB error yet."
        text = (
            f"Out of bag, the forest is wrong about {self.wrong:,} of "
            f"{wording.count(self.scored_rows, self.noun)} ({wording.percent(self.error)}); always "
            f"guessing the commonest class would miss {wording.percent(self.baseline_error)}."
        )
        if self.unscored_rows:
            text += (
                f" Left out, as never out of bag: {wording.count(self.unscored_rows, self.noun)}."
            )
        if self.unscorable_classes:
            text += (
                " A class of one patient cannot be scored: "
                f"{wording.listing(self.unscorable_classes)}."
            )
        return text

    def to_frame(self) -> pd.DataFrame:
        """The confusion matrix."""
        classes = self.schema.classes
        frame = pd.DataFrame(self.confusion, columns=[f"predicted {name}" for name in classes])
        frame.insert(0, "true class", list(classes))
        return frame


def oob_summary(model: Model) -> OobSummary:
    counts = model.run(oob_counts)
    return replace(counts, auc=min(counts.auc + model.run(mean_gain), 1.0))


def oob_counts(model: Model) -> OobSummary:
    """For what follows a slider and shows no AUC: its own is of single scores, and may be low."""
    table, oob, classes = model.table, model.forest.oob, model.schema.classes
    n_classes, scored = len(classes), oob.is_scored
    cells = np.bincount((table.y * n_classes + oob.predicted)[scored], minlength=n_classes**2)
    patient_class_pairs = pd.unique(table.groups * n_classes + table.y)
    return OobSummary(
        schema=model.schema,
        confusion=cells.reshape(n_classes, n_classes),
        class_patients=np.bincount(patient_class_pairs % n_classes, minlength=n_classes),
        unscored_rows=int(np.count_nonzero(~scored)),
        unscorable_classes=tuple(
            classes[label] for label in np.flatnonzero(model.training().never_out_of_bag())
        ),
        auc=auc(table.y, oob.proba),
        noun=wording.row_noun(table.n_rows, table.n_patients),
    )
