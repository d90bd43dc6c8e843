"""The decision curve."""

from typing import Any

import plotly.graph_objects as go

from forestlab.analysis.decision import DecisionCurve
from forestlab.figures import plot, theme
from forestlab.figures.squares import corner, guide, heading, percent_axis


@plot.register
def decision_figure(curve: DecisionCurve) -> go.Figure:
    def line(benefit: Any, name: str, **style: Any) -> dict[str, Any]:
        hover = "Acting from %{x:.0%}<br>Net benefit %{y:.3f}"
        return {"x": curve.risks, "y": benefit, "name": name, "line": style, "hovertemplate": hover}

    top = max(curve.forest.max(), curve.treat_all.max(), 0.01)
    return theme.figure(
        [
            line(curve.forest, "Forest", color=theme.ACCENT, width=2.5),
            line(curve.treat_all, "Treat everyone", color=theme.SECOND, dash="dot"),
            guide([0, 1], [0, 0], "Treat nobody"),
        ],
        xaxis=percent_axis("Risk from which you would act"),
        yaxis={"title": {"text": "Net benefit"}, "range": [-0.15 * top, 1.3 * top]},
        legend=corner(1, 1),
        **heading(curve.origin),
    )
