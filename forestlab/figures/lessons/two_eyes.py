"""Whose eyes are in the newest tree's bag, and what out-of-bag then reports."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab.analysis.lessons.two_eyes import SHOWN_PATIENTS, TwoEyesLesson
from forestlab.figures import plot, theme
from forestlab.figures.lessons.scrubber import Trace, curve, marks, on, scrubber, words
from forestlab.figures.panels import heading

_ACROSS = 8
_BLOCK = 3.4  # the height of one way's patients, in rows
_EYE_GAP = 0.17
_LEAK = "#d6274b"
_LIFTS = (-0.028, 0.045, -0.028)  # from each curve's end to its name


@plot.register
def two_eyes_figure(lesson: TwoEyesLesson) -> go.Figure:
    counts = lesson.tree_counts
    series = (
        ("new patients", lesson.new_error[0], theme.NEUTRAL, "dot"),
        ("OOB, eyes together", lesson.oob_error[0], theme.ACCENT, "solid"),
        ("OOB, eyes apart", lesson.oob_error[1], _LEAK, "dash"),
    )
    curves = [
        curve(counts, errors, color=color, dash=dash, width=2.5)
        for _, errors, color, dash in series
    ]
    names = words(
        [counts[-1]] * 3,
        [errors[-1] + lift for (_, errors, _, _), lift in zip(series, _LIFTS, strict=True)],
        [name for name, *_ in series],
        "middle left",
    )
    colors = [color for _, _, color, _ in series]
    now = [
        marks([count] * 3, [errors[stop] for _, errors, _, _ in series], size=12, color=colors)
        for stop, count in enumerate(counts)
    ]
    titles = ["Eyes together (our way)", "Eyes apart"]
    return scrubber(
        [[*_eyes(lesson.in_bag[:, stop]), *on(2, dots)] for stop, dots in enumerate(now)],
        [words([-0.5, -0.5], [-0.9, _BLOCK - 0.9], titles, "middle right"), *on(2, *curves, names)],
        lesson.lines,
        "trees",
        counts,
        start=len(counts) - 1,
        annotations=[
            heading("The newest tree's bag", 0),
            heading("How often it is wrong", 0.56),
        ],
        xaxis={"domain": [0, 0.48], "visible": False, "range": [-0.55, _ACROSS - 0.45]},
        yaxis={"visible": False, "range": [_BLOCK + 1.6, -1.5]},
        xaxis2={
            "domain": [0.56, 1],
            "anchor": "y2",
            "type": "log",
            "range": [-0.08, np.log10(counts[-1]) + 0.08],
            "tickvals": [1, 3, 10, 30, 100],
            "title": {"text": "Trees"},
        },
        yaxis2={"anchor": "x2", "tickformat": ".0%", "range": [0, 0.4]},
    )


def _eyes(in_bag: NDArray[np.bool_]) -> list[Trace]:
    """`in_bag` is (ways, patients, eyes)."""
    way, patient, eye = np.indices((2, SHOWN_PATIENTS, 2))
    x, y = patient % _ACROSS + _EYE_GAP * (2 * eye - 1), patient // _ACROSS + _BLOCK * way
    leaks = ~in_bag & in_bag[:, :, ::-1]
    kinds = (
        ("in the bag", in_bag, theme.NEUTRAL, "circle"),
        ("out", ~in_bag & ~leaks, theme.ACCENT, "circle-open"),
        ("out, but its twin is in", leaks, _LEAK, "circle-x-open"),
    )
    return [
        marks(
            x[own],
            y[own],
            name,
            color=color,
            symbol=symbol,
            size=14,
            line={"width": 2, "color": color},
        )
        for name, own, color, symbol in kinds
    ]
