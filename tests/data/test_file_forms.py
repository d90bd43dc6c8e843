"""Any small table, written in any form that users bring, reads back equal."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from forestlab.data import Choices, load_table

NAMES = ["age", "IOP (mmHg)", "Größe", "dose, daily", 'the "score"', "a;b", "C/D ratio", "2h sugar"]
WORDS = ["mild", "None", "très sévère", "left, upper", "x;y", 'so "called"', "A|B", "stage 3a"]
MISSING = ["", "NA", "N/A", "NaN", "NULL", "?", ".", "-", "#DIV/0!", "#N/A", " "]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = draw(st.integers(8, 30))
    columns = {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True)):
        if draw(st.booleans()):
            cells = rng.normal(0, draw(st.sampled_from([3, 3000, 3e6])), n).round(2).tolist()
            cells[0] = 0.25
        else:
            levels = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=3, unique=True))
            cells = [*levels, *rng.choice(levels, n - len(levels)).tolist()]
        for row in draw(st.sets(st.integers(3, n - 1), max_size=3)):
            cells[row] = None
        columns[name] = cells
    classes = draw(st.sampled_from([("no", "yes"), ("0", "1"), ("NAION", "papilledema")]))
    outcome = {"outcome": [classes[row % 2] for row in range(n)]}
    return {**outcome, **columns} if draw(st.booleans()) else {**columns, **outcome}


@st.composite
def typed_rows(draw, table, numbers_as_text):
    """The table as someone might lay it out on a sheet."""
    pad = draw(st.sampled_from(["{}", " {}", "{} ", "\xa0{}  "])).format
    columns = []
    for name, cells in table.items():
        mark = draw(st.sampled_from(MISSING))
        thousands, decimal = draw(st.sampled_from([("", "."), ("", ","), ",.", ".,", " ,", "'."]))
        suffix = draw(st.sampled_from(["", "", "%", " mg"]))
        marks = str.maketrans({",": thousands, ".": decimal})

        def typed(cell, mark=mark, marks=marks, suffix=suffix):
            if isinstance(cell, float):
                return pad(f"{cell:,.2f}".translate(marks) + suffix) if numbers_as_text else cell
            return mark if cell is None else pad(cell)

        columns.append([pad(name), *map(typed, cells)])
    rows = [list(row) for row in zip(*columns, strict=True)]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), [""] * len(columns))
    above = [[], [["Optic disc study"]], [["Optic disc study, 2024"], []], [[], []]]
    below = [[], [[], ["* measured at the first visit"]], [["Source: clinic records"]], [[], []]]
    rows = draw(st.sampled_from(above)) + rows + draw(st.sampled_from(below))
    if draw(st.booleans()):  # as a spreadsheet saves it, perhaps with empty columns around
        left, right = [""] * draw(st.integers(0, 1)), [""] * draw(st.integers(0, 2))
        rows = [left + row + [""] * (len(columns) - len(row)) + right for row in rows]
    return rows


def assert_reads_as(data, table):
    read = load_table(data, Choices())
    frame = read.frame().astype(object)
    features = {name: cells for name, cells in table.items() if name != "outcome"}
    assert frame.where(frame.notna(), None).to_dict("list") == features
    assert [read.schema.classes[code] for code in read.y] == table["outcome"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.data(), tables())
def test_text_files(data, table):
    separator = data.draw(st.sampled_from(",;\t|"))
    line_end = data.draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text = io.StringIO()
    if data.draw(st.booleans()):
        text.write(f"sep={separator}{line_end}")
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(data.draw(typed_rows(table, numbers_as_text=True)))
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    assert_reads_as(text.getvalue().encode(encoding), table)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.data(), tables(), st.booleans())
def test_workbooks(data, table, numbers_as_text):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in data.draw(typed_rows(table, numbers_as_text)):
        book.active.append(row)
    book.save(file)
    assert_reads_as(file.getvalue(), table)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(tables())
def test_frames_and_parquet(table):
    frame = pd.DataFrame(table)
    assert_reads_as(frame, table)
    assert_reads_as(frame.to_parquet(), table)
