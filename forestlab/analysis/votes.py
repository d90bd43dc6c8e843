"""What does each tree say about one patient?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.case import Case, label_or_positive
from forestlab.analysis.model import Model
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.data.table import Schema
from forestlab.display import Displayed

_MOST_BLANK = 0.5


@dataclass(frozen=True, eq=False)
class Votes(Displayed):
    schema: Schema
    case: Case
    trees: NDArray[np.int64]  # those that never saw the patient
    by_tree: NDArray[np.float64]  # (trees, classes)
    hard: bool
    outcome: int | None  # as recorded; None for a new patient
    blank_share: float  # of the forest's Gini importance, in values that the user left out

    @property
    def proba(self) -> NDArray[np.float64]:
        return np.asarray(self.by_tree.mean(axis=0))

    def called(self, threshold: float = DEFAULT_THRESHOLD) -> int:
        return int(decide(self.proba[None], self.schema.positive_index, threshold)[0])

    @property
    def telling_label(self) -> int:
        """The class to talk about: the positive one of two, or the likeliest of more."""
        return self.schema.positive_index if len(self.schema.classes) == 2 else self.called()

    def basis(self, label: int | None = None) -> str:
        """Whose answer it is. Only winner-takes-all has votes to count."""
        label = label_or_positive(self.schema, label)
        trees = wording.count(len(self.trees), "tree")
        if self.case.row is not None:
            trees += " that never saw this patient (OOB)"
        if self.hard:
            return f"{int(self.by_tree[:, label].sum()):,} of the votes of the {trees}."
        return f"The average of the {trees}."

    def verdict(self, name: str, threshold: float = DEFAULT_THRESHOLD) -> str:
        if self.blank_share > _MOST_BLANK:
            return (
                "Too much is missing to make a call: the empty values carry "
                f"{wording.percent(self.blank_share)} of what the forest relies on."
            )
        classes, called = self.schema.class_names, self.called(threshold)
        name = f"patient {name}" if name[:1].isdigit() else name
        subject = f"{name}, with your changes," if self.case.changes else name
        text = f"The forest calls {name if self.outcome is None else subject} “{classes[called]}”"
        if threshold != DEFAULT_THRESHOLD:
            text += f" at your threshold of {wording.percent(threshold)}"
        if self.outcome is None or self.case.changes:
            return f"{text}."
        if called == self.outcome:
            return f"{text}, and the recorded outcome agrees."
        return f"{text}, but the recorded outcome is “{classes[self.outcome]}”."

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.by_tree, columns=[f"p({name})" for name in self.schema.classes])
        frame.insert(0, "tree", self.trees + 1)
        return frame


def votes(model: Model, case: Case) -> Votes:
    X, trees = case.values(model)[None], case.voters(model)
    labels = range(len(model.schema.classes))
    return Votes(
        schema=model.schema,
        case=case,
        trees=trees,
        by_tree=np.column_stack([model.forest.tree_votes(X, trees, k)[0] for k in labels]),
        hard=model.settings.voting == "hard",
        outcome=None if case.row is None else int(model.table.y[case.row]),
        blank_share=_blank_share(model, case, X[0]),
    )


def _blank_share(model: Model, case: Case, values: NDArray[np.float64]) -> float:
    """A gap counts for less the more often the table has it too, since the trees learned it."""
    is_blank = np.isnan(values)
    if case.row is not None:
        is_blank &= ~np.isnan(model.table.X[case.row])
    if not is_blank.any() or not (importance := model.forest.gini_importance).any():
        return 0.0
    known = 1 - np.isnan(model.table.X[:, is_blank]).mean(axis=0) if model.has_rows else 1
    return float(np.sum(importance[is_blank] * known) / importance.sum())
