"""One patient's probability along one feature."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.questions import value_text
from forestlab.analysis.what_if import Response
from forestlab.figures import plot, theme


@plot.register
def response_figure(result: Response, height: int = theme.HEIGHT) -> go.Figure:
    """A point's customdata is its coded value."""
    feature, color = result.feature, theme.class_colors(result.schema)[result.label]
    x = np.arange(len(result.grid)) if feature.levels else result.grid
    texts = [theme.escape(value_text(feature, value)) for value in result.grid]
    curve: dict[str, Any] = {
        "type": "scatter",
        "mode": "lines",
        "line": {"color": color, "width": 3},
    }
    xaxis: dict[str, Any] = {"title": {"text": theme.escape(theme.shorten(feature.name, 50))}}
    if feature.levels:
        curve = {"type": "bar", "marker": {"color": theme.translucent(color, 0.6)}, "width": 0.6}
        levels = [theme.shorten(value_text(feature, value), 22) for value in result.grid]
        xaxis |= {"tickvals": x, "ticktext": list(map(theme.escape, levels)), "showgrid": False}
    curve |= {
        "x": x,
        "y": result.curve,
        "customdata": result.grid,
        "hovertext": texts,
        "hovertemplate": "%{hovertext}: %{y:.1%}<extra></extra>",
    }
    outcome = theme.escape(theme.shorten(result.schema.class_names[result.label], 20))
    return theme.figure(
        [curve, _marks(result, x)],
        height=height,
        showlegend=False,
        hovermode="x",
        hoverdistance=-1,
        margin={"l": 10, "r": 16, "t": 16, "b": 10},
        shapes=_unseen_ranges(result) + _missing_line(result),
        xaxis=xaxis,
        yaxis={
            "title": {"text": f"“{outcome}”" + (" (OOB)" if result.is_oob else "")},
            "range": [-0.03, 1.08],
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "tickformat": ".0%",
            "fixedrange": True,
        },
    )


def _marks(result: Response, x: Any) -> dict[str, Any]:
    """The patient's value now and, if it was changed, as recorded."""
    marks = {result.recorded: ("recorded", "circle-open"), result.value: ("now", "circle")}
    known = {value: mark for value, mark in marks.items() if not math.isnan(value)}
    at = result.grid.searchsorted(list(known))
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": x[at],
        "y": result.curve[at],
        "text": [text for text, _ in known.values()],
        "textposition": "top center",
        "marker": {
            "size": 13,
            "color": theme.ACCENT,
            "symbol": [symbol for _, symbol in known.values()],
            "line": {"width": 2, "color": theme.ACCENT},
        },
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _unseen_ranges(result: Response) -> list[dict[str, Any]]:
    low, high = result.feature.low, result.feature.high
    if low is None or high is None:
        return []
    return [
        {
            "type": "rect",
            "x0": start,
            "x1": stop,
            "y0": 0,
            "y1": 1,
            "fillcolor": theme.FAINT,
            "line": {"width": 0},
            "layer": "below",
            "label": {"text": "outside the table's range", "textangle": -90},
        }
        for start, stop in ((result.grid[0], low), (high, result.grid[-1]))
        if start < stop
    ]


def _missing_line(result: Response) -> list[dict[str, Any]]:
    if not math.isnan(result.value):
        return []
    text = theme.escape(f"now, with this value missing: {wording.percent(result.probability)}")
    line = {"color": theme.ACCENT, "dash": "dot", "width": 2}
    ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": result.probability, "y1": result.probability}
    return [{"type": "line", **ends, "line": line, "label": {"text": text, "yanchor": "bottom"}}]
