"""A typed table, ready for the forest, and what was learned about its columns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None = None  # None for a number column
    low: float | None = None  # a number column's training range
    high: float | None = None

    @property
    def kind(self) -> str:
        return "number" if self.levels is None else "category"


@dataclass(frozen=True)
class Schema:
    """All that is needed to read a new table like the training table. It holds no rows or ids."""

    label: str
    classes: tuple[str, ...]
    positive: str  # one of `classes`, also where there are more than two
    patient: str | None
    features: tuple[Feature, ...]

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def positive_index(self) -> int:
        return self.classes.index(self.positive)

    @property
    def level_counts(self) -> NDArray[np.int64]:
        """Levels of each feature; 0 for a number."""
        return np.array([len(feature.levels or ()) for feature in self.features], dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Table:
    """The rows that have an outcome."""

    name: str  # of the file or sample
    schema: Schema
    X: NDArray[np.float64]  # (rows, features); a category holds its level's index; NaN is missing
    y: NDArray[np.int64]  # index into schema.classes
    groups: NDArray[np.int64]  # each row's patient, numbered from 0 in order of appearance
    patient_ids: tuple[str, ...] | None = None  # by patient number; None with no id in the file

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_patients(self) -> int:
        return int(self.groups.max()) + 1
