"""The confusion matrix at a threshold."""

import plotly.graph_objects as go

from forestlab.analysis.confusion import Confusion
from forestlab.figures import plot
from forestlab.figures.oob import oob_confusion_figure
from forestlab.figures.squares import heading


@plot.register
def confusion_figure(result: Confusion) -> go.Figure:
    axis = {"title": {"text": "The forest's answer"}, "domain": [0, 1]}
    return oob_confusion_figure(result).update_layout(xaxis=axis, **heading(result.origin))
