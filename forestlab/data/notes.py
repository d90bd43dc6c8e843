"""Telling the user what was done to their columns."""

from collections.abc import Iterator

import numpy as np

from forestlab import wording
from forestlab.data.column import Column
from forestlab.data.levels import Levels
from forestlab.data.messages import Note, number_text, quoted, quoted_list
from forestlab.data.numbers import Numbers, reads_either_way
from forestlab.data.patients import Patients
from forestlab.data.source import Source
from forestlab.data.table import Table

_NAMED_CELLS = 5


def about_outcome(table: Table) -> Iterator[Note]:
    label = table.schema.label
    if table.unlabelled_rows:
        rows = wording.count(table.unlabelled_rows, "row")
        yield Note(f"Left out {rows} with no outcome in {quoted(label)}.", column=label)


def about_patients(name: str, patients: Patients) -> Iterator[Note]:
    if patients.had_sides:
        yield Note(f"{quoted(name)}: ids that differ only by the eye are one patient.", column=name)
    if patients.filled_down:
        yield Note(
            f"{quoted(name)} stands only on each patient's first row, so it was filled down into "
            f"{wording.count(patients.filled_down, 'row')}.",
            column=name,
        )
    if patients.without_id:
        yield Note(
            f"{quoted(name)} is missing in {wording.count(patients.without_id, 'row')}; "
            "each counts as its own patient.",
            column=name,
        )


def about_levels(name: str, levels: Levels) -> Iterator[Note]:
    if levels.merged:
        merges = [f"{quoted_list(others)} as {quoted(kept)}" for kept, *others in levels.merged]
        yield Note(
            f"{quoted(name)}: different spellings of one value were merged.",
            f"Read {wording.listing(merges)}.",
            name,
        )
    if levels.kept_apart:
        yield Note(
            f"{quoted(name)}: values that differ only in letter case were kept apart. "
            "Merge them if they mean the same.",
            f"They include {quoted_list(levels.kept_apart[0])}.",
            name,
        )


def about_numbers(source: Source, column: Column, numbers: Numbers) -> Iterator[Note]:
    name = column.name
    if numbers.unreadable is not None:
        rows = np.flatnonzero(numbers.unreadable)
        cells = [
            f"{quoted(column.text(row))} in row {source.row_numbers[row]}"
            for row in rows[:_NAMED_CELLS]
        ]
        cells += [f"{len(rows) - len(cells):,} more"] * (len(rows) > len(cells))
        yield Note(
            f"{quoted(name)}: {wording.count(len(rows), 'cell')} with no usable number "
            f"{'counts' if len(rows) == 1 else 'count'} as missing.",
            f"Dropped {wording.listing(cells, len(cells))}.",
            name,
        )
    if numbers.bounded is not None:
        values = wording.count(int(numbers.bounded.sum()), "value")
        yield Note(
            f"{quoted(name)}: {values} written with < or > sorted just beyond the stated limit.",
            column=name,
        )
    if numbers.unit:
        yield Note(f"{quoted(name)}: read without the unit {quoted(numbers.unit)}.", column=name)
    if numbers.ambiguous:
        texts, codes = column.distinct
        marked = next((i for i, text in enumerate(texts) if reads_either_way(text)), None)
        row = int(np.argmax(codes == marked))
        yield Note(
            f"{quoted(name)}: its commas or points could mark thousands or decimals. "
            "Check the reading.",
            f"Read {quoted(column.text(row))} as {number_text(numbers.values[row])}.",
            name,
        )
