"""One run of the app: the sidebar and a page, in the order that shows something soonest."""

from collections.abc import Mapping

import streamlit as st
from streamlit.navigation.page import Page

from forestlab.ui import link, privacy, state
from forestlab.ui.guards import explaining, showing_progress
from forestlab.ui.sidebar import draw_sidebar
from forestlab.ui.style import apply_style


def run_page(page: Page, pages: Mapping[str, Page]) -> None:
    if st.user.get("is_logged_in") is False:  # None unless a login is configured
        st.button("Log in to Forest Lab", on_click=st.login, type="primary")
        return
    link.follow_link()
    _forget_the_last_table()
    _follow_requests(pages)
    apply_style(page.title)
    link.update_link()
    with st.container(key="notice"):  # always there, so that the page below keeps its place
        link.show_notice()
    shown = state.current_study()
    # The Data page needs no forest, so it does not wait for the sidebar's.
    sidebar_first = page.url_path != pages["data"].url_path
    with showing_progress():
        if sidebar_first:
            draw_sidebar()
        with explaining():
            page.run()
        _follow_requests(pages)
        if state.current_study() is not shown:
            st.rerun()
        if not sidebar_first:
            draw_sidebar()


def _forget_the_last_table() -> None:
    if not state.page_state().get("is-only-table"):
        privacy.forget_widgets(but=(state.key(""), state.PRESENTING_KEY))
        state.page_state()["is-only-table"] = True


def _follow_requests(pages: Mapping[str, Page]) -> None:
    if name := state.take_next_page():
        st.switch_page(pages[name])
