"""How do I take this away?"""

import streamlit as st

from forestlab.ui import export_downloads as downloads
from forestlab.ui import export_views as views
from forestlab.ui import state
from forestlab.ui.guards import explaining
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import opening

study = state.current_study()
opening("How do I take this away?", study.sentence)

cards = {
    "Report": downloads.report,
    "Study file": downloads.study_file,
    "OOB predictions": downloads.oob_predictions,
}
for column, (title, card) in zip(st.columns(len(cards), border=True), cards.items(), strict=True):
    with column, explaining():
        st.header(title, anchor=False)
        card(study)

tabs = {
    "Score a new table": lambda: views.new_table(study),
    "Methods paragraph": lambda: views.methods(study),
    "Python": lambda: views.python(study),
    "Command line": lambda: views.command(study),
}
if state.demo():
    del tabs["Score a new table"]
if state.presenting():
    del tabs["Python"], tabs["Command line"]
lazy_tabs("export", tabs)
