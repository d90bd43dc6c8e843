"""Every cell of a text file or a sheet, before the table is found among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forestlab.data.cells import tidy


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pa.Array  # trimmed text, column after column
    n_rows: int
    n_columns: int
    widths: NDArray[np.int64] | None = None  # the fields on each row of a text file
    separator: str | None = None
    first_row: int = 1  # the number that the user's editor shows for row 0

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """(rows, columns)"""
        lengths: NDArray[np.int64] = pc.binary_length(self.cells).to_numpy()
        return (lengths > 0).reshape(self.n_columns, self.n_rows).T

    def column(self, index: int) -> pa.Array:
        return self.cells.slice(index * self.n_rows, self.n_rows)

    def texts(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[str]]:
        places = np.add.outer(np.array(rows, int), np.array(columns, int) * self.n_rows)
        flat = [tidy(text) for text in self.cells.take(places.ravel()).to_pylist()]
        return [flat[at * len(columns) : (at + 1) * len(columns)] for at in range(len(rows))]


def joined(pieces: Sequence[pa.Array]) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.concat_arrays(pieces))
