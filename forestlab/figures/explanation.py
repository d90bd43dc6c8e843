"""A waterfall from the average patient's probability to this patient's."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.explanation import Explanation
from forestlab.analysis.questions import brief_text
from forestlab.figures import plot, theme

MOST_BARS = 9


@plot.register
def explanation_figure(result: Explanation, height: int = theme.HEIGHT) -> go.Figure:
    """A bar's customdata is its feature, or -1 for all the others."""
    features, names, pushes = _bars(result)
    levels = 100 * result.base + np.concatenate([[0], np.cumsum(pushes)])
    last, lanes = len(pushes) + 1, np.arange(1, len(pushes) + 1)
    up = theme.class_colors(result.schema)[result.label]
    down = theme.NEGATIVE if len(result.schema.classes) == 2 else theme.NEUTRAL
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": levels[:-1],
        "x": pushes,
        "y": lanes,
        "width": 0.62,
        "marker": {"color": [up if push > 0 else down for push in pushes]},
        "text": [("+" if push > 0 else "−") + wording.number(abs(push)) for push in pushes],
        "textposition": "outside",
        "cliponaxis": False,
        "customdata": features,
        "hovertext": names,
        "hovertemplate": "%{hovertext}: %{text} points<extra></extra>",
    }
    steps = {
        "type": "scatter",
        "mode": "lines",
        "x": np.column_stack([levels, levels, levels * np.nan]).ravel(),
        "y": (np.arange(last)[:, None] + [0, 1, np.nan]).ravel(),
        "line": {"color": theme.NEUTRAL, "width": 1},
        "hoverinfo": "skip",
    }
    outcome = theme.escape(theme.shorten(result.schema.class_names[result.label], 24))
    kind = "OOB probability" if result.is_oob else "Probability"
    room = max(0.24 * np.ptp(levels), 1)
    return theme.figure(
        [steps, bars, _ends(result, last)],
        height=height,
        showlegend=False,
        margin={"l": 10, "r": 16, "t": 6, "b": 10},
        xaxis={
            "title": {"text": f"{kind} of “{outcome}”"},
            "range": [levels.min() - room, levels.max() + room],
            "tickvals": None if np.ptp(levels) < 40 else list(range(0, 101, 20)),
            "ticksuffix": "%",
        },
        yaxis={
            "tickvals": list(range(last + 1)),
            "ticktext": ["<b>The average patient</b>", *names, "<b>This patient</b>"],
            "range": [last + 0.6, -0.6],
            "showgrid": False,
            "fixedrange": True,
        },
    )


def _bars(result: Explanation) -> tuple[list[int], list[str], list[float]]:
    """The strongest features, and the rest as one bar; in percentage points."""
    order, points = result.order, 100 * result.contributions.to_numpy()
    shown = order if len(order) <= MOST_BARS else order[: MOST_BARS - 1]
    names = []
    for index in shown:
        feature = result.schema.features[index]
        value = theme.shorten(brief_text(feature, result.values[index]), 16)
        names.append(theme.escape(f"{theme.shorten(feature.name, 26)} = {value}"))
    if not len(rest := order[len(shown) :]):
        return shown.tolist(), names, points[shown].tolist()
    names.append(f"{len(rest):,} other features")
    return [*shown, -1], names, [*points[shown], points[rest].sum()]


def _ends(result: Explanation, last: int) -> dict[str, Any]:
    ends = [result.base, result.probability]
    sides = ["middle left", "middle right"]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [100 * end for end in ends],
        "y": [0, last],
        "text": [f"<b>{theme.escape(wording.percent(end))}</b>" for end in ends],
        "textposition": sides if result.probability >= result.base else sides[::-1],
        "marker": {"size": 12, "color": [theme.NEUTRAL, theme.ACCENT]},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
