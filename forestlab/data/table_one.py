"""Table 1: each feature by class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.data.table import Feature, Table
from forestlab.wording import FEWEST_PATIENTS_FOR_A_RATE, number

_BINS = 16


@dataclass(frozen=True)
class Line:
    feature: str
    level: str | None  # None for a number
    cells: tuple[str, ...]  # by class: 'median (quartiles)' or 'count (share)'
    missing: float  # the feature's share of missing rows
    distribution: tuple[int, ...]  # rows in equal bins, or by level


@dataclass(frozen=True)
class TableOne:
    classes: tuple[str, ...]
    counts: tuple[int, ...]
    lines: tuple[Line, ...]
    omitted_features: int = 0

    caption = (
        "Numbers are median (lower to upper quartile); categories are rows (% of those known)."
    )

    @property
    def headings(self) -> list[str]:
        return [f"{name} (n = {n:,})" for name, n in zip(self.classes, self.counts, strict=True)]

    def to_frame(self, distributions: bool = False) -> pd.DataFrame:
        """All text, but for the lists of counts in the optional last column."""
        rows: list[list[object]] = []
        for previous, line in zip((None, *self.lines), self.lines, strict=False):
            is_first = previous is None or previous.feature != line.feature
            rows.append(
                [
                    line.feature if line.level is None else f"{line.feature}: {line.level}",
                    *line.cells,
                    _percent(line.missing) if is_first else "",
                    list(line.distribution) if is_first else None,
                ]
            )
        frame = pd.DataFrame(rows, columns=["Feature", *self.headings, "Missing", "Distribution"])
        return frame if distributions else frame.drop(columns="Distribution")


def table_one(table: Table, most: int | None = None, shareable: bool = False) -> TableOne:
    """Of the first `most` features.

    With `shareable`, nothing can be traced to one patient: a class of under five patients is not
    described, and the levels of under five patients are pooled.
    """
    features = table.schema.features[:most]
    by_class = [np.flatnonzero(table.y == label) for label in range(len(table.schema.classes))]
    lines: list[Line] = []
    for feature, values in zip(features, table.X.T, strict=False):
        make = _number_lines if feature.levels is None else _level_lines
        lines += make(feature, values, by_class, table.groups if shareable else None)
    counts = tuple(table.class_counts.tolist())
    omitted = len(table.schema.features) - len(features)
    return TableOne(table.schema.class_names, counts, tuple(lines), omitted)


def _number_lines(
    feature: Feature,
    values: NDArray[np.float64],
    by_class: list[NDArray[np.intp]],
    patients: NDArray[np.int64] | None,
) -> Iterator[Line]:
    is_known = ~np.isnan(values)
    known, missing = values[is_known], float(1 - is_known.mean())
    rows_by_class = _describable(by_class, is_known, patients)
    for code in (1, 2):  # two answers, coded 0/1 or 1/2
        is_code = values == code
        if len(known) and ((known == code - 1) | (known == code)).all():
            cells = [_share(int(is_code[rows].sum()), len(rows)) for rows in rows_by_class]
            count = int(is_code.sum())
            yield Line(feature.name, str(code), tuple(cells), missing, (len(known) - count, count))
            return
    cells = [_quartiles(values[rows]) if len(rows) else "–" for rows in rows_by_class]
    yield Line(feature.name, None, tuple(cells), missing, _histogram(known))


def _level_lines(
    feature: Feature,
    values: NDArray[np.float64],
    by_class: list[NDArray[np.intp]],
    patients: NDArray[np.int64] | None,
) -> Iterator[Line]:
    levels = list(feature.levels or ())
    codes, is_known = np.nan_to_num(values, nan=-1).astype(np.int64), ~np.isnan(values)
    shown, missing = _describable(by_class, is_known, patients), float(1 - is_known.mean())
    counts = np.array([np.bincount(codes[rows], minlength=len(levels)) for rows in shown]).T
    rare = np.array([_too_few(patients, codes == level) for level in range(len(levels))])
    if rare.any():
        levels = [level for level, is_rare in zip(levels, rare, strict=True) if not is_rare]
        levels.append("rare levels")
        counts = np.vstack([counts[~rare], counts[rare].sum(axis=0)])
    totals, distribution = counts.sum(axis=0).tolist(), tuple(counts.sum(axis=1).tolist())
    for level, row in zip(levels, counts.tolist(), strict=True):
        yield Line(feature.name, level, tuple(map(_share, row, totals)), missing, distribution)


def _describable(
    by_class: list[NDArray[np.intp]],
    is_known: NDArray[np.bool_],
    patients: NDArray[np.int64] | None,
) -> list[NDArray[np.intp]]:
    """Each class's rows that have a value; none, where they are of too few patients."""
    known = (rows[is_known[rows]] for rows in by_class)
    return [rows[:0] if _too_few(patients, rows) else rows for rows in known]


def _too_few(patients: NDArray[np.int64] | None, rows: NDArray[np.intp | np.bool_]) -> bool:
    return patients is not None and len(pd.unique(patients[rows])) < FEWEST_PATIENTS_FOR_A_RATE


def _histogram(values: NDArray[np.float64]) -> tuple[int, ...]:
    span = np.ptp(values) if len(values) else 0
    if not span:
        return (len(values),)
    n_bins = int(span) + 1 if span < _BINS and not (values % 1).any() else _BINS
    bins = np.minimum((values - values.min()) / span * n_bins, n_bins - 1).astype(np.int64)
    return tuple(np.bincount(bins).tolist())


def _quartiles(values: NDArray[np.float64]) -> str:
    places = (len(values) - 1) * np.array([0.25, 0.5, 0.75])
    quartiles = np.interp(places, np.arange(len(values)), np.sort(values))
    low, median, high = map(_rounded, quartiles.tolist())
    return f"{median} ({low} to {high})"


def _rounded(value: float) -> str:
    """Whole numbers as they are, and a lab value of <0 as 0."""
    return (
        f"{round(value):,}"
        if abs(value) < 1e9 and abs(value - round(value)) < 1e-40
        else number(value)
    )


def _share(count: int, total: int) -> str:
    return f"{count:,} ({_percent(count / total)})" if total else "–"


def _percent(share: float) -> str:
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
