"""The ROC and precision-recall curves."""

from typing import Any

import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.roc import Curves, PrecisionRecall, Roc
from forestlab.figures import plot, theme
from forestlab.figures.squares import corner, guide, heading, percent_axis

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_MOST_IN_A_CORNER = 6
_BESIDE = {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}


@plot.register
def roc_figure(roc: Roc) -> go.Figure:
    hover = "Sensitivity %{y:.1%}<br>False alarms %{x:.1%}"
    return theme.figure(
        [*_lines(roc, "AUC", hover, "linear"), guide([0, 1], [0, 1], "Coin toss")],
        xaxis=percent_axis("False alarms (1 − specificity)"),
        yaxis=percent_axis("Sensitivity"),
        **_layout(roc, corner(1, 0)),
    )


@plot.register
def precision_recall_figure(result: PrecisionRecall) -> go.Figure:
    hover = "Sensitivity %{x:.1%}<br>Positive predictive value %{y:.1%}"
    traces = _lines(result, "average precision", hover, "vh")
    if len(result.curves) == 1:
        traces.append(guide([0, 1], [result.curves[0].by_luck] * 2, "Prevalence"))
    return theme.figure(
        traces,
        xaxis=percent_axis("Sensitivity (recall)"),
        yaxis=percent_axis("Positive predictive value (precision)"),
        **_layout(result, corner(0, 0)),
    )


def _lines(result: Curves, area: str, hover: str, shape: str) -> list[dict[str, Any]]:
    colors, traces = theme.class_colors(result.schema), list[dict[str, Any]]()
    for index, curve in enumerate(result.curves):
        name = theme.escape(theme.shorten(result.schema.class_names[curve.label], 24))
        dash = _DASHES[index % len(_DASHES)]
        traces.append(
            {
                "x": curve.x,
                "y": curve.y,
                "mode": "lines",
                "name": f"{name}: {area} {wording.number(curve.area)}",
                "line": {"color": colors[curve.label], "width": 2.5, "dash": dash, "shape": shape},
                "hovertemplate": f"{hover}<extra>{name}</extra>",
            }
        )
    if result.point:
        x, y = result.point
        traces.append(
            {
                "x": [x],
                "y": [y],
                "mode": "markers",
                "name": result.point_text.capitalize(),
                "marker": {"size": 13, "color": theme.ACCENT, "symbol": "diamond"},
                "hovertemplate": f"{hover}<extra></extra>",
            }
        )
    return traces


def _layout(result: Curves, legend: dict[str, Any]) -> dict[str, Any]:
    thinned = "; points thinned" if result.thinned else ""
    legend = legend if len(result.curves) <= _MOST_IN_A_CORNER else _BESIDE
    return {"legend": legend, **heading(result.origin + thinned)}
