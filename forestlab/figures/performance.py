"""Each measure with its interval."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.performance import MEASURES, Performance, writer
from forestlab.figures import plot, theme
from forestlab.figures.squares import error_bars, heading


@plot.register
def performance_figure(result: Performance) -> go.Figure:
    figures = [getattr(result, name) for name in MEASURES]
    value, low, high = np.array([[each.value, each.low, each.high] for each in figures]).T
    points = {
        "x": value,
        "y": [result.label(name) for name in MEASURES],
        "error_x": error_bars(value, low, high, theme.ACCENT),
        "text": [each.text(writer(name)) for name, each in zip(MEASURES, figures, strict=True)],
        "mode": "markers",
        "marker": {"size": 11, "color": theme.ACCENT},
        "hovertemplate": "%{y}: %{text}<extra></extra>",
    }
    return theme.figure(
        [points],
        xaxis={"title": {"text": "Value, with its 95% interval"}, "rangemode": "tozero"},
        yaxis={"autorange": "reversed"},
        **heading(result.confusion().origin),
    )
