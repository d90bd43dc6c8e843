"""A threshold slides through the patients; beside it, the two groups that it makes."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.lessons.question import QuestionLesson
from forestlab.analysis.questions import written
from forestlab.figures import plot, theme
from forestlab.figures.lessons.scrubber import Trace, curve, marks, on, scrubber, words
from forestlab.figures.panels import heading

_LEFT = [0, 0.6]


@plot.register
def question_figure(lesson: QuestionLesson) -> go.Figure:
    limits, decrease = lesson.limits, lesson.decrease
    low, high = np.quantile(lesson.dots, [0.005, 0.995])
    low, high = min(low, limits[0]), max(high, limits[-1])
    across = {"domain": _LEFT, "range": [low - (high - low) / 30, high + (high - low) / 30]}
    hill = curve(limits, decrease, color=theme.ACCENT, width=2.5) | {
        "fill": "tozeroy",
        "fillcolor": theme.translucent(theme.ACCENT, 0.15),
    }
    return scrubber(
        [_at(lesson, stop) for stop in range(len(limits))],
        [*_dots(lesson), *on(2, hill)],
        lesson.lines,
        "threshold",
        list(map(written, limits)),
        start=len(limits) // 6,
        barmode="stack",
        annotations=[
            heading("The patients", 0),
            heading("Impurity removed", 0) | {"y": 0.3},
            heading("The two groups", 0.65),
        ],
        xaxis=across | {"visible": False},
        yaxis={
            "domain": [0.42, 1],
            "visible": False,
            "range": [-0.55, len(lesson.schema.classes) - 0.2],
        },
        xaxis2=across
        | {"anchor": "y2", "title": {"text": theme.escape(theme.shorten(lesson.feature.name, 60))}},
        yaxis2={
            "domain": [0, 0.3],
            "anchor": "x2",
            "range": [0, 1.15 * decrease.max()],
            "nticks": 3,
        },
        xaxis3={
            "domain": [0.65, 1],
            "anchor": "y3",
            "tickvals": [0, 1],
            "ticktext": ["Yes", "No"],
            "range": [-0.5, 1.5],
        },
        yaxis3={"anchor": "x3", "visible": False, "range": [0, 1.2 * lesson.counts[0].sum()]},
    )


def _at(lesson: QuestionLesson, stop: int) -> list[Trace]:
    limit, counts, top = lesson.limits[stop], lesson.counts[stop], len(lesson.schema.classes) - 0.25
    bars = [
        {
            "type": "bar",
            "x": [0, 1],
            "y": counts[:, label],
            "marker": {"color": color},
            "hovertemplate": f"%{{y:,}} {theme.escape(name)}<extra></extra>",
            "showlegend": False,
        }
        for label, (name, color) in enumerate(
            zip(lesson.schema.class_names, theme.class_colors(lesson.schema), strict=True)
        )
    ]
    sizes = counts.sum(axis=1)
    notes = [
        f"{size:,} {lesson.noun}{'' if size == 1 else 's'}<br>impurity <b>{gini:.2f}</b>"
        for size, gini in zip(sizes, lesson.impurity[stop], strict=True)
    ]
    return [
        curve([limit, limit], [-0.55, top], color=theme.ACCENT, width=3),
        words(
            [limit] * 2,
            [top - 0.08] * 2,
            ["← yes\u00a0\u00a0", "\u00a0\u00a0no →"],
            ["middle left", "middle right"],
        ),
        *on(2, marks([limit], [lesson.decrease[stop]], size=13, color=theme.ACCENT)),
        *on(3, *bars, words([0, 1], sizes + 0.02 * sizes.sum(), notes, "top center")),
    ]


def _dots(lesson: QuestionLesson) -> list[Trace]:
    schema = lesson.schema
    lanes = lesson.dot_classes + np.random.default_rng(0).uniform(-0.36, 0.36, len(lesson.dots))
    looks = zip(
        schema.class_names, theme.class_colors(schema), theme.class_symbols(schema), strict=True
    )
    return [
        marks(
            lesson.dots[lesson.dot_classes == label],
            lanes[lesson.dot_classes == label],
            theme.escape(theme.shorten(name, 20)),
            color=color,
            symbol=symbol,
            size=6 if len(lanes) > 200 else 8,
            opacity=0.75,
        )
        | {"cliponaxis": True}
        for label, (name, color, symbol) in enumerate(looks)
    ]
