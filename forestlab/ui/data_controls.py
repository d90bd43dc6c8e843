"""The widgets that show each guess about a table and correct it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from forestlab.data import BY_HAND, Choices, Source, Table, editing
from forestlab.ui import state
from forestlab.ui.data_opening import Refusal, current_refusal, fresh_key, open_source, set_refusal
from forestlab.ui.data_views import grid_size
from forestlab.ui.glossary import GLOSSARY
from forestlab.ui.text import inert, note

_EDITOR = "data-editor"
_REMEDY_WIDTH = 220
_OUTCOME_HELP = "The column that the forest learns to predict."
_PATIENT_HELP = "Rows of one patient stay together, so that neither eye helps to score the other."
_LEAVE_OUT_HELP = "Leave out whatever would not be known at the time of the prediction."
_CUTOFF_HELP = "Splits the outcome into two classes: below this value, and this value or above."
_READING_HELP = (
    "Codes such as a site's number are better read as a category. You can also say which mark is "
    "the decimal, and whether letter case matters."
)


def _changing(
    name: str, source: Source, change: Callable[[Any], Choices], is_new_file: bool = False
) -> dict[str, Any]:
    """Keywords for a widget whose new value reopens the source."""
    key = fresh_key(name)
    return {
        "key": key,
        "on_change": lambda: open_source(source, change(st.session_state[key]), is_new_file),
    }


def roles(table: Table, source: Source) -> None:
    schema, choices = table.schema, editing.settled(table)
    has_sheets, takes_cutoff = len(source.sheets) > 1, editing.takes_cutoff(table, source)
    with st.container(border=True, gap="xsmall", key="data-roles"):
        places = iter(st.columns(4 + has_sheets + takes_cutoff))
        if has_sheets:
            with next(places):
                _sheet("Sheet", source, is_new_file=False)
        next(places).selectbox(
            "Outcome",
            source.names,
            source.names.index(schema.label),
            help=_OUTCOME_HELP,
            **_changing("outcome", source, lambda name: editing.with_outcome(choices, name)),
        )
        if takes_cutoff:
            with next(places):
                _cutoff(table, source, choices)
        next(places).selectbox(
            "Positive class",
            schema.classes,
            schema.positive_index,
            help=GLOSSARY["positive class"],
            **_changing("positive", source, lambda name: replace(choices, positive=name)),
        )
        with next(places):
            _patient(table, source, choices)
        with next(places):
            _leave_out(table, source, choices)
        _letter_case(table, source, choices)


def _patient(table: Table, source: Source, choices: Choices) -> None:
    def chosen(name: str) -> Choices:
        return replace(choices, patient=name or None)

    options = ["", *(name for name in source.names if name != table.schema.label)]
    st.selectbox(
        "Patient column",
        options,
        options.index(table.schema.patient or ""),
        format_func=lambda name: name or "None: one row each",
        help=_PATIENT_HELP,
        **_changing("patient", source, chosen),
    )


def _leave_out(table: Table, source: Source, choices: Choices) -> None:
    by_hand = [name for name, reason in table.ignored.items() if reason == BY_HAND]

    def without(names: list[str]) -> Choices:
        changed = choices
        for name in sorted({*names} ^ {*by_hand}):
            changed = editing.with_use(table, changed, name, use=name in by_hand)
        return changed

    st.multiselect(
        "Leave out",
        by_hand + table.schema.feature_names,
        by_hand,
        placeholder="Pick features",
        help=_LEAVE_OUT_HELP,
        **_changing("leave-out", source, without),
    )


def _sheet(label: str, source: Source, is_new_file: bool) -> None:
    st.selectbox(
        label,
        source.sheets,
        source.sheets.index(source.sheet),
        width=_REMEDY_WIDTH if is_new_file else "stretch",
        **_changing(label, source, lambda sheet: Choices(sheet=sheet), is_new_file),
    )


def _cutoff(table: Table, source: Source, choices: Choices) -> None:
    label = table.schema.label
    st.number_input(
        "Cut-off",
        value=table.schema.cutoff,
        format="%g",
        placeholder="None",
        help=_CUTOFF_HELP,
        **_changing("cutoff", source, lambda at: editing.with_outcome(choices, label, at)),
    )


def _letter_case(table: Table, source: Source, choices: Choices) -> None:
    label = table.schema.label
    if (merged := editing.outcome_case_merged(table, source)) is not None:
        st.toggle(
            "Merge classes that differ only in letter case",
            merged,
            **_changing("case", source, lambda merge: editing.with_case(choices, label, merge)),
        )


def refusal() -> None:
    """Why the last change was not made, with the controls that may put it right."""
    if (refused := current_refusal()) is None:
        return
    with st.container(border=True, gap="xsmall"):
        stays = " The table below is still open." if refused.is_new_file else ""
        (st.error if refused.is_new_file else st.warning)(inert(refused.message + stays))
        with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
            if refused.source and refused.choices:
                _remedies(refused, refused.source, refused.choices)
            st.button("Dismiss", on_click=set_refusal, args=(None,))


def _remedies(refused: Refusal, source: Source, choices: Choices) -> None:
    is_new_file = refused.is_new_file
    if is_new_file and len(source.sheets) > 1:
        _sheet("Sheet to read", source, is_new_file)
    if len(source.names) < 2:
        return
    label = editing.outcome_name(source, choices)
    if is_new_file:
        st.selectbox(
            "Column to predict",
            source.names,
            source.names.index(label),
            width=_REMEDY_WIDTH,
            **_changing("retry", source, lambda n: editing.with_outcome(choices, n), is_new_file),
        )
    is_about_outcome = is_new_file or choices.cutoff is not None
    is_about_outcome |= label != state.current_study().schema.label
    if is_about_outcome and (middle := editing.suggested_cutoff(source, label)) is not None:
        key = fresh_key("split-at")
        st.number_input(
            "Split at", value=middle, format="%g", help=_CUTOFF_HELP, width=_REMEDY_WIDTH, key=key
        )

        def split() -> None:
            open_source(
                source, editing.with_outcome(choices, label, st.session_state[key]), is_new_file
            )

        st.button("Split into two classes", type="primary", on_click=split)


def column_editor(table: Table, source: Source) -> None:
    columns = editing.column_overview(table, source)
    # The grid keeps its key, and so its scroll position, for as long as only it makes the changes.
    key, owner = st.session_state.get(_EDITOR, (None, None))
    key = key if owner == fresh_key("editor") else fresh_key("editor")

    def apply() -> None:
        edits = st.session_state[key]["edited_rows"]
        open_source(source, _edited(table, columns, edits))
        now = state.current_study().table
        uses = {columns["Column"][int(at)]: c["Use"] for at, c in edits.items() if "Use" in c}
        if now is not table and all(use != (name in now.ignored) for name, use in uses.items()):
            st.session_state[_EDITOR] = key, fresh_key("editor")

    st.data_editor(
        columns,
        key=key,
        on_change=apply,
        hide_index=True,
        **grid_size(len(columns)),
        disabled=["Column", "Values"],
        column_config={
            "Use": st.column_config.CheckboxColumn(width=50),
            "Read as": st.column_config.SelectboxColumn(
                options=list(editing.READINGS), required=True, help=_READING_HELP
            ),
            "Values": st.column_config.TextColumn(width="large"),
        },
    )
    note("Tick the features to use. Double-click a cell under Read as to change it.")


def _edited(table: Table, columns: pd.DataFrame, edits: dict[int, dict[str, Any]]) -> Choices:
    choices = editing.settled(table)
    for position, cells in edits.items():
        row = columns.iloc[int(position)]
        if cells.get("Read as", row["Read as"]) != row["Read as"]:
            choices = editing.with_reading(choices, row["Column"], cells["Read as"])
        choices = editing.with_use(table, choices, row["Column"], cells.get("Use", row["Use"]))
    return choices
