"""A study's own figure."""

import plotly.graph_objects as go

from forestlab.figures import plot
from forestlab.study import Study


@plot.register
def study_figure(study: Study) -> go.Figure:
    """The OOB error as trees are added."""
    return plot(study.oob_curve())
