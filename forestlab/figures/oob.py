"""The confusion matrix: out of bag, or of any scored rows at a threshold."""

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.confusion import Confusion
from forestlab.analysis.oob import OobSummary
from forestlab.figures import plot, theme
from forestlab.figures.squares import heading

_MOST_CLASSES_WITH_RATES = 7
_MOST_CLASSES_WITH_COUNTS = 20


@plot.register
def oob_confusion_figure(summary: OobSummary) -> go.Figure:
    """Shaded by each true class's share, so that a rare class's mistakes stand out."""
    counts, n_classes = summary.confusion, len(summary.confusion)
    totals = counts.sum(axis=1)
    shares = counts / np.maximum(totals, 1)[:, None]
    names = [theme.escape(theme.shorten(name, 24)) for name in summary.schema.class_names]
    rates = [
        [wording.rate(count, total, patients) for count in row]
        for row, total, patients in zip(counts, totals, summary.class_patients, strict=True)
    ]
    cells = [(true, said) for true in range(n_classes) for said in range(n_classes)]
    hovers = [
        f"Truly {names[true]}, called {names[said]}<br>"
        f"{wording.count(counts[true, said], summary.noun)} ({rates[true][said]})"
        for true, said in cells
    ]
    texts = [_cell_text(counts[true, said], rates[true][said], n_classes) for true, said in cells]
    heatmap = {
        "type": "heatmap",
        # Mistakes go below zero to take the other colour; the root lets a few of them show.
        "z": np.sqrt(shares) * np.where(np.eye(n_classes), 1, -1),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [
            [0, theme.translucent(theme.SECOND, 0.75)],
            [0.5, theme.translucent(theme.SECOND, 0.05)],
            [0.501, theme.translucent(theme.ACCENT, 0.05)],
            [1, theme.translucent(theme.ACCENT, 0.6)],
        ],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": np.reshape(hovers, counts.shape),
        "hoverinfo": "text",
    }
    said, true = np.transpose([(said, true) for true, said in cells])
    labels = {"x": said, "y": true, "text": texts, "mode": "text", "hoverinfo": "skip"}
    axis = {"tickvals": np.arange(n_classes), "ticktext": names, "showgrid": False}
    if n_classes > _MOST_CLASSES_WITH_COUNTS:
        axis["tickfont"] = {"size": 11}
    margin = 0.2 if n_classes <= 3 else 0
    return theme.figure(
        [heatmap, labels],
        xaxis={
            **axis,
            "title": {"text": "The forest's OOB answer"},
            "range": [-0.5, n_classes - 0.5],
            "domain": [margin, 1 - margin],
        },
        yaxis={**axis, "title": {"text": "True class"}, "range": [n_classes - 0.5, -0.5]},
        showlegend=False,
        height=max(theme.HEIGHT, 140 + 14 * n_classes),
    )


@plot.register
def confusion_figure(result: Confusion) -> go.Figure:
    axis = {"title": {"text": "The forest's answer"}, "domain": [0, 1]}
    return oob_confusion_figure(result).update_layout(xaxis=axis, **heading(result.origin))


def _cell_text(count: int, rate: str, n_classes: int) -> str:
    if n_classes > _MOST_CLASSES_WITH_COUNTS or (n_classes > 3 and not count):
        return ""
    return f"<b>{count:,}</b>" + (f"<br>{rate}" if n_classes <= _MOST_CLASSES_WITH_RATES else "")
