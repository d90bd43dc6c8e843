"""The confusion matrix, in counts."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.confusion import Confusion
from forestlab.figures import plot, theme
from forestlab.figures.squares import heading

_MOST_LABELLED = 12
_SCALE = [
    [0, theme.translucent(theme.SECOND, 0.75)],
    [0.5, theme.translucent(theme.NEUTRAL, 0.06)],
    [1, theme.translucent(theme.ACCENT, 0.6)],
]


@plot.register
def confusion_figure(result: Confusion) -> go.Figure:
    counts, size = result.counts, len(result.counts)
    names = [theme.escape(theme.shorten(name, 20)) for name in result.schema.classes]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells = {
        "type": "heatmap",
        "z": np.sqrt(shares) * (2 * np.eye(size) - 1),  # right answers teal, wrong ones purple
        "zmin": -1,
        "zmax": 1,
        "colorscale": _SCALE,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [
            [f"{n:,} {truth}, called {call}" for call, n in zip(names, row, strict=True)]
            for truth, row in zip(names, counts, strict=True)
        ],
        "hovertemplate": "%{text}<extra></extra>",
    }
    # A heatmap's own labels pick their colour as if the cells were opaque.
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    labels = {
        "x": columns,
        "y": rows,
        "mode": "text",
        "text": [f"{n:,}" for n in counts.ravel()],
        "textfont": {"size": 28 if size <= 3 else 14},
        "hoverinfo": "skip",
    }
    axis = {"tickvals": [*range(size)], "ticktext": names, "showgrid": False, "showline": False}
    return theme.figure(
        [cells, labels] if size <= _MOST_LABELLED else [cells],
        xaxis=axis | {"title": {"text": "Called"}, "range": [-0.5, size - 0.5]},
        yaxis=axis | {"title": {"text": "Truly"}, "range": [size - 0.5, -0.5]},
        showlegend=False,
        **heading(result.origin),
    )
