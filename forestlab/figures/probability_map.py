"""Class probabilities over a plane as Plotly traces: the shading and the decision line.

`proba` is (up, across, classes) at the cell centres `x` and `y`, which are evenly spaced.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.data.table import Schema
from forestlab.figures import theme
from forestlab.figures.theme import escape, shorten

Floats = NDArray[np.float64]
Trace = dict[str, Any]

LINE = {"color": "#6b7678", "width": 2}
_DEEPEST = 0.42  # the opacity of a sure answer
_SHADES = 100  # of each class, where there are more than two
_FINER = 3


def probability_map(
    schema: Schema,
    x: Floats,
    y: Floats,
    proba: Floats,
    threshold: float = DEFAULT_THRESHOLD,
    smooth: bool = True,
    key: bool = False,
) -> list[Trace]:
    """`smooth` suits a forest over two numbers, and `key` adds a colour bar for two classes."""
    if len(schema.classes) > 2:
        if smooth:
            x, y, proba = _finer(x, 0), _finer(y, 0), _finer(_finer(proba, 0), 1)
        return [_winner_shading(schema, x, y, proba), _steps(x, y, proba.argmax(axis=2))]
    z = proba[:, :, schema.positive_index].astype(np.float32)
    shading = _two_class_shading(schema, threshold, key) | {"x": x, "y": y, "z": z}
    answers = decide(proba.reshape(-1, 2), schema.positive_index, threshold).reshape(z.shape)
    if not smooth or np.ptp(answers) == 0:
        return [shading, _steps(x, y, answers)]
    contour = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": z,
        "contours": {"coloring": "none", "start": threshold, "end": threshold, "size": 1},
        "autocontour": False,
        "line": LINE,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [shading | {"zsmooth": "fast"}, contour]


def _two_class_shading(schema: Schema, threshold: float, key: bool) -> Trace:
    """Clear at the threshold, and deeper towards either certainty."""
    middle = float(np.clip(threshold, 0.01, 0.99))
    name = escape(shorten(schema.class_names[schema.positive_index], 24))
    stops = [
        (0, theme.NEGATIVE, _DEEPEST),
        (middle, theme.NEGATIVE, 0.03),
        (middle, theme.POSITIVE, 0.03),
        (1, theme.POSITIVE, _DEEPEST),
    ]
    return {
        "type": "heatmap",
        "zmin": 0,
        "zmax": 1,
        "colorscale": [(at, theme.translucent(color, opacity)) for at, color, opacity in stops],
        "showscale": key,
        "colorbar": {
            "title": {"text": f"Probability of {name}", "side": "right"},
            "tickformat": ".0%",
            "thickness": 12,
            "outlinewidth": 0,
            "ypad": 0,
        },
        "hovertemplate": f"Here: %{{z:.0%}} {name}<extra></extra>",
    }


def _winner_shading(schema: Schema, x: Floats, y: Floats, proba: Floats) -> Trace:
    """Each cell in its likeliest class's colour, deeper with that class's probability."""
    colors = theme.class_colors(schema)
    shade = 1 + np.round(proba.max(axis=2) * (_SHADES - 2))
    scale = [
        ((label + end) / len(colors), theme.translucent(color, end * _DEEPEST))
        for label, color in enumerate(colors)
        for end in (0, 1)
    ]
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": (proba.argmax(axis=2) * _SHADES + shade).astype(np.uint16),
        "zmin": 0,
        "zmax": len(colors) * _SHADES,
        "colorscale": scale,
        "showscale": False,
        "hoverinfo": "skip",
    }


def _steps(x: Floats, y: Floats, answers: NDArray[Any]) -> Trace:
    """The cell edges across which the answer changes."""
    x_edges, y_edges = _edges(x), _edges(y)
    level_x, level_y = _runs(answers[1:] != answers[:-1], x_edges, y_edges)
    upright_y, upright_x = _runs((answers[:, 1:] != answers[:, :-1]).T, y_edges, x_edges)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.concatenate([level_x, upright_x]),
        "y": np.concatenate([level_y, upright_y]),
        "line": LINE | {"width": 1.5},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _runs(changes: NDArray[np.bool_], along: Floats, across: Floats) -> tuple[Floats, Floats]:
    """Each run of True in a row as one segment, with NaN between segments."""
    row, at = np.nonzero(np.diff(changes, axis=1, prepend=False, append=False))
    gap = np.full((len(row) // 2, 1), np.nan)
    ends = (along[at].reshape(-1, 2), across[row + 1].reshape(-1, 2))
    return np.hstack([ends[0], gap]).ravel(), np.hstack([ends[1], gap]).ravel()


def _edges(centres: Floats) -> Floats:
    step = centres[1] - centres[0] if len(centres) > 1 else 1.0
    return np.append(centres - step / 2, centres[-1] + step / 2)


def _finer(values: Floats, axis: int) -> Floats:
    """Linear interpolation along one axis."""
    count = values.shape[axis]
    at = np.linspace(0, count - 1, _FINER * (count - 1) + 1)
    before = np.minimum(at.astype(np.intp), count - 2)
    weight = (at - before).reshape(-1, *[1] * (values.ndim - 1 - axis))
    return np.asarray(
        values.take(before, axis) * (1 - weight) + values.take(before + 1, axis) * weight
    )
