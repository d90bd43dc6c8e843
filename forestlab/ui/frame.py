"""One run of the app: the sidebar and a page, in the order that shows something soonest."""

from collections.abc import Mapping

import streamlit as st
from streamlit.navigation.page import Page

from forestlab.ui import state
from forestlab.ui.guards import explaining, showing_progress
from forestlab.ui.sidebar import draw_sidebar
from forestlab.ui.style import apply_style


def run_page(page: Page, pages: Mapping[str, Page]) -> None:
    _follow_requests(pages)
    apply_style(page.title)
    with showing_progress():
        # The Data page needs no forest, so it does not wait for the sidebar's.
        sidebar_first = page.url_path != pages["data"].url_path
        shown = state.current_study()
        if sidebar_first:
            draw_sidebar()
        with explaining():
            page.run()
        _follow_requests(pages)
        if not sidebar_first:
            draw_sidebar()
        elif state.current_study() is not shown:
            st.rerun()


def _follow_requests(pages: Mapping[str, Page]) -> None:
    if name := state.take_next_page():
        st.switch_page(pages[name])
