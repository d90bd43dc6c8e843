"""How a table was read, as `forestlab inspect` prints it."""

from typing import Any

import pandas as pd

from forestlab import wording
from forestlab.data import Note, Table, audit, describe, table_one
from forestlab.data.messages import quoted
from forestlab.terminal.console import heading, say, show_table

_MOST_LINES = 60


def as_json(table: Table) -> dict[str, Any]:
    return describe(table) | {"audit": [str(finding) for finding in audit(table)]}


def show(table: Table) -> None:
    show_roles(table)
    summary = table_one(table, most=_MOST_LINES)
    heading("Table 1")
    show_table(summary.to_frame())
    say(summary.caption)
    _more(summary.omitted_features, "feature")
    if table.ignored:
        heading("Not features")
        ignored = pd.DataFrame(table.ignored.items(), columns=["Column", "Why"])
        show_table(ignored.head(_MOST_LINES), text_columns=2)
        _more(len(ignored) - _MOST_LINES, "column")
    show_notes(table)


def show_roles(table: Table) -> None:
    schema = table.schema
    counts = zip(schema.classes, table.class_counts, strict=True)
    classes = wording.listing([f"{quoted(name)} {count:,}" for name, count in counts], most=12)
    say(f"{table.name}: {table.sentence}.")
    say(f"Outcome {quoted(schema.label)}: {classes}. Positive class: {quoted(schema.positive)}.")
    say(f"Patient column: {quoted(schema.patient) if schema.patient else 'none'}.")


def show_notes(table: Table) -> None:
    _bullets("Notes on the reading", table.notes)
    _bullets("Might mislead", audit(table))


def _bullets(title: str, notes: tuple[Note, ...]) -> None:
    if notes:
        heading(title)
    for note in notes[:_MOST_LINES]:
        say(f"- {note}")
    _more(len(notes) - _MOST_LINES, "note")


def _more(count: int, noun: str) -> None:
    if count > 0:
        say(f"And {wording.count(count, f'more {noun}')}; --json lists all.")
