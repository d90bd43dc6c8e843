"""Probabilities for rows that the forest never saw: what every figure of performance is made of."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.intervals import Estimate, auc_estimate, auc_interval
from forestlab.analysis.model import Model
from forestlab.analysis.pairs import Ballots, ballots, steadied
from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.analysis.stability import instability
from forestlab.data.table import Schema, Table
from forestlab.errors import InputError
from forestlab.lazy import cached_property

OOB, EXTERNAL = "out-of-bag", "external"
CHOSEN_HERE = "threshold chosen on these patients"


@dataclass(frozen=True, eq=False)
class Scores:
    """Scored rows only."""

    schema: Schema
    source: str  # OOB or EXTERNAL
    y: NDArray[np.int64]
    proba: NDArray[np.float64]
    groups: NDArray[np.int64]
    rows: NDArray[np.intp]  # positions in their table
    instability: float = 0.0  # none for external rows, which played no part in the forest
    mean_of: "Scores | None" = None  # the separate rows, where these are patients' means
    ballots: Ballots | None = None  # where OOB scores alone would underrate the AUC
    steadied: NDArray[np.float64] | None = None  # there too: `proba`, alike for look-alikes

    @classmethod
    def of(
        cls, table: Table, source: str, proba: NDArray[np.float64], instability: float = 0.0
    ) -> "Scores":
        rows = np.arange(table.n_rows)
        return cls(table.schema, source, table.y, proba, table.groups, rows, instability)

    @cached_property
    def patients(self) -> int:
        return int(np.count_nonzero(np.bincount(self.groups)))

    @cached_property
    def class_patients(self) -> NDArray[np.int64]:
        """Patients with a row of each class."""
        size = len(self.schema.classes)
        return np.bincount(pd.unique(self.groups * size + self.y) % size, minlength=size)

    @property
    def noun(self) -> str:
        return wording.row_noun(len(self.y), self.patients)

    @property
    def cohort(self) -> str:
        once = ", each scored once" if self.mean_of else ""
        return wording.cohort(len(self.y), self.patients) + once

    @property
    def origin(self) -> str:
        """For a figure: "Out-of-bag, 114 patients"."""
        return f"{self.source.capitalize()}, {self.cohort}"

    @property
    def is_binary(self) -> bool:
        return len(self.schema.classes) == 2

    @property
    def labels(self) -> list[int]:
        """The classes that get figures of their own: of two, only the positive one."""
        return [self.schema.positive_index] if self.is_binary else [*range(self.proba.shape[1])]

    @cached_property
    def aucs(self) -> list[Estimate]:
        """For each of `labels`, against the rest."""
        return [self._auc(label) for label in self.labels]

    def _auc(self, label: int) -> Estimate:
        is_case, gain = self.y == label, self.pair_gains[label]
        single = auc_estimate(is_case, self.proba[:, label], self.groups, self.instability)
        if not (gain and self.ballots):
            return single
        # Pairs are compared in a sample, so only its patients count towards the interval.
        seen, value = np.isin(self.groups, self.ballots.groups), min(single.value + gain, 1.0)
        return auc_interval(value, is_case[seen], self.groups[seen], self.instability)

    @cached_property
    def pair_gains(self) -> dict[int, float]:
        """For each of `labels`, what comparing by pairs adds to its AUC."""
        rows, are_means = (self.mean_of or self).rows, self.mean_of is not None
        return {
            label: self.ballots.gain(label, rows, are_means) if self.ballots else 0.0
            for label in self.labels
        }

    def threshold_text(self, threshold: float) -> str:
        if threshold == DEFAULT_THRESHOLD:
            return f"threshold {threshold:g}"
        if self.source == EXTERNAL:
            return f"threshold {threshold:g}, frozen from the study"
        return f"{threshold:g}, {CHOSEN_HERE}"

    def part(self, rows: NDArray[Any]) -> "Scores":
        by_row = {
            name: getattr(self, name) for name in ("y", "proba", "groups", "rows", "steadied")
        }
        return replace(self, **{name: v[rows] for name, v in by_row.items() if v is not None})

    def by_patient(self) -> "Scores":
        """One row for each patient, with their mean probability."""
        if not one_outcome_each(self.y, self.groups):
            raise InputError("A patient's rows differ in outcome, so they cannot be averaged.")
        _, first, patient = np.unique(self.groups, return_index=True, return_inverse=True)

        def means(proba: NDArray[np.float64]) -> NDArray[np.float64]:
            sums = np.column_stack([np.bincount(patient, column) for column in proba.T])
            return np.asarray(sums / np.bincount(patient)[:, None])

        return replace(
            self.part(first),
            proba=means(self.proba),
            steadied=None if self.steadied is None else means(self.steadied),
            mean_of=self if len(first) < len(self.y) else None,
        )


def one_outcome_each(y: NDArray[np.int64], groups: NDArray[np.int64]) -> bool:
    outcome = np.zeros(groups.max(initial=0) + 1, y.dtype)
    outcome[groups] = y
    return bool((outcome[groups] == y).all())


def can_average(table: Table) -> bool:
    """Whether patients have several rows, and one outcome each."""
    return table.n_patients < table.n_rows and one_outcome_each(table.y, table.groups)


def oob_scores(model: Model, by_patient: bool) -> Scores:
    if by_patient:
        return model.run(oob_scores, False).by_patient()
    table, oob = model.table, model.forest.oob
    if not oob.is_scored.any():
        raise InputError(
            "No patient was ever out of bag, so there is nothing to score. "
            "It takes two patients in a class, and a few trees."
        )
    scores = Scores.of(table, OOB, oob.proba, model.run(instability))
    if found := ballots(model):
        scores = replace(scores, ballots=found, steadied=steadied(model))
    return scores.part(oob.is_scored)
