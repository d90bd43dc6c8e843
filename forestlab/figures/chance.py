"""The real result among the shuffled ones."""

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.chance import Chance
from forestlab.figures import plot, theme
from forestlab.figures.squares import corner, heading

_BINS = 50


@plot.register
def chance_figure(result: Chance) -> go.Figure:
    counts, edges = np.histogram(result.shuffled[~np.isnan(result.shuffled)], _BINS, (0, 1))
    top = 1.3 * max(counts.max(), 1)
    bars = {
        "type": "bar",
        "x": (edges[:-1] + edges[1:]) / 2,
        "y": counts,
        "marker": {"color": theme.translucent(theme.NEUTRAL, 0.7)},
        "name": "Shuffled outcomes",
        "hovertemplate": "%{y} near AUC %{x:.2f}<extra></extra>",
    }
    real = {
        "x": [result.auc] * 2,
        "y": [0, top],
        "mode": "lines",
        "line": {"color": theme.ACCENT, "width": 4},
        "name": f"Real outcomes: {wording.number(result.auc)}",
        "hoverinfo": "name",
    }
    shuffles = wording.count(len(result.shuffled), "shuffle")
    return theme.figure(
        [bars, real],
        xaxis={"title": {"text": "Out-of-bag AUC"}, "range": [-0.01, 1.01]},
        yaxis={"title": {"text": "Shuffles"}, "range": [0, top]},
        bargap=0.08,
        legend=corner(0, 1),
        **heading(f"Out-of-bag, {shuffles}; p = {wording.number(result.p_value)}"),
    )
