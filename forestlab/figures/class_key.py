"""The legend's entry for each class, as traces with no points of their own."""

from typing import Any

from forestlab.data.table import Schema
from forestlab.figures import theme
from forestlab.figures.theme import escape, shorten

_MOST_KEYS = 12  # past this, the labels within a figure serve better


def class_key(schema: Schema, symbol: str | None = None) -> list[dict[str, Any]]:
    """Each class with its own shape, or all with `symbol`."""
    symbols = [symbol or own for own in theme.class_symbols(schema)]
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "name": escape(shorten(name, 24)),
            "marker": {"color": color, "symbol": shape, "size": 11},
            "showlegend": len(schema.classes) <= _MOST_KEYS,
        }
        for name, color, shape in zip(
            schema.classes, theme.class_colors(schema), symbols, strict=True
        )
    ]


def key_title(schema: Schema) -> dict[str, Any]:
    """The outcome's name, without which classes such as 0 and 1 say nothing."""
    is_shown = len(schema.classes) <= _MOST_KEYS
    return {"text": f"{escape(shorten(schema.label, 24))}:" * is_shown, "font": {"weight": 600}}
