"""The calibration curve."""

import plotly.graph_objects as go

from forestlab.analysis.calibration import Calibration
from forestlab.figures import plot, theme
from forestlab.figures.squares import corner, error_bars, guide, heading, percent_axis


@plot.register
def calibration_figure(result: Calibration) -> go.Figure:
    color = theme.class_colors(result.schema)[result.label]
    name = theme.escape(theme.shorten(result.schema.class_names[result.label]))
    points = {
        "x": result.predicted,
        "y": [share.value for share in result.observed],
        "error_y": error_bars(result.observed, theme.translucent(color, 0.55)),
        "customdata": result.rows,
        "mode": "lines+markers",
        "line": {"color": color},
        "marker": {"size": 9},
        "name": "Forest, with 95% intervals",
        "hovertemplate": f"%{{customdata:,}} {result.noun}s<br>Given %{{x:.1%}} on average"
        "<br>Observed %{y:.1%}<extra></extra>",
    }
    return theme.figure(
        [points, guide([0, 1], [0, 1], "Perfect calibration")],
        xaxis=percent_axis(f"Probability given to {name}"),
        yaxis=percent_axis("Share with that outcome"),
        legend=corner(0, 1),
        **heading(result.origin),
    )
