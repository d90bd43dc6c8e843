"""Layout rules that one page needs beyond the app's style sheet."""

import streamlit as st

from forestlab.ui.style import asset


def page_style(page: str) -> None:
    st.html(f"<style>{asset(f'{page}.css')}</style>")
