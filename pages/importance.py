"""What drives the forest's answers?"""

import streamlit as st

from forestlab.analysis.importance import importance
from forestlab.ui import importance_views as views
from forestlab.ui import state
from forestlab.ui.text import answer, opening

study = state.current_study()
opening("What drives the answer?")
result = study.run(importance)
answer(result.sentence)

tabs = st.tabs(list(views.TABS), key=views.tab_key(), on_change="rerun")
for tab, view in zip(tabs, views.TABS.values(), strict=True):
    if tab.open:
        with tab:
            view(study, result)
