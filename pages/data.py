"""Data: open a table, see what was read, and correct any guess."""

from functools import partial

import streamlit as st

from forestlab.ui import data_controls, data_opening, data_views, state
from forestlab.ui.page_style import page_style
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import opening

study = state.current_study()
page_style("data")
opening("What is in the table?", data_views.sentence(study))

if state.demo():
    data_opening.sample_picker()
else:
    own_file, samples = st.columns(2, gap="large")
    with own_file:
        data_opening.uploader()
    with samples:
        data_opening.sample_picker()

with st.container():  # always there, so that what follows keeps its place
    data_controls.refusal()

if study.has_rows:
    table = study.table
    views = {"Table 1": partial(data_views.table_one_view, table)}
    if source := table.source:
        data_controls.roles(table, source)
        if not state.presenting():
            views["Columns"] = partial(data_controls.column_editor, table, source)
            views["Preview"] = partial(data_views.preview, source)
    with st.container():
        data_views.findings(table)
    lazy_tabs("data", views)
else:
    data_views.saved_features(study.schema)
