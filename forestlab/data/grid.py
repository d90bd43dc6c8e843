"""Every cell of a text file or a sheet, before the table is found among them."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forestlab.data.cells import tidy
from forestlab.data.strings import is_filled, may_be_padded
from forestlab.wording import listing


class Grid:
    def __init__(
        self,
        columns: Iterable[pa.Array],
        first_row: int,
        separator: str | None = None,
        widths: NDArray[np.int64] | None = None,
    ) -> None:
        self.columns = [_trimmed(column) for column in columns]
        self.first_row = first_row  # the number that the user's editor shows for row 0
        self.separator = separator
        self.widths = widths  # the fields on each row of a text file
        self.filled = np.array([is_filled(column) for column in self.columns]).T  # (rows, columns)

    def texts(self, rows: Sequence[int], columns: Iterable[int]) -> list[list[str]]:
        wanted = pa.array(rows, pa.int64())
        cells = [map(tidy, self.columns[index].take(wanted).to_pylist()) for index in columns]
        return [list(row) for row in zip(*cells, strict=True)]

    def row(self, row: int, columns: Iterable[int] | None = None) -> list[str]:
        chosen = self.columns if columns is None else [self.columns[index] for index in columns]
        return [tidy(column[row].as_py()) for column in chosen]

    def row_list(self, rows: NDArray[np.intp]) -> str:
        """'rows 1 and 2', as the user's editor numbers them."""
        numbers = [str(row) for row in (rows + self.first_row).tolist()]
        return ("row " if len(rows) == 1 else "rows ") + listing(numbers)


def _trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(cells) if may_be_padded(cells) else cells
