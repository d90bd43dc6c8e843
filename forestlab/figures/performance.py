"""Each measure with its interval."""

import plotly.graph_objects as go

from forestlab.analysis.external import External
from forestlab.analysis.intervals import Estimate
from forestlab.analysis.leave_one_out import LeaveOneOut
from forestlab.analysis.performance import MEASURES, Performance, writer
from forestlab.figures import plot, theme
from forestlab.figures.squares import estimate_points, heading


@plot.register
def performance_figure(result: Performance) -> go.Figure:
    figures = [(result.label(name), name, getattr(result, name)) for name in MEASURES]
    return _intervals(figures, result.confusion().origin)


@plot.register
def external_figure(result: External) -> go.Figure:
    return performance_figure(result.performance)


@plot.register
def leave_one_out_figure(result: LeaveOneOut) -> go.Figure:
    figures = [
        ("Leaving one patient out", "accuracy", result.accuracy),
        ("Out of bag", "accuracy", Estimate(result.oob_accuracy)),
    ]
    return _intervals(figures, f"Accuracy, {result.patients:,} patients")


def _intervals(rows: list[tuple[str, str, Estimate]], source: str) -> go.Figure:
    """Each row is a label, a measure and its figure."""
    texts = [figure.text(writer(measure)) for _, measure, figure in rows]
    places = {"tickvals": [*range(len(rows))], "range": [len(rows) - 0.5, -0.5]}
    return theme.figure(
        [estimate_points([figure for *_, figure in rows], texts)],
        xaxis={"title": {"text": "Value, with its 95% interval"}, "rangemode": "tozero"},
        yaxis=places | {"ticktext": [label for label, *_ in rows]},
        **heading(source),
    )
