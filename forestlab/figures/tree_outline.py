"""A whole tree at a glance: each node a bar under its parent, as long as its share of the bag."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.tree_view import Node, TreeView
from forestlab.figures import theme
from forestlab.figures.class_key import class_key, key_title
from forestlab.figures.theme import escape, shorten
from forestlab.figures.tree_nodes import HOVER_LABEL, hover_text, mix_bars

_CHARACTERS_ACROSS = 140
_FEWEST_CHARACTERS = 11
_MOST_LABELLED_LEVELS = 22
_THICKNESS = 0.88
_GAP = 0.0015  # to either side of a bar, as a share of the whole width


def outline_figure(view: TreeView) -> go.Figure:
    """A node's customdata is its id."""
    width = np.array([node.in_bag.sum() for node in view.nodes]) / view.nodes[0].in_bag.sum()
    depth = np.array([node.depth for node in view.nodes], np.float64)
    tip_widths = np.where([node.is_open for node in view.nodes], 0, width)
    left = tip_widths.cumsum() - tip_widths
    gap, levels = np.minimum(_GAP, width / 5), int(np.ptp(depth)) + 1
    bars = mix_bars(
        view, depth - _THICKNESS / 2, _THICKNESS, left + width / 2, width - 2 * gap, sideways=False
    )
    on_path = [node.id in view.path.nodes if view.path else False for node in view.nodes]
    targets = {
        "type": "bar",
        "orientation": "h",
        "base": left.tolist(),
        "x": width,
        "y": depth,
        "width": _THICKNESS,
        "marker": {
            "color": theme.CLEAR,
            "line": {"color": theme.ACCENT, "width": 4 * np.array(on_path, np.int8)},
        },
        "customdata": np.array([node.id for node in view.nodes], np.int32),
        "hovertext": np.array([hover_text(view, node) for node in view.nodes], object),
        "hoverinfo": "text",
        "hoverlabel": HOVER_LABEL,
        "showlegend": False,
    }
    room = (width * _CHARACTERS_ACROSS * (levels <= _MOST_LABELLED_LEVELS)).astype(int)
    named = [at for at in np.flatnonzero(room >= _FEWEST_CHARACTERS) if view.nodes[at].is_kept]
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": (left + width / 2)[named],
        "y": depth[named],
        "text": [_label(view, view.nodes[at], room[at]) for at in named],
        "textfont": {"color": "#ffffff", "size": 13, "shadow": "0 0 3px #000000"},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return theme.figure(
        [bars, labels, *class_key(view.schema, "square"), targets],
        barmode="overlay",
        xaxis={
            "title": {"text": "Share of the rows in the bag"},
            "tickformat": ".0%",
            "range": [0, 1],
            "showgrid": False,
        },
        yaxis={
            "title": {"text": "Questions asked"},
            "range": [depth.min() + max(levels, 5) - 0.5, depth.min() - 0.5],
            "dtick": 1 + levels // 20,
            "showgrid": False,
        },
        legend={"title": key_title(view.schema), "itemclick": False, "itemdoubleclick": False},
    )


def _label(view: TreeView, node: Node, room: int) -> str:
    text = (
        node.question.text if node.is_split and node.question else view.schema.classes[node.answer]
    )
    return escape(shorten(text, room))
