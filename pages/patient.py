"""What does the forest say about one patient, and why?"""

import streamlit as st

from forestlab.analysis.case import Case
from forestlab.analysis.votes import votes
from forestlab.ui import patient_views as views
from forestlab.ui import state
from forestlab.ui.guards import explaining
from forestlab.ui.patient_picker import choose_row
from forestlab.ui.patient_values import current_case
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

# On a narrow screen the tabs drop below the trees.
st.html("<style>div:has(> .st-key-patient-detail) { min-width: min(100%, 32rem); }</style>")
with st.container(horizontal=True, gap="medium"):
    summary, detail = st.container(width=280), st.container(key="patient-detail")
label = result.telling_label
with summary:
    if not is_blank:
        label = views.answer_panel(study, result)
    note("A research tool, not a medical device.")

shown = views.tabs_for(study, case)
tabs = detail.tabs(list(shown), key=views.tab_key(case), on_change="rerun")
for tab, view in zip(tabs, shown.values(), strict=True):
    if tab.open:
        with tab, explaining():
            view(study, case, label)
