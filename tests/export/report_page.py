"""Reading a report's source."""

import base64
import html
import json
import re

import numpy as np
from plotly.offline import get_plotlyjs

_SPEC = re.compile(r'<script type="application/json">(.*?)</script>', re.DOTALL)


class Report:
    def __init__(self, content):
        page = content.decode()
        assert page.count(get_plotlyjs()) == 1
        self.source = page.replace(get_plotlyjs(), "")
        self.figures = [json.loads(spec) for spec in _SPEC.findall(self.source)]
        body = re.sub(r"<(script|style).*?</\1>", "", self.source, flags=re.DOTALL)
        self.text = " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())

    @property
    def figure_numbers(self):
        """Also those that Plotly packs in base 64."""
        return np.array([*_numbers(self.figures)], float)


def _numbers(value):
    if isinstance(value, dict) and "bdata" in value:
        yield from np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield value
