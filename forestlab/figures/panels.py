"""For figures with several panels side by side."""

from typing import Any


def heading(text: str, x: float) -> dict[str, Any]:
    """An annotation that names a panel, above its left edge."""
    place = {"xref": "paper", "yref": "paper", "x": x, "y": 1}
    anchor = {"xanchor": "left", "yanchor": "bottom"}
    return place | anchor | {"text": f"<b>{text}</b>", "showarrow": False}
