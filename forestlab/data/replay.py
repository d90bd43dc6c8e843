"""Reading a new table by the training table's rules."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data.column import Column
from forestlab.data.levels import MISSING, UNSEEN, match_levels
from forestlab.data.messages import Note, quoted, quoted_list, suggestion
from forestlab.data.numbers import Numbers
from forestlab.data.outcome import split_at
from forestlab.data.patients import guess_patient, number_patients
from forestlab.data.source import Source
from forestlab.data.table import Feature, Schema
from forestlab.errors import InputError
from forestlab.lazy import cached_property

_SHARES = "shares of 1"


@dataclass(frozen=True, eq=False)
class NewRows:
    """Every row of a new table, in order. The counts list only the features that have any."""

    source: Source
    X: NDArray[np.float64]  # coded as in training; an unseen level is NaN
    y: NDArray[np.int64] | None  # -1 for a missing or unseen outcome; None with no such column
    groups: NDArray[np.int64]  # as in Table
    patient_ids: tuple[str, ...] | None  # compare them by `id_key`; "" is a missing id
    unseen: dict[str, int]
    unreadable: dict[str, int]
    out_of_range: dict[str, int]
    unseen_classes: tuple[str, ...] = ()

    @property
    def n_rows(self) -> int:
        return len(self.X)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """The table as it was given, to pass through to an output."""
        return self.source.frame()

    @property
    def notes(self) -> list[Note]:
        notes = list(self.source.notes)
        for counts, what in (
            (self.unseen, "Levels not seen in training count as missing"),
            (self.unreadable, "Cells with no usable number count as missing"),
            (self.out_of_range, "Values lie outside the training range"),
        ):
            if counts:
                places = [f"{count:,} in {quoted(name)}" for name, count in counts.items()]
                notes.append(Note(f"{what}: {wording.listing(places)}."))
        if self.unseen_classes:
            classes = wording.count(len(self.unseen_classes), "class", "classes")
            text = f"The outcome has {classes} not seen in training."
            notes.append(Note(text, f"Found {quoted_list(self.unseen_classes)}."))
        return notes


def apply_schema(schema: Schema, source: Source) -> NewRows:
    X = np.empty((source.n_rows, len(schema.features)))
    unseen, unreadable, out_of_range = {}, {}, {}
    columns = _feature_columns(schema, source)
    for index, (feature, column) in enumerate(zip(schema.features, columns, strict=True)):
        if feature.levels is None:
            numbers = _numbers(feature, column)
            _check_unit(feature, numbers)
            X[:, index] = numbers.values
            out_of_range[feature.name] = _outside(feature, numbers)
            if numbers.unreadable is not None:
                unreadable[feature.name] = int(numbers.unreadable.sum())
        else:
            codes = match_levels(column, feature.levels)
            X[:, index] = np.where(codes < 0, np.nan, codes)
            unseen[feature.name] = int((codes == UNSEEN).sum())
    y, unseen_classes = _outcome(schema, source)
    groups, ids = _patients(schema, source)
    return NewRows(
        source, X, y, groups, ids, _some(unseen), unreadable, _some(out_of_range), unseen_classes
    )


def _some(counts: dict[str, int]) -> dict[str, int]:
    return {name: count for name, count in counts.items() if count}


def _feature_columns(schema: Schema, source: Source) -> list[Column]:
    names = schema.feature_names
    exact = set(names) & set(source.columns)
    found = {}
    for name in names:
        column = source.find(name)
        if column and (name in exact or column.name not in exact):
            found[name] = column
    missing = [name for name in names if name not in found]
    if missing:
        spare = set(source.columns) - {column.name for column in found.values()}
        raise InputError(
            f"The new table lacks {wording.count(len(missing), 'column')} that the forest needs: "
            f"{quoted_list(missing, 10)}.{suggestion(missing[0], sorted(spare))}"
        )
    return list(found.values())


def _numbers(feature: Feature, column: Column) -> Numbers:
    """Where 1,234 could be read either way, the training range decides."""
    if not column.numbers.ambiguous:
        return column.numbers
    readings = (column.numbers, column.numbers_with("."), column.numbers_with(","))
    return min(readings, key=lambda numbers: _distance(feature, numbers))


def _check_unit(feature: Feature, numbers: Numbers) -> None:
    """A spreadsheet shows 65% and holds 0.65, so shares beside percentages are another unit too."""
    learned, given = feature.unit, numbers.unit
    learned_top, given_top = feature.high or 0, np.fmax.reduce(numbers.values)
    if learned == "%" and not given and 0 < given_top <= 1 and learned_top > 10:
        given = _SHARES if (numbers.values % 1 > 0).any() else ""
    elif given == "%" and not learned and learned_top <= 1 < given_top:
        learned = _SHARES
    if learned and given and learned != given:
        raise InputError(
            f"{quoted(feature.name)} is in {quoted(given)} here, but the forest learned it in "
            f"{quoted(learned)}. Convert the column, or spell its unit the same way."
        )


def _distance(feature: Feature, numbers: Numbers) -> float:
    """How far outside the training range the values lie, in orders of magnitude."""
    inside = np.clip(numbers.values, feature.low, feature.high)
    return float(np.nansum(np.abs(np.arcsinh(numbers.values) - np.arcsinh(inside))))


def _outside(feature: Feature, numbers: Numbers) -> int:
    if feature.low is None or feature.high is None:
        return 0
    return int(((numbers.values < feature.low) | (numbers.values > feature.high)).sum())


def _outcome(schema: Schema, source: Source) -> tuple[NDArray[np.int64] | None, tuple[str, ...]]:
    column = source.find(schema.label)
    if column is None:
        return None, ()
    if schema.cutoff is not None:
        return split_at(column.numbers.values, schema.cutoff), ()
    codes = match_levels(column, schema.classes)
    texts, text_codes = column.distinct
    unseen = dict.fromkeys(texts[code] for code in np.unique(text_codes[codes == UNSEEN]))
    return np.maximum(codes, MISSING), tuple(unseen)


def _patients(schema: Schema, source: Source) -> tuple[NDArray[np.int64], tuple[str, ...] | None]:
    """Another hospital may call its patient column something else."""
    column = source.find(schema.patient) if schema.patient else None
    column = column or guess_patient(source, {schema.label, *schema.feature_names})
    if column is None:
        return np.arange(source.n_rows, dtype=np.int64), None
    patients = number_patients(source, column, np.arange(source.n_rows))
    return patients.groups, patients.ids
