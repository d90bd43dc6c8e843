"""A CSV, TSV or the like, as a grid of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from forestlab.data.grid import Grid
from forestlab.data.limits import MARGIN_ROWS, MAX_BYTES, MAX_COLUMNS, check_shape, exceeded
from forestlab.data.strings import has_character
from forestlab.errors import InputError

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    # cp1250 and gb18030 would be taken for Western files too, and turn kg/m² into kg/m˛.
    *("cp1252", "cp1251", "cp1253", "cp1254", "cp932", "cp949"),
)
_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since commas also stand inside numbers
_SEP_LINE = re.compile(rb'"?sep=([\t;|,: ])"?[^\w\r\n]*(\r\n?|\n)', re.IGNORECASE)
_DOCUMENT = re.compile(rb'\s*(<!doctype|<html|<\?xml|<table|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE)
_SPACED_NAMES = re.compile(r'"[^"\r\n]*" "')
_HEAD_BYTES, _HEAD_ROWS = 2**21, 100

csv.field_size_limit(MAX_BYTES)


def read_delimited(data: bytes) -> Grid:
    data = _as_utf8(data).removesuffix(b"\x1a")  # DOS's end of file
    if _DOCUMENT.match(data):
        raise InputError(
            "The file is not a table: it is a web page, or an XML, JSON or RTF document. "
            "Use a CSV, Excel or Parquet file."
        )
    if data[-2:] in (b"\n\n", b"\r\r") or data.endswith(b"\n\r\n"):
        data = data.rstrip(b"\r\n")
    if b"\r\r\n" in data[:_HEAD_BYTES]:  # Python's csv module on Windows
        data = data.replace(b"\r\r\n", b"\n")
    declared = _SEP_LINE.match(data)
    if declared:
        data = data[declared.end() :]
    if not data or data.isspace():
        raise InputError("The file is empty.")
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    separator, width = _shape(head, declared[1].decode() if declared else _SEPARATORS)
    _check_size(data, width)
    grid = _parse(data, separator, width, first_row=2 if declared else 1)
    if b'"' in data and any(has_character(cells, end) for cells in grid.columns for end in "\n\r"):
        _check_quotes(data.decode(), grid.first_row, separator)
    return _unwrapped(grid) if len(grid.columns) == 1 and data.startswith(b'"') else grid


def _check_size(data: bytes, width: int) -> None:
    """By its lines alone, so that a refusal costs no parsing."""
    line_end = b"\n" if b"\n" in data else b"\r"
    content = np.frombuffer(data, np.uint8)
    pieces = np.split(
        content, range(2**18, len(content), 2**18)
    )  # several times bytes.count's pace
    lines = sum(int(np.count_nonzero(piece == ord(line_end))) for piece in pieces)
    if exceeded(lines, width, MARGIN_ROWS):
        if b'"' in data:  # line breaks in quotes end no row
            is_quoted = np.bitwise_xor.accumulate(content == ord('"'))
            lines -= int(np.count_nonzero(content[is_quoted] == ord(line_end)))
        check_shape(lines, width, MARGIN_ROWS)


def _unwrapped(grid: Grid) -> Grid:
    """Excel puts each line of a CSV with another country's separator in one cell, and quotes it."""
    text = "\n".join(grid.columns[0].fill_null("").to_pylist())
    separator, width = _shape(text[:_HEAD_BYTES], _SEPARATORS)
    if width == 1 or separator not in text.partition("\n")[0]:
        return grid
    return _parse(text.encode(), separator, width, grid.first_row)


def _as_utf8(data: bytes) -> bytes:
    examined = 2**16 if data.isascii() else len(data)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=examined)["encoding"]
    if encoding is None:
        raise InputError(
            "The file is not a table: it holds binary data, as a picture or a PDF does. "
            "Use a CSV, Excel or Parquet file."
        )
    return data if encoding == "ascii" else data.decode(encoding, errors="replace").encode()


def _records(text: str, separator: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _shape(head: str, candidates: str) -> tuple[str, int]:
    """The separator that splits the first lines most evenly, and into how many fields."""
    shapes = [(*_evenness(head, separator), separator) for separator in candidates]
    share, width, separator = max(shapes, key=lambda shape: shape[0])
    if share == 0:  # R's write.table and many instruments put spaces between fields
        spaced_share, spaced_width = _evenness(head, " ")
        is_even = spaced_share >= 0.9 and spaced_width > 2 and "  " not in head
        if is_even or _SPACED_NAMES.match(head):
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


def _parse(data: bytes, separator: str, width: int, first_row: int) -> Grid:
    """Arrow takes the rows of the usual width; the others are put back in their places."""
    odd_rows: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "error" if exceeded(row.number, row.actual_columns, MARGIN_ROWS) else "skip"

    names = [str(index) for index in range(width)]
    block_size = min(max(2**22, width * 2**12), 2**26)  # a small one reuses the parser's memory
    batches, n_rows = [], 0
    try:
        for batch in arrow_csv.open_csv(
            pa.BufferReader(data if b"\n" in data else data + b"\n"),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=block_size),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        ):
            batches.append(batch)
            n_rows += batch.num_rows
            check_shape(n_rows, width, MARGIN_ROWS)
    except pa.ArrowInvalid:
        last = max(odd_rows, default=0)
        check_shape(last + 1, odd_rows.get(last, "").count(separator) + 1, MARGIN_ROWS)
        if b'"' in data:
            _check_quotes(data[: 2**26].decode(errors="ignore"), first_row, separator)
        raise InputError(
            'The file cannot be split into rows. Look for a quotation mark (") that is never '
            f"closed, or for a line with more than the limit of {MAX_COLUMNS:,} columns."
        ) from None
    schema = pa.schema(dict.fromkeys(names, pa.string()))
    chunked = pa.Table.from_batches(batches, schema).columns
    del batches
    columns = [chunked.pop(0).combine_chunks() for _ in names]  # frees each one's pieces
    widths = np.full(n_rows + len(odd_rows), width)
    if odd_rows:
        columns = _with_odd_rows(columns, odd_rows, separator, widths)
    return Grid(columns, first_row, separator, widths)


def _with_odd_rows(
    columns: list[pa.Array], odd_rows: dict[int, str], separator: str, widths: NDArray[np.int64]
) -> list[pa.Array]:
    """Also writes the odd rows' widths into `widths`."""
    odd = np.fromiter(odd_rows, dtype=np.int64)
    split = (
        next(_records(line, separator), []) if '"' in line else line.split(separator)
        for line in odd_rows.values()
    )
    records = pa.array(split, pa.list_(pa.string()))
    widths[odd] = pc.list_value_length(records).to_numpy()
    n_columns = max(len(columns), int(widths.max()))
    check_shape(len(widths), n_columns, MARGIN_ROWS)
    fields = pa.concat_arrays([records.values, pa.array([""])])
    starts, odd_widths = records.offsets.to_numpy()[:-1], widths[odd]
    order = pa.array(np.argsort(np.concatenate([np.delete(np.arange(len(widths)), odd), odd])))
    columns += [pa.repeat("", len(columns[0]))] * (n_columns - len(columns))
    for index, column in enumerate(columns):
        extra = fields.take(np.where(index < odd_widths, starts + index, len(fields) - 1))
        columns[index] = pa.concat_arrays([column, extra]).take(order)
    return columns


def _check_quotes(text: str, first_row: int, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    records, line = _records(text, separator, strict=True), 0
    while True:
        try:
            record = next(records)
        except StopIteration:
            return
        except csv.Error as error:
            if records.line_num > line + 1 or "end of data" in str(error):
                break
            record = []  # text after a closing quote, which Arrow keeps
        swallowed = (records.line_num - line - 1) * (len(record) - 1)  # by a pair of ditto marks
        if swallowed > 1 and any(c.count(separator) == swallowed for c in record if "\n" in c):
            break
        line = records.line_num
    raise InputError(
        f'Line {line + first_row:,} has a quotation mark (") that is not closed, so the '
        "rows after it run together. Remove it, or save the table again from your spreadsheet."
    )
