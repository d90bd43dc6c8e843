"""The OOB error as trees are added."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.oob_curve import OobCurve
from forestlab.figures import plot, theme

MOST_POINTS = 300
_MOST_NAMED_CLASSES = 8
_BREAK_RATIO = 1.8  # a baseline this far above the curves would flatten them
_FULL_HEIGHT = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
_ROUND_COUNTS = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]


@plot.register
def oob_curve_figure(curve: OobCurve, pinned: OobCurve | None = None) -> go.Figure:
    trees, error = _counts(curve, len(curve.scored)), curve.error
    overall = _line(trees, error, f"All {curve.noun}s", theme.ACCENT, 3.5) | {"legendrank": 0}
    traces = [*_class_lines(curve, trees), overall]
    if pinned is not None:
        counts = _counts(pinned, pinned.n_trees)
        traces.append(_line(counts, pinned.error, "Pinned settings", theme.SECOND, 2.5, "dash"))
    top = _top(curve, pinned)
    is_broken = curve.baseline > _BREAK_RATIO * top
    longest = max(len(curve.scored), pinned.n_trees if pinned else 2)
    now_line, now_label = _now(curve)
    axes: dict[str, Any] = {
        "yaxis": {
            "title": {"text": "OOB error"},
            "tickformat": ".1~%",
            "hoverformat": ".3~p",
            "range": [0, 1.04 * (top if is_broken else np.fmax(top, curve.baseline))],
            "domain": [0, 0.82 if is_broken else 0.94],
        }
    }
    now = _dot(curve.n_trees, error[curve.n_trees - 1])
    return theme.figure(
        [*traces, now],
        xaxis={
            "title": {"text": "Trees (log scale)"},
            "type": "log",
            "range": [-0.02, math.log10(max(longest, 2)) * 1.03],
            "tickvals": [count for count in _ROUND_COUNTS if count <= max(longest, 2)],
            "tickformat": ",d",
            "hoverformat": ",d",
            "showgrid": False,
            "showline": True,
            "unifiedhovertitle": {"text": "%{x} trees"},
        },
        hovermode="x unified" if len(curve.schema.classes) <= _MOST_NAMED_CLASSES else "closest",
        hoverlabel={"bgcolor": "white", "font": {"color": "#1a1a1a"}},
        showlegend=True,
        shapes=[*_baseline(curve, is_broken), *_settled(curve), now_line],
        annotations=[now_label],
        margin=theme.ROOMY,
        **axes,
    )


def _counts(curve: OobCurve, last: int) -> NDArray[np.int64]:
    """Even on the log axis, with the round counts so that a click can land on one."""
    spread = np.geomspace(1, last, MOST_POINTS).round().astype(np.int64)
    counts = np.union1d(spread, [*_ROUND_COUNTS, curve.n_trees])
    return counts[counts <= last]


def _line(
    trees: NDArray[np.int64],
    errors: NDArray[np.float64],
    name: str,
    color: str,
    width: float,
    dash: str = "solid",
) -> dict[str, Any]:
    line = {"color": color, "width": width, "dash": dash}
    return {"x": trees, "y": errors[trees - 1], "name": name, "mode": "lines", "line": line}


def _class_lines(curve: OobCurve, trees: NDArray[np.int64]) -> list[dict[str, Any]]:
    schema, errors, lines = curve.schema, curve.class_errors, []
    colors, symbols = theme.class_colors(schema), theme.class_symbols(schema)
    for label in np.flatnonzero(curve.has_rate):
        name = theme.escape(theme.shorten(schema.class_names[label], 24))
        line = _line(trees, errors[:, label], name, colors[label], 1.5)
        if len(schema.classes) <= _MOST_NAMED_CLASSES:
            marker = {"symbol": symbols[label], "size": 8, "maxdisplayed": 12}
            line |= {"mode": "lines+markers", "marker": marker}
        else:
            line |= {"opacity": 0.3, "showlegend": False}
        lines.append(line)
    return lines


def _top(curve: OobCurve, pinned: OobCurve | None) -> float:
    """Of many classes, some may start above this: two trees score only a few rows of each."""
    first = min(2, len(curve.scored) - 1) if len(curve.schema.classes) > 3 else 0
    by_class = curve.class_errors[first:, curve.has_rate]
    errors = [curve.error, by_class.ravel(), (pinned or curve).error]
    return float(np.nan_to_num(np.concatenate(errors)).max(initial=0.02))


def _dot(trees: int, error: float) -> dict[str, Any]:
    marker = {"color": theme.ACCENT, "size": 13, "line": {"color": "white", "width": 2}}
    return {"x": [trees], "y": [error], "marker": marker, "showlegend": False, "hoverinfo": "skip"}


def _now(curve: OobCurve) -> tuple[dict[str, Any], dict[str, Any]]:
    """A line at the current count, and its label in the strip above the curves."""
    trees = curve.n_trees
    line = {"type": "line", "x0": trees, "x1": trees, "line": {"color": theme.ACCENT, "width": 1.5}}
    label = {
        "text": f"<b>Now: {wording.count(trees, 'tree')}</b>",
        "x": math.log10(trees),
        "xanchor": "right" if trees**2 > len(curve.scored) else "left",
        "y": 1,
        "yref": "paper",
        "yanchor": "top",
        "borderpad": 3,
        "showarrow": False,
    }
    return line | _FULL_HEIGHT, label


def _settled(curve: OobCurve) -> list[dict[str, Any]]:
    if curve.enough_trees is None:
        return []
    band = {"type": "rect", "x0": curve.enough_trees, "x1": len(curve.scored), "line": {"width": 0}}
    band |= {"fillcolor": theme.translucent(theme.ACCENT, 0.1), "showlegend": True}
    return [band | _FULL_HEIGHT | {"name": f"Settled from {curve.enough_trees:,}"}]


def _baseline(curve: OobCurve, is_broken: bool) -> list[dict[str, Any]]:
    """On a broken axis it stands above two strokes that mark the break."""
    if math.isnan(curve.baseline):
        return []
    y, yref = (0.9, "paper") if is_broken else (curve.baseline, "y")
    grey = {"color": theme.NEUTRAL, "width": 1.5}
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "yref": yref, "y0": y, "y1": y}
    name = f"Guessing the commonest class: {wording.percent(curve.baseline)}"
    shapes = [line | {"line": grey | {"dash": "dot"}, "name": name, "showlegend": True}]
    if is_broken:
        shapes[0]["label"] = {"text": wording.percent(curve.baseline), "textposition": "middle"}
        stroke = line | {"x0": -0.008, "x1": 0.008, "line": grey}
        shapes += [stroke | {"y0": low, "y1": low + 0.02} for low in (0.835, 0.855)]
    return shapes
