"""Long work waits behind a button."""

import streamlit as st

from forestlab.analysis import effort
from forestlab.ui import state
from forestlab.ui.text import note


def is_wanted(known: object, steps: float, action: str, purpose: str) -> bool:
    """Work that is `known` already, or quick, needs no asking."""
    if known is not None or steps <= effort.UNASKED:
        return True
    slot = st.empty()
    with slot.container():
        is_asked = st.button(action, type="primary", key=state.key(f"ask-{action}"))
        note(f"{purpose} It takes a while on a table of this size.")
    if is_asked:
        slot.empty()
    return is_asked
