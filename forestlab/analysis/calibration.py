"""Of the patients given 70%, are about 70% positive?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.intervals import Estimate, share
from forestlab.analysis.scores import Scores
from forestlab.data.table import Schema
from forestlab.display import Displayed
from forestlab.errors import InputError

_MOST_BINS = 10
_PATIENTS_IN_A_BIN = 15
_FEWEST_PATIENTS = wording.FEWEST_PATIENTS_FOR_A_RATE


@dataclass(frozen=True, eq=False)
class Calibration(Displayed):
    """Bins of rising probability. None is so small that it shows one patient's value."""

    schema: Schema
    label: int
    origin: str
    noun: str
    rows: NDArray[np.int64]
    predicted: NDArray[np.float64]  # the mean probability
    observed: tuple[Estimate, ...]

    @property
    def sentence(self) -> str:
        observed = np.average([figure.value for figure in self.observed], weights=self.rows)
        pairs = zip(self.predicted, self.observed, strict=True)
        off = sum(not figure.low <= given <= figure.high for given, figure in pairs)
        return (
            f"The forest gives “{self.schema.class_names[self.label]}” a mean probability of "
            f"{wording.percent(np.average(self.predicted, weights=self.rows))}, and it is the "
            f"outcome in {wording.percent(observed)}. The 95% interval misses the diagonal in "
            f"{off or 'none'} of {wording.count(len(self.rows), 'group')}."
        )

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(map(vars, self.observed)).rename(columns={"value": "observed share"})
        frame.insert(0, "mean probability", self.predicted)
        frame.insert(0, "rows", self.rows)
        return frame


def calibration(scores: Scores, of: str) -> Calibration:
    if of not in scores.schema.classes:
        raise InputError(f"There is no class {of!r}.")
    if scores.patients < _FEWEST_PATIENTS:
        raise InputError(f"A calibration curve needs at least {_FEWEST_PATIENTS} scored patients.")
    label = scores.schema.classes.index(of)
    given, is_case = scores.proba[:, label], scores.y == label
    bins = _bins(given, scores.groups, scores.patients)
    return Calibration(
        scores.schema,
        label,
        scores.origin,
        scores.noun,
        np.array([len(rows) for rows in bins]),
        np.array([given[rows].mean() for rows in bins]),
        tuple(share(is_case[rows], scores.groups[rows], scores.instability) for rows in bins),
    )


def _bins(
    given: NDArray[np.float64], groups: NDArray[np.int64], patients: int
) -> list[NDArray[np.intp]]:
    """Of equal width, each joined to the next until it holds enough patients.

    Bins of equal count would spend nearly all of a good forest's points on 0% and 100%.
    """
    enough = int(np.clip(patients // 4, _FEWEST_PATIENTS, _PATIENTS_IN_A_BIN))
    tenth = np.minimum(given * _MOST_BINS, _MOST_BINS - 1).astype(np.int64)
    starts = [0]
    for stop in range(1, _MOST_BINS):
        below, above = (tenth >= starts[-1]) & (tenth < stop), tenth >= stop
        if min(np.count_nonzero(np.bincount(groups[rows])) for rows in (below, above)) >= enough:
            starts.append(stop)
    bin_of = np.searchsorted(starts, tenth, "right") - 1
    return [np.flatnonzero(bin_of == index) for index in range(len(starts))]
