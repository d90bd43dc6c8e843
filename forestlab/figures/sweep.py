"""The OOB error and the trees' size against one knob."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.sweep import KNOB_NAMES, Sweep
from forestlab.figures import plot, theme

_MOST_TICKS = 14


@plot.register
def sweep_figure(sweep: Sweep, current: float | None = None) -> go.Figure:
    """The values stand at even steps, as on the slider. A point's x is its place in `values`."""
    name, places = KNOB_NAMES[sweep.knob], np.arange(len(sweep.values))
    hovers = [
        f"<b>{name} {value:g}</b><br>OOB error {wording.percent(error)}<br>"
        f"{wording.number(leaves)} leaves a tree"
        for value, error, leaves in zip(sweep.values, sweep.error, sweep.leaves, strict=True)
    ]
    points = {"x": places, "mode": "lines+markers", "hovertext": hovers, "hoverinfo": "text"}
    band = {
        "x": np.append(places, places[::-1]),
        "y": np.append(sweep.error + sweep.noise, (sweep.error - sweep.noise)[::-1]),
        "name": "± 1 standard error",
        "mode": "none",
        "fill": "toself",
        "fillcolor": theme.translucent(theme.ACCENT, 0.16),
        "hoverinfo": "skip",
    }
    error = {**points, "y": sweep.error, "name": "OOB error", "line": {"color": theme.ACCENT}}
    leaves = {**points, "y": sweep.leaves, "yaxis": "y2", "name": "Leaves of the average tree"}
    leaves |= {"line": {"color": theme.SECOND}, "marker": {"symbol": "square"}}
    ticks = places[:: -(-len(places) // _MOST_TICKS)]
    top, notes = _scale(sweep)
    shapes = []
    if current is not None:
        x = place_among(sweep.values, current)
        shapes.append(
            {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
            | {"line": {"color": theme.ACCENT, "width": 1.5}}
        )
        notes.append(
            {"x": x, "y": 0.92, "yref": "paper", "text": f"<b>Now: {current:g}</b>", "borderpad": 4}
            | {"showarrow": False, "xanchor": "left" if x < len(places) / 2 else "right"}
        )
    return theme.figure(
        [error, band, leaves],
        xaxis={
            "title": {"text": name},
            "anchor": "y2",
            "range": [-0.5, len(places) - 0.5],
            "tickvals": ticks,
            "ticktext": [f"{sweep.values[place]:g}" for place in ticks],
            "showgrid": False,
        },
        yaxis={
            "title": {"text": "OOB error"},
            "tickformat": ".1~%",
            "range": [0, top],
            "domain": [0.33, 1],
        },
        yaxis2={"title": {"text": "Leaves"}, "rangemode": "tozero", "domain": [0, 0.25]},
        hovermode="x",
        hoverdistance=-1,
        legend={"traceorder": "normal"},
        shapes=shapes,
        annotations=notes,
    )


def _scale(sweep: Sweep) -> tuple[float, list[dict[str, Any]]]:
    """The error axis's top, with a note where a last point would flatten the rest."""
    reach = np.nan_to_num(sweep.error + sweep.noise)
    others = reach[:-1].max(initial=0.01)
    if len(reach) < 3 or not sweep.error[-1] > 1.5 * others:
        return 1.25 * max(others, reach[-1]), []
    note = {"x": len(reach) - 1, "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "bottom"}
    text = f"↑ {wording.percent(sweep.error[-1])} at {sweep.values[-1]:g}"
    return 1.25 * others, [note | {"text": text, "showarrow": False}]


def place_among(values: Sequence[float], value: float) -> float:
    """Where `value` falls on an axis that puts `values` at 0, 1, 2 and so on."""
    return float(np.interp(value, values, np.arange(len(values))))
