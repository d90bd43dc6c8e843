"""Finding the table in a grid: its header, and its rows among titles, units, totals and notes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from forestlab import wording
from forestlab.data.cells import is_missing, is_no_answer
from forestlab.data.fields import align_fields
from forestlab.data.grid import Grid
from forestlab.data.messages import Note
from forestlab.errors import InputError

_SAMPLED_ROWS, _SAMPLED_COLUMNS = 150, 60
_NUMERIC = re.compile(r"[<>≤≥=]{0,2} ?[-+−]?[$€£]?[.,]?\d")
_LEGEND = re.compile(r"\w{1,3} ?= ?[^\W\d]")  # 1 = male
_SUMMARY = re.compile(
    r"(grand |sub|column )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|mean|average|avg"
    r"|median|mittelwert|moyenne|sd|std|stdev|std\.? dev\w*|standard deviation|sem|min|max|minimum"
    r"|maximum|count|n ?=.*|итого|合计|合計)\b[^a-z]*(\(.*\)|sd|\w+:)?",
    re.IGNORECASE,
)
_GROUP_SUMMARY = r"^((sub)?total|mean|average|median|sd|std|stdev)\b\D{0,30}$"


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]  # as typed, one for each column of the grid; empty where there is none
    rows: NDArray[np.intp]
    notes: list[Note]


class _Sample:
    """Some columns of the first rows, to learn what a row of data looks like."""

    def __init__(self, grid: Grid, rows: NDArray[np.intp]) -> None:
        self.grid = grid
        self.fullness = grid.filled.sum(axis=1)
        head = rows[:_SAMPLED_ROWS]
        self.most = int(self.fullness[head].max())
        self.full_rows = head[self.fullness[head] > self.most / 2].tolist()
        used = np.flatnonzero(grid.filled[head].any(axis=0)).tolist()
        half = _SAMPLED_COLUMNS // 2
        self.columns = used if len(used) <= 2 * half else used[:half] + used[-half:]
        body = head[self.fullness[head] > min(1, self.most - 1)].tolist()
        spread = body[max(1, len(body) // 3) :: 1 + len(body) // 60]
        later = grid.texts(spread or body, self.columns)
        self.numeric = [_mostly_numbers(cells) for cells in zip(*later, strict=True)]

    def cells(self, row: int) -> list[str]:
        return self.grid.row(row, self.columns)

    def numbers_and_words(self, row: int) -> tuple[int, int]:
        """What the row holds in the columns of numbers."""
        cells = zip(self.cells(row), self.numeric, strict=True)
        kinds = [bool(_NUMERIC.match(c)) for c, numeric in cells if numeric and not is_no_answer(c)]
        return sum(kinds), len(kinds) - sum(kinds)

    def is_data(self, row: int) -> bool:
        numbers, words = self.numbers_and_words(row)
        return numbers > words

    def recurs(self, text: str, column: int) -> bool:
        return bool(pc.equal(self.grid.columns[column], text).true_count > 1)


def find_layout(grid: Grid) -> Layout:
    rows = np.flatnonzero(grid.filled.any(axis=1))
    if not len(rows):
        raise InputError("The file is empty.")
    sample = _Sample(grid, rows)
    header = _header_row(sample)
    if header is None:
        start = _first_data_row(sample, rows)
        names, top, body = [""] * len(grid.columns), start, rows[rows >= start]
        notes = [Note('The file has no header, so its columns are named "column 1" and so on.')]
    else:
        names, top, body = _names_and_body(sample, header, rows)
        notes = _skipped(
            grid,
            np.setdiff1d(rows[rows > header], body, assume_unique=True),
            "of units or headings",
        )
    end = _end_of_data(sample, body)
    summaries = _group_summaries(sample, body[:end])
    notes += _skipped(grid, rows[rows < top], "above the table")
    notes += _skipped(grid, body[end:], "of totals or notes under the table")
    notes += _skipped(grid, body[summaries], "of a group's totals or means")
    body = np.delete(body[:end], summaries)
    if not len(body):
        raise InputError("The file has a header but no rows of data under it.")
    names, field_notes = align_fields(grid, header, names, body)
    return Layout(names, body, notes + field_notes)


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    kinds = [bool(_NUMERIC.match(cell)) for cell in cells if not is_missing(cell)]
    return sum(kinds) > len(kinds) / 2


def _header_row(sample: _Sample) -> int | None:
    first_data = next(filter(sample.is_data, sample.full_rows), None)
    if first_data is None:  # a table of words
        first_data = max(sample.full_rows[:10], key=lambda row: sample.fullness[row] == sample.most)
        blank_corner = sample.full_rows[0] == first_data - 1 and sample.most > 3
        first_data -= blank_corner and sample.fullness[first_data - 1] == sample.most - 1
        return first_data if _is_header(sample, first_data) else None
    above = [row for row in sample.full_rows if row < first_data]
    best = max(above, key=lambda row: _name_count(sample, row), default=None)
    if best is not None and sample.numbers_and_words(best)[1]:
        is_title = sample.fullness[best] < sample.fullness[first_data]
        if not (is_title and sample.numbers_and_words(first_data)[1] > 1):
            return best
    first = first_data if best is None else sample.full_rows[0]
    return next((row for row in (first, first_data) if _is_header(sample, row)), None)


def _name_count(sample: _Sample, row: int) -> int:
    return len({cell for cell in sample.cells(row) if not is_missing(cell)})


def _is_header(sample: _Sample, row: int) -> bool:
    """For a row that could be data: the names may be numbers, or all the data words."""
    cells = sample.cells(row)
    words = [
        sample.recurs(cell, column)
        for cell, column, numeric in zip(cells, sample.columns, sample.numeric, strict=True)
        if not numeric and not is_missing(cell)
    ]
    if sum(words) > len(words) / 2 and len(set(cells)) < len(cells):
        return False
    if sample.numbers_and_words(row)[1]:
        return not any(words)
    if not any(sample.numeric):
        return sum(words) <= len(words) / 2 or len(set(cells)) == len(cells) > 5
    return _counts_up(cells) or (not any(words) and _differs_from_levels(sample, row))


def _counts_up(cells: list[str]) -> bool:
    """0, 1, 2 as pandas writes them, or wavelengths 400, 402, 404."""
    steps = [int(b) - int(a) for a, b in pairwise(cells[:20]) if _is_count(a) and _is_count(b)]
    return len(steps) >= max(2, min(len(cells), 20) - 3) and set(steps) == {max(1, steps[0])}


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def _differs_from_levels(sample: _Sample, row: int) -> bool:
    """Whether the row has a word of its own in a column whose other words all repeat."""
    later = sample.grid.texts([r for r in sample.full_rows if r > row], sample.columns)
    for cell, numeric, *below in zip(sample.cells(row), sample.numeric, *later, strict=True):
        counts = Counter(text.casefold() for text in below if text)
        is_own = not is_missing(cell) and cell.casefold() not in counts
        if not numeric and is_own and 0 < len(counts) <= counts.total() / 2:
            return True
    return False


def _first_data_row(sample: _Sample, rows: NDArray[np.intp]) -> int:
    """In a file with no header."""
    first_full: int = sample.full_rows[0]
    sparse = (row for row in rows[rows < first_full].tolist() if sample.fullness[row] > 1)
    return next(filter(sample.is_data, sparse), first_full)


def _names_and_body(
    sample: _Sample, header: int, rows: NDArray[np.intp]
) -> tuple[list[str], int, NDArray[np.intp]]:
    """The names, the header's first row, and the rows under it."""
    grid, top = sample.grid, header
    names = grid.row(header)
    body = _without_repeats(sample, header, rows[rows > header])
    if header and sample.fullness[header - 1] > 1:
        names = _stacked(grid.row(header - 1), names, names)
    while len(body) > 1 and body[0] <= header + 2 and _is_units(sample, body[0]):
        names = _stacked(names, grid.row(body[0]), names)
        body = body[1:]
    return names, top, body


def _is_units(sample: _Sample, row: int) -> bool:
    numbers, words = sample.numbers_and_words(row)
    if words <= 4 * numbers:
        return False
    cells = zip(sample.cells(row), sample.columns, sample.numeric, strict=True)
    return not any(
        sample.recurs(cell, column) and cell != sample.grid.row(row - 1, [column])[0]
        for cell, column, numeric in cells
        if not numeric and not is_missing(cell)
    )


def _stacked(upper: list[str], lower: list[str], names: list[str]) -> list[str]:
    """Complete empty and repeated `names` from a header of two rows, such as IOP over OD, OS."""
    counts, group, result = Counter(names), "", []
    for index, (above, below, name) in enumerate(zip(upper, lower, names, strict=True)):
        group = above or group
        opens_group = names[index + 1 : index + 2] == [""] and lower[index + 1] and above
        if (not name or counts[name] > 1 or opens_group) and (above or below):
            name = below if below == group else f"{group} {below}".strip()
        result.append(name)
    return result


def _without_repeats(sample: _Sample, header: int, body: NDArray[np.intp]) -> NDArray[np.intp]:
    """Files pasted together repeat their header."""
    repeats = body[sample.fullness[body] == sample.fullness[header]]
    for cell, column in zip(sample.cells(header), sample.columns, strict=True):
        if len(repeats):
            same = pc.equal(sample.grid.columns[column].take(repeats).fill_null(""), cell)
            repeats = repeats[same.to_numpy(zero_copy_only=False)]
    return body if sample.is_data(header) else np.delete(body, np.searchsorted(body, repeats))


def _end_of_data(sample: _Sample, body: NDArray[np.intp]) -> int:
    """How many rows of `body` are left without the totals and notes at its end."""
    tail = max(1, len(body) - _SAMPLED_ROWS)
    gaps = np.flatnonzero(np.diff(body[tail - 1 :]) > 1) + tail
    end = len(body)
    while end > tail and _is_footer(sample, body[end - 1], bool((gaps < end).any())):
        end -= 1
    return end - 1 if end > 5 and _is_bare_total(sample, body[:end]) else end


def _group_summaries(sample: _Sample, body: NDArray[np.intp]) -> list[int]:
    """Where in `body` a word such as Mean stands in a first column of numbers or ids."""
    cells = sample.grid.columns[sample.columns[0]].take(body)
    found = pc.match_substring_regex(cells, _GROUP_SUMMARY, ignore_case=True).fill_null(False)
    if not 0 < found.true_count < len(body) / 4:
        return []
    others = cells.filter(pc.invert(found))
    is_numbered = pc.match_substring_regex(others, r"\d").true_count > 0.9 * len(others)
    is_varied = len(others.unique()) > max(10, len(others) / 10)
    return pc.indices_nonzero(found).to_pylist() if is_numbered and is_varied else []


def _is_footer(sample: _Sample, row: int, after_gap: bool) -> bool:
    columns = np.flatnonzero(sample.grid.filled[row])[:3].tolist()
    cells = sample.grid.row(row, columns)
    first, column = cells[0], columns[0]
    if all(map(_LEGEND.match, cells)) and len(cells) > 1:
        is_sparse = sample.fullness[row] < sample.most
        return after_gap or bool(is_sparse and not sample.recurs(first, column))
    if _SUMMARY.fullmatch(first) or _is_row_count(cells, row):
        return not sample.recurs(first, column) and not _has_level(sample, row)
    if _NUMERIC.match(first) and not re.search(r"[=:] ?[^\W\d]", first):
        return False
    numbers, words = sample.numbers_and_words(row)
    if sample.fullness[row] == 1 and sample.most > 1:
        is_prose = " " in first or not first[:1].isalnum() or words or after_gap
        return bool(is_prose) and not is_missing(first) and not sample.recurs(first, column)
    is_short = sample.grid.widths is not None and sample.grid.widths[row] < sample.most
    is_apart = (after_gap or ((is_short or words) and " " in first)) and sample.fullness[
        row
    ] <= max(2, sample.most / 2)
    is_label = numbers <= words or first.endswith(":")
    return bool(is_apart and is_label and any(sample.numeric)) and not _has_level(sample, row)


def _is_row_count(cells: list[str], row: int) -> bool:
    """N, then the number of rows: N alone could stand for no."""
    counts = [int(cell) for cell in cells[1:] if _is_count(cell)]
    is_named = cells[0].casefold().rstrip(":") == "n"
    return is_named and len(counts) == 2 and all(row / 2 < count < row for count in counts)


def _has_level(sample: _Sample, row: int) -> bool:
    """A patient named Max has a sex or a diagnosis; a row of maxima has none."""
    cells = zip(sample.cells(row), sample.columns, sample.numeric, strict=True)
    return any(
        not numeric and cell[:1].isalpha() and not is_missing(cell) and sample.recurs(cell, column)
        for cell, column, numeric in cells
    )


def _is_bare_total(sample: _Sample, rows: NDArray[np.intp]) -> bool:
    """Whether the last row holds the sums or means of the others, with no word to say so."""
    last = int(rows[-1])
    if sample.fullness[last] >= sample.fullness[rows[-20:-1]].max() or _has_level(sample, last):
        return False
    matches: list[bool] = []
    for cell, column in zip(sample.cells(last), sample.columns, strict=True):
        if _NUMERIC.match(cell) and len(matches) < 5:
            cells = pc.replace_substring(sample.grid.columns[column].take(rows), ",", ".")
            bare = cells.filter(pc.match_substring_regex(cells, r"^-?\d{1,30}(\.\d+)?$"))
            *values, total = bare.cast("float64").to_pylist() or [0]
            summaries = (sum(values), sum(values) / len(values)) if len(values) > 3 else ()
            decimals = len(cell.replace(",", ".").partition(".")[2])
            rounding = 0.5 * 0.1**decimals if decimals and last > rows[-2] + 1 else 0
            is_summary = any(abs(total - s) <= 1e-4 * abs(s) + rounding for s in summaries)
            matches.append(is_summary and total not in values)
    return sum(matches) > len(matches) / 2


def _skipped(grid: Grid, rows: NDArray[np.intp], where: str) -> list[Note]:
    if not len(rows):
        return []
    return [Note(f"Skipped {wording.count(len(rows), 'row')} {where} ({grid.row_list(rows)}).")]
