"""What keeps a visitor's table on this machine, in memory, and only while they are here."""

import gc
import logging
import traceback
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from forestlab.ui.mode import demo

_HEADERS = {
    # The browser then fetches nothing from another host, whatever a page should come to hold.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:",
    "Referrer-Policy": "same-origin",
}


class Gate:
    """Middleware that refuses other sites' requests, and uploads to a demo."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if "/media/" in scope["path"] and "/static/" not in scope["path"]:
                    headers["Cache-Control"] = "no-store"
            await send(message)

        answer = self.app
        if scope["type"] != "lifespan" and (reason := _refusal(scope)):
            is_socket = scope["type"] == "websocket"
            answer = WebSocketClose(1008) if is_socket else PlainTextResponse(reason, 403)
        await answer(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host, origin = headers.get("host"), headers.get("origin")
    # Streamlit checks the host of the socket alone, not of pictures and downloads.
    if not is_host_allowed(host):
        return "Forest Lab does not answer to this host name. See server.allowedHosts."
    # To judge a foreign origin, Streamlit would ask an outside service for this machine's address.
    if scope["type"] == "websocket" and origin and not _is_own(origin, host):
        return "Forest Lab does not answer other sites."
    if demo() and "/_stcore/upload_file" in scope["path"]:
        return "This demo takes no uploads."
    return None


def _is_own(origin: str, host: str | None) -> bool:
    listed = st.get_option("server.corsAllowedOrigins")
    return urlsplit(origin).netloc == host or origin in listed


def keep_uploads_in_memory() -> None:
    """Starlette would pass any upload over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = 0  # no limit; server.maxUploadSize still holds


def keep_data_out_of_logs() -> None:
    """Log where an error happened and its type, never its message, which can quote a cell."""
    make_record = logging.getLogRecordFactory()

    def make_quiet_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.exc_info, record.exc_text = None, f"{frames}{type(error).__name__}"
        if isinstance(record.args, tuple):
            record.args = tuple(
                type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args
            )
        return record

    logging.setLogRecordFactory(make_quiet_record)


def forget_departed_visitors() -> None:
    """Drop the sessions whose time to reconnect is up. Streamlit waits for the next to leave."""
    sessions: Any = runtime.get_instance()._session_mgr
    with sessions._storage_lock:
        departed = sessions._session_storage._cache.expire()
    if departed:
        while departed:
            _empty(departed.pop()[1].session)
        _drop_kept_tracebacks()
        gc.collect()  # a page's script refers to itself


def _empty(session: Any) -> None:
    """Streamlit's loop holds on to the last session that it served, so letting go is not enough."""
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()


def _drop_kept_tracebacks() -> None:
    """shap keeps the errors of its optional imports, and so the variables of whoever needed it."""
    for thing in gc.get_objects():
        if issubclass(type(thing), ImportError):
            thing.__traceback__ = thing.__context__ = None


def forget_widgets(but: tuple[str, ...]) -> None:
    """Streamlit keeps every widget's callback for a whole session, and with it an old table."""
    context: Any = get_script_run_ctx()
    widgets = context.session_state._state._new_widget_state
    for widget in list(widgets.widget_metadata):
        if not any(key in widget for key in but):
            del widgets.widget_metadata[widget]
            widgets.states.pop(widget, None)
