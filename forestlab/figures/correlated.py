"""The importance of groups of correlated features."""

import numpy as np
import plotly.graph_objects as go

from forestlab.analysis.correlated import GroupImportance
from forestlab.figures import plot, theme
from forestlab.figures.importance import bars_figure

MOST_GROUPS = 15
_MOST_NAMES = 12


@plot.register
def group_importance_figure(result: GroupImportance) -> go.Figure:
    """Each bar's customdata is its group's number."""
    shown = result.together.order[:MOST_GROUPS]
    labels = [theme.escape(theme.shorten(result.together.names[group], 40)) for group in shown]
    places = np.flatnonzero([len(result.members[group]) > 1 for group in shown])
    alone = {
        "x": 100 * result.alone.permutation[[result.members[group][0] for group in shown[places]]],
        "y": places,
        "name": "The group's first feature, shuffled alone",
        "mode": "markers",
        "marker": {"symbol": "diamond", "size": 10, "color": "white"}
        | {"line": {"color": "#1a1a1a", "width": 1.5}},
        "hoverinfo": "skip",
    }
    hovers = [_names(result.member_names(group)) for group in shown]
    return bars_figure(result.together, shown, labels, hovers, alone if len(places) else None)


def _names(names: list[str]) -> str:
    lines = [theme.escape(theme.shorten(name, 60)) for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        lines.append(f"and {len(names) - _MOST_NAMES:,} more")
    return "<br>".join(lines)
