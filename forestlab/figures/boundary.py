"""The boundary: the forest's map, one tree's beside it if asked, and the patients on top."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.boundary import Boundary
from forestlab.analysis.plane import Axis
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.figures import plot, theme
from forestlab.figures.class_key import class_key, key_title
from forestlab.figures.panels import heading
from forestlab.figures.probability_map import Floats, Trace, probability_map
from forestlab.figures.theme import escape, shorten

_SMALLEST_NAMED_REGION = 0.015  # of the map
_JITTER = 0.36  # of a level's width, to either side
_HALO = ", ".join(f"{x}px {y}px 1px #fff" for x in (-1.5, 0, 1.5) for y in (-1.5, 0, 1.5))
_MISTAKE = "#d6274b"


@plot.register
def boundary_figure(
    result: Boundary,
    threshold: float = DEFAULT_THRESHOLD,
    patients: bool = True,
    labels: Sequence[str] | None = None,
) -> go.Figure:
    """Without `patients` the figure holds nothing of any one of them.

    `labels` names each row of the table in the hover. A dot's customdata starts with its row.
    """
    maps = [result.proba] if result.tree_proba is None else [result.proba, result.tree_proba]
    dots = _patients(result, threshold, labels) if patients else class_key(result.schema)
    traces = []
    for panel, proba in enumerate(maps):
        repeated = {"xaxis": "x2", "showlegend": False} if panel else {}
        for trace in [*_map(result, proba, threshold, is_forest=not panel), *dots]:
            traces.append(trace | (repeated if trace["type"] == "scatter" else _on(panel)))
    across = _axis(result.axes[0])
    layout: dict[str, Any] = {"xaxis": across, "yaxis": _upright_axis(result)}
    if result.tree is not None:
        layout["xaxis"] = across | {"domain": [0, 0.49]}
        layout["xaxis2"] = across | {"domain": [0.51, 1], "anchor": "y", "matches": "x"}
        layout["annotations"] = [
            heading("The forest", 0),
            heading(f"Tree {result.tree + 1:,}", 0.51),
        ]
    legend = {
        "title": key_title(result.schema),
        "itemsizing": "constant",
        "y": 1.01 if result.tree is None else 1.08,
    }
    has_color_bar = any(trace.get("showscale") for trace in traces)
    layout["margin"] = theme.ROOMY | ({"r": 116} if has_color_bar else {})
    return theme.figure(traces, legend=legend, height=theme.HEIGHT + 20, **layout)


def _on(panel: int) -> Trace:
    return {"xaxis": "x2"} if panel else {}


def _map(result: Boundary, proba: Floats, threshold: float, is_forest: bool) -> list[Trace]:
    schema, axes = result.schema, result.axes
    x = axes[0].centres(proba.shape[1])
    y = axes[1].centres(len(proba)) if len(axes) == 2 else np.array([0.2, 0.8])
    smooth = is_forest and len(axes) == 2 and not any(axis.is_stepped for axis in axes)
    cells = np.broadcast_to(proba, (len(y), *proba.shape[1:]))
    traces = probability_map(schema, x, y, cells, threshold, smooth, is_forest and len(axes) == 2)
    if len(axes) == 1:
        curve = {"x": x, "y": proba[0, :, schema.positive_index], "hoverinfo": "skip"}
        line = {"color": theme.POSITIVE, "width": 1.5, "shape": "hvh"}
        # The curve takes the place of the decision line, which would cross it at every step.
        traces[-1] = {"type": "scatter", "mode": "lines", "line": line, "showlegend": False} | curve
    if len(schema.classes) > 2:
        traces.append(_region_names(result, x, y, cells.argmax(axis=2)))
    return traces


def _region_names(result: Boundary, x: Floats, y: Floats, answers: Any) -> Trace:
    """Each class's name in its region, at the cell nearest to the region's middle."""
    areas = np.bincount(answers.ravel()) / answers.size
    spots, names = [], []
    for label in np.flatnonzero(areas >= _SMALLEST_NAMED_REGION):
        cells = np.argwhere(answers == label)
        spots.append(cells[np.abs(cells - np.median(cells, axis=0)).sum(axis=1).argmin()])
        names.append(f"<b>{escape(shorten(result.schema.classes[label], 24))}</b>")
    up, across = np.array(spots, np.intp).reshape(-1, 2).T
    return {
        "type": "scatter",
        "mode": "text",
        "x": x[across],
        "y": y[up],
        "text": names,
        "textfont": {"color": "#1a1a1a", "shadow": _HALO},
        "zorder": 1,
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _patients(result: Boundary, threshold: float, labels: Sequence[str] | None) -> list[Trace]:
    dots, schema = result.dots, result.schema
    x, y = _dot_places(result)
    is_scored = ~np.isnan(dots.oob[:, 0])
    called = decide(dots.oob, schema.positive_index, threshold)
    size = 9 if len(x) < 150 else 7 if len(x) < 700 else 5
    hover = _hover_texts(result, called, labels)
    traces = []
    for label, trace in enumerate(class_key(result.schema)):
        mine = np.flatnonzero(dots.y == label)
        marker = trace["marker"] | {"size": size, "line": {"color": "#ffffff", "width": 0.5}}
        own = {"x": x[mine], "y": y[mine], "customdata": dots.rows[mine].astype(np.int32)}
        traces.append(
            trace | own | {"marker": marker, "hovertext": hover[mine], "hoverinfo": "text"}
        )
    wrong = is_scored & (called != dots.y)
    whose = " of the full forest" if result.mode == "refit" else ""
    traces.append(
        _rings(
            x[wrong],
            y[wrong],
            f"OOB mistake{whose}",
            _MISTAKE,
            size + 5,
            "circle-open",
            1.5 if wrong.sum() < 100 else 0.7,
        )
    )
    if result.row_place is not None:
        at = np.flatnonzero(dots.rows == result.row)
        place = (x[at], y[at]) if len(at) else (result.row_place[:1], result.row_place[1:])
        traces.append(_rings(*place, "This patient", theme.ACCENT, size + 17, "square-open", 3))
    return traces


def _rings(
    x: Floats, y: Floats, name: str, color: str, size: int, symbol: str, width: float
) -> Trace:
    marker = {"symbol": symbol, "size": size, "color": color, "line": {"width": width}}
    look = {"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip"}
    return look | {"x": x, "y": y, "name": name, "showlegend": True}


def _dot_places(result: Boundary) -> tuple[Floats, Floats]:
    """Dots scatter within a step. With one axis, the positive class lies along the top."""
    dots = result.dots
    noise = np.random.default_rng(0).uniform(-1, 1, (2, len(dots.y)))
    places = [
        dots.places[:, side] + axis.is_stepped * _JITTER * noise[side]
        for side, axis in enumerate(result.axes)
    ]
    rug = (dots.y == result.schema.positive_index) + 0.05 * noise[1]
    return places[0], places[1] if len(places) == 2 else rug


def _hover_texts(result: Boundary, called: Any, labels: Sequence[str] | None) -> Any:
    dots, classes = result.dots, [escape(shorten(name, 40)) for name in result.schema.class_names]
    chances = dots.oob[np.arange(len(called)), called].tolist()
    texts = []
    for row, true, answer, chance in zip(dots.rows.tolist(), dots.y, called, chances, strict=True):
        name = escape(labels[row]) if labels else f"Row {row + 1:,}"
        oob = "never out of bag" if chance != chance else f"OOB: {chance:.0%} {classes[answer]}"
        texts.append(f"<b>{name}</b>: {classes[true]}<br>{oob}")
    return np.array(texts, object)


def _axis(axis: Axis) -> dict[str, Any]:
    look: dict[str, Any] = {
        "title": {"text": escape(shorten(axis.feature.name, 50))},
        "range": [axis.low, axis.high],
        "showgrid": False,
        "ticks": "outside",
        "tickcolor": theme.NEUTRAL,
    }
    if axis.is_stepped:
        look["dtick"] = 1
    if names := axis.level_names:
        look["tickvals"] = list(range(len(names)))
        look["ticktext"] = [escape(shorten(name, 18)) for name in names]
    return look


def _upright_axis(result: Boundary) -> dict[str, Any]:
    if len(result.axes) == 2:
        return _axis(result.axes[1])
    positive = result.schema.class_names[result.schema.positive_index]
    title = f"Probability of {escape(shorten(positive, 30))}"
    return {"title": {"text": title}, "range": [-0.1, 1.1], "tickformat": ".0%", "showgrid": False}
