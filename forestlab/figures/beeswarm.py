"""A dot for each patient and feature, placed by its SHAP value and coloured by its own value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab.analysis.beeswarm import Beeswarm
from forestlab.analysis.questions import value_text
from forestlab.figures import plot, theme

# Not the classes' blue and orange, since these colours stand for a feature's value.
_LOW_TO_HIGH = [[0, "#e3b505"], [0.5, theme.ACCENT], [1, "#7b4fc9"]]
_BINS = 90
_HALF_LANE = 0.4


@plot.register
def beeswarm_figure(swarm: Beeswarm, names: Sequence[str] | None = None) -> go.Figure:
    """`names` has one for each row of the table. A point's customdata is its row's position."""
    features = [swarm.schema.features[index] for index in swarm.features]
    points = 100 * swarm.contributions
    width = np.ptp(points) / _BINS or 1.0
    room = width * (14 if any(feature.levels for feature in features) else 3)  # for levels' names
    traces = [_lane(swarm, lane, width, names) for lane in range(len(features))]
    outcome = theme.escape(theme.shorten(swarm.schema.class_names[swarm.label]))
    return theme.figure(
        [*traces, _level_names(swarm)],
        showlegend=False,
        xaxis={
            "title": {"text": f"Points added to the OOB probability of “{outcome}”"},
            "zeroline": True,
            "range": [points.min() - room, points.max() + room],
        },
        yaxis={
            "tickvals": list(range(len(features))),
            "ticktext": [theme.escape(theme.shorten(feature.name)) for feature in features],
            "range": [len(features) - 0.4, -0.6],
            "fixedrange": True,
        },
        coloraxis={
            "colorscale": _LOW_TO_HIGH,
            "cmin": 0,
            "cmax": 1,
            "colorbar": {
                "title": {
                    "text": "Its value (grey: level or missing)",
                    "side": "right",
                },
                "tickvals": [0.02, 0.98],
                "ticktext": ["low", "high"],
                "thickness": 10,
                "outlinewidth": 0,
            },
        },
    )


def _lane(swarm: Beeswarm, lane: int, width: float, names: Sequence[str] | None) -> dict[str, Any]:
    feature = swarm.schema.features[swarm.features[lane]]
    values, points = swarm.values[:, lane], 100 * swarm.contributions[:, lane]
    ranks = pd.Series(values).rank()
    shades = ((ranks - ranks.min()) / max(ranks.max() - ranks.min(), 1)).to_numpy(np.float32)
    who = [f"Row {row + 1}" if names is None else names[row] for row in swarm.rows]
    marker: dict[str, Any] = {"color": shades, "coloraxis": "coloraxis"}
    if feature.levels is not None:
        marker = {"color": theme.NEUTRAL}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points.astype(np.float32),
        "y": (lane + _spread(points, width)).astype(np.float32),
        "customdata": swarm.rows,
        "text": [
            "<br>".join(map(theme.escape, [name, f"{feature.name} = {value_text(feature, value)}"]))
            for name, value in zip(who, values, strict=True)
        ],
        "hovertemplate": "%{text}<br>%{x:+.3r} points<extra></extra>",
        "marker": {"size": 5, "opacity": 0.85, **marker},
    }


def _level_names(swarm: Beeswarm) -> dict[str, Any]:
    """At the ends of a category's lane, the levels that push furthest each way."""
    labels = []
    for lane, index in enumerate(swarm.features):
        feature, points = swarm.schema.features[index], 100 * swarm.contributions[:, lane]
        if feature.levels is not None:
            means = pd.Series(points).groupby(swarm.values[:, lane], dropna=False).mean()
            levels = means.sort_values().index
            for x, level, side in (
                (points.min(), levels[0], "middle left"),
                (points.max(), levels[-1], "middle right"),
            ):
                name = theme.escape(theme.shorten(value_text(feature, float(level)), 20))
                labels.append((x, lane, f"\u00a0\u00a0{name}\u00a0\u00a0", side))
    x, y, text, sides = zip(*labels, strict=True) if labels else ((), (), (), ())
    look = {"type": "scatter", "mode": "text", "hoverinfo": "skip", "cliponaxis": False}
    return look | {"x": x, "y": y, "text": text, "textposition": sides, "textfont": {"size": 12}}


def _spread(points: NDArray[np.float64], width: float) -> NDArray[np.float64]:
    """Dots that would overlap step aside, up and down in turn."""
    bins = pd.Series(np.round(points / width))
    place = bins.groupby(bins).cumcount().to_numpy()
    steps = (place + 1) // 2 * np.where(place % 2, 1, -1)
    return np.asarray(steps * _HALF_LANE / max(np.abs(steps).max(), 5))
