"""OOB permutation importance and Gini importance, side by side."""

import html
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.importance import Importance
from forestlab.figures import plot, theme
from forestlab.figures.panels import heading

MOST_BARS = 20
_PIXELS_A_BAR, _PIXELS_A_LETTER = 44, 6.5


@plot.register
def importance_figure(
    result: Importance, above_noise: Collection[str] = (), most: int = MOST_BARS
) -> go.Figure:
    """Each bar's customdata is its feature's number. `above_noise` names the features to star."""
    shown = result.order[:most]
    labels = [theme.escape(theme.shorten(result.names[feature])) for feature in shown]
    gini_top = int(result.gini.argmax())
    if result.gini.any() and gini_top not in shown:  # that the two disagree is worth seeing
        rank = int(np.flatnonzero(result.order == gini_top)[0]) + 1
        labels.append(f"{theme.escape(theme.shorten(result.names[gini_top], 24))} (no. {rank:,})")
        shown = np.append(shown, gini_top)
    starred = [result.names[feature] in above_noise for feature in shown]
    labels = [
        f"<b>★ {text}</b>" if star else text for text, star in zip(labels, starred, strict=True)
    ]
    hovers = [theme.escape(theme.shorten(result.names[feature], 80)) for feature in shown]
    return bars_figure(result, shown, labels, hovers)


def bars_figure(
    result: Importance,
    shown: NDArray[np.intp],
    labels: Sequence[str],
    hover_titles: Sequence[str],
    overlay: dict[str, Any] | None = None,
) -> go.Figure:
    """The entries `shown`, from the top down at y = 0, 1, 2..., under labels already escaped."""
    places, points = np.arange(len(shown)), 100 * result.permutation[shown]
    spread, gini = 100 * result.spread[shown], result.gini[shown]
    hovers = [
        f"<b>{title}</b><br>Permutation {wording.number(value)} ± {wording.number(margin)} points"
        f"<br>Gini {wording.number(score)}"
        for title, value, margin, score in zip(hover_titles, points, spread, gini, strict=True)
    ]
    bars = {"type": "bar", "orientation": "h", "y": places, "customdata": shown.tolist()}
    bars |= {"hovertext": hovers, "hoverinfo": "text", "showlegend": False}
    whiskers = {"array": spread, "color": theme.ACCENT, "thickness": 1.5, "width": 3}
    traces = [
        bars
        | {
            "x": points,
            "error_x": whiskers,
            "marker": {"color": theme.translucent(theme.ACCENT, 0.55)},
        },
        bars
        | {"x": gini, "xaxis": "x2", "marker": {"color": theme.translucent(theme.SECOND, 0.65)}}
        | {"texttemplate": "%{x:.0f}", "textposition": "outside", "cliponaxis": False}
        | {"constraintext": "none", "textfont": {"size": 12}},
    ]
    height = min(140 + _PIXELS_A_BAR * len(shown), theme.HEIGHT)
    longest = max((len(html.unescape(re.sub("<.*?>", "", label))) for label in labels), default=0)
    return theme.figure(
        [*traces, *([overlay] if overlay else [])],
        xaxis={
            "title": {"text": "Points of OOB accuracy lost by shuffling"},
            "domain": [0, 0.57],
            "zeroline": True,
            "range": None if points.any() else [0, 1],
        },
        xaxis2={
            "title": {"text": "In-bag Gini decrease (top = 100)"},
            "domain": [0.63, 1],
            "range": [0, 110],
            "zeroline": True,
        },
        yaxis={
            "tickvals": places,
            "ticktext": labels,
            "range": [len(shown) - 0.4, -0.6],
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
        annotations=[
            heading("OOB permutation importance", 0),
            heading("Gini importance", 0.63),
        ],
        hovermode="y",
        bargap=0.28,
        margin=theme.ROOMY | {"l": 20 + _PIXELS_A_LETTER * longest, "t": 36},
        height=max(height, 80 + 18 * len(shown)),
        showlegend=overlay is not None,
        legend={"x": 0.57, "xanchor": "right", "y": 0},
    )
