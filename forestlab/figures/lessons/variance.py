"""The variance formula against what is observed, and the error that comes with it."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.lessons.variance import MAX_FEATURES, TREE_COUNTS, VarianceLesson
from forestlab.figures import plot, theme
from forestlab.figures.lessons.scrubber import Trace, curve, marks, on, scrubber, words
from forestlab.figures.panels import heading


@plot.register
def variance_figure(lesson: VarianceLesson) -> go.Figure:
    stops = range(len(MAX_FEATURES))
    return scrubber(
        [
            [*_series(lesson, stop, "the forest", theme.ACCENT, "circle"), *_errors(lesson, stop)]
            for stop in stops
        ],
        _series(lesson, 0, "bagging", theme.NEUTRAL, "square-open"),
        lesson.lines,
        "features that each question may choose from",
        MAX_FEATURES,
        start=2,
        barmode="stack",
        annotations=[
            heading("Wobble (variance)", 0),
            heading(f"Error, {TREE_COUNTS[-1]} trees", 0.58),
        ],
        xaxis={
            "domain": [0, 0.5],
            "type": "log",
            "tickvals": TREE_COUNTS,
            "title": {"text": "Trees, N"},
        },
        yaxis={
            "type": "log",
            "range": np.log10([0.7 * lesson.observed.min(), 1.2 * lesson.observed.max()]),
            "tickvals": [0.01, 0.02, 0.05, 0.1, 0.2],
        },
        xaxis2={
            "domain": [0.58, 1],
            "anchor": "y2",
            "tickvals": list(stops),
            "ticktext": ["all", *MAX_FEATURES[1:]],
            "tickangle": 0,
            "title": {"text": "Features to choose from"},
        },
        yaxis2={"anchor": "x2", "range": [0, 1.05 * lesson.error.max()]},
    )


def _series(lesson: VarianceLesson, stop: int, name: str, color: str, symbol: str) -> list[Trace]:
    lift = 1.25 if name == "bagging" else 0.8  # the names stay apart when the lines meet
    fine = np.geomspace(1, TREE_COUNTS[-1], 40)
    return [
        curve(fine, lesson.predicted(fine)[stop], color=color, width=2),
        marks(TREE_COUNTS, lesson.observed[stop], color=color, symbol=symbol, size=10),
        words(TREE_COUNTS[-2:-1], lesson.observed[stop, -2:-1] * lift, [name]),
    ]


def _errors(lesson: VarianceLesson, stop: int) -> list[Trace]:
    stops = np.arange(len(MAX_FEATURES))
    parts = (
        ("wobble (variance)", lesson.observed[:, -1], theme.ACCENT),
        ("missing the pattern (bias²)", lesson.bias2, theme.SECOND),
    )
    bars = [
        {
            "type": "bar",
            "x": stops,
            "y": values,
            "name": name,
            "marker": {"color": color, "opacity": np.where(stops == stop, 1, 0.35)},
            "hovertemplate": "%{y:.3r}",
        }
        for name, values, color in parts
    ]
    return on(2, *bars)
