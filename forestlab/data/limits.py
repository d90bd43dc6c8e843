"""The largest input that is read, and the refusals past it."""

from forestlab.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000  # what a full table of MAX_BYTES can hold; only a sparse one gets past it
MAX_SHEET_CELLS = 25_000_000  # a sheet is laid out in full, its empty cells included
MAX_CLASSES = 50
MAX_LEVELS = 1_000
MARGIN_ROWS = 50_000  # titles, notes and empty rows: Excel writes up to 1,048,576 in all


def check_bytes(size: int, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        state = " when unpacked" if unpacked else ""
        raise InputError(
            f"The file is larger than the limit of {MAX_BYTES // 2**20} MB{state}. "
            "Keep only the rows and columns that you need."
        )


def exceeded(rows: int, columns: int, margin: int = 0) -> str | None:
    """The limit that a table is past. `margin` allows for rows that may not be data."""
    for count, limit, unit in (
        (rows - margin, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            return f"{limit:,} {unit}"
    return None


def check_shape(rows: int, columns: int, margin: int = 0) -> None:
    if limit := exceeded(rows, columns, margin):
        raise InputError(
            f"The table has more than the limit of {limit}. "
            "Keep only the rows and columns that you need."
        )
