"""What does the forest say about one patient, and why?"""

from functools import partial

import streamlit as st

from forestlab.analysis.case import Case
from forestlab.analysis.votes import votes
from forestlab.ui import patient_views as views
from forestlab.ui import state
from forestlab.ui.page_style import page_style
from forestlab.ui.patient_picker import choose_row
from forestlab.ui.patient_values import current_case
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import answer, note, opening

study = state.current_study()
opening("What does the forest say about this patient?")
verdict = st.container()
case = current_case(choose_row(study))
result = study.run(votes, case)
is_blank = case == Case()
name = "this new patient" if case.row is None else state.row_labels()[case.row]
with verdict:
    answer("Type a value to get an answer." if is_blank else result.verdict(name, study.threshold))

page_style("patient")
with st.container(horizontal=True, gap="medium"):
    summary = st.container(width=280, key="patient-summary")
    detail = st.container(key="patient-detail")
label = result.telling_label
with summary:
    if not is_blank:
        label = views.answer_panel(study, result)
    note("A research tool, not a medical device.")

shown = views.tabs_for(study, case)
with detail:
    lazy_tabs(
        views.tabs_name(case),
        {title: partial(view, study, case, label) for title, view in shown.items()},
    )
