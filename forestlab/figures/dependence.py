"""Partial dependence with individual curves, over the feature's distribution by class."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab.analysis.dependence import Dependence
from forestlab.figures import plot, theme

Trace = dict[str, Any]

_MOST_NAMED_CLASSES = 8
_HATCHES = ("", "/", ".", "\\", "x", "-", "|", "+")


@plot.register
def dependence_figure(result: Dependence, label: int | None = None) -> go.Figure:
    """`label` is the class whose probability is drawn; by default the result's main class."""
    schema, is_category = result.schema, result.feature.levels is not None
    label = result.main_class if label is None else label
    names = [theme.escape(theme.shorten(name, 24)) for name in schema.class_names]
    is_few = len(names) <= _MOST_NAMED_CLASSES
    x = _places(result)
    mean = {
        "x": x,
        "y": result.mean[:, label],
        "name": "Average",
        "mode": "markers" if is_category or len(x) == 1 else "lines",
        "line": {"color": theme.ACCENT, "width": 4},
        "marker": {"size": 16, "line": {"color": "white", "width": 2}},
        "text": [theme.escape(name) for name in result.grid_names],
        "hovertemplate": "At %{text}: %{y:.3~p}<extra></extra>",
        "legendrank": 0,
    }
    xaxis: dict[str, Any] = {
        "title": {"text": theme.escape(theme.shorten(result.feature.name, 80))},
        "anchor": "y2",
    }
    split = 0.3 if len(names) <= 3 else 0.42
    lower: dict[str, Any] = {"domain": [0, split - 0.06]}
    if result.is_counted:
        ticks = [theme.escape(theme.shorten(name, 18)) for name in result.grid_names]
        xaxis |= {"tickvals": x, "ticktext": ticks, "range": [-0.5, len(x) - 0.5]}
        lower |= {"title": {"text": f"{result.noun.capitalize()}s"}}
        spread = _counts(result, names)
    else:
        margin = 0.02 * np.ptp(x)
        xaxis |= {"range": [x[0] - margin, x[-1] + margin]}
        lower |= {"range": [len(names) - 0.5, -0.5], "showgrid": False}
        lower |= {"tickvals": np.arange(len(names)), "ticktext": names, "showticklabels": is_few}
        spread = [*_dots(result), *_boxes(result, names)]
    return theme.figure(
        [*_curves(result, label, names, is_few), mean, *spread],
        xaxis=xaxis,
        yaxis={
            "title": {"text": f"Probability of<br>{names[label]}"},
            "tickformat": ".0%",
            "range": [-0.02, 1.02],
            "domain": [split, 1],
        },
        yaxis2=lower,
        barmode="group" if len(names) <= 3 else "stack",
        legend={"traceorder": "normal"},
    )


def _places(result: Dependence) -> NDArray[Any]:
    return np.arange(len(result.grid)) if result.is_counted else result.grid


def _curves(result: Dependence, label: int, names: list[str], is_few: bool) -> list[Trace]:
    """One trace a true class. Levels have no order, so their rows are dots and not lines."""
    colors, symbols = theme.class_colors(result.schema), theme.class_symbols(result.schema)
    is_category, traces = result.feature.levels is not None, []
    offsets = np.linspace(-0.25, 0.25, len(result.curves))[:, None]
    x = _places(result) + offsets * is_category
    for true in np.unique(result.curve_classes):
        own = result.curve_classes == true
        gaps = np.full((own.sum(), 1), np.nan)
        traces.append(
            {
                "x": np.hstack([x[own], gaps]).ravel(),
                "y": np.hstack([result.curves[own, :, label], gaps]).ravel(),
                "name": f"One {result.noun}: {names[true]}" if len(names) <= 3 else names[true],
                "mode": "markers" if is_category else "lines",
                "line": {"color": theme.translucent(colors[true], 0.45), "width": 1},
                "marker": {
                    "symbol": symbols[true],
                    "size": 6,
                    "color": colors[true],
                    "opacity": 0.6,
                },
                "hoverinfo": "skip",
                "showlegend": len(names) <= 3 or (is_few and not result.is_counted),
            }
        )
    return traces


def _counts(result: Dependence, names: list[str]) -> list[Trace]:
    bar = {"type": "bar", "yaxis": "y2", "hoverinfo": "y+name"}
    bar_legend = 3 < len(names) <= _MOST_NAMED_CLASSES
    return [
        bar
        | {"y": result.by_class[true], "name": names[true], "showlegend": bar_legend}
        | {"marker": {"color": color, "pattern": _hatch(true)}}
        for true, color in enumerate(theme.class_colors(result.schema))
    ]


def _hatch(true: int) -> dict[str, Any]:
    shape = _HATCHES[true % len(_HATCHES)]
    return {"shape": shape, "fillmode": "overlay", "fgcolor": "white", "solidity": 0.2, "size": 6}


def _dots(result: Dependence) -> list[Trace]:
    colors, symbols = theme.class_colors(result.schema), theme.class_symbols(result.schema)
    y = result.dot_classes + np.random.default_rng(0).uniform(-0.3, 0.3, len(result.dots))
    dots = {"yaxis": "y2", "mode": "markers", "showlegend": False, "hoverinfo": "skip"}
    return [
        dots
        | {"x": result.dots[result.dot_classes == true], "y": y[result.dot_classes == true]}
        | {"marker": {"color": colors[true], "symbol": symbols[true], "size": 4, "opacity": 0.5}}
        for true in np.unique(result.dot_classes)
    ]


def _boxes(result: Dependence, names: list[str]) -> list[Trace]:
    colors, parts = (
        theme.class_colors(result.schema),
        ("lowerfence", "q1", "median", "q3", "upperfence"),
    )
    box = {"type": "box", "orientation": "h", "yaxis": "y2", "width": 0.7, "showlegend": False}
    return [
        box
        | {part: [value] for part, value in zip(parts, quantiles, strict=True)}
        | {"y": [true], "name": names[true], "hoverinfo": "name"}
        | {"line": {"color": colors[true], "width": 1.5}}
        | {"fillcolor": theme.translucent(colors[true], 0.15)}
        for true, quantiles in enumerate(result.by_class)
        if not np.isnan(quantiles[0])
    ]
