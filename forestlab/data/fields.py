"""Rows of a text file with more or fewer fields than its header."""

import numpy as np
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data.grid import Grid
from forestlab.data.messages import Note
from forestlab.data.names import is_id_name
from forestlab.errors import InputError


def align_fields(
    grid: Grid, header: int | None, names: list[str], body: NDArray[np.intp]
) -> tuple[list[str], list[Note]]:
    """The names as they fit the rows. Refuses a row whose values stand under the wrong names."""
    if grid.widths is None:
        return names, []
    widths = grid.widths[body]
    usual = int(np.bincount(widths).argmax())
    named = usual if header is None else int(grid.widths[header])
    is_shifted = grid.filled[body, named:].any(axis=1)
    if is_shifted.any() and (widths == named + 1).all() and _has_row_names(grid, names, body):
        note = Note("The header is one name short, so the first column was taken for row names.")
        return ["", *names[:-1]], [note]
    ends_filled = grid.filled[body, named - 1]
    if not ends_filled.all():  # an empty last cell, pushed out, looks like a trailing separator
        is_shifted |= ends_filled & (widths > max(named, usual))
    if is_shifted.any():
        row = body[is_shifted.argmax()]
        raise InputError(
            f"Row {row + grid.first_row:,} has {grid.widths[row]:,} fields where the table has "
            f"{wording.count(named, 'column')}. A value probably holds the separator "
            f"({grid.separator!r}), as a decimal comma or a remark can. Put that value in "
            "quotes, or save the table again from your spreadsheet."
        )
    short = body[widths < min(named, usual)]
    if not len(short):
        return names, []
    rows = f"{wording.count(len(short), 'row')} ended early ({grid.row_list(short)})"
    return names, [Note(f"{rows}; the last cells count as missing.")]


def _has_row_names(grid: Grid, names: list[str], body: NDArray[np.intp]) -> bool:
    """R leaves them out of the header. A decimal comma in every row adds a field too."""
    first = grid.columns[0].take(body)
    if len(first.unique()) < len(body) or first.null_count:
        return False
    if grid.separator != ",":
        return True
    texts = first[:20].to_pylist()
    is_count = texts == [str(number + 1) for number in range(len(texts))]
    return not is_id_name(names[0]) and (is_count or any(text[:1].isalpha() for text in texts))
