"""AUC fold by fold: the methods side by side, and what tuning promised against what it gave."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.comparison import METHODS, Comparison
from forestlab.analysis.tuned import Tuned
from forestlab.figures import plot, theme
from forestlab.figures.squares import heading


@plot.register
def comparison_figure(result: Comparison) -> go.Figure:
    return _strips(METHODS, result.fold_auc, result.design.text)


@plot.register
def tuned_figure(result: Tuned) -> go.Figure:
    names = (
        "Tuned, on unseen patients",
        "What the search promised (OOB)",
        "Not tuned, on unseen patients",
    )
    areas = np.column_stack([result.fold_auc, result.promised_auc, result.default_auc])
    return _strips(names, areas, result.design.text)


def _strips(names: Sequence[str], areas: NDArray[np.float64], source: str) -> go.Figure:
    """`areas` is (folds, names). The first name is the one that the figure is about."""
    places, means = np.arange(len(names)), np.ma.masked_invalid(areas).mean(axis=0).filled(np.nan)
    folds = {
        "x": areas.ravel(),
        "y": (places + np.linspace(-0.08, 0.26, len(areas))[:, None]).ravel(),
        "mode": "markers",
        "marker": {"size": 6, "color": theme.translucent(theme.NEUTRAL, 0.5)},
        "hovertemplate": "AUC %{x:.3f} in one fold<extra></extra>",
    }
    centres = {
        "x": means,
        "y": places,
        "mode": "markers+text",
        "text": [f"<b>{wording.number(mean)}</b>" for mean in means],
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {
            "size": 14,
            "symbol": "diamond",
            "color": [theme.ACCENT] + [theme.SECOND] * (len(names) - 1),
        },
        "hovertemplate": "Mean AUC %{x:.3f}<extra></extra>",
    }
    return theme.figure(
        [folds, centres],
        xaxis_title="AUC: each fold, and their mean",
        yaxis={"tickvals": places, "ticktext": list(names), "range": [len(names) - 0.5, -0.6]},
        showlegend=False,
        **heading(source),
    )
