"""A figure on a page, with its downloads and its clicks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
import streamlit as st

from forestlab.export.csv import csv_bytes
from forestlab.ui import state
from forestlab.ui.style import asset
from forestlab.ui.text import note

if TYPE_CHECKING:
    import pandas as pd

Point = dict[str, Any]
"""A clicked point: "x", "y", "z", "customdata", "curve" (its trace) and "index" (in the trace)."""

_PLOTLY_CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d"],
    "showTips": False,
}
_PRESENTING_FONT_SIZE = 16


def chart(
    figure: go.Figure,
    *,
    key: str,
    data: "Callable[[], pd.DataFrame] | None" = None,
    on_click: Callable[[Point], None] | None = None,
    caption: str | None = None,
    alt: str | None = None,
) -> None:
    """Show `figure`, with buttons that save it as SVG or PNG and its numbers as CSV.

    `key` is unique on the page, in lower case with hyphens, and names the saved files. `data` is
    called only on download, on another thread, so it cannot use `state`. `on_click` is a callback:
    it runs before the page does, for any kind of trace.
    """
    if state.presenting():
        # On a copy, since the page may keep its figure.
        figure = go.Figure(figure).update_layout(font_size=_PRESENTING_FONT_SIZE)
    with st.container(key=f"chart-{key}", gap=None):
        st.plotly_chart(
            figure,
            key=state.key(f"figure-{key}"),
            theme=None,
            config=_PLOTLY_CONFIG,
            alt=alt or key.replace("-", " "),
        )
        with st.container(horizontal=True, horizontal_alignment="right", key=f"tools-{key}"):
            if caption:
                note(caption)
            _picture_buttons(key, on_click)
            if data is not None and not state.presenting():
                csv_button(key, data)


def csv_button(key: str, data: "Callable[[], pd.DataFrame]") -> None:
    st.download_button(
        "CSV",
        lambda: csv_bytes(data()),
        file_name=f"{key}.csv",
        mime="text/csv",
        key=state.key(f"csv-{key}"),
        on_click="ignore",
        type="tertiary",
    )


def _picture_buttons(key: str, on_click: Callable[[Point], None] | None) -> None:
    """They also report clicks: Streamlit's own selections miss heatmaps and a repeated click."""
    tools_key = state.key(f"pictures-{key}")

    def clicked() -> None:
        point = st.session_state.get(tools_key, {}).get("click")
        if point and on_click:
            on_click(point)

    tools = st.components.v2.component("chart_tools", js=asset("chart.js"), isolate_styles=False)
    tools(
        key=tools_key,
        data={"name": key, "clickable": on_click is not None},
        on_click_change=clicked,
        width="content",
    )
