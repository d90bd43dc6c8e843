"""The current forest's OOB curve with the pinned forest's over it."""

import plotly.graph_objects as go

from forestlab.analysis.pinned import PinComparison
from forestlab.figures import plot
from forestlab.figures.oob_curve import oob_curve_figure


@plot.register
def pinned_figure(comparison: PinComparison) -> go.Figure:
    return oob_curve_figure(comparison.current.curve, comparison.pinned.curve)
