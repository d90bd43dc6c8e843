"""The one reader: a file or a DataFrame becomes named columns, before any role is chosen."""

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from forestlab.data.cells import plain, tidy
from forestlab.data.column import Column
from forestlab.data.delimited import read_delimited
from forestlab.data.frames import PARQUET_MARK, frame_columns, read_parquet
from forestlab.data.grid import Grid
from forestlab.data.layout import find_layout
from forestlab.data.limits import MAX_BYTES, check_bytes, check_shape
from forestlab.data.messages import Note, quoted, quoted_list, suggestion
from forestlab.data.strings import has_character
from forestlab.data.workbook import XLS_MARK, ZIP_MARK, read_workbook
from forestlab.errors import InputError
from forestlab.lazy import cached_property

Readable = str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | pd.DataFrame

_ROWS_WORTH_THREADS = 10_000
_PANDAS_UNNAMED = re.compile(r"Unnamed: \d+")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    columns: dict[str, Column]
    row_numbers: NDArray[np.intp]  # each row's number as the user's editor shows it
    notes: tuple[Note, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    workbook: bytes | None = None  # kept where there is another sheet to turn to

    @property
    def n_rows(self) -> int:
        return len(self.row_numbers)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def find(self, name: str) -> Column | None:
        """By its exact name, or else by the one name that differs only in case or spacing."""
        if name in self.columns:
            return self.columns[name]
        return self._by_loose_name.get(_loose_name(name))

    def column(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            hint = suggestion(name, self.columns) or f" It has {quoted_list(self.columns, 8)}."
            raise InputError(f"The table has no column named {quoted(name)}.{hint}")
        return column

    def frame(
        self, rows: NDArray[np.intp] | None = None, names: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """The cells as the source has them: text from a file, so that an id 007 stays 007."""
        cells = {name: self.columns[name].cells for name in names or self.columns}
        return pd.DataFrame(
            {name: (c if rows is None else c.take(rows)).to_pandas() for name, c in cells.items()}
        )

    def with_sheet(self, sheet: str | None) -> "Source":
        if sheet is None or sheet == self.sheet:
            return self
        if self.workbook is None:
            raise InputError(f"The file has no sheet named {quoted(sheet)}.")
        return read_source(self.workbook, sheet, self.name)

    @cached_property
    def _by_loose_name(self) -> dict[str, Column | None]:
        found: dict[str, Column | None] = {}
        for name, column in self.columns.items():
            key = _loose_name(name)
            found[key] = None if key in found else column
        return found


def read_source(source: Readable, sheet: str | None = None, name: str | None = None) -> Source:
    """Read a path, bytes, a file object or a DataFrame. The content decides the format."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, name or "table")
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table")
    name = name or Path(str(path)).name
    data = read_bytes(source)
    if data.startswith((ZIP_MARK, XLS_MARK)):
        grid, sheet, sheets = read_workbook(data, sheet)
        columns, rows, notes = _from_grid(grid)
        if len(sheets) == 1:
            return Source(name, columns, rows, tuple(notes), sheet, sheets)
        note = Note(f"Read the sheet {quoted(sheet)}, one of {len(sheets)}.")
        return Source(name, columns, rows, (note, *notes), sheet, sheets, data)
    if sheet is not None:
        raise InputError(f"The file is not a workbook, so it has no sheet {quoted(sheet)}.")
    if data.startswith(PARQUET_MARK) and not data[4:5].isalnum() and b"\0" in data:
        return _from_frame(read_parquet(data), name)
    columns, rows, notes = _from_grid(read_delimited(data))
    return Source(name, columns, rows, tuple(notes))


def local(path: str | os.PathLike[str]) -> Path:
    """With ~ expanded. Path.expanduser would raise on a name such as ~draft.csv."""
    expanded = Path(os.path.expanduser(path))  # noqa: PTH111
    return expanded.absolute() if str(expanded).startswith("~") else expanded


def read_bytes(source: str | os.PathLike[str] | bytes | IO[bytes] | IO[str]) -> bytes:
    """The whole content, unless it is empty or past the size limit."""
    if isinstance(source, str | os.PathLike):
        try:
            with local(source).open("rb") as file:
                check_bytes(os.fstat(file.fileno()).st_size)
                return read_bytes(file)
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror}.") from None
    if not isinstance(source, bytes):
        if not hasattr(source, "read"):
            raise InputError(f"Give a DataFrame, a path or a file, not {type(source).__name__}.")
        if source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
        source = content.encode() if isinstance(content, str) else content
    check_bytes(len(source))
    if not source:
        raise InputError("The file is empty.")
    return source


def _from_frame(frame: pd.DataFrame, name: str) -> Source:
    found = frame_columns(frame)
    names, notes = _unique_names(typed for typed, _, _ in found)
    columns = {
        unique: Column(unique, cells, is_category)
        for unique, (_, cells, is_category) in zip(names, found, strict=True)
    }
    _settle_decimals(list(columns.values()), None)
    return Source(name, columns, np.arange(1, len(frame) + 1), tuple(notes))


def _from_grid(grid: Grid) -> tuple[dict[str, Column], NDArray[np.intp], list[Note]]:
    layout = find_layout(grid)
    rows = layout.rows
    names, notes = _unique_names(layout.names)
    check_shape(len(rows), 1)
    is_run = rows[-1] - rows[0] + 1 == len(rows)
    columns = {}
    for index, name in enumerate(names):
        if layout.names[index] or grid.filled[rows, index].any():
            cells = grid.columns[index]
            cells = cells.slice(rows[0], len(rows)) if is_run else cells.take(rows)
            columns[name] = Column(name, cells)
    _settle_decimals(list(columns.values()), grid.separator)
    return columns, rows + grid.first_row, layout.notes + notes


def _unique_names(typed: Iterable[str]) -> tuple[list[str], list[Note]]:
    names = [re.sub(r"\s*[\r\n\t]\s*", " ", tidy(name)) for name in typed]
    names = [
        name if name and not _PANDAS_UNNAMED.fullmatch(name) else f"column {position}"
        for position, name in enumerate(names, start=1)
    ]
    taken, renamed = set(names), []
    copies: dict[str, int] = {}
    for index, name in enumerate(names):
        copies[name] = copies.get(name, 0) + 1
        if copies[name] > 1:
            while f"{name} ({copies[name]})" in taken:
                copies[name] += 1
            names[index] = f"{name} ({copies[name]})"
            renamed.append(names[index])
    return names, [Note(f"Repeated names were numbered: {quoted_list(renamed)}.")] * bool(renamed)


def _loose_name(name: str) -> str:
    return re.sub(r"[\s_.]+", "", plain(tidy(name)).casefold())


def _number_columns(columns: Sequence[Column]) -> list[Column]:
    """Long columns are read on threads, which Arrow lets run side by side."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        is_long = bool(columns) and len(columns[0].cells) > _ROWS_WORTH_THREADS
        each = pool.map if is_long else map
        return list(compress(columns, each(attrgetter("is_number"), columns)))


def _settle_decimals(columns: Sequence[Column], separator: str | None) -> None:
    """A column with only 1,234 or 1.234 follows the file's other columns, then its separator."""
    numeric = _number_columns(columns)
    has_commas = any(column.numbers.decimal == "," for column in numeric)
    if not has_commas and not (separator == ";" and any(c.numbers.ambiguous for c in numeric)):
        return
    undecided = [column for column in numeric if column.numbers.decimal != ","]
    if any(
        c.numbers.decimal == "." or (not c.numbers.ambiguous and c.proves(".")) for c in undecided
    ):
        return
    for column in undecided:
        if column.numbers.ambiguous or (has_commas and has_character(column.cells, ".")):
            column.numbers = column.numbers_with(",")
