"""One sheet of an Excel or OpenDocument workbook, as a grid of cells."""

import io
import re
import zipfile
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from forestlab.data.grid import Grid
from forestlab.data.limits import MARGIN_ROWS, check_bytes, check_shape
from forestlab.data.messages import number_text, quoted, quoted_list, suggestion
from forestlab.errors import InputError

ZIP_MARK, XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_MAX_SHEET_CELLS = 25_000_000  # calamine lays a sheet out in full, empty cells included
_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]+)\d""")
_CELL_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d{1,12})""")


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name, and every sheet's name."""
    try:
        if data.startswith(ZIP_MARK):
            _check_archive(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if wanted is None:
            visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
            wanted = _data_sheet(book, visible or list(names))
        elif wanted not in names:
            raise InputError(
                f"The workbook has no sheet named {quoted(wanted)}.{suggestion(wanted, names)} "
                f"Its sheets are {quoted_list(names, 10)}."
            )
        return _grid(book, wanted), wanted, names
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException:  # a panic in calamine's Rust code is not an Exception
        raise InputError(
            "The file is not a workbook that can be opened: it is damaged, or it is another kind "
            "of document or a zip archive. Use a CSV, Excel or Parquet file."
        ) from None


def _check_archive(data: bytes) -> None:
    """Refuse what would exhaust memory before calamine, which cannot be stopped, sees it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), unpacked=True)
        for member in archive.infolist():
            content = archive.read(member)  # also proves the stated size
            if b"sheetData" in content:
                _check_extent(content)


def _check_extent(sheet_xml: bytes) -> None:
    letters, rows = {b"A"}, 0
    for start in range(0, len(sheet_xml), 2**22):
        piece = sheet_xml[start : start + 2**22 + 32]
        letters.update(_CELL_COLUMN.findall(piece))
        rows = max(rows, *map(int, set(_CELL_ROW.findall(piece))), 0)
    columns = 0
    for letter in max(letters, key=lambda name: (len(name), name.upper())).upper()[:8]:
        columns = columns * 26 + letter - ord("A") + 1
    if rows * columns > _MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches row {rows:,} and column {columns:,}, past the limit of "
            f"{_MAX_SHEET_CELLS:,} cells in a sheet. Delete the rows and columns outside the "
            "table, or save it as CSV."
        )


def _data_sheet(book: calamine.CalamineWorkbook, names: list[str]) -> str:
    """The first sheet that is not much smaller than the largest, as notes and legends are."""
    if len(names) == 1:
        return names[0]
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    sizes = [sheet.height * sheet.width for sheet in sheets]
    return next(name for name, size in zip(names, sizes, strict=True) if size >= max(sizes) / 4)


def _grid(book: calamine.CalamineWorkbook, name: str) -> Grid:
    """Cells merged down a column all take the value that they show."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None or sheet.end is None:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty.")
    check_shape(sheet.height, sheet.width, MARGIN_ROWS)
    rows = sheet.to_python()
    top, left = sheet.start
    for (first, column), (last, _) in merged:
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    columns = [pa.array(map(cell_text, cells), pa.string()) for cells in zip(*rows, strict=True)]
    return Grid(columns, first_row=top + 1)


def cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return number_text(value) if isinstance(value, float) else str(value)
