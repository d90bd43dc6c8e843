"""What the two drawings of a tree share: a node's class bar, its hover text and the key."""

import textwrap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.tree_view import Node, TreeView
from forestlab.figures import theme
from forestlab.figures.theme import escape, shorten

GHOST_OPACITY = 0.2
HOVER_LABEL = {"bgcolor": "#ffffff", "bordercolor": theme.NEUTRAL, "font": {"color": "#1a1a1a"}}
_MOST_HOVER_LEVELS = 30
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
            "color": [colors[label] for label in classes],
            "opacity": opacity[nodes],
            "line": {"width": 0},
        },
        "hoverinfo": "skip",
        "showlegend": False,
    }


def hover_text(view: TreeView, node: Node) -> str:
    classes, question = view.schema.class_names, node.question
    gini = f"Gini {wording.number(node.gini)}"
    if question and node.is_split:
        lines = [f"<b>{escape(shorten(question.text, 110))}</b>"]
        if question.no_levels:
            lines += _listed("Yes", question.yes_levels) + _listed("No", question.no_levels)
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


def _listed(answer: str, levels: tuple[str, ...]) -> list[str]:
    names = [shorten(level, 40) for level in levels]
    text = f"{answer}: {wording.listing(names, _MOST_HOVER_LEVELS)}"
    return [escape(line) for line in textwrap.wrap(text, 80)]


def _by_class(counts: NDArray[np.int64], classes: tuple[str, ...]) -> str:
    present = np.flatnonzero(counts)
    if len(present) > _MOST_HOVER_CLASSES:
        present = present[np.argsort(-counts[present], kind="stable")]
    parts = [f"{counts[label]:,} “{escape(shorten(classes[label], 20))}”" for label in present]
    return wording.listing(parts, _MOST_HOVER_CLASSES) or "none"
