"""Choose whom the Patient page is about."""

from collections.abc import Sequence

import streamlit as st

from forestlab import wording
from forestlab.analysis.shortlist import CLOSE, find_row, shortlist
from forestlab.errors import InputError
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.text import inert, note

_ALL, _MISTAKES, _CLOSE, _NEW = "Everyone", "Confident mistakes", "Close calls", "New patient"
_GROUP, _ROW, _FIND = "patient-group", "patient-row", "patient-find"
_MOST_OPTIONS = 2000
_HELP = (
    f"A close call is within {100 * CLOSE:.0f} points of going the other way. "
    "A confident mistake is wrong and not close. The most striking come first."
)


def choose_row(study: Study) -> int | None:
    """The position of the chosen row, or None for a new patient."""
    if not study.has_rows:
        note("This study was saved without its rows, so only a new patient can be typed in.")
        return None
    group = _settled_group(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Patients",
            (_ALL, _MISTAKES, _CLOSE, _NEW),
            required=True,
            label_visibility="collapsed",
            on_change=_pick_first,
            **state.kept(_GROUP),
        )
        if group == _NEW:
            return None
        row, rows = state.picked_patient(), _rows_of(study, group)
        if row is None:
            row = int(study.forest.oob.is_scored.argmax())
        state.pick_patient(row)
        if rows:
            _list(study, rows, row)
        if group != _ALL:
            place = f"{rows.index(row) + 1} of {len(rows)}" if rows else "There are none."
            note(place, help=_HELP)
        elif len(rows) > _MOST_OPTIONS or (study.table.patient_ids and not state.presenting()):
            _finder()
    if problem := state.page_state().pop(_FIND, None):
        st.warning(inert(problem))
    return row


def _settled_group(study: Study) -> str:
    """A patient who was picked elsewhere, or who has left the list, is shown among everyone."""
    key, row = state.key(_GROUP), state.picked_patient()
    group = st.session_state.get(key) or _ALL
    if group == _NEW:
        group = _NEW if row is None else _ALL
    elif (rows := _rows_of(study, group)) and row not in rows:
        group = _ALL
    st.session_state[key] = group
    return group


def _rows_of(study: Study, group: str) -> Sequence[int]:
    if group == _ALL:
        return range(study.table.n_rows)
    lists = study.run(shortlist, study.threshold)
    rows: list[int] = (lists.mistakes if group == _MISTAKES else lists.close_calls).tolist()
    return rows


def _pick_first() -> None:
    group = st.session_state[state.key(_GROUP)]
    if group == _NEW:
        state.pick_patient(None)
    elif group != _ALL and (rows := _rows_of(state.current_study(), group)):
        state.pick_patient(rows[0])


def _list(study: Study, rows: Sequence[int], row: int) -> None:
    # The browser remembers an option by its text, which presenting changes.
    key, names, table = state.key(f"{_ROW}-{state.presenting()}"), state.row_labels(), study.table
    start = rows.index(row) // _MOST_OPTIONS * _MOST_OPTIONS
    options = rows[start : start + _MOST_OPTIONS]
    outcomes = table.schema.class_names
    st.session_state[key] = row
    st.selectbox(
        "Patient",
        options,
        format_func=lambda at: f"{names[at]} · {outcomes[table.y[at]]}",
        key=key,
        on_change=lambda: state.pick_patient(st.session_state[key]),
        label_visibility="collapsed",
        width=250,
    )
    if len(options) < len(rows):
        note(f"{len(options):,} of {wording.count(len(rows), 'row')} listed")


def _finder() -> None:
    key = state.key(_FIND)

    def find() -> None:
        typed, st.session_state[key] = st.session_state[key], ""
        try:
            if typed.strip():
                state.pick_patient(find_row(state.row_labels(), typed))
        except InputError as error:
            state.page_state()[_FIND] = str(error)

    st.text_input(
        "Find an id or a row number",
        placeholder="Id or row number",
        key=key,
        on_change=find,
        autocomplete="off",
        label_visibility="collapsed",
        width=160,
    )
