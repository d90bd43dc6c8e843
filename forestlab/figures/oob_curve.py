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
    shapes, notes = zip(*_marks(curve, is_broken), strict=True)
    axes: dict[str, Any] = {
        "yaxis": {
            "title": {"text": "OOB error"},
            "tickformat": ".1~%",
            "hoverformat": ".3~p",
            "range": [0, 1.1 * (top if is_broken else np.fmax(top, curve.baseline))],
            "domain": [0, 0.85 if is_broken else 1],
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
        shapes=[*shapes, *(_axis_break() if is_broken else ())],
        annotations=notes,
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
        name = theme.escape(theme.shorten(schema.classes[label], 24))
        line = _line(trees, errors[:, label], name, colors[label], 1.5)
        if len(schema.classes) <= _MOST_NAMED_CLASSES:
            marker = {"symbol": symbols[label], "size": 8, "maxdisplayed": 12}
            line |= {"mode": "lines+markers", "marker": marker}
        else:
            line |= {"opacity": 0.45, "showlegend": False}
        lines.append(line)
    return lines


def _top(curve: OobCurve, pinned: OobCurve | None) -> float:
    """A class's line may start above this: the first two trees score only a few of its rows."""
    by_class = curve.class_errors[min(2, len(curve.scored) - 1) :, curve.has_rate]
    errors = [curve.error, by_class.ravel(), (pinned or curve).error]
    return float(np.nan_to_num(np.concatenate(errors)).max(initial=0.02))


def _dot(trees: int, error: float) -> dict[str, Any]:
    marker = {"color": theme.ACCENT, "size": 13, "line": {"color": "white", "width": 2}}
    return {"x": [trees], "y": [error], "marker": marker, "showlegend": False, "hoverinfo": "skip"}


def _marks(curve: OobCurve, is_broken: bool) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """A shape and its note for the current count, the level stretch and the baseline."""
    drawn, now = len(curve.scored), curve.n_trees
    full_height = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    note = {"showarrow": False, "yref": "paper"}
    side = "right" if now**3 > drawn else "left"
    marks: list[tuple[dict[str, Any], dict[str, Any]]] = [
        (
            {"type": "line", "x0": now, "x1": now, "line": {"color": theme.ACCENT, "width": 1.5}}
            | full_height,
            {"x": math.log10(now), "y": 0.78, "yanchor": "top", "xanchor": side}
            | {"text": f"<b>Now: {wording.count(now, 'tree')}</b>", "borderpad": 4, **note},
        )
    ]
    if enough := curve.enough_trees:
        shade = {"fillcolor": theme.translucent(theme.ACCENT, 0.08), "line": {"width": 0}}
        marks.append(
            (
                {"type": "rect", "x0": enough, "x1": drawn, **shade, **full_height},
                {"x": math.log10(enough), "y": 0.86, "yanchor": "top", "xanchor": "left"}
                | {"text": f"Settled from {enough:,}", "borderpad": 4, **note},
            )
        )
    if not math.isnan(curve.baseline):
        y, yref = (0.93, "paper") if is_broken else (curve.baseline, "y")
        text = f"Always guessing the commonest class: {wording.percent(curve.baseline)}"
        marks.append(
            (
                {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "yref": yref, "y0": y, "y1": y}
                | {"line": {"color": theme.NEUTRAL, "width": 1.5, "dash": "dot"}},
                {**note, "xref": "paper", "x": 0.5, "yref": yref, "y": y, "yanchor": "bottom"}
                | {"text": text + (" (off the scale)" if is_broken else "")},
            )
        )
    return marks


def _axis_break() -> list[dict[str, Any]]:
    stroke = {"type": "line", "xref": "paper", "yref": "paper", "x0": -0.008, "x1": 0.008}
    line = {"color": theme.NEUTRAL, "width": 1.5}
    return [{**stroke, "y0": y, "y1": y + 0.02, "line": line} for y in (0.865, 0.885)]
