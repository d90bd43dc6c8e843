"""A table, its settings and its cached results. The work is done in forestlab.analysis."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd

from forestlab.analysis.case import Case
from forestlab.analysis.chance import Chance, chance
from forestlab.analysis.explanation import Explanation, explanation
from forestlab.analysis.external import External, external
from forestlab.analysis.importance import Importance, importance
from forestlab.analysis.model import Model
from forestlab.analysis.oob import OobSummary, oob_summary
from forestlab.analysis.oob_curve import OobCurve, oob_curve
from forestlab.analysis.overview import overview, overview_frame
from forestlab.analysis.performance import Performance, performance
from forestlab.analysis.predictions import oob_predictions, predicted_frame
from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.analysis.tuned import Tuned, tuned
from forestlab.data.source import Readable, read_source
from forestlab.data.table import Schema, Table
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")


class Study(Displayed):
    """Immutable and lazy. Studies derived from one another share their grown trees and results."""

    def __init__(
        self,
        source: Table | Model,
        settings: Settings | None = None,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        self.model = source if isinstance(source, Model) else Model.of(source, settings)
        if isinstance(threshold, bool) or not (
            isinstance(threshold, int | float) and 0 <= threshold <= 1
        ):
            raise InputError(f"The threshold must be a probability, 0 to 1, not {threshold!r}.")
        if threshold != DEFAULT_THRESHOLD and len(self.schema.classes) != 2:
            raise InputError("A threshold applies only to an outcome with two classes.")
        self.threshold = float(threshold)

    @property
    def table(self) -> Table:
        return self.model.table

    @property
    def schema(self) -> Schema:
        return self.model.schema

    @property
    def settings(self) -> Settings:
        return self.model.settings

    @property
    def has_rows(self) -> bool:
        return self.model.has_rows

    @property
    def features_per_split(self) -> int:
        return self.model.features_per_split

    @property
    def forest(self) -> Forest:
        return self.model.forest

    @property
    def sentence(self) -> str:
        return overview(self.model)

    def __repr__(self) -> str:
        return f"<Study: {self.sentence}>"

    def to_frame(self) -> pd.DataFrame:
        """The columns' roles and the settings."""
        return overview_frame(self.model, self.threshold)

    def with_settings(self, **changes: Any) -> "Study":
        """Takes the estimator's parameter names."""
        return Study(self.model.with_settings(**changes), threshold=self.threshold)

    def with_threshold(self, threshold: float) -> "Study":
        """Call a patient positive from this probability up. Two classes only."""
        return Study(self.model, threshold=threshold)

    def oob(self) -> OobSummary:
        """The OOB error, AUC and confusion matrix, whatever the threshold."""
        return self.run(oob_summary)

    def oob_curve(self) -> OobCurve:
        return self.run(oob_curve)

    def importance(self) -> Importance:
        return self.run(importance)

    def performance(self, by_patient: bool = False) -> Performance:
        """OOB figures with 95% intervals. `by_patient` scores each patient's mean probability."""
        return self.run(performance, self.threshold, by_patient)

    def tuned(self) -> Tuned:
        """Nested cross-validation: the whole search for settings, repeated inside each fold."""
        return tuned(self.model)

    def external(self, path_or_frame: Readable, same_people: bool | None = None) -> External:
        """Performance on a second table. `same_people` says what an id in both tables means."""
        return external(self.model, read_source(path_or_frame), self.threshold, same_people)

    def chance(self, shuffles: int | None = None) -> Chance:
        """Where the real OOB AUC and importances fall among those of shuffled outcomes."""
        return self.run(chance) if shuffles is None else self.run(chance, shuffles)

    def explain(self, row: int) -> Explanation:
        """Each feature's share of a row's OOB probability of the positive class; rows from 0."""
        return self.run(explanation, Case.of_row(row))

    def predict(self, path_or_frame: Readable) -> pd.DataFrame:
        """Score a new table: its other columns, "predicted", and "p(<class>)" for each class."""
        return predicted_frame(self.model, path_or_frame, self.threshold)

    def predict_oob(self) -> pd.DataFrame:
        """The same for the study's own table, each row scored by the trees that never saw it."""
        return oob_predictions(self.model, self.threshold).to_frame()

    def run(
        self, analysis: Callable[Concatenate[Model, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """The result of a function of forestlab.analysis, computed once for these settings."""
        return self.model.run(analysis, *args, **kwargs)

    def peek(
        self, analysis: Callable[Concatenate[Model, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R | None:
        """That result if it has been computed, else None."""
        return self.model.peek(analysis, *args, **kwargs)
