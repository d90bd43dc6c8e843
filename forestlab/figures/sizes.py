"""Cross-validated AUC against the number of features, or of patients."""

import plotly.graph_objects as go

from forestlab.analysis.sizes import FewFeatures, SizeCurve
from forestlab.figures import plot, theme
from forestlab.figures.squares import corner, heading

_LEAST_SPAN = 0.1  # of the AUC axis, so that a trifle does not look like a trend


@plot.register
def size_figure(curve: SizeCurve) -> go.Figure:
    sizes, area, low, high = curve.to_frame().to_numpy().T
    band = {
        "x": [*sizes, *sizes[::-1]],
        "y": [*low, *high[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": theme.translucent(theme.ACCENT, 0.16),
        "name": "Middle half of the folds",
        "hoverinfo": "skip",
    }
    line = {
        "x": sizes,
        "y": area,
        "mode": "lines+markers",
        "line": {"color": theme.ACCENT, "width": 2.5},
        "marker": {"size": 8},
        "name": "Mean",
        "hovertemplate": f"%{{x:,}} {curve.what}: AUC %{{y:.3f}}<extra></extra>",
    }
    axis = {"title": {"text": "Patients to learn from"}, "rangemode": "tozero"}
    if isinstance(curve, FewFeatures):
        axis = {"title": {"text": "Top features kept"}, "type": "log"}
    top = max(high.max(), area.max()) + 0.01
    return theme.figure(
        [band, line],
        xaxis=axis | {"tickvals": sizes, "tickformat": ","},
        yaxis={
            "title": {"text": "AUC"},
            "range": [min(*low, *area, top - _LEAST_SPAN) - 0.01, top],
        },
        legend=corner(1, 0),
        **heading(curve.design.text),
    )
