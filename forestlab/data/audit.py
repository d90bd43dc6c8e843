"""Checks for what would make a forest's result misleading."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data import names
from forestlab.data.messages import Note, number_text, quoted, quoted_list
from forestlab.data.patients import repeat_columns
from forestlab.data.source import Source
from forestlab.data.table import Table
from forestlab.data.unusable import ID

_FEW_PATIENTS = 10
_MISSING_CODES = (-9999, -999, -99, -88, -9, -1, 9, 88, 99, 888, 999, 8888, 9999, 99999, 999999)
_FOLLOW_UP = frozenset({"futime", "followup", "fu", "survival", "surv", "pfs", "dfs", "rfs", "tte"})
_TIME = frozenset({"time", "days", "months", "years", "weeks"})
_EVENT = frozenset({"death", "event", "os", "relapse", "recurrence", "progression", "censoring"})
_SORTED_ROWS = 20_000  # enough to see a giveaway


def audit(table: Table) -> tuple[Note, ...]:
    """The findings, gravest first; none for a sound table. Their `text` quotes no patient."""
    checks = (
        _giveaways,
        _telling_gaps,
        _follow_up,
        _unlinked_rows,
        _duplicates,
        _missing_codes,
        _tiny_classes,
    )
    return tuple(note for check in checks for note in check(table))


def _about(columns: list[str], one: str, several: str, advice: str) -> Iterator[Note]:
    if columns:
        verb = one if len(columns) == 1 else several
        yield Note(f"{quoted_list(columns)} {verb}. {advice}", column=columns[0])


def _giveaways(table: Table) -> Iterator[Note]:
    rows = np.arange(table.n_rows)
    if table.n_rows > _SORTED_ROWS:
        rows = np.random.default_rng(0).choice(rows, _SORTED_ROWS, replace=False)
    X, y = table.X[rows], table.y[rows]
    outcomes, counts = [y], table.class_counts
    if len(counts) > 2 and counts.max() > table.n_rows / 2:  # such as none, mild and severe
        outcomes.append((y != counts.argmax()).astype(np.int64))
    found = [
        feature.name
        for feature, values in zip(table.schema.features, X.T, strict=True)
        if any(_gives_away(values, outcome, feature.levels is not None) for outcome in outcomes)
    ]
    yield from _about(
        found,
        "gives the outcome away almost perfectly",
        "each give the outcome away almost perfectly",
        "Leave out whatever was recorded after the outcome or was used to define it.",
    )


def _gives_away(values: NDArray[np.float64], y: NDArray[np.int64], is_category: bool) -> bool:
    """Whether one rule on the feature makes at most a twentieth of the errors of guessing."""
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    counts = np.bincount(y, minlength=1)
    guessing = len(y) - counts.max()
    if guessing < 6 or len(y) < len(known) / 2:
        return False
    if is_category:
        cells = values.astype(np.int64) * len(counts) + y
        joint = np.bincount(cells, minlength=(int(values.max()) + 1) * len(counts))
        joint = joint.reshape(-1, len(counts))
        errors = len(y) - joint.max(axis=1).sum()
        return bool(errors <= guessing / 20 and len(joint) <= len(y) / 4)
    return bool(_interval_errors(values, y, counts) <= guessing / 20)


def _interval_errors(
    values: NDArray[np.float64], y: NDArray[np.int64], counts: NDArray[np.intp]
) -> int:
    """Errors when each class, in order of mean rank, takes the next stretch of the values."""
    order = np.argsort(values)
    values, y = values[order], y[order]
    mean_rank = np.bincount(y, np.arange(len(y))) / np.maximum(counts, 1)
    cuts = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1], [True])))
    right = np.zeros(len(cuts), dtype=np.int64)
    for label in np.argsort(mean_rank):
        seen = np.concatenate(([0], np.cumsum(y == label)))[cuts]
        right = seen + np.maximum.accumulate(right - seen)
    return int(len(y) - right[-1])


def _telling_gaps(table: Table) -> Iterator[Note]:
    gaps = np.isnan(table.X)
    columns = np.flatnonzero(gaps.any(axis=0))
    gaps, total = gaps[:, columns], gaps.sum(axis=0)[columns]
    telling = np.zeros(len(columns), dtype=bool)
    for label, size in enumerate(table.class_counts):
        rest = table.n_rows - size
        if size and rest:
            inside = gaps[table.y == label].sum(axis=0)
            difference = np.abs(inside / size - (total - inside) / rest)
            share = total / table.n_rows
            error = np.sqrt(share * (1 - share) * (1 / size + 1 / rest))
            telling |= (difference >= 0.3) & (difference >= 4 * error) & (min(size, rest) >= 5)
    yield from _about(
        [table.schema.features[index].name for index in columns[telling]],
        "is missing far more often in one class",
        "are missing far more often in one class",
        "The forest can learn who was tested instead of what the test showed.",
    )


def _follow_up(table: Table) -> Iterator[Note]:
    yield from _about(
        [f.name for f in table.schema.features if f.levels is None and _is_follow_up(f.name)],
        "looks like follow-up time",
        "look like follow-up time",
        "That is known only once the outcome is, so leave it out of the features.",
    )


def _is_follow_up(name: str) -> bool:
    found = names.words(name)
    is_time_to_event = found & _TIME and found & _EVENT
    return bool(found & _FOLLOW_UP or {"follow", "up"} <= found or is_time_to_event) or (
        found == {"time"}
    )


def _unlinked_rows(table: Table) -> Iterator[Note]:
    if table.source is not None and table.n_patients == table.n_rows:
        is_sure = names.patient_likeness(table.schema.patient or "") == 2  # of one eye each
        yield from _about(
            ([] if is_sure else repeat_columns(table.source)) + _repeated_ids(table, table.source),
            "suggests several rows per patient, but no patient column links them",
            "suggest several rows per patient, but no patient column links them",
            "If a patient has more than one row, every score is too good until you choose one.",
        )


def _repeated_ids(table: Table, source: Source) -> list[str]:
    """Ids whose name does not say whose they are."""
    ids = [name for name, reason in table.ignored.items() if reason == ID]
    filled = (source.columns[name].cells.drop_null() for name in ids)
    return [
        n for n, cells in zip(ids, filled, strict=True) if len(cells.unique()) < 0.95 * len(cells)
    ]


def _duplicates(table: Table) -> Iterator[Note]:
    """Copies under different patients, where the features are too fine to match by chance."""
    hashes, has_values = _row_hashes(table.X), ~np.isnan(table.X).all(axis=1)
    rows = pd.DataFrame({"features": hashes[has_values], "patient": table.groups[has_values]})
    copies = int(rows.duplicated("features").sum())
    if copies and _beyond_chance(copies, table.X[has_values], hashes[has_values]):
        across = int(rows.drop_duplicates().duplicated("features").sum())
        advice = (
            "A copy helps to predict its twin, which flatters every score: remove the copies, or "
            "link them with a patient column."
            if across
            else "They belong to the same patients, who count for more than they should."
        )
        verb = "repeats" if copies == 1 else "repeat"
        yield Note(f"{wording.count(copies, 'row')} {verb} another row in every feature. {advice}")


def _row_hashes(X: NDArray[np.float64]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(X), dtype=np.uint64)
    for values in X.T:
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(values + 0.0)
    return hashes


def _matching_pairs(values: NDArray[Any]) -> int:
    counts = np.unique(values, return_counts=True)[1]
    return int(counts @ (counts - 1)) // 2


def _beyond_chance(copies: int, X: NDArray[np.float64], hashes: NDArray[np.uint64]) -> bool:
    """Related yes/no features match by chance too, but then so do many rows but for one feature."""
    pairs = math.comb(len(X), 2)
    alike = np.array([_matching_pairs(values) for values in X.T]) / pairs
    if copies <= 100 * pairs * alike.prod():
        return False
    finest = int(alike.argmin())
    but_for_one = _matching_pairs(_row_hashes(np.delete(X, finest, axis=1)))
    near_misses = but_for_one - _matching_pairs(hashes)
    return bool(copies * (1 - alike[finest]) > 5 * near_misses * alike[finest])


def _missing_codes(table: Table) -> Iterator[Note]:
    found = [
        f"{number_text(code)} in {quoted(feature.name)}"
        for feature, values in zip(table.schema.features, table.X.T, strict=True)
        for code in {feature.low, feature.high}
        if code in _MISSING_CODES and code is not None and _stands_apart(code, values)
    ]
    if found:
        yield Note(
            f"Likely codes for a missing value: {wording.listing(found)}. "
            "They are read as real numbers, so empty those cells if they are not."
        )


def _stands_apart(code: float, values: NDArray[np.float64]) -> bool:
    others = values[(values != code) & ~np.isnan(values)]
    if len(others) < 5 or np.ptp(others) == 0:
        return False
    if code == 9:  # also a real count, unless the other values are a few codes
        return bool(others.max() <= 4 and not (others % 1).any())
    if code == -1:  # also a real score, as in -1, 0, 1
        return bool(others.min() >= 0 and others.max() > 10 and (others < 1).mean() < 0.02)
    gap = np.abs(others - code).min()
    is_only_negative = code < 0 <= others.min()
    return bool(is_only_negative or gap > np.ptp(others) * (1 if abs(code) < 100 else 0.5))


def _tiny_classes(table: Table) -> Iterator[Note]:
    n_classes = len(table.schema.classes)
    patients = np.bincount(np.unique(table.groups * n_classes + table.y) % n_classes)
    tiny = [
        f"{quoted(name)} has {wording.count(int(count), 'patient')}"
        for name, count in zip(table.schema.classes, patients, strict=False)
        if count < _FEW_PATIENTS
    ]
    if tiny:
        advice = " Check the spelling, or join small classes into one." if n_classes > 2 else ""
        yield Note(
            f"Too few to learn or to score reliably: {wording.listing(tiny)}.{advice}",
            column=table.schema.label,
        )
