"""From a source and the user's choices to a table that the forest can use."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data import notes as tell
from forestlab.data.choices import Choices
from forestlab.data.column import Column
from forestlab.data.levels import Levels, find_levels
from forestlab.data.limits import MAX_LEVELS
from forestlab.data.messages import Note, quoted
from forestlab.data.numbers import Numbers
from forestlab.data.outcome import choose_positive, code_outcome, cut_outcome, guess_outcome
from forestlab.data.patients import guess_patient, number_patients
from forestlab.data.source import Readable, Source, read_source
from forestlab.data.table import Feature, Schema, Table
from forestlab.data.unusable import EMPTY, ID, ROW_NUMBER, category_reason, number_reason
from forestlab.errors import InputError

BY_HAND, PATIENT = "left out by hand", "the patient column"

_GUESS_ALL = Choices()


def load_table(source: Readable, choices: Choices = _GUESS_ALL, name: str | None = None) -> Table:
    return build_table(read_source(source, choices.sheet, name), choices)


def build_table(source: Source, choices: Choices) -> Table:
    source = source.with_sheet(choices.sheet)
    if len(source.columns) < 2:
        raise InputError(
            "The file has only one column, and a table needs an outcome and at least one feature. "
            "Separate the columns with commas, semicolons, tabs or bars."
        )
    reader = _ColumnReader(source, choices)
    label, patient = choose_roles(source, choices)
    outcome = reader.outcome(label, choices.cutoff)
    rows = np.flatnonzero(outcome.codes >= 0)
    positive = choices.positive or (outcome.names[1] if choices.cutoff is not None else None)
    features, X, ignored = reader.features(rows, label, patient)
    table = Table(
        source.name,
        Schema(
            label.name,
            outcome.names,
            choose_positive(outcome, positive),
            patient.name if patient else None,
            features,
            choices.cutoff,
        ),
        X,
        y=outcome.codes[rows],
        groups=np.arange(len(rows), dtype=np.int64),
        choices=choices,
        source=source,
        source_rows=rows,
        ignored=ignored,
        unlabelled_rows=source.n_rows - len(rows),
    )
    notes = [*source.notes, *tell.about_outcome(table)]
    if patient:
        patients = number_patients(source, patient, rows)
        table = replace(table, groups=patients.groups, patient_ids=patients.ids)
        notes += tell.about_patients(patient.name, patients)
    return replace(table, notes=(*notes, *reader.notes))


def choose_roles(source: Source, choices: Choices) -> tuple[Column, Column | None]:
    """The outcome column and the patient column."""
    ignore = {source.column(name).name for name in choices.ignore}
    label = None if choices.label is None else source.column(choices.label)
    patient = None
    if choices.patient == "auto":
        # Leaving an id out of the features must not stop it from grouping the rows.
        patient = guess_patient(source, {label.name} if label else set())
    elif choices.patient is not None:
        patient = source.column(choices.patient)
    label = label or guess_outcome(source, ignore | ({patient.name} if patient else set()))
    if label is patient:
        raise InputError(f"{quoted(label.name)} cannot be both the outcome and the patient column.")
    return label, patient


def _side_by_side(columns: list[NDArray[np.float64]]) -> NDArray[np.float64]:
    """As np.column_stack, but in blocks of rows that stay in the processor's cache."""
    X = np.empty((len(columns[0]), len(columns)))
    for start in range(0, len(X), 2048):
        X[start : start + 2048] = np.array([values[start : start + 2048] for values in columns]).T
    return X


class _ColumnReader:
    """Reads columns as the choices say, and collects the notes about them."""

    def __init__(self, source: Source, choices: Choices) -> None:
        def resolved(names: tuple[str, ...]) -> set[str]:
            return {source.column(name).name for name in names}

        self.source = source
        self.ignore, self.include = resolved(choices.ignore), resolved(choices.include)
        self.is_number = dict.fromkeys(resolved(choices.as_number), True)
        self.is_number |= dict.fromkeys(resolved(choices.as_category), False)
        self.merge_case = dict.fromkeys(resolved(choices.merge_case), True)
        self.merge_case |= dict.fromkeys(resolved(choices.keep_case), False)
        self.decimal = dict.fromkeys(resolved(choices.decimal_comma), ",")
        self.decimal |= dict.fromkeys(resolved(choices.decimal_point), ".")
        self.notes: list[Note] = []
        self.classes: NDArray[np.int64] | None = None  # of the rows that have an outcome

    def numbers(self, column: Column) -> Numbers:
        decimal = self.decimal.get(column.name)
        return column.numbers_with(decimal) if decimal else column.numbers

    def outcome(self, column: Column, cutoff: float | None) -> Levels:
        name = column.name
        if cutoff is not None:
            numbers = self.numbers(column)
            self.notes += tell.about_numbers(self.source, column, numbers)
            return cut_outcome(name, numbers.values, cutoff)
        levels = code_outcome(column, self.merge_case.get(name), self.is_number.get(name) is False)
        self.notes += tell.about_levels(name, levels)
        self.classes = levels.codes[levels.codes >= 0]
        return levels

    def features(
        self, rows: NDArray[np.intp], label: Column, patient: Column | None
    ) -> tuple[tuple[Feature, ...], NDArray[np.float64], dict[str, str]]:
        features, values, ignored = [], [], {}
        for name, column in self.source.columns.items():
            if column is label:
                continue
            if column is patient or name in self.ignore:
                ignored[name] = PATIENT if column is patient else BY_HAND
                continue
            is_number = self.is_number.get(name, column.is_number)
            result = self._number(column, rows) if is_number else self._category(column, rows)
            if isinstance(result, str):
                ignored[name] = result
            else:
                features.append(result[0])
                values.append(result[1])
        if not features:
            reasons = [
                f"{wording.count(n, 'column')} ({why})"
                for why, n in Counter(ignored.values()).items()
            ]
            raise InputError(
                f"No usable feature is left beside the outcome {quoted(label.name)}. Left out: "
                f"{wording.listing(reasons, 10)}."
            )
        return tuple(features), _side_by_side(values), ignored

    def _stands(self, name: str, reason: str | None) -> bool:
        """Whether the reason for leaving a column out holds against the user's choices."""
        return reason == EMPTY or (reason is not None and name not in self.include)

    def _number(
        self, column: Column, rows: NDArray[np.intp]
    ) -> tuple[Feature, NDArray[np.float64]] | str:
        numbers = self.numbers(column)
        values = numbers.values if len(rows) == len(numbers.values) else numbers.values[rows]
        reason = number_reason(column.name, values, self.classes)
        if reason is None and len(rows) < len(numbers.values):  # a count shows best unbroken
            reason = number_reason(column.name, numbers.values)
        if reason in (ID, ROW_NUMBER) and numbers.unit:
            reason = None
        if reason and self._stands(column.name, reason):
            return reason
        self.notes += tell.about_numbers(self.source, column, numbers)
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        return Feature(column.name, low=low, high=high, unit=numbers.unit), values

    def _category(
        self, column: Column, rows: NDArray[np.intp]
    ) -> tuple[Feature, NDArray[np.float64]] | str:
        levels = find_levels(column, rows, self.merge_case.get(column.name))
        reason = category_reason(column.name, levels)
        if reason and self._stands(column.name, reason):
            return reason
        if len(levels.names) > MAX_LEVELS:
            raise InputError(
                f"{quoted(column.name)} has {len(levels.names):,} different values, more than the "
                f"limit of {MAX_LEVELS:,} for a category. Leave it out."
            )
        self.notes += tell.about_levels(column.name, levels)
        return Feature(column.name, levels.names), np.where(levels.codes < 0, np.nan, levels.codes)
