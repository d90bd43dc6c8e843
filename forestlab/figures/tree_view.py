"""A tree as a diagram: questions from the top down, branches as wide as the rows they carry."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from forestlab import wording
from forestlab.analysis.questions import Question
from forestlab.analysis.tree_view import Node, TreeView
from forestlab.figures import plot, theme
from forestlab.figures.class_key import class_key, key_title
from forestlab.figures.theme import escape, shorten
from forestlab.figures.tree_nodes import GHOST_OPACITY, HOVER_LABEL, hover_text, mix_bars

_LINE = 1.3  # the height of a line of text, in font sizes
_CHARACTER = 0.49  # the mean width of a character, likewise
_BAR = 8  # this and all that follow are pixels
_SHORTEST_BRANCH, _LONGEST_BRANCH = 30, 90
_WIDEST_BRANCH = 17
_MOST_LEVELS = 4  # named in a label; the hover names more
_MARGIN = {"l": 4, "r": 4, "t": 40, "b": 4}


@dataclass(frozen=True)
class _Layout:
    """x counts the tips from the left; y is pixels from the top, at a node's class bar."""

    x: dict[int, float]
    y: dict[int, float]
    tips: int
    tip_characters: float  # how much text fits the width of one tip
    line: float
    height: float


@plot.register
def tree_figure(view: TreeView, width: int = 980, font_size: int = 13) -> go.Figure:
    """Labels are cut to suit about `width` pixels. A node's customdata is its id."""
    layout = _lay_out(view, width, font_size)
    colors = theme.class_colors(view.schema)
    bar_width = min(0.72, 90 * layout.tips / width)
    x, y = (np.array([place[node.id] for node in view.nodes]) for place in (layout.x, layout.y))
    targets = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y - layout.line * 0.8,
        "marker": {"size": 3.4 * layout.line, "symbol": "square", "color": theme.CLEAR},
        "customdata": [node.id for node in view.nodes],
        "hovertext": [hover_text(view, node) for node in view.nodes],
        "hoverinfo": "text",
        "hoverlabel": HOVER_LABEL,
        "showlegend": False,
    }
    bars = mix_bars(view, x - bar_width / 2, bar_width, y, np.full(len(x), _BAR), sideways=True)
    return theme.figure(
        [
            bars,
            _labels(view, layout),
            _answers(view, layout),
            *class_key(view.schema, "square"),
            targets,
        ],
        shapes=_branches(view, layout, colors),
        xaxis={"visible": False, "range": [-0.55, layout.tips - 0.45], "fixedrange": True},
        yaxis={"visible": False, "range": [layout.height, 0], "fixedrange": True},
        height=layout.height + _MARGIN["t"] + _MARGIN["b"],
        margin=_MARGIN,
        font={"size": font_size},
        legend={"title": key_title(view.schema), "itemclick": False, "itemdoubleclick": False},
    )


def _lay_out(view: TreeView, width: int, font_size: int) -> _Layout:
    tips = [node.id for node in view.nodes if not node.is_open]
    x = {node: float(place) for place, node in enumerate(tips)}
    for node in reversed(view.nodes[1:]):
        x[node.parent] = x.get(node.parent, 0.0) + x[node.id] / 2
    line, top = _LINE * font_size, view.nodes[0].depth
    levels = max(node.depth for node in view.nodes) - top
    box = 2 * line + _BAR + 4
    room = theme.HEIGHT + 20 - _MARGIN["t"] - _MARGIN["b"] - box - line
    step = box + float(np.clip(room / max(levels, 1) - box, _SHORTEST_BRANCH, _LONGEST_BRANCH))
    y = {node.id: box - _BAR / 2 + (node.depth - top) * step for node in view.nodes}
    characters = width / len(tips) / (_CHARACTER * font_size)
    return _Layout(x, y, len(tips), characters, line, box + levels * step + line + 6)


def _branches(view: TreeView, layout: _Layout, colors: list[str]) -> list[dict[str, Any]]:
    on_path, total = view.path.nodes if view.path else (), view.nodes[0].in_bag.sum()
    shapes = []
    for node in view.nodes[1:]:
        x0, x1 = layout.x[node.parent], layout.x[node.id]
        y0, y1 = layout.y[node.parent] + _BAR / 2 + 1, layout.y[node.id] - 2 * layout.line - _BAR
        middle = (y0 + y1) / 2
        color = theme.translucent(colors[node.answer], 0.32 if on_path else 0.55)
        line = {"width": 1.3 + _WIDEST_BRANCH * node.in_bag.sum() / total, "color": color}
        if node.id in on_path:
            line = {"width": max(line["width"], 4), "color": theme.ACCENT}
        elif not node.is_kept:
            line["color"] = theme.FAINT
        path = f"M{x0},{y0:.1f} C{x0},{middle:.1f} {x1},{y0:.1f} {x1},{y1:.1f}"
        shapes.append({"type": "path", "path": path, "line": line, "layer": "below"})
    return shapes


def _labels(view: TreeView, layout: _Layout) -> dict[str, Any]:
    """Two lines above each class bar, and for some leaves one below it."""
    heights = np.array([-1.5, -0.5, 0.6]) * layout.line + np.array([-1, -1, 1]) * (_BAR / 2 + 1)
    room = _room(view, layout)
    return _text_trace(
        [
            (layout.x[node.id], layout.y[node.id] + height, _faded(node, text))
            for node in view.nodes
            for height, text in zip(heights, _lines(view, node, room[node.id]), strict=False)
        ]
    )


def _room(view: TreeView, layout: _Layout) -> dict[int, int]:
    """How many characters each node's label may take, between its neighbours and the edges."""
    room = {id: 2 * min(x + 0.5, layout.tips - 0.5 - x) for id, x in layout.x.items()}
    by_level = sorted(view.nodes, key=lambda node: node.depth)
    for pair in pairwise(by_level):
        if pair[0].depth == pair[1].depth:
            gap = layout.x[pair[1].id] - layout.x[pair[0].id]
            for node, other in (pair, pair[::-1]):
                taken = _wanted(view, other) / layout.tip_characters
                room[node.id] = min(room[node.id], max(gap, 2 * gap - taken))
    return {id: max(int(tips * layout.tip_characters) - 1, 5) for id, tips in room.items()}


def _asked(node: Node) -> Question | None:
    """The question that stands on a node: a ghost keeps its own."""
    return node.question if node.is_open and (node.is_split or not node.is_kept) else None


def _wanted(view: TreeView, node: Node) -> int:
    if question := _asked(node):
        return 2 + max(len(question.feature.name), len(question.test(_MOST_LEVELS)))
    return 2 + max(len(view.schema.classes[node.answer]), 12)


def _lines(view: TreeView, node: Node, room: int) -> list[str]:
    if question := _asked(node):
        tests = [question.test(most) for most in range(_MOST_LEVELS, 0, -1)]
        name, test = question.feature.name, next((t for t in tests if len(t) < room), tests[-1])
        return [escape(shorten(name, room)), f"<b>{escape(shorten(test, max(room - 1, 14)))}?</b>"]
    rows, answer = int(node.in_bag.sum()), view.schema.classes[node.answer]
    size = wording.count(rows, view.noun) if view.index is None else f"{rows:,} in bag"
    if node.is_split:
        return [size, _colored(f"<b>+ {node.leaves:,} leaves</b>", theme.ACCENT)]
    parts = answer.split(" ", 1) if len(answer) > room and not node.is_open else [answer]
    hides_ghosts = node.question and node.is_kept and not node.is_open
    below = [_colored("pruned", theme.NEUTRAL)] if hides_ghosts else []
    return [*(f"<b>{escape(shorten(part, room))}</b>" for part in parts), size, *below]


def _answers(view: TreeView, layout: _Layout) -> dict[str, Any]:
    """Yes and no, on the outer side of each branch's end; on the path, the patient's value too."""
    questions = {node.id: node.question for node in view.nodes if node.is_split}
    steps = dict(zip(view.path.nodes[1:], view.path.steps, strict=True)) if view.path else {}
    labels, sides = [], []
    for node in view.nodes[1:]:
        if question := questions.get(node.parent):
            lines = question.branch(node.is_yes).rsplit(" ", 1)  # "missing" takes a line of its own
            if step := steps.get(node.id):
                x = layout.x[node.id]
                to_edge = (x if node.is_yes else layout.tips - 1 - x) + 0.5
                value = shorten(step.value, int(np.clip(to_edge * layout.tip_characters, 6, 16)))
                value = _colored(f"<b>{escape(value)}</b>", theme.ACCENT)
                lines = [value, step.answer]
            gap = "\u00a0" * (2 + int(4 * node.in_bag.sum() / view.nodes[0].in_bag.sum()))
            text = "<br>".join(line + gap if node.is_yes else gap + line for line in lines)
            y = layout.y[node.id] - (2.15 + 0.4 * len(lines)) * layout.line - _BAR
            labels.append((layout.x[node.id], y, text))
            sides.append("middle left" if node.is_yes else "middle right")
    font = {"size": round(layout.line / _LINE) - 1, "style": "italic"}
    return _text_trace(labels) | {"textposition": sides, "textfont": font, "opacity": 0.85}


def _text_trace(labels: list[tuple[float, float, str]]) -> dict[str, Any]:
    x, y, text = zip(*labels, strict=True) if labels else ((), (), ())
    return {
        "type": "scatter",
        "mode": "text",
        "x": np.array(x),
        "y": np.array(y),
        "text": text,
        "hoverinfo": "skip",
        "showlegend": False,
        "cliponaxis": False,
    }


def _faded(node: Node, text: str) -> str:
    return (
        text
        if node.is_kept
        else _colored(text, theme.translucent(theme.NEUTRAL, 2.5 * GHOST_OPACITY))
    )


def _colored(text: str, color: str) -> str:
    return f'<span style="fill:{color}">{text}</span>'
