"""What the two drawings of a tree share: a node's class bar, its hover text and the key."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.tree_view import Node, TreeView
from forestlab.data.table import Schema
from forestlab.figures import theme
from forestlab.figures.theme import escape, shorten

GHOST_OPACITY = 0.2
HOVER_LABEL = {"bgcolor": "#ffffff", "bordercolor": theme.NEUTRAL, "font": {"color": "#1a1a1a"}}
_MOST_KEYS = 12
_MOST_HOVER_CLASSES = 6


def mix_bars(
    view: TreeView,
    start: NDArray[np.float64],
    length: float,
    middle: NDArray[np.float64],
    thickness: NDArray[Any],
    sideways: bool,
) -> dict[str, Any]:
    """One bar for each node, divided along its length among its classes; a ghost's is faint."""
    lengths = np.array([node.shares for node in view.nodes]) * length
    starts = start[:, None] + lengths.cumsum(axis=1) - lengths
    along, across = ("x", "y") if sideways else ("y", "x")
    nodes, classes = np.nonzero(lengths)
    opacity = np.array([1.0 if node.is_kept else GHOST_OPACITY for node in view.nodes])
    colors = theme.class_colors(view.schema)
    return {
        "type": "bar",
        "orientation": "h" if sideways else "v",
        "base": starts[nodes, classes].tolist(),
        along: lengths[nodes, classes],
        across: middle[nodes],
        "width": thickness[nodes],
        "marker": {
            # Numbers on a scale: Plotly checks a list of colour names one by one, slowly.
            "color": classes,
            "colorscale": list(zip(np.linspace(0, 1, len(colors)), colors, strict=True)),
            "cmin": 0,
            "cmax": len(colors) - 1,
            "opacity": opacity[nodes],
            "line": {"width": 0},
        },
        "hoverinfo": "skip",
        "showlegend": False,
    }


def class_key(schema: Schema) -> list[dict[str, Any]]:
    """Legend entries; past a dozen classes the leaves' own labels serve better."""
    if len(schema.classes) > _MOST_KEYS:
        return []
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "name": escape(shorten(name, 24)),
            "marker": {"color": color, "symbol": "square", "size": 11},
            "showlegend": True,
        }
        for name, color in zip(schema.classes, theme.class_colors(schema), strict=True)
    ]


def hover_text(view: TreeView, node: Node) -> str:
    classes, question = view.schema.classes, node.question
    gini = f"Gini {wording.number(node.gini)}"
    if question and node.is_split:
        lines = [f"<b>{escape(shorten(question.text, 110))}</b>"]
        if question.no_levels:
            no_levels = wording.listing(question.no_levels, _MOST_HOVER_CLASSES)
            lines.append(f"No: {escape(shorten(no_levels, 110))}")
        lines.append(f"A missing value goes to {'yes' if question.missing_yes else 'no'}")
        gini += f"; the question lowers it by {wording.number(node.gini_decrease)}"
    else:
        verb = "Answers" if node.is_kept else "Pruned away; would answer"
        share = wording.percent(float(node.shares.max()))
        lines = [f"<b>{verb} {escape(shorten(classes[node.answer], 60))}</b> ({share})"]
        if question:
            lines.append(f"Cut off: {escape(shorten(question.text, 100))}")
    lines += [gini, f"In the bag, with repeats: {_by_class(node.in_bag, classes)}"]
    if view.index is not None:
        lines.append(f"Out of bag: {_by_class(node.out_of_bag, classes)}")
    if question:
        lines.append(f"A leaf from alpha {wording.number(node.cut_at)}")
    return "<br>".join(lines)


def _by_class(counts: NDArray[np.int64], classes: tuple[str, ...]) -> str:
    present = np.flatnonzero(counts)
    if len(present) > _MOST_HOVER_CLASSES:
        present = present[np.argsort(-counts[present], kind="stable")]
    parts = [f"{counts[label]:,} {escape(shorten(classes[label], 20))}" for label in present]
    return wording.listing(parts, _MOST_HOVER_CLASSES) or "none"
