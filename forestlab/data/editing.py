"""Each column's guesses in words, and the choices that correct them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forestlab import wording
from forestlab.data.build import BY_HAND, choose_roles
from forestlab.data.choices import Choices
from forestlab.data.levels import find_levels
from forestlab.data.source import Source
from forestlab.data.table import Feature, Schema, Table

# Each way to read a column, and the choices that list the column to ask for it.
READINGS = {
    "number": ("as_number",),
    "number, 1,234.5": ("as_number", "decimal_point"),
    "number, 1.234,5": ("as_number", "decimal_comma"),
    "category": ("as_category",),
    "category, a = A": ("as_category", "merge_case"),
    "category, a ≠ A": ("as_category", "keep_case"),
}
_READING_FIELDS = sorted({field for fields in READINGS.values() for field in fields})


def feature_overview(schema: Schema) -> pd.DataFrame:
    rows = [(feature.name, feature.kind, _values(feature)) for feature in schema.features]
    return pd.DataFrame(rows, columns=["Column", "Read as", "Values"])


def column_overview(table: Table, source: Source) -> pd.DataFrame:
    """A row for each column but the outcome and the patient's, those left out by default first."""
    schema, choices = table.schema, table.choices
    features = {feature.name: feature for feature in schema.features}
    asked = {
        name: reading
        for reading, fields in READINGS.items()
        for name in getattr(choices, fields[-1])
    }
    rows = [
        (
            name in features,
            name,
            asked.get(name) or ("number" if column.is_number else "category"),
            _values(features[name]) if name in features else f"Not used: {table.ignored[name]}",
        )
        for name, column in source.columns.items()
        if name not in (schema.label, schema.patient)
    ]
    # Ticking a box must not move its row.
    doubted = {name for name, why in table.ignored.items() if why != BY_HAND} | {*choices.include}
    rows.sort(key=lambda row: row[1] not in doubted)
    return pd.DataFrame(rows, columns=["Use", "Column", "Read as", "Values"])


def _values(feature: Feature) -> str:
    if feature.levels is not None:
        return wording.listing(feature.levels, 8)
    return "" if feature.low is None else f"{feature.low:.6g} to {feature.high:.6g}"


def settled(table: Table) -> Choices:
    """The table's choices with the outcome fixed, so that another change cannot move the guess."""
    return replace(table.choices, label=table.schema.label)


def with_outcome(choices: Choices, label: str, cutoff: float | None = None) -> Choices:
    patient = "auto" if choices.patient == label else choices.patient
    choices = _listed(choices, "ignore", label, False)
    return replace(choices, label=label, positive=None, cutoff=cutoff, patient=patient)


def with_use(table: Table, choices: Choices, name: str, use: bool) -> Choices:
    """Tick or untick a feature."""
    if use == (name not in table.ignored):
        return choices
    if use and table.ignored[name] != BY_HAND:
        return _listed(choices, "include", name, True)
    return _listed(choices, "ignore", name, not use)


def with_reading(choices: Choices, name: str, reading: str) -> Choices:
    for field in _READING_FIELDS:
        choices = _listed(choices, field, name, field in READINGS[reading])
    return choices


def with_case(choices: Choices, name: str, merge: bool) -> Choices:
    choices = _listed(_listed(choices, "merge_case", name, merge), "keep_case", name, not merge)
    return replace(choices, positive=None)


def _listed(choices: Choices, field: str, name: str, is_listed: bool) -> Choices:
    names = [other for other in getattr(choices, field) if other != name] + [name] * is_listed
    change: dict[str, Any] = {field: names}
    return replace(choices, **change)


def outcome_case_merged(table: Table, source: Source) -> bool | None:
    """Whether classes that differ only in letter case are one; None where there are none."""
    column, rows = source.columns[table.schema.label], np.arange(source.n_rows)
    if table.schema.cutoff is not None or column.is_number:
        return None
    merged, apart = (len(find_levels(column, rows, merge).names) for merge in (True, False))
    return None if merged == apart else len(table.schema.classes) == merged


def outcome_name(source: Source, choices: Choices) -> str:
    """The column that was taken for the outcome, also where it was then refused."""
    return choices.label or choose_roles(source, choices)[0].name


def takes_cutoff(table: Table, source: Source) -> bool:
    """Also for grades such as 0 to 4, which work as classes too."""
    schema = table.schema
    is_graded = len(schema.classes) > 2 and source.columns[schema.label].is_number
    return is_graded or schema.cutoff is not None


def suggested_cutoff(source: Source, name: str) -> float | None:
    """About the median, for a column of more than two numbers."""
    column = source.columns[name]
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    distinct = np.unique(values)
    if not column.is_number or len(distinct) < 3:
        return None
    median = max(float(np.median(values)), float(distinct[1]))
    rounded = float(f"{median:.3g}")
    return rounded if distinct[0] < rounded <= distinct[-1] else median
