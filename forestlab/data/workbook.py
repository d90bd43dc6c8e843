"""One sheet of an Excel or OpenDocument workbook, as a grid of cells."""

import io
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from forestlab.data.grid import Grid
from forestlab.data.limits import MARGIN_ROWS, check_shape
from forestlab.data.messages import number_text, quoted, quoted_list, suggestion
from forestlab.data.workbook_size import check_archive
from forestlab.errors import InputError

ZIP_MARK, XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name, and every sheet's name."""
    try:
        if data.startswith(ZIP_MARK):
            check_archive(data)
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
