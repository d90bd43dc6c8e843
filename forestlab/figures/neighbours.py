"""The most similar patients, each with their outcome."""

from collections.abc import Sequence

import plotly.graph_objects as go

from forestlab.analysis.neighbours import MOST_NEIGHBOURS, Neighbours
from forestlab.figures import plot, theme


@plot.register
def neighbours_figure(
    near: Neighbours, names: Sequence[str] | None = None, height: int = theme.HEIGHT
) -> go.Figure:
    """`names` has one for each row of the table. A bar's customdata is its row's position."""
    colors, lanes = theme.class_colors(near.schema), list(range(len(near.rows)))
    who = [f"Row {row + 1}" if names is None else names[row] for row in near.rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": near.proximity,
        "y": lanes,
        "width": 0.66,
        "customdata": near.rows,
        "marker": {"color": [colors[label] for label in near.outcomes]},
        "text": [
            theme.escape(theme.shorten(near.schema.class_names[k], 20)) for k in near.outcomes
        ],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [
            f"The same leaf in {met:,} of the {judges:,} trees that saw neither"
            for met, judges in zip(near.met, near.judges, strict=True)
        ],
        "hoverinfo": "text",
    }
    return theme.figure(
        [bars],
        height=height,
        margin={"l": 10, "r": 16, "t": 6, "b": 10},
        xaxis={
            "title": {"text": "Trees that put both in the same leaf (OOB)"},
            "range": [0, 1.25],
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "tickformat": ".0%",
        },
        yaxis={
            "tickvals": lanes,
            "ticktext": [theme.escape(theme.shorten(name)) + " " for name in who],
            "range": [MOST_NEIGHBOURS - 0.4, -0.6],
            "showgrid": False,
            "fixedrange": True,
        },
    )
