"""What was read, as plain data, and the columns that can split a table into subgroups."""

from typing import Any

import numpy as np
import pandas as pd

from forestlab import wording
from forestlab.data import names
from forestlab.data.build import BY_HAND, PATIENT
from forestlab.data.levels import find_levels
from forestlab.data.messages import Note, quoted
from forestlab.data.table import Feature, Table

_MOST_SUBGROUPS = 12


def describe(table: Table) -> dict[str, Any]:
    """The object that `forestlab inspect --json` prints. Its notes and ranges quote cells."""
    schema = table.schema
    missing = np.isnan(table.X).sum(axis=0).tolist()
    return {
        "rows": table.n_rows,
        "unlabelled_rows": table.unlabelled_rows,
        "label": schema.label,
        "classes": dict(zip(schema.classes, table.class_counts.tolist(), strict=True)),
        "positive": schema.positive,
        "patient": schema.patient,
        "patients": table.n_patients,
        "features": {
            feature.name: {"kind": feature.kind, "missing": count, **_extent(feature)}
            for feature, count in zip(schema.features, missing, strict=True)
        },
        "ignored": dict(table.ignored),
        "notes": [str(note) for note in table.notes],
    }


def _extent(feature: Feature) -> dict[str, Any]:
    if feature.levels is None:
        return {"min": feature.low, "max": feature.high}
    return {"levels": list(feature.levels)}


def default_omissions(table: Table) -> list[Note]:
    """The columns that the reader left out of its own accord, in one note; or nothing."""
    found = [
        f"{quoted(name)} ({reason})"
        for name, reason in table.ignored.items()
        if reason not in (BY_HAND, PATIENT)
    ]
    return [Note(f"Not used as features: {wording.listing(found)}.")] if found else []


def subgroup_names(table: Table) -> list[str]:
    """Columns with a few values, features or not; those such as sex, site and eye come first."""
    found = [
        feature.name
        for feature, values in zip(table.schema.features, table.X.T, strict=True)
        if 2 <= len(np.unique(values[~np.isnan(values)])) <= _MOST_SUBGROUPS
    ]
    if table.source is not None:
        others = (table.source.columns[name] for name in table.ignored)
        found += [
            column.name
            for column in others
            if column.name != table.schema.patient
            and len(column.cells.unique()) <= 4 * _MOST_SUBGROUPS
            and 2 <= len(subgroup(table, column.name).categories) <= _MOST_SUBGROUPS
        ]
    return sorted(found, key=lambda name: not names.words(name) & names.CONTEXT)


def subgroup(table: Table, name: str) -> "pd.Categorical[Any]":
    """Each row's value in any column of the source, as a category."""
    if table.source is None or table.source_rows is None:
        return pd.Categorical(table.frame()[name])
    merge_case = True if name in table.choices.merge_case else None
    merge_case = False if name in table.choices.keep_case else merge_case
    levels = find_levels(table.source.column(name), table.source_rows, merge_case)
    return pd.Categorical.from_codes(levels.codes, pd.Index(levels.names))
