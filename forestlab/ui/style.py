"""The look that every page shares."""

from functools import cache
from importlib import resources

import streamlit as st

from forestlab.ui import state


@cache
def asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def apply_style(page_title: str) -> None:
    icon = asset("icon.svg")
    st.set_page_config(f"{page_title} · Forest Lab", icon, layout="wide", initial_sidebar_state=260)
    st.logo(asset("logo.svg"), size="large", icon_image=icon)
    sheets = ["style.css", "presenting.css"] if state.presenting() else ["style.css"]
    st.html(f"<style>{''.join(map(asset, sheets))}</style>")
