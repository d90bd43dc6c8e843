"""An uploader for a table other than the study's own."""

import streamlit as st

from forestlab.data import Source, read_source
from forestlab.data.limits import MAX_BYTES
from forestlab.ui import state
from forestlab.ui.text import note


def second_table(name: str, label: str) -> Source | None:
    """It outlives the uploader, which empties whenever it leaves the screen."""
    kept = state.page_state()
    upload = st.file_uploader(
        label,
        key=state.key(name),
        on_change=lambda: kept.pop(name, None),
        max_upload_size=MAX_BYTES >> 20,
    )
    if upload is not None and name not in kept:
        kept[name] = read_source(upload.getvalue(), name=upload.name)
    source: Source | None = kept.get(name)
    if source and len(source.sheets) > 1:
        sheet = st.selectbox("Sheet", source.sheets, source.sheets.index(source.sheet or ""))
        source = kept[name] = source.with_sheet(sheet)
    if source and upload is None and not state.presenting():
        note(f"Showing {source.name}")
    return source
