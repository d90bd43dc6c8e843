"""A typed table, ready for the forest, and what was learned about its columns."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data.choices import Choices
from forestlab.data.limits import MAX_CLASSES, MAX_COLUMNS, MAX_LEVELS
from forestlab.data.messages import Note
from forestlab.data.plain_data import STRICT, validated
from forestlab.data.source import Source
from forestlab.errors import InputError


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None = None  # None for a number column
    low: float | None = None  # a number column's training range
    high: float | None = None
    unit: str = ""  # as typed beside the numbers, in lower case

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
    cutoff: float | None = None  # a number outcome is classes[0] below it, else classes[1]

    __pydantic_config__ = STRICT

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def class_names(self) -> tuple[str, ...]:
        """For where the outcome's name is not in sight: a bare code reads "glaucoma = 1"."""
        if all(map(_is_bare, self.classes)):
            return tuple(f"{self.label} = {name}" for name in self.classes)
        return self.classes

    @property
    def positive_index(self) -> int:
        return self.classes.index(self.positive)

    @property
    def level_counts(self) -> NDArray[np.int64]:
        """Levels of each feature; 0 for a number."""
        return np.array([len(feature.levels or ()) for feature in self.features], dtype=np.int64)

    def frame(self, X: NDArray[np.float64]) -> pd.DataFrame:
        """Coded rows as floats and pandas categories."""
        columns: dict[str, Any] = dict(zip(self.feature_names, X.T, strict=True))
        categories = {
            feature.name: pd.Categorical.from_codes(
                np.nan_to_num(X[:, index], nan=-1).astype(np.int64), pd.Index(feature.levels)
            )
            for index, feature in enumerate(self.features)
            if feature.levels is not None
        }
        return pd.DataFrame(columns | categories)

    def to_dict(self) -> dict[str, Any]:
        as_json: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        for feature in as_json["features"]:
            if not feature["unit"]:
                del feature["unit"]
        return as_json

    @classmethod
    def from_dict(cls, data: object) -> "Schema":
        schema = validated(cls, data, "column rules")
        problem = schema._problem()
        if problem:
            raise InputError(f"The column rules are not valid: {problem}.")
        return schema

    def _problem(self) -> str | None:
        if not _distinct(self.classes, 2, 2 if self.cutoff is not None else MAX_CLASSES):
            return "the classes are repeated, too few or too many"
        if self.positive not in self.classes:
            return "the positive class is not one of the classes"
        if not _distinct((self.label, *self.feature_names), 2, MAX_COLUMNS):
            return "the features are repeated, too few or too many"
        for feature in self.features:
            if feature.levels is not None and not _distinct(feature.levels, 1, MAX_LEVELS):
                return "a feature's levels are repeated, too few or too many"
            if feature.low is not None and feature.high is not None and feature.low > feature.high:
                return "a feature's range is reversed"
        return None


def _distinct(names: tuple[str, ...], fewest: int, most: int) -> bool:
    return fewest <= len(names) == len(set(names)) <= most


@dataclass(frozen=True, eq=False)
class Table:
    """The rows that have an outcome."""

    name: str  # of the file or sample
    schema: Schema
    X: NDArray[np.float64]  # (rows, features); a category holds its level's index; NaN is missing
    y: NDArray[np.int64]  # index into schema.classes
    groups: NDArray[np.int64]  # each row's patient, numbered from 0 in order of appearance
    patient_ids: tuple[str, ...] | None = None  # by patient number; None with no id in the file
    choices: Choices = field(default_factory=Choices)  # as asked for; the schema has the guesses
    source: Source | None = None
    source_rows: NDArray[np.intp] | None = None  # each row's position in the source
    ignored: dict[str, str] = field(default_factory=dict)  # column: why it is not a feature
    notes: tuple[Note, ...] = ()
    unlabelled_rows: int = 0

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_patients(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def class_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.y, minlength=len(self.schema.classes))

    @property
    def sentence(self) -> str:
        """'195 rows from 32 patients, 22 features, 147 positive'"""
        rows = wording.count(self.n_rows, "row")
        if self.n_patients < self.n_rows:
            rows += f" from {wording.count(self.n_patients, 'patient')}"
        outcome = f"{self.class_counts[self.schema.positive_index]:,} positive"
        if len(self.schema.classes) > 2:
            outcome = f"{len(self.schema.classes)} classes"
        return f"{rows}, {wording.count(len(self.schema.features), 'feature')}, {outcome}"

    def frame(self) -> pd.DataFrame:
        """The features, as floats and pandas categories."""
        return self.schema.frame(self.X)


def _is_bare(name: str) -> bool:
    is_answer = name.casefold() in {"yes", "no", "true", "false"}
    return is_answer or len(name) == 1 or name.lstrip("-").isdigit()
