"""Finding the patient column, and numbering the patients."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab.data import names
from forestlab.data.cells import is_date, is_missing, is_no_answer, plain
from forestlab.data.column import Column
from forestlab.data.source import Source

_WHOLE = re.compile(r"0*(\d+?)(?:[.,]0+)?")
_LAST_NUMBER = re.compile(r"(\d{1,15})\D*$")
_DITTO = re.compile(r'same|ditto|idem|["”〃]+', re.IGNORECASE)
_SIDE = re.compile(
    r"((?<=\d)|[-_ ./(]{1,3})(o[dsu]|[rl]e?|right|left)( eye)?\)?$|[-_ ]0[ds]$"
    r"|[-_ ]o[ds][-_ .].*"  # P01_OD_2.png
    r"|^(o[ds]|right|left)([-_ ./]{1,3}|(?=\d))",
    re.IGNORECASE,
)
_BLANK, _UNKNOWN = -1, -2


@dataclass(frozen=True, eq=False)
class Patients:
    groups: NDArray[np.int64]  # numbered from 0 in order of appearance
    ids: tuple[str, ...]  # by patient number; empty text where the id is missing
    filled_down: int  # rows that took the id above them
    without_id: int
    had_sides: bool  # the ids named an eye as well


def id_key(text: str) -> str:
    """The same for P01 and p01, and for 007, 7 and 7.0: spreadsheets turn one into another."""
    text = plain(text).casefold()
    whole = _WHOLE.fullmatch(text) if len(text) < 100 else None
    return whole[1] if whole else text


def guess_patient(source: Source, taken: set[str]) -> Column | None:
    """It needs an id-like name and id-like values. One that repeats wins over one that does not."""
    best, best_rank = None, (False, False, 0, 0)
    for name, column in source.columns.items():
        likeness = names.patient_likeness(name) or _names_eyes(column)
        if likeness and name not in taken:
            codes, ids = _coded(column)
            rows = len(codes) if _is_merged(source, codes, ids) else int((codes >= 0).sum())
            linked = (rows - len(ids)) * (likeness == 2 or len(ids) >= len(codes) / 5)
            # One or two links may be slips of the hand.
            rank = (linked > max(2, rows / 20), linked > 0, likeness, linked)
            if rank > best_rank and _has_id_values(column, ids, likeness):
                best, best_rank = column, rank
    return best


def number_patients(source: Source, column: Column, rows: NDArray[np.intp]) -> Patients:
    codes, ids = _coded(column)
    blank = codes == _BLANK
    if blank.any() and _is_merged(source, codes, ids):
        codes = codes[np.maximum.accumulate(np.where(blank, 0, np.arange(len(codes))))]
    codes = codes[rows]
    alone = codes < 0
    groups, firsts = pd.factorize(np.where(alone, len(ids) + np.arange(len(codes)), codes))
    return Patients(
        groups.astype(np.int64),
        tuple(ids[code] if code < len(ids) else "" for code in firsts.tolist()),
        filled_down=int((blank[rows] & ~alone).sum()),
        without_id=int(alone.sum()),
        had_sides=_without_sides(column) is not None,
    )


def repeat_columns(source: Source) -> list[str]:
    """Columns such as eye or visit, which tell the rows of one patient apart."""
    return [name for name, column in source.columns.items() if _tells_rows_apart(column)]


def _tells_rows_apart(column: Column) -> bool:
    found = names.words(column.name)
    kinds = names.EYE | names.VISIT
    fillers = (
        names.NUMBER | names.ID | {"name", "redcap", "study", "instance", "od", "os", "r", "l"}
    )
    if found & kinds and found <= kinds | fillers and found != {"event"}:
        return len(column.distinct[0]) > 1
    if column.is_number or len(column.distinct[0]) > 6:
        return False
    return {"od", "os"} <= {text.casefold() for text in column.distinct[0]}


def _names_eyes(column: Column) -> int:
    """1 for an id of eyes or images that holds the patient's, as P01_OD does."""
    stems = _without_sides(column) if names.is_id_name(column.name) else None
    return int(stems is not None and 2 < len(set(stems)) < len(stems))


def _without_sides(column: Column) -> list[str] | None:
    """P01 for P01_OD and P01_OS, if most ids name an eye or several patients have both."""
    if column.is_number and not column.numbers.unit and column.numbers.unreadable is None:
        return None
    texts = column.distinct[0]
    stems = [_SIDE.sub("", text, 1) if len(text) < 100 else text for text in texts]
    marked = Counter(stem for stem, text in zip(stems, texts, strict=True) if stem != text)
    pairs = sum(count > 1 for count in marked.values())
    return stems if marked.total() > len(texts) / 2 or pairs > 1 else None


def _coded(column: Column) -> tuple[NDArray[np.int64], list[str]]:
    """Each row's index into the ids, _BLANK or _UNKNOWN."""
    texts, codes = column.distinct
    texts = _without_sides(column) or texts
    seen: dict[str, int] = {}
    ids: list[str] = []
    lookup = []
    for text in texts:
        if is_no_answer(text):
            code = _BLANK if is_missing(text) else _UNKNOWN
        else:
            code = _BLANK if _DITTO.fullmatch(text) else seen.setdefault(id_key(text), len(seen))
        if code == len(ids):
            ids.append(text.removesuffix(".0"))
        lookup.append(code)
    return np.array(lookup, dtype=np.int64)[codes], ids


def _has_id_values(column: Column, ids: list[str], likeness: int) -> bool:
    if len(ids) < 3 or is_date(ids[0]):
        return False
    if column.is_number:
        values = column.numbers.values
        if (values % 1 > 0).mean() > 0.5 and not names.words(column.name) & names.ID:
            return False
    may_be_site = names.words(column.name) & names.SITE and likeness < 2 and len(ids[0]) < 4
    if may_be_site and len(ids) < len(column.cells) / 10:
        return False
    has_digits = any(character.isdigit() for character in ids[0])
    is_sure = likeness == 2 and (has_digits or len(names.words(column.name)) > 1)
    return is_sure or len(ids) >= min(10, len(column.cells) / 5)


def _is_merged(source: Source, codes: NDArray[np.int64], ids: list[str]) -> bool:
    """Whether each id stands only on its patient's first row, rather than some being missing."""
    filled = np.flatnonzero(codes >= 0)
    if len(filled) in (0, len(codes)) or filled[0] > 0 or len(filled) > len(ids):
        return False
    numbers = [_LAST_NUMBER.search(text[-40:]) for text in ids]
    if len(ids) > 2 and all(numbers):
        steps = np.diff([int(number[1]) for number in numbers if number])
        spans = np.diff(filled)
        if (steps == spans).mean() > 0.9 and (steps == spans)[spans > 1].all():
            return False  # the numbering skips where the blanks are
        if (steps == 1).mean() > 0.8 and (steps == 1)[spans > 1].sum() > (spans > 1).sum() / 2:
            return True
    blank_share = 1 - len(filled) / len(codes)
    return blank_share >= 0.25 or _sides_alternate(source, np.flatnonzero(codes < 0))


def _sides_alternate(source: Source, blank: NDArray[np.intp]) -> bool:
    """Whether each row with no id is the other eye, or another visit, of the row above."""
    for name in repeat_columns(source):
        codes = source.columns[name].distinct[1]
        if len(blank) > 2 and (codes[blank] != codes[blank - 1]).all():
            return True
    return False
