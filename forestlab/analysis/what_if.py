"""How would one patient's probability respond if one value were different?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.case import Case, is_outside, label_or_positive
from forestlab.analysis.model import Model
from forestlab.analysis.questions import value_text
from forestlab.data.table import Feature, Schema
from forestlab.display import Displayed

NOT_AN_EFFECT = "This is how the model responds, not what a treatment would do."
_STEPS = 80
_MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Response(Displayed):
    """The patient's other values stay as they are."""

    schema: Schema
    label: int
    feature: Feature
    grid: NDArray[np.float64]  # the values tried, or the numbers of the levels
    curve: NDArray[np.float64]  # the probability of `label` at each
    value: float  # the patient's, with any change
    probability: float
    recorded: float  # in the table; NaN for a new patient
    is_oob: bool

    @property
    def caption(self) -> str:
        n_levels = len(self.feature.levels or ())
        if n_levels > len(self.grid):
            return f"{NOT_AN_EFFECT} Shown: {len(self.grid)} of {n_levels:,} levels."
        return NOT_AN_EFFECT

    def to_frame(self) -> pd.DataFrame:
        texts = [value_text(self.feature, value) for value in self.grid]
        return pd.DataFrame(
            {
                "value": texts if self.feature.levels else self.grid,
                f"p({self.schema.classes[self.label]})": self.curve,
            }
        )


def response(model: Model, case: Case, feature: int, label: int | None = None) -> Response:
    described, values = model.schema.features[feature], case.values(model)
    label, recorded = label_or_positive(model.schema, label), Case(case.row).values(model)[feature]
    is_whole = model.has_rows and not np.any(model.table.X[:, feature] % 1 > 0)
    grid = _grid(described, np.array([values[feature], recorded]), is_whole)
    X = np.tile(values.astype(np.float32), (len(grid) + 1, 1))
    X[:-1, feature] = grid
    answers = model.forest.tree_votes(X, case.voters(model), label).mean(axis=1)
    return Response(
        schema=model.schema,
        label=label,
        feature=described,
        grid=grid,
        curve=answers[:-1],
        value=float(values[feature]),
        probability=float(answers[-1]),
        recorded=float(recorded),
        is_oob=case.row is not None,
    )


def changes_text(model: Model, case: Case) -> str:
    features, before, after = (
        model.schema.features,
        Case(case.row).values(model),
        case.values(model),
    )
    parts = [
        f"{features[at].name} from {value_text(features[at], before[at])} "
        f"to {value_text(features[at], after[at])}"
        for at, _ in case.changes
    ]
    return f"Changed: {wording.listing(parts)}."


def cautions(model: Model, case: Case) -> list[str]:
    """What makes this answer less sure than it looks: values past the table's range, or missing."""
    features, values = model.schema.features, case.values(model)
    outside = [features[at].name for at, _ in case.changes if is_outside(features[at], values[at])]
    notes = []
    if outside:
        notes.append(f"Outside the range that the forest learned from: {wording.listing(outside)}.")
    if missing := int(np.isnan(values).sum()):
        notes.append(f"Missing: {missing:,} of {wording.count(len(values), 'value')}.")
    return notes


def _grid(feature: Feature, own: NDArray[np.float64], is_whole: bool) -> NDArray[np.float64]:
    """Round values across the training range, and the patient's own."""
    own = own[~np.isnan(own)]
    if feature.levels:
        return np.union1d(np.arange(min(len(feature.levels), _MOST_LEVELS)), own)
    if feature.low is None or feature.high is None:
        return np.union1d([0.0], own)
    steps = np.linspace(feature.low, feature.high, _STEPS)
    if span := feature.high - feature.low:
        decimals = 2 - int(np.floor(np.log10(span)))
        steps[1:-1] = [round(step, decimals) for step in steps[1:-1].tolist()]
    return np.union1d(steps.round() if is_whole else steps, own)
