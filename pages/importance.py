"""What drives the forest's answers?"""

import streamlit as st

from forestlab.analysis.chance import chance
from forestlab.analysis.importance import importance
from forestlab.ui import importance_views as views
from forestlab.ui import state
from forestlab.ui.guards import explaining
from forestlab.ui.tabs import lazy_tabs, open_tab
from forestlab.ui.text import answer, note, opening

study = state.current_study()
with st.container(horizontal=True, vertical_alignment="center"):
    opening("What drives the answer?")
    wants_test = study.has_rows and st.button(
        "Test against chance",
        on_click=lambda: open_tab("importance", "Ranking"),
        help="Refit the forest on shuffled outcomes, and star the features that beat them.",
    )

result = study.run(importance)
with st.container(gap=None):
    answer(result.sentence)
    with explaining():
        if tested := study.run(chance) if wants_test else study.peek(chance):
            note(tested.sentence)

lazy_tabs(
    "importance",
    {
        "Ranking": lambda: views.ranking_view(study, result),
        "Correlated groups": lambda: views.groups_view(study),
        views.ONE_FEATURE: lambda: views.feature_view(study, result),
        "Each patient (SHAP)": lambda: views.patients_view(study),
        "All features": lambda: views.table_view(result),
    },
)
