"""The trees as an icon array, each shaded by its own answer."""

import math

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.sampling import some_rows
from forestlab.analysis.votes import Votes
from forestlab.figures import plot, theme

MOST_ICONS = 1000
_WIDTH = 280  # pixels for which the icons are sized


@plot.register
def votes_figure(votes: Votes, label: int | None = None, height: int = 290) -> go.Figure:
    """Trees that lean to `label` come first and are filled. A point's customdata is its tree."""
    schema = votes.schema
    label = votes.telling_label if label is None else label
    shown = some_rows(len(votes.trees), MOST_ICONS)
    shown = shown[np.argsort(-votes.by_tree[shown, label], kind="stable")]
    answers, across = votes.by_tree[shown, label], max(math.ceil(math.sqrt(1.25 * len(shown))), 5)
    down, along = np.divmod(np.arange(len(shown)), across)
    name = theme.escape(theme.shorten(schema.class_names[label], 16))
    other, low = "other", theme.NEUTRAL
    if len(schema.classes) == 2:
        other = theme.escape(theme.shorten(schema.class_names[1 - label], 16))
        low = theme.class_colors(schema)[1 - label]
    icons = {
        "type": "scatter",
        "mode": "markers",
        "x": along,
        "y": down,
        "customdata": votes.trees[shown],
        "text": (votes.trees[shown] + 1).astype(str),
        "hovertemplate": f"Tree %{{text}}: %{{marker.color:.0%}} {name}<extra></extra>",
        "marker": {
            "symbol": np.where(answers > 0.5, 5, 105),  # a filled triangle, or an open one
            "size": min(0.68 * _WIDTH / across, 30),
            "line": {"width": np.where(answers > 0.5, 0, 1.6)},
            "color": answers,
            "cmin": 0,
            "cmax": 1,
            "colorscale": [[0, low], [0.5, "#b9b4ac"], [1, theme.class_colors(schema)[label]]],
            "colorbar": {
                "orientation": "h",
                "y": 0,
                "yanchor": "top",
                "len": 0.8,
                "thickness": 7,
                "outlinewidth": 0,
                "tickvals": [0.12, 0.88],
                "ticktext": [f"△ {other}", f"▲ {name}"],
                "tickangle": 0,
            },
        },
    }
    hidden = {"visible": False, "fixedrange": True}
    return theme.figure(
        [icons],
        height=height,
        margin={"l": 0, "r": 0, "t": 0, "b": 44},
        xaxis={**hidden, "range": [-0.6, across - 0.4]},
        yaxis={**hidden, "range": [max(down[-1], 0.7 * across - 1) + 0.6, -0.8]},
    )
