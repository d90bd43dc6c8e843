"""What the Data page shows of a table: its sentence, the audit, Table 1 and the first rows."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from forestlab import wording
from forestlab.data import Note, Schema, Source, Table, audit, editing, table_one
from forestlab.data.messages import quoted
from forestlab.data.summary import default_omissions
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.text import inert, note

T = TypeVar("T")

_MOST_LINES = 9
_MOST_FEATURES, _PREVIEW_ROWS, _PREVIEW_COLUMNS = 500, 200, 200
_OPEN_NOTES, _MOST_NOTES = 3, 100


def sentence(study: Study) -> str:
    if study.has_rows:
        return f"{study.table.sentence}."
    features = wording.count(len(study.schema.features), "feature")
    return (
        f"A forest that predicts {quoted(study.schema.label)} from {features}. It was saved "
        "without its rows, and can still score a new table on the Export page."
    )


def grid_size(rows: int) -> dict[str, Any]:
    """Keywords for a grid that shows whole rows and fits the first screen."""
    return {"row_height": 30, "height": 30 * min(rows, _MOST_LINES) + 36}


def _once(name: str, compute: Callable[[], T]) -> T:
    """The page reruns on every move of a slider, and none of this depends on them."""
    kept = state.page_state()
    if name not in kept:
        kept[name] = compute()
    return kept[name]


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {inert(line)}" for line in lines)


def audited(table: Table) -> tuple[Note, ...]:
    return _once("data-audit", lambda: audit(table))


def findings(table: Table) -> None:
    if found := audited(table):
        st.warning(f"**Check before you trust the result**\n{_bullets(map(str, found))}")
    notes = [*default_omissions(table), *table.notes]
    lines = [item.text if state.presenting() else str(item) for item in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        lines.append(f"And {len(notes) - _MOST_NOTES:,} more, which forestlab inspect lists.")
    if lines:
        st.caption("  \n".join(map(inert, lines[:_OPEN_NOTES])))
    if len(lines) > _OPEN_NOTES:
        more = wording.count(len(notes) - _OPEN_NOTES, "more note")
        st.expander(f"{more} on how the file was read").caption(_bullets(lines[_OPEN_NOTES:]))


def table_one_view(table: Table) -> None:
    summary = _once("data-table-one", lambda: table_one(table, _MOST_FEATURES))
    frame = _once("data-table-one-frame", lambda: summary.to_frame(distributions=True))
    st.dataframe(
        frame,
        hide_index=True,
        **grid_size(len(frame)),
        placeholder="",
        column_config={
            "Missing": st.column_config.TextColumn(width=70),
            "Distribution": st.column_config.BarChartColumn(y_min=0, width=140, color="#17998c"),
        },
    )
    first = f" The first {_MOST_FEATURES} features are shown." if summary.omitted_features else ""
    note(summary.caption + first)


def preview(source: Source) -> None:
    rows = np.arange(min(source.n_rows, _PREVIEW_ROWS))
    frame = source.frame(rows, source.names[:_PREVIEW_COLUMNS]).set_axis(source.row_numbers[rows])
    st.dataframe(frame, **grid_size(len(frame)), placeholder="")
    shown = f"{len(frame):,} of {wording.count(source.n_rows, 'row')}"
    columns = f"{frame.shape[1]:,} of {wording.count(len(source.names), 'column')}"
    note(f"{shown} and {columns}, as typed, with the file's row numbers.")


def saved_features(schema: Schema) -> None:
    st.dataframe(editing.feature_overview(schema), hide_index=True)
