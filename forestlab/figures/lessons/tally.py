"""The importance bars as they fill."""

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.lessons.tally import TallyLesson
from forestlab.figures import plot, theme
from forestlab.figures.lessons.scrubber import MARGIN, Trace, scrubber, words


@plot.register
def tally_figure(lesson: TallyLesson) -> go.Figure:
    return scrubber(
        [_bars(lesson, stop) for stop in range(len(lesson.stops))],
        [],
        lesson.lines,
        "added so far",
        lesson.stops,
        barmode="stack",
        margin=MARGIN | {"r": 140},  # for the longest bar's note
        xaxis={
            "title": {"text": "Gini importance"},
            "range": [0, 101],
            "tickvals": list(range(0, 101, 20)),
        },
        yaxis={
            "tickvals": list(range(len(lesson.names))),
            "ticktext": [theme.escape(theme.shorten(name)) + " " for name in lesson.names],
            "range": [len(lesson.names) - 0.4, -0.6],
            "showgrid": False,
        },
    )


def _bars(lesson: TallyLesson, stop: int) -> list[Trace]:
    sums, scaled, lanes = lesson.sums[stop], lesson.scaled[stop], np.arange(len(lesson.names))
    earlier = 100 * lesson.sums[stop - 1] / lesson.tops[stop] if stop else 0 * scaled
    parts = (("earlier", earlier, theme.ACCENT), ("just added", scaled - earlier, theme.SECOND))
    look = {"type": "bar", "orientation": "h", "y": lanes, "hoverinfo": "skip"}
    notes = [
        f" <b>{bar:.0f}</b>  (total {wording.number(total)})" if total else ""
        for bar, total in zip(scaled, sums, strict=True)
    ]
    return [
        *(look | {"x": x, "name": name, "marker": {"color": color}} for name, x, color in parts),
        words(scaled, lanes, notes, "middle right"),
    ]
