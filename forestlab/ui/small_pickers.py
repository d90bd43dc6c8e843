"""Small boxes that pick one tree or one patient, for a row of controls."""

import streamlit as st

from forestlab.study import Study
from forestlab.ui import state

_MOST_LISTED = 2_000


def tree_number(study: Study) -> int:
    """The index of the picked tree, which is shown counted from 1."""
    n_trees, key = study.settings.n_estimators, state.key("tree-number")
    st.session_state[key] = min(state.page_state().get("tree-number", 1), n_trees)
    width = 75 if state.presenting() else 130  # larger type leaves no room for the steppers
    box = st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall")
    box.markdown("Tree", width="content")
    number = box.number_input(
        "Tree number", 1, n_trees, key=key, label_visibility="collapsed", width=width,
        on_change=lambda: state.page_state().update({"tree-number": st.session_state[key]}),
    )  # fmt: skip
    return number - 1


def patient_box(study: Study, name: str, prompt: str, required: bool = False) -> int | None:
    """The position of the picked row, which all pages share. A long table takes a row number."""
    if required and state.picked_patient() is None:
        state.pick_patient(0)
    row, n_rows = state.picked_patient(), study.table.n_rows
    # The browser remembers an option by its text, which presenting changes.
    key, first = state.key(f"{name}-patient-{state.presenting()}"), int(n_rows > _MOST_LISTED)
    st.session_state[key] = None if row is None else row + first

    def pick() -> None:
        value = st.session_state[key]
        state.pick_patient(None if value is None else value - first)

    if first:
        st.number_input(
            prompt, 1, n_rows, None, placeholder="Row to follow", key=key, on_change=pick,
            label_visibility="collapsed", width=190,
        )  # fmt: skip
    else:
        st.selectbox(
            prompt, range(n_rows), None, state.row_labels().__getitem__, placeholder=prompt,
            key=key, on_change=pick, label_visibility="collapsed", width=190,
        )  # fmt: skip
    return row
