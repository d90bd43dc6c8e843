"""A figure with its own slider. Every stop is sent at once, so dragging needs no rerun."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from forestlab.figures import theme

Trace = dict[str, Any]

MARGIN = {"l": 10, "r": 10, "t": 78, "b": 128}
_HEIGHT, _PRESENTING_HEIGHT = 520, 460
_LEGEND_DROP = 53  # pixels under the panels, clear of their axis titles
_LINE_CHARACTERS = 90
_PLAY_MILLISECONDS = 9000  # for all the stops
_LEGEND = {
    "x": 0.5,
    "xanchor": "center",
    "yanchor": "top",
    "traceorder": "normal",
    "itemclick": False,
    "itemdoubleclick": False,
}
_AT_ONCE = {"mode": "immediate", "transition": {"duration": 0}, "frame": {"duration": 0}}


def scrubber(
    moving: Sequence[Sequence[Trace]],
    still: Sequence[Trace],
    lines: Sequence[str],
    control: str,
    stops: Sequence[object],
    start: int = 0,
    layouts: Sequence[dict[str, Any]] | None = None,
    **layout: Any,
) -> go.Figure:
    """`moving` has the same kinds of trace at each stop, and `still` is drawn over them.

    Each stop has one of `lines`, in plain text, as its title, and may have its own `layouts`.
    """
    own = [
        {"title": _title(line)} | extra
        for line, extra in zip(lines, layouts or [{}] * len(lines), strict=True)
    ]
    frames = [
        {"name": str(stop), "data": traces, "layout": own[stop]}
        for stop, traces in enumerate(moving)
    ]
    shared = {
        "height": _HEIGHT,
        "margin": MARGIN,
        "legend": _LEGEND | {"y": _legend_y(_HEIGHT)},
        "dragmode": False,
        "modebar": {"remove": ["zoom", "pan", "resetscale"]},
        "sliders": [_slider(control, stops, start)],
        "updatemenus": [_play_button(len(stops))],
    }
    return theme.figure([*moving[start], *still], frames, **(shared | layout | own[start]))


def for_presenting(figure: go.Figure) -> go.Figure:
    """Lower, since larger type leaves less room and the slider must stay on the screen."""
    return figure.update_layout(height=_PRESENTING_HEIGHT, legend_y=_legend_y(_PRESENTING_HEIGHT))


def marks(x: Any, y: Any, name: str | None = None, **marker: Any) -> Trace:
    return _scatter("markers", x, y, name) | {"marker": marker}


def curve(x: Any, y: Any, name: str | None = None, **line: Any) -> Trace:
    return _scatter("lines", x, y, name) | {"line": line}


def words(x: Any, y: Any, text: Any, position: Any = "middle center") -> Trace:
    return _scatter("text", x, y, None) | {"text": text, "textposition": position}


def on(panel: int, *traces: Trace) -> list[Trace]:
    """Move traces to the second or a later pair of axes."""
    return [trace | {"xaxis": f"x{panel}", "yaxis": f"y{panel}"} for trace in traces]


def _legend_y(height: int) -> float:
    return -_LEGEND_DROP / (height - MARGIN["t"] - MARGIN["b"])


def _scatter(mode: str, x: Any, y: Any, name: str | None) -> Trace:
    look = {"type": "scatter", "mode": mode, "hoverinfo": "skip", "cliponaxis": False}
    return look | {"x": x, "y": y, "name": name, "showlegend": name is not None}


def _title(text: str) -> dict[str, Any]:
    lines = (theme.escape(theme.shorten(line, _LINE_CHARACTERS)) for line in text.splitlines())
    place = {"x": 0, "xref": "container", "y": 1, "yanchor": "top", "pad": {"t": 20, "l": 2}}
    return place | {
        "text": "<br>".join(lines),
        "font": {"size": 17, "color": theme.ACCENT, "weight": 600},
    }


def _slider(control: str, stops: Sequence[object], start: int) -> dict[str, Any]:
    return {
        "active": start,
        "steps": [
            {"label": theme.escape(label), "method": "animate", "args": [[str(stop)], _AT_ONCE]}
            for stop, label in enumerate(stops)
        ],
        "currentvalue": {
            "prefix": f"{control.capitalize()}: ",
            "offset": 6,
            "font": {"color": theme.NEUTRAL, "size": 15},
        },
        "y": 0,
        "pad": {"t": 72, "b": 0, "l": 80},
        "bgcolor": theme.ACCENT,
        "activebgcolor": theme.ACCENT,
        "bordercolor": theme.ACCENT,
        "ticklen": 0,
        "minorticklen": 0,
        "font": {"color": theme.CLEAR, "size": 1},
        "transition": {"duration": 0},
    }


def _play_button(n_stops: int) -> dict[str, Any]:
    pace = _AT_ONCE | {"frame": {"duration": min(_PLAY_MILLISECONDS // n_stops, 1200)}}
    return {
        "type": "buttons",
        "showactive": False,
        "buttons": [{"label": "▶ Play", "method": "animate", "args": [None, pace]}],
        "x": 0,
        "xanchor": "left",
        "y": 0,
        "yanchor": "top",
        "pad": {"t": 86},
        "bgcolor": theme.CLEAR,
        "bordercolor": theme.ACCENT,
        "font": {"color": theme.ACCENT},
    }
