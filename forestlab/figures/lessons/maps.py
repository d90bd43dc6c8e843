"""The lessons that are drawn on the simulated patients' plane."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from forestlab.analysis.lessons.clinic import ACROSS, HIGH, LOW, SCHEMA, UP
from forestlab.analysis.lessons.growth import GrowthLesson
from forestlab.analysis.lessons.pruning import PruningLesson
from forestlab.analysis.lessons.resampling import BaggingLesson, InstabilityLesson
from forestlab.analysis.tree_view import TreeView
from forestlab.data.table import Table
from forestlab.figures import plot, theme
from forestlab.figures.lessons.scrubber import Trace, curve, marks, on, scrubber, words
from forestlab.figures.panels import heading
from forestlab.figures.probability_map import probability_map
from forestlab.figures.tree_view import tree_figure

_TREE_DOMAIN = [0.42, 1]
_ROOMY_TIPS = 5  # with more, their words would collide on a tablet


@plot.register
def growth_figure(lesson: GrowthLesson) -> go.Figure:
    """The tree keeps the first axes, on which its own figure draws it."""
    trees = [_tree(view) for view in lesson.views]
    most_shapes = max(len(layout["shapes"]) for _, layout in trees)
    for _, layout in trees:  # a frame leaves behind any shape that it does not mention
        layout["shapes"] += [{"visible": False}] * (most_shapes - len(layout["shapes"]))
    return scrubber(
        [[*tree, *on(2, *_map(ill))] for (tree, _), ill in zip(trees, lesson.maps, strict=True)],
        on(2, _true_line(), *_patients(lesson.table)),
        lesson.lines,
        "questions asked",
        range(len(trees)),
        start=1,
        layouts=[layout for _, layout in trees],
        annotations=[heading("Its answers", 0), heading("The tree", _TREE_DOMAIN[0])],
        **_plane(2, [0, 0.39]),
    )


@plot.register
def pruning_figure(lesson: PruningLesson) -> go.Figure:
    stops, errors = np.arange(len(lesson.alphas)), (lesson.training_error, lesson.held_out_error)
    own, new = errors
    now = [
        marks([stop] * 2, [own[stop], new[stop]], size=14, color=[theme.NEUTRAL, theme.SECOND])
        for stop in stops
    ]
    curves = on(
        2,
        curve(stops, own, color=theme.NEUTRAL, width=2.5, dash="dot"),
        curve(stops, new, color=theme.SECOND, width=3),
        words([0], [new[:5].max() + 0.03], ["new patients (held out)"], "middle right"),
        words([0], [own[5] + 0.05], ["its own patients"], "middle right"),
    )
    return scrubber(
        [[*_map(ill), *on(2, dot)] for ill, dot in zip(lesson.maps, now, strict=True)],
        [_true_line(), *_patients(lesson.table), *curves],
        lesson.lines,
        "pruning alpha",
        [f"{alpha:g}" for alpha in lesson.alphas],
        annotations=[heading("The tree's answers", 0), heading("How often it is wrong", 0.53)],
        xaxis2={
            "domain": [0.53, 1],
            "anchor": "y2",
            "title": {"text": "Leaves left, as alpha rises"},
            "tickvals": stops[::2],
            "ticktext": lesson.leaves[::2],
            "range": [-0.5, len(stops) - 0.5],
            "showgrid": False,
        },
        yaxis2={"anchor": "x2", "tickformat": ".0%", "range": [-0.02, 0.55]},
        **_plane(1, [0, 0.44]),
    )


@plot.register
def instability_figure(lesson: InstabilityLesson) -> go.Figure:
    first, *others = (
        [*_map(ill), *_patients(lesson.table, draws, named=tree == 0)]
        for tree, (ill, draws) in enumerate(zip(lesson.maps, lesson.draws, strict=True))
    )
    return scrubber(
        [on(2, *traces) for traces in others],
        first,
        lesson.lines,
        "draw",
        range(2, len(lesson.maps) + 1),
        annotations=[heading("A tree from one draw", 0), heading("A tree from another", 0.52)],
        **_plane(1, [0, 0.48]),
        **_plane(2, [0.52, 1], is_first=False),
    )


@plot.register
def bagging_figure(lesson: BaggingLesson) -> go.Figure:
    moving = [
        [
            *_map(lesson.newest[stop]),
            *_patients(lesson.table, draws),
            *on(2, *_map(lesson.averaged[stop])),
            *on(3, *_map(lesson.voted[stop])),
        ]
        for stop, draws in enumerate(lesson.draws)
    ]
    line, lefts = _true_line() | {"showlegend": False}, (0, 0.34, 0.68)
    names = ("The newest tree", "All, averaged", "All, by vote")
    return scrubber(
        moving,
        [*on(2, _true_line()), *on(3, line)],
        lesson.lines,
        "trees",
        lesson.tree_counts,
        annotations=list(map(heading, names, lefts)),
        **_plane(1, [0, 0.32]),
        **_plane(2, [0.34, 0.66], is_first=False),
        **_plane(3, [0.68, 1], is_first=False),
    )


def _tree(view: TreeView) -> tuple[list[Trace], dict[str, Any]]:
    """The Trees page's diagram, without its key and hovers, on the right of the figure."""
    drawn = tree_figure(view, width=700, font_size=16).to_dict()
    traces = [trace for trace in drawn["data"] if trace.get("hoverinfo") == "skip"]
    if sum(not node.is_open for node in view.nodes) > _ROOMY_TIPS:
        for trace in (trace for trace in traces if trace.get("mode") == "text"):
            trace["text"] = [re.sub(" patients?| leaves", "", text) for text in trace["text"]]
    layout = drawn["layout"]
    return [trace | {"textfont": {"size": 12}} for trace in traces], {
        "shapes": [shape | {"visible": True} for shape in layout.get("shapes", [])],
        "xaxis": layout["xaxis"] | {"domain": _TREE_DOMAIN},
        "yaxis": layout["yaxis"] | {"range": [max(layout["yaxis"]["range"][0], 400), 0]},
    }


def _map(ill: NDArray[np.float64]) -> list[Trace]:
    proba = np.stack([1 - ill, ill], axis=2)
    return probability_map(SCHEMA, ACROSS, UP, proba, smooth=False)


def _true_line() -> Trace:
    ends = [LOW[0], HIGH[0]], [HIGH[1], LOW[1]]
    return curve(*ends, "the true border", color=theme.ACCENT, dash="dash", width=2)


def _patients(
    table: Table, draws: NDArray[np.uint8] | None = None, named: bool = True
) -> list[Trace]:
    """Sized by how often each is in the bag, and hollow if out of it."""
    times = np.ones(table.n_rows) if draws is None else draws.astype(float)
    sizes = np.where(times > 0, (6 if draws is None else 7) * np.sqrt(times), 6)
    looks = zip(
        SCHEMA.classes, theme.class_colors(SCHEMA), theme.class_symbols(SCHEMA), strict=True
    )
    traces = []
    for label, (name, color, symbol) in enumerate(looks):
        for is_in in (True, False):
            own = (table.y == label) & ((times > 0) == is_in)
            x, y = table.X[own].T
            look = {"symbol": symbol if is_in else f"{symbol}-open", "line": {"width": 1 - is_in}}
            key = name if named and is_in else None
            traces.append(marks(x, y, key, color=color, size=sizes[own], opacity=0.9, **look))
    return traces


def _plane(panel: int, domain: Sequence[float], is_first: bool = True) -> dict[str, Any]:
    number = "" if panel == 1 else panel
    across, up = (
        {"range": [feature.low, feature.high], "showgrid": False, "title": {"text": feature.name}}
        for feature in SCHEMA.features
    )
    return {
        f"xaxis{number}": across
        | {"domain": domain, "anchor": f"y{number}", "tickvals": [40, 50, 60, 70]},
        f"yaxis{number}": up | {"anchor": f"x{number}", "visible": is_first},
    }
