"""The OOB error over max features and alpha together."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.tuning import Tuning
from forestlab.figures import plot, theme
from forestlab.figures.sweep import place_among

_SMALLEST_SPAN = 0.05  # so that differences of mere noise stay pale


@plot.register
def tuning_figure(tuning: Tuning, current: tuple[int, float] | None = None) -> go.Figure:
    """`current` is (max features, alpha). A cell's x and y are its places in the two lists."""
    rows, columns = np.indices(tuning.error.shape).reshape(2, -1)
    known = np.nan_to_num(tuning.error)
    span = max(_SMALLEST_SPAN, 3 * (known[tuning.is_as_good].max(initial=0) - known.min()))
    hovers = [_hover(tuning, cell) for cell in zip(rows, columns, strict=True)]
    heatmap = {
        "type": "heatmap",
        "z": tuning.error,
        "zmin": known.min(),
        # The forests of bare roots would take the whole scale.
        "zmax": max(np.quantile(known, 0.85), known.min() + span),
        "colorscale": [
            [0, theme.translucent(theme.SECOND, 0.03)],
            [1, theme.translucent(theme.SECOND, 0.7)],
        ],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": np.reshape(hovers, tuning.error.shape),
        "hoverinfo": "text",
    }
    texts = [
        f"<b>{text}</b>" if is_good else text
        for text, is_good in zip(
            map(wording.percent, tuning.error.flat), tuning.is_as_good.flat, strict=True
        )
    ]
    labels = {"x": columns, "y": rows, "text": texts, "mode": "text", "hoverinfo": "skip"}
    good_rows, good_columns = np.nonzero(tuning.is_as_good)
    traces = [
        heatmap,
        labels | {"showlegend": False},
        _marks(good_columns - 0.36, good_rows + 0.3, "As good as the best", "circle", 8),
    ]
    shapes = []
    if tuning.is_as_good.any():
        row, column = tuning.choice
        traces.append(_marks([column + 0.34], [row + 0.27], "Suggested", "star", 15))
    if current is not None:
        y, x = place_among(tuning.max_features, current[0]), place_among(tuning.alphas, current[1])
        shapes.append(
            {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
            | {"line": {"color": theme.ACCENT, "width": 2.5}, "name": "Now", "showlegend": True}
        )
    return theme.figure(
        traces,
        xaxis=_axis("Pruning alpha (each cell: OOB error)", tuning.alphas),
        yaxis=_axis("Max features", tuning.max_features),
        shapes=shapes,
    )


def _hover(tuning: Tuning, cell: tuple[int, int]) -> str:
    return (
        f"<b>Max features {tuning.max_features[cell[0]]:,}, alpha {tuning.alphas[cell[1]]:g}</b>"
        f"<br>OOB error {wording.percent(tuning.error[cell])}"
        f"<br>OOB AUC {wording.number(tuning.auc[cell])}"
        f"<br>{wording.number(tuning.leaves[cell])} leaves a tree"
    )


def _marks(x: Any, y: Any, name: str, symbol: str, size: int) -> dict[str, Any]:
    marker = {"symbol": symbol, "size": size, "color": theme.ACCENT}
    return {"x": x, "y": y, "name": name, "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _axis(title: str, values: tuple[float, ...]) -> dict[str, Any]:
    return {
        "title": {"text": title},
        "tickvals": np.arange(len(values)),
        "ticktext": [f"{value:g}" for value in values],
        "range": [-0.53, len(values) - 0.47],
        "showgrid": False,
    }
