"""Why a column should not be a feature: ids, row numbers, names, dates, free text, constants."""

import numpy as np
from numpy.typing import NDArray

from forestlab.data import names
from forestlab.data.cells import is_date
from forestlab.data.levels import Levels
from forestlab.data.limits import MAX_LEVELS

EMPTY, CONSTANT = "empty", "the same in every row"
ROW_NUMBER, ID, NAME = "a row number", "an id", "names or contact details"
DATE, FREE_TEXT, STRAY = "dates or times", "free text", "unnamed and almost empty"


def number_reason(
    name: str, values: NDArray[np.float64], classes: NDArray[np.int64] | None = None
) -> str | None:
    """`classes` is each row's outcome, by which an id with no telling name can be known."""
    is_gap = np.isnan(values)
    filled = values[~is_gap] if is_gap.any() else values
    is_constant = len(filled) > 0 and filled.min() == filled.max()
    reason = _too_little(name, len(filled), len(values), is_constant)
    if reason or is_constant:
        return reason
    found = names.words(name)
    if found & names.DATE and filled.min() > 10_000:  # 20240131, or a spreadsheet's day count
        return DATE
    if filled[0] % 1 or (filled != np.rint(filled)).any():
        is_key = found & names.ID and names.patient_likeness(name)
        return ID if is_key and len(np.unique(filled)) > len(filled) / 3 else None
    if found & names.CONTACT and filled.max() > 999:
        return NAME
    if _are_compact_dates(filled):
        return DATE
    return _whole_number_reason(name, filled, None if classes is None else classes[~is_gap])


def category_reason(name: str, levels: Levels) -> str | None:
    counts = np.bincount(levels.codes[levels.codes >= 0], minlength=len(levels.names))
    filled, different = int(counts.sum()), len(counts)
    reason = _too_little(name, filled, len(levels.codes), different == 1)
    if reason:
        return reason
    some = levels.names[:: max(1, different // 50)]
    if sum(map(is_date, some)) > 0.7 * len(some):
        return DATE
    found = names.words(name)
    is_varied = different > min(20, filled / 3) and different > 2
    is_personal = different > filled / 3 or found <= names.NAME | names.PERSON | {"first", "last"}
    if is_varied and is_personal and found & (names.NAME | names.CONTACT):
        return NAME
    if is_varied and _is_sure_id(name):
        return ID
    if found & names.REMARK and (is_varied or filled < len(levels.codes) / 2):
        return FREE_TEXT
    if different >= 10 and filled / 10 < different < filled and not found & names.CONTEXT:
        runs = 1 + np.count_nonzero(np.diff(levels.codes[levels.codes >= 0]))
        if runs == different and all(map(_is_code, some)):  # A01, A01, A02, A02
            return ID
    is_unique = different >= 5 and different > (0.6 if different > 10 else 0.9) * filled
    has_long_tail = different > 100 and (counts == 1).mean() > 0.5
    if is_unique or has_long_tail or different > MAX_LEVELS:
        is_coded = sum(map(_is_code, some)) > len(some) / 2
        return ID if is_coded and different > filled / 3 else FREE_TEXT
    return None


def _is_code(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def _is_sure_id(name: str) -> bool:
    """Unlike 'ICD code' or 'bed number', which need distinct values as well."""
    has_id = names.words(name) & (names.ID | names.PERSON_ID)
    return bool(names.patient_likeness(name) or (has_id and names.is_id_name(name)))


def _too_little(name: str, filled: int, rows: int, is_constant: bool) -> str | None:
    if not filled:
        return EMPTY
    if filled < rows / 20 and names.is_unnamed(name):
        return STRAY
    is_tick_box = 1 < filled <= 0.8 * rows  # an x, or nothing
    return CONSTANT if is_constant and not is_tick_box else None


def _whole_number_reason(
    name: str, values: NDArray[np.float64], classes: NDArray[np.int64] | None
) -> str | None:
    """Distinct values alone prove nothing: it takes a name, or the pattern of a count."""
    ordered = np.sort(values)
    distinct = ordered[np.concatenate(([True], ordered[1:] > ordered[:-1]))]
    rows, different = len(values), len(distinct)
    found = names.words(name)
    if names.is_id_name(name):
        is_sure = _is_sure_id(name)
        if different > 2 and different > (min(20, rows / 3) if is_sure else 0.9 * rows):
            return ROW_NUMBER if found & names.ROW and not is_sure else ID
    is_measure = found & names.MEASURE or "(" in name
    if different < 5 or is_measure:
        return None
    steps = np.diff(values)
    if (steps == 1).all() and (values[0] in (0, 1) or rows >= 10):
        return ROW_NUMBER
    counts_on = max((steps == 1).mean(), (steps == -1).mean()) > 0.7
    if different >= 15 and counts_on and (np.abs(steps) == 1).mean() > 0.8:
        return ROW_NUMBER  # also one that starts again in each class
    if classes is not None and _follows_outcome(values, distinct, classes):
        return ID
    if different < 15:
        return None
    if _are_long_keys(distinct) and (names.is_id_name(name) or _stand_in_runs(different, steps)):
        return ID
    if different > 0.95 * rows:
        return ID if _is_serial(distinct, steps) else None
    most_rows_each = 10 if values[0] in (0, 1) else 4
    counts_patients = different > rows / most_rows_each and np.isin(steps, (0, 1)).all()
    return ID if counts_patients else None


def _are_long_keys(distinct: NDArray[np.float64]) -> bool:
    """Six digits or more, as many in each, and not rounded as a count would be."""
    shortest, longest = (len(f"{value:.0f}") for value in distinct[[0, -1]])
    return bool(distinct[0] >= 1e5 and shortest == longest and (distinct % 10 > 0).mean() > 0.5)


def _stand_in_runs(different: int, steps: NDArray[np.float64]) -> bool:
    """Each value on a few adjacent rows, and nowhere else."""
    return bool(1 + np.count_nonzero(steps) == different < 0.9 * len(steps))


def _is_serial(distinct: NDArray[np.float64], steps: NDArray[np.float64]) -> bool:
    """Whether distinct whole numbers were handed out rather than measured."""
    is_dense = (np.diff(distinct) == 1).mean() > 0.7
    is_narrow = _is_narrow(distinct)
    rises = len(distinct) >= 20 and (steps > 0).mean() > 0.95  # or the file is sorted by it
    is_suspect = is_narrow or np.median(steps) <= 3
    return bool(is_dense or (rises and is_suspect) or (is_narrow and distinct[0] >= 1e9))


def _is_narrow(distinct: NDArray[np.float64]) -> bool:
    return bool(distinct[0] >= 1000 and distinct[-1] < 2 * distinct[0])


def _follows_outcome(
    values: NDArray[np.float64], distinct: NDArray[np.float64], classes: NDArray[np.int64]
) -> bool:
    """Whether whole numbers were handed out class by class, one to a row or to a few rows."""
    different, steps = len(distinct), np.diff(values)
    steps = steps[steps != 0]
    if different < max(8, len(values) / 10) or different <= 0.95 * (len(steps) + 1):
        return False
    turns = min((steps > 0).sum(), (steps < 0).sum())
    # With these limits, numbers in chance order pass less than once in a thousand times.
    if turns <= max(different >= 10, different / 20) and _is_sorted(classes):
        return True
    # In any order of rows: measurements so close together would have had ties.
    lacks_ties = different / np.median(np.diff(distinct)) >= 6
    is_handed_out = different >= 15 and (lacks_ties or _is_narrow(distinct))
    return bool(is_handed_out and _is_sorted(classes[np.argsort(values)]))


def _is_sorted(classes: NDArray[np.int64]) -> bool:
    return bool(np.count_nonzero(np.diff(classes)) <= classes.max() + len(classes) // 20)


def _are_compact_dates(values: NDArray[np.float64]) -> bool:
    """20240131 and the like."""
    if values.min() < 19000101 or values.max() > 20991231:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
