"""A CSV, TSV or the like, as a grid of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from forestlab.data.grid import Grid, joined
from forestlab.data.limits import MARGIN_ROWS, MAX_BYTES, MAX_COLUMNS, check_shape
from forestlab.errors import InputError

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)
_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since commas also stand inside numbers
_SEP_LINE = re.compile(r'"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)
_HEAD_CHARS, _HEAD_ROWS = 2**21, 100

csv.field_size_limit(MAX_BYTES)


def read_delimited(data: bytes) -> Grid:
    text = _decoded(data)
    if "\r" in text:
        text = re.sub(r"\r\r?\n?", "\n", text) if "\r\r\n" in text else _unix_lines(text)
    text = text.replace("\0", "").rstrip("\n\x1a")
    declared = _SEP_LINE.match(text)
    if declared and declared[1] in _SEPARATORS + " :":
        text, candidates = text[declared.end() :], declared[1]
    else:
        declared, candidates = None, _SEPARATORS
    if not text or text.isspace():
        raise InputError("The file is empty.")
    separator, width = _shape(text[:_HEAD_CHARS], candidates)
    lines = text.count("\n") + 1
    # A quoted cell may hold a line break, so with quotes only parsing can count the rows.
    check_shape(1 if '"' in text else lines - text.count("\n\n"), width, MARGIN_ROWS)
    grid = _parse(text, separator, width, first_row=2 if declared else 1)
    if grid.n_rows < lines:
        _check_quotes(text, grid, separator)
    return grid


def _decoded(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(
            "The file is not a table: it holds binary data, as a picture or a PDF does. "
            "Use a CSV, Excel or Parquet file."
        )
    return data.decode(encoding, errors="replace")


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _records(text: str, separator: str, strict: bool = False) -> "csv._reader":
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _shape(head: str, candidates: str) -> tuple[str, int]:
    """The separator that splits the first lines most evenly, and into how many fields."""
    shapes = [(*_evenness(head, separator), separator) for separator in candidates]
    share, width, separator = max(shapes, key=lambda shape: shape[0])
    if share == 0:  # R's write.table and many instruments put spaces between fields
        spaced_share, spaced_width = _evenness(head, " ")
        if spaced_share >= 0.9 and spaced_width > 2 and "  " not in head:
            return " ", spaced_width
    return separator, width


def _evenness(head: str, separator: str) -> tuple[float, int]:
    rows = islice(filter(None, _records(head, separator)), _HEAD_ROWS)
    widths = Counter(map(len, rows))
    total, split = widths.total(), widths.total() - widths.pop(1, 0)
    if split < total / 4 or not widths:
        return 0, 1
    width, count = widths.most_common(1)[0]
    return (split + count) / (2 * total), width


def _parse(text: str, separator: str, width: int, first_row: int) -> Grid:
    """Arrow takes the rows of the usual width; the others are put back in their places."""
    odd_rows: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "skip" if _fits(row.number, max(width, row.actual_columns)) else "error"

    names = [str(index) for index in range(width)]
    batches, n_rows = [], 0
    try:
        for batch in arrow_csv.open_csv(
            pa.BufferReader((text + "\n").encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**23),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ):
            batches.append(batch)
            n_rows += batch.num_rows
            check_shape(n_rows, width, MARGIN_ROWS)
    except pa.ArrowInvalid:
        last = max(odd_rows, default=0)
        check_shape(last + 1, odd_rows.get(last, "").count(separator) + 1, MARGIN_ROWS)
        raise InputError(
            'The file cannot be split into rows. Look for a quotation mark (") that is never '
            f"closed, or for a line with more than the limit of {MAX_COLUMNS:,} columns."
        ) from None
    pieces = [batch.column(index) for index in range(width) for batch in batches]
    if not odd_rows and n_rows:
        return Grid(joined(pieces), n_rows, width, np.full(n_rows, width), separator, first_row)
    return _with_odd_rows(pieces, n_rows, width, odd_rows, separator, first_row)


def _fits(rows: int, columns: int) -> bool:
    try:
        check_shape(rows, columns, MARGIN_ROWS)
    except InputError:
        return False
    return True


def _with_odd_rows(
    pieces: list[pa.Array],
    n_usual: int,
    width: int,
    odd_rows: dict[int, str],
    separator: str,
    first_row: int,
) -> Grid:
    n_rows = n_usual + len(odd_rows)
    odd = np.fromiter(odd_rows, dtype=np.int64)
    records = pa.array(
        (next(_records(line, separator), []) for line in odd_rows.values()),
        pa.large_list(pa.large_string()),
    )
    widths = np.full(n_rows, width)
    widths[odd] = pc.list_value_length(records).to_numpy()
    n_columns = int(widths.max(initial=width))
    check_shape(n_rows, n_columns, MARGIN_ROWS)
    pool = joined([*pieces, records.values, pa.array([""], pa.large_string())])
    places = np.full((n_columns, n_rows), len(pool) - 1, dtype=np.int32)
    usual = np.delete(np.arange(n_rows), odd)
    places[:width, usual] = np.arange(width * n_usual, dtype=np.int32).reshape(width, n_usual)
    fields = np.arange(len(records.values))
    record = np.repeat(np.arange(len(odd)), widths[odd])
    places[fields - records.offsets.to_numpy()[record], odd[record]] = width * n_usual + fields
    return Grid(pool.take(places.ravel()), n_rows, n_columns, widths, separator, first_row)


def _check_quotes(text: str, grid: Grid, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    records, line = _records(text, separator, strict=True), 0
    try:
        for record in records:
            breaks = records.line_num - line - 1
            if breaks and len(record) > 3:
                swallowed = breaks * (len(record) - 1)  # by a pair of ditto marks
                if any(cell.count(separator) == swallowed for cell in record if "\n" in cell):
                    break
            line = records.line_num
        else:
            return
    except csv.Error:
        pass
    raise InputError(
        f'Line {line + grid.first_row:,} has a quotation mark (") that is not closed, so the '
        "rows after it run together. Remove it, or save the table again from your spreadsheet."
    )
