"""Each subgroup's figures with their intervals, a panel for each measure."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.performance import MEASURES, writer
from forestlab.analysis.subgroups import Subgroups
from forestlab.figures import plot, theme
from forestlab.figures.squares import estimate_points, heading, percent_axis


@plot.register
def subgroups_figure(result: Subgroups) -> go.Figure:
    names = [
        f"{theme.escape(theme.shorten(level, 18))} (n = {part.scores.patients:,})"
        for level, part in result.parts.items()
    ]
    traces, axes, width = [], dict[str, Any](), 1 / len(result.measures)
    for index, measure in enumerate(result.measures):
        number, figures = str(index + 1) if index else "", result.figures(measure)
        texts = [figure.text(writer(measure)) for figure in figures]
        traces.append(estimate_points(figures, texts) | {"xaxis": f"x{number}"})
        axes[f"xaxis{number}"] = percent_axis(
            MEASURES[measure],
            range=[-0.05, 1.05],
            domain=[(index + 0.09) * width, (index + 0.91) * width],
            tickvals=[0, 0.5, 1],
            tickformat=".1f" if measure == "auc" else ".0%",
        )
    places = {"tickvals": np.arange(len(names)), "range": [len(names) - 0.5, -0.5]}
    return theme.figure(
        traces,
        yaxis=places | {"ticktext": names},
        showlegend=False,
        **axes,
        **heading(result.origin),
    )
