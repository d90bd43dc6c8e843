"""What a report is made of. All text is plain: the template escapes it."""

import json
import math
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

WIDTH = 700  # pixels, which fit A4 and US Letter alike; the screen shows what will print


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "plain"  # or "lead", "small" or "quote"
    kind = "text"


@dataclass(frozen=True)
class Bullets:
    items: list[str]
    kind = "bullets"


@dataclass(frozen=True)
class Facts:
    lines: dict[str, str]
    columns: int = 1
    kind = "facts"


@dataclass(frozen=True)
class Grid:
    """The first column is text, and the others are set as numbers."""

    cells: pd.DataFrame
    caption: str
    kind = "grid"


@dataclass(frozen=True)
class Picture:
    figure: go.Figure
    caption: str
    width: int = WIDTH
    height: int | None = None  # at most
    kind = "picture"

    @property
    def spec(self) -> dict[str, Any]:
        spec: dict[str, Any] = json.loads(self.figure.to_json())
        layout = spec["layout"]
        layout |= {"width": self.width, "height": min(self.height or math.inf, layout["height"])}
        layout["font"] = {"size": 12, "color": "#17211f"} | layout.get("font", {})
        for axis in ("xaxis", "yaxis"):
            layout["template"]["layout"][axis]["title"]["font"] = {"size": 12}
        if "title" in layout.get("legend", {}):  # beside the entries, it pushes some off the page
            layout["legend"]["title"]["side"] = "top"
        if self.width < WIDTH:  # a long key would otherwise be crossed by the curves
            layout.setdefault("legend", {}).update(bgcolor="#ffffffdd", font={"size": 10})
        return spec


Block = Text | Bullets | Facts | Grid | Picture


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
