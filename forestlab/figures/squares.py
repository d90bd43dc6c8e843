"""What the figures of performance share: percent axes, the diagonal, and whose rows they show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forestlab.analysis.intervals import Estimate
from forestlab.figures import theme


def heading(text: str) -> dict[str, Any]:
    """Layout that names the figure's source inside it, so that a saved picture keeps it."""
    title = {"text": text, "font": {"size": 13}, "x": 0, "xref": "paper", "y": 1, "pad": {"t": 10}}
    return {"title": title | {"yanchor": "top"}}


def percent_axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "range": [-0.02, 1.02], "tickformat": ".0%", **more}


def guide(x: list[float], y: list[float], name: str, listed: bool = True) -> dict[str, Any]:
    """A dashed line to compare with."""
    line = {"color": theme.NEUTRAL, "dash": "dash", "width": 1.5}
    return {
        "x": x, "y": y, "mode": "lines", "line": line, "name": name, "hoverinfo": "skip",
        "showlegend": listed,
    }  # fmt: skip


def corner(x: float, y: float) -> dict[str, Any]:
    """A legend inside the plot, at the corner that a curve leaves empty."""
    return {
        "orientation": "v",
        "x": 0.02 + 0.96 * x,
        "xanchor": "right" if x else "left",
        "y": 0.03 + 0.94 * y,
        "yanchor": "top" if y else "bottom",
    }


def error_bars(figures: Sequence[Estimate], color: str) -> dict[str, Any]:
    value, low, high = np.array([[each.value, each.low, each.high] for each in figures]).T
    return {"array": high - value, "arrayminus": value - low, "color": color, "width": 0}


def estimate_points(figures: Sequence[Estimate], texts: Sequence[str]) -> dict[str, Any]:
    """A point and its interval for each figure, at heights 0, 1, 2 and so on."""
    return {
        "x": [each.value for each in figures],
        "y": np.arange(len(figures)),
        "error_x": error_bars(figures, theme.ACCENT),
        "text": list(texts),
        "mode": "markers",
        "marker": {"size": 11, "color": theme.ACCENT},
        "hoverinfo": "text",
    }
