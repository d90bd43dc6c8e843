"""The table in a study file: the rows as the forest saw them, and every cell as it was read."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forestlab.data import Choices, Note, Schema, Source, Table
from forestlab.data.column import Column
from forestlab.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from forestlab.data.plain_data import STRICT, validated
from forestlab.data.strings import characters, has_character
from forestlab.export.study_file.archive import Archive, Members, reading, require
from forestlab.export.study_file.trees import is_code_or_missing
from forestlab.forest.trees import starts_of

_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class _ColumnEntry:
    name: str
    category: bool  # declared one by its source, whatever its cells look like
    decimal_comma: bool  # its own cells leave 1,234 open, and the rest of the file decided

    __pydantic_config__ = STRICT


@dataclass(frozen=True)
class _SourceEntry:
    name: str
    rows: int
    sheet: str | None
    columns: tuple[_ColumnEntry, ...]
    notes: tuple[Note, ...]

    __pydantic_config__ = STRICT


@dataclass(frozen=True)
class _TableEntry:
    name: str
    rows: int
    unlabelled_rows: int
    patient_ids: tuple[str, ...] | None
    choices: dict[str, Any]
    ignored: dict[str, str]
    notes: tuple[Note, ...]
    source: _SourceEntry | None

    __pydantic_config__ = STRICT


def table_members(table: Table) -> Members:
    source = table.source
    entry = _TableEntry(
        table.name,
        table.n_rows,
        table.unlabelled_rows,
        table.patient_ids,
        table.choices.to_dict(),
        table.ignored,
        table.notes,
        _source_entry(source) if source else None,
    )
    members = {
        "rows/table.json": asdict(entry),
        "rows/features.f64": table.X,
        "rows/class.u16": table.y,
        "rows/patient.u32": table.groups,
    }
    if source is None:
        return members
    return members | {"rows/source_row.u32": table.source_rows} | _cell_members(source)


def _source_entry(source: Source) -> _SourceEntry:
    columns = tuple(
        _ColumnEntry(name, column.declared_category, _took_decimal_comma(column))
        for name, column in source.columns.items()
    )
    return _SourceEntry(source.name, source.n_rows, source.sheet, columns, source.notes)


def _took_decimal_comma(column: Column) -> bool:
    numbers = column.numbers
    return bool(numbers.ambiguous) and np.array_equal(
        numbers.values, column.numbers_with(",").values, equal_nan=True
    )


def _cell_members(source: Source) -> Members:
    texts = [_as_text(column) for column in source.columns.values()]
    return {
        "source/row_number.u32": source.row_numbers,
        "source/cell_length.u32": np.concatenate([pc.binary_length(text) for text in texts]),
        "source/cells.utf8": np.concatenate([characters(text) for text in texts]),
    }


def _as_text(column: Column) -> pa.Array:
    text = column.cells.cast(pa.string()).fill_null("")
    if pa.types.is_floating(column.cells.type) and has_character(text, "+"):  # an id as 1.2e+11
        spellings, codes = column.distinct
        return pa.array(spellings, pa.string()).take(codes)
    return text


def read_table(archive: Archive, schema: Schema) -> Table:
    with reading("its table"):
        entry = validated(_TableEntry, archive.json("rows/table.json"), "table")
        choices = Choices.from_dict(entry.choices)
    require(0 < entry.rows <= MAX_ROWS and entry.unlabelled_rows >= 0, "its row count is wrong")
    y = archive.array("rows/class.u16", entry.rows).astype(np.int64)
    has_all = np.array_equal(np.unique(y), np.arange(len(schema.classes)))
    require(has_all, "the rows' classes are not the study's")
    source, source_rows = None, None
    if entry.source:
        source = _read_source(archive, entry.source)
        source_rows = archive.array("rows/source_row.u32", entry.rows).astype(np.intp)
        require(np.diff(source_rows, append=source.n_rows) > 0, "a row is not in its source")
        named = {schema.label, schema.patient or schema.label, *schema.feature_names}
        require(named | set(entry.ignored) <= set(source.columns), "a column is not in its source")
    return Table(
        name=entry.name,
        schema=schema,
        X=_read_features(archive, entry.rows, schema),
        y=y,
        groups=_read_patients(archive, entry),
        patient_ids=entry.patient_ids,
        choices=choices,
        source=source,
        source_rows=source_rows,
        ignored=entry.ignored,
        notes=entry.notes,
        unlabelled_rows=entry.unlabelled_rows,
    )


def _read_features(archive: Archive, n_rows: int, schema: Schema) -> NDArray[np.float64]:
    counts = schema.level_counts
    X = archive.array("rows/features.f64", n_rows, len(counts))
    require(~(np.abs(X) > _LARGEST), "a value is too large")
    require(is_code_or_missing(X[:, counts > 0], counts[counts > 0]), "a row has an unknown level")
    return X.astype(np.float64)


def _read_patients(archive: Archive, entry: _TableEntry) -> NDArray[np.int64]:
    groups = archive.array("rows/patient.u32", entry.rows).astype(np.int64)
    require(groups == pd.factorize(groups)[0], "the patients are not numbered in order")
    ids = entry.patient_ids
    require(ids is None or len(ids) == groups.max() + 1, "the ids are not one for each patient")
    return groups


def _read_source(archive: Archive, entry: _SourceEntry) -> Source:
    n_rows, n_columns = entry.rows, len(entry.columns)
    fits = 0 < n_rows <= MAX_ROWS and n_columns <= MAX_COLUMNS and n_rows * n_columns <= MAX_CELLS
    require(fits, "its table is past the size limits")
    lengths = archive.array("source/cell_length.u32", n_rows * n_columns)
    offsets, is_filled = starts_of(lengths), np.packbits(lengths > 0, bitorder="little")
    text = archive.array("source/cells.utf8", int(offsets[-1]))
    with reading("its cells"):
        buffers = [pa.py_buffer(part) for part in (is_filled, offsets.astype(np.int32), text)]
        cells = pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
        cells.validate(full=True)
    columns = {
        about.name: _column(about, cells.slice(index * n_rows, n_rows))
        for index, about in enumerate(entry.columns)
    }
    require(len(columns) == n_columns, "a column's name is repeated")
    row_numbers = archive.array("source/row_number.u32", n_rows).astype(np.intp)
    sheets = () if entry.sheet is None else (entry.sheet,)
    return Source(entry.name, columns, row_numbers, entry.notes, entry.sheet, sheets)


def _column(about: _ColumnEntry, cells: pa.Array) -> Column:
    column = Column(about.name, cells, about.category)
    if about.decimal_comma:
        column.numbers = column.numbers_with(",")
    return column
