"""The patient in question, and the trees that may speak about them."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.data.table import Feature, Schema
from forestlab.errors import InputError

LARGEST_VALUE = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Case:
    """A row of the table, or with `row=None` a new patient, whose values start as missing."""

    row: int | None = None
    changes: tuple[tuple[int, float | None], ...] = ()  # (feature, value or level); None: missing

    @classmethod
    def of_row(cls, row: object) -> "Case":
        if isinstance(row, bool) or not isinstance(row, Integral):
            raise InputError(f"Give the row's position as a whole number, not {row!r}.")
        return cls(int(row))

    def values(self, model: Model) -> NDArray[np.float64]:
        features = model.schema.features
        values = np.full(len(features), np.nan)
        if self.row is not None:
            values[:] = model.table.X[self._position(model)]
        for index, value in self.changes:
            if value is not None and not abs(value) <= LARGEST_VALUE:
                raise InputError(f"{value:g} is too large a value for {features[index].name}.")
            values[index] = np.nan if value is None else value
        return values

    def voters(self, model: Model) -> NDArray[np.int64]:
        """The trees that never saw this patient."""
        forest = model.forest
        if self.row is None:
            return np.arange(forest.n_trees)
        patient = model.training().groups[self._position(model)]
        trees = np.flatnonzero(forest.trees.draws[:, patient] == 0)
        if not len(trees):
            strata = model.training().strata
            is_alone = np.count_nonzero(strata == strata[patient]) == 1
            raise InputError(
                "Every tree learned from this patient, so none can judge them fairly. "
                + ("They are the only patient of their class." if is_alone else "Add more trees.")
            )
        return trees

    def _position(self, model: Model) -> int:
        n_rows = model.table.n_rows
        if self.row is None or not 0 <= self.row < n_rows:
            raise InputError(f"There is no row {self.row}: positions run from 0 to {n_rows - 1}.")
        return self.row


def label_or_positive(schema: Schema, label: int | None) -> int:
    return schema.positive_index if label is None else label


def is_outside(feature: Feature, value: float) -> bool:
    """Whether a number lies beyond all those that the forest learned from."""
    if feature.low is None or feature.high is None:
        return False
    return value < feature.low or value > feature.high
