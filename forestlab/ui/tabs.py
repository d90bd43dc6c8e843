"""Tabs of which only the open one computes."""

from collections.abc import Callable, Mapping

import streamlit as st

from forestlab.ui import state
from forestlab.ui.guards import explaining


def lazy_tabs(page: str, views: Mapping[str, Callable[[], object]]) -> None:
    """A tab for each of `views`. Only the open one is called."""
    tabs = st.tabs(list(views), key=state.key(f"{page}-tab"), on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, explaining():
                view()


def open_tab(page: str, label: str) -> None:
    """For a callback."""
    st.session_state[state.key(f"{page}-tab")] = label
