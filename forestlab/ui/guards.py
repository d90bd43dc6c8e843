"""What surrounds a page's work: progress, cancelling, and errors as plain messages."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from forestlab.errors import InputError
from forestlab.progress import listening
from forestlab.ui import server, state
from forestlab.ui.text import inert

QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1
UNEXPECTED = (
    "Something went wrong in Forest Lab itself; your table and settings are still here. "
    "Try another setting or page. The terminal that runs the app shows where it happened."
)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show a bar for work that passes half a second, and drop the work once it is not wanted."""
    slot = st.container(key="progress").empty()
    next_update = time.monotonic() + QUIET_SECONDS
    if server.is_compiling():
        slot.progress(0.0, server.COMPILING)

    def listener(label: str, done: float) -> None:
        nonlocal next_update
        # On any look at the session, Streamlit raises if the visitor has asked for something newer.
        state.has_study()
        if time.monotonic() >= next_update:
            slot.progress(done, server.COMPILING if server.is_compiling() else inert(label))
            next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    try:
        with listening(listener):
            yield
    finally:
        slot.empty()


@contextmanager
def explaining() -> Iterator[None]:
    """End the block at an InputError and show its message there; the rest of the page goes on."""
    try:
        yield
    except InputError as error:
        show_error(error)


def show_error(error: Exception) -> bool:
    """Also Streamlit's last resort, for which True means that it need show nothing itself."""
    if isinstance(error, InputError):
        st.warning(inert(error))
    else:
        st.error(UNEXPECTED)
    return True
