"""The forest on a second table."""

import streamlit as st

from forestlab import wording
from forestlab.analysis.external import External, external, screen
from forestlab.analysis.scores import can_average
from forestlab.data import Source, subgroup_names
from forestlab.errors import InputError
from forestlab.study import Study
from forestlab.ui import state
from forestlab.ui.performance_view import patient_switch, performance_view, wants_patient_means
from forestlab.ui.second_table import second_table
from forestlab.ui.text import answer, inert, note

_UPLOAD, _ANSWER = "validation-upload", "validation-same-people"
_ANSWERS = {True: "The same people: leave them out", False: "Different people: score them"}


def external_view(study: Study) -> None:
    if state.demo():
        st.info("This demo takes no uploads. Run Forest Lab on your own computer to try one.")
        return
    results = st.container(gap="xsmall")  # once there are any, they push the uploader down
    side, main = st.columns([1, 2], gap="medium")
    with side:
        source = second_table(_UPLOAD, "Second table")
    with main:
        if source is None:
            columns = wording.listing([study.schema.label, *study.schema.feature_names])
            answer("The strongest test is on patients from another place or time.")
            note(f"Their table needs these columns, in any order: {columns}.")
            return
        question = screen(study.model, source).question
        same_people = _ask(source, question) if question else False
    if same_people is not None:
        with results:
            _results(study, source, same_people)


def external_result(study: Study) -> External | None:
    """The result on the second table, unless it was refused or its question is open."""
    source = state.page_state().get(_UPLOAD)
    asked, number = state.page_state().get(_ANSWER, (None, 0))
    if source is None:
        return None
    try:
        same_people: bool | None = False
        if study.run(screen, source).question:
            answer = st.session_state.get(state.key(f"{_ANSWER}-{number}"))
            same_people = answer if asked is source else None
        if same_people is None:
            return None
        return study.run(external, source, study.threshold, same_people, False)
    except InputError:
        return None


def _results(study: Study, source: Source, same_people: bool) -> None:
    table = screen(study.model, source).table
    has_means = can_average(table)
    by_patient = has_means and wants_patient_means("external")
    result = study.run(external, source, study.threshold, same_people, by_patient)
    answer(result.sentence)
    if result.notes:
        st.warning(inert(" ".join(result.notes)))
    performance_view(
        "external",
        result.performance,
        table,
        lambda: subgroup_names(table),
        lambda: patient_switch("external") if has_means else None,
    )


def _ask(source: Source, question: str) -> bool | None:
    """An answer holds for one table: the next is asked about afresh."""
    asked, number = state.page_state().get(_ANSWER, (None, 0))
    number += asked is not source
    state.page_state()[_ANSWER] = source, number
    return st.radio(
        inert(question), list(_ANSWERS), None, _ANSWERS.__getitem__, horizontal=True,
        help="Two hospitals may both number their patients from 1.",
        **state.kept(f"{_ANSWER}-{number}"),
    )  # fmt: skip
