"""What every figure shares: colours, marker shapes, safe text and the base layout.

Backgrounds are transparent and every colour here reads on both white and near-black, so one figure
serves the light and dark app, the report and a notebook. Leave text its default colour.
"""

import colorsys
import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from forestlab.data.table import Schema

ACCENT = "#17998c"  # the forest as a whole, where no class is meant
SECOND = "#9467d0"  # a second series that is not a class either
NEUTRAL = "#7f8a8c"  # reference lines, baselines and notes
FAINT = "rgba(127,138,140,0.22)"  # grids, bands and ghosts
INK = "#26302e"  # text; the app's style sheet turns this one colour into the theme's
CLEAR = "rgba(0,0,0,0)"
POSITIVE = "#e0661a"
NEGATIVE = "#2b83c6"
HEIGHT = 460  # with a page's opening and one row of controls, this fits a 768-pixel screen
# Room for two titled axes and a legend. Plotly draws a figure twice if it has to widen a margin.
ROOMY = {"l": 68, "r": 16, "t": 50, "b": 65}

# After Okabe and Ito's palette for colour-blind readers, kept clear of the accent's teal.
_OTHER_CLASSES = (NEGATIVE, "#cc79a7", "#c9a800", "#6cc3ee", "#3f8f3a", "#8a6fd1", "#8c8c8c")
_SHAPES = (
    "circle", "square", "triangle-up", "cross", "triangle-down", "star", "pentagon", "hourglass",
    "triangle-left", "bowtie", "hexagram", "triangle-right", "star-square",
)  # fmt: skip
_GOLDEN_TURN = 0.381966

_AXIS = {
    "automargin": True,
    "gridcolor": FAINT,
    "linecolor": NEUTRAL,
    "zeroline": False,
    "zerolinecolor": NEUTRAL,
    "title": {"standoff": 10, "font": {"size": 15}},
    "ticklabelstandoff": 4,
}
# Plotly's stock templates are a hundred times larger, and are copied and sent with every figure.
_TEMPLATE = {
    "layout": {
        "font": {
            "family": '"Source Sans", "Source Sans Pro", Arial, sans-serif',
            "size": 14,
            "color": INK,
        },
        "annotationdefaults": {"arrowcolor": NEUTRAL},
        "updatemenudefaults": {"bgcolor": "#f1f5f4", "bordercolor": NEUTRAL},
        "colorway": [ACCENT, SECOND, NEUTRAL, *_OTHER_CLASSES[1:4]],
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "bgcolor": CLEAR},
        "hoverlabel": {"align": "left", "namelength": -1},
        "hovermode": "closest",
        "modebar": {"bgcolor": CLEAR, "color": NEUTRAL, "activecolor": ACCENT},
    }
}


def figure(traces: Sequence[Any], frames: Sequence[Any] | None = None, **layout: Any) -> go.Figure:
    """A themed figure from trace dicts and layout keywords, such as `xaxis_title="Trees"`.

    Give everything in this one call, with NumPy arrays for data: each later `add_trace`,
    `add_vline` or `update_layout` costs about as much again.
    """
    base = {
        "template": _TEMPLATE,
        "height": HEIGHT,
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 10, "r": 16, "t": 36, "b": 10},
    }
    return go.Figure(list(traces), base | layout, frames)


def escape(text: object) -> str:
    """Users' text, made safe for any Plotly label, name, hover or hover template."""
    # "%{" would open a template field and "$" a formula.
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shorten(text: str, most: int = 32) -> str:
    """Cut the middle from a long name, whose end often tells it from its neighbours."""
    if len(text) <= most:
        return text
    tail = (most - 1) // 3
    return f"{text[: most - 1 - tail]}…{text[len(text) - tail :]}"


def class_colors(schema: Schema) -> list[str]:
    """A "#rrggbb" for each of `schema.classes`; the positive class is the warm one."""
    colors = [_other_color(i) for i in range(len(schema.classes) - 1)]
    colors.insert(schema.positive_index, POSITIVE)
    return colors


def class_symbols(schema: Schema) -> list[str]:
    """A marker shape for each of `schema.classes`, so that colour is never the only cue."""
    symbols = [_SHAPES[i % len(_SHAPES)] for i in range(len(schema.classes) - 1)]
    symbols.insert(schema.positive_index, "diamond")
    return symbols


def translucent(color: str, opacity: float) -> str:
    """A "#rrggbb" colour that lets the background through, for fills and bands."""
    red, green, blue = bytes.fromhex(color.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:.3g})"


def _other_color(index: int) -> str:
    if index < len(_OTHER_CLASSES):
        return _OTHER_CLASSES[index]
    hue = 0.14 + 0.78 * (index * _GOLDEN_TURN % 1)  # clear of the positive class's orange
    channels = colorsys.hls_to_rgb(hue, (0.42, 0.54, 0.66)[index % 3], 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
