"""The one way in which a table is written as CSV."""

import re

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 that a spreadsheet opens as it is: no cell or header runs as a formula.

    The index is written unless it only numbers the rows.
    """
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    safe = frame.rename(columns=_as_text)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = [_as_text(cell) for cell in safe.iloc[:, position]]
            safe.isetitem(position, pd.array(cells, dtype=object))
    # Without the byte-order mark, Excel reads µ and é as other letters.
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
