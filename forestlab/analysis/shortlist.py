"""Which patients are worth a look: the confident mistakes and the close calls?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.data import id_key
from forestlab.errors import InputError

CLOSE = 0.15  # a call is close within this much probability of going the other way
_MOST_LISTED = 100


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Row positions, the most striking first, by OOB probability."""

    mistakes: NDArray[np.int64]  # wrong, and not close
    close_calls: NDArray[np.int64]

    def to_frame(self) -> pd.DataFrame:
        kinds = ["confident mistake"] * len(self.mistakes) + ["close call"] * len(self.close_calls)
        return pd.DataFrame({"row": np.r_[self.mistakes, self.close_calls] + 1, "kind": kinds})


def shortlist(model: Model, threshold: float = DEFAULT_THRESHOLD) -> Shortlist:
    oob, positive = model.forest.oob, model.schema.positive_index
    rows = np.flatnonzero(oob.is_scored)
    proba = oob.proba[rows]
    if proba.shape[1] == 2:
        margin = np.abs(proba[:, positive] - threshold)
    else:
        margin = np.diff(np.partition(proba, -2)[:, -2:])[:, 0] / 2
    order = np.argsort(margin, kind="stable")
    rows, is_close = rows[order], margin[order] < CLOSE
    is_wrong = decide(proba[order], positive, threshold) != model.table.y[rows]
    return Shortlist(rows[is_wrong & ~is_close][::-1][:_MOST_LISTED], rows[is_close][:_MOST_LISTED])


def find_row(names: Sequence[str], typed: str) -> int:
    """The position of the row with this name or id, or else with this number, counting from 1."""
    wanted = id_key(typed.strip())
    for row, name in enumerate(names):
        if wanted in (id_key(name), id_key(name.removesuffix(" (row 1)"))):
            return row
    number = wanted.removeprefix("row").strip().replace(",", "")
    if number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(names):
        return int(number) - 1
    raise InputError(f"No patient has that id, and the rows run from 1 to {len(names):,}.")
