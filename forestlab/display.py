"""How a study and its results show in a notebook."""

import html
from typing import Any

_MOST_ROWS, _MOST_COLUMNS = 20, 12
_HINT = "<code>.to_frame()</code> gives the table, and <code>forestlab.plot(…)</code> the figure."


class Displayed:
    """For a class with `to_frame()`, a figure, and usually a plain `sentence`."""

    def _repr_html_(self: Any) -> str:
        frame = self.to_frame()
        table = frame.to_html(
            index=any(frame.index.names) or frame.index.dtype.kind != "i",
            max_rows=_MOST_ROWS,
            max_cols=_MOST_COLUMNS,
            float_format="{:.4g}".format,
            na_rep="",
            border=0,
        )
        sentence = html.escape(getattr(self, "sentence", ""))
        # The two classes keep MathJax from typesetting a name that holds dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{sentence}</p>{table}'
            f"<p><small>{_HINT}</small></p></div>"
        )

    def _repr_pretty_(self: Any, printer: Any, _is_cycle: bool) -> None:
        """IPython's plain text, which a notebook saves beside the HTML."""
        printer.text(getattr(self, "sentence", "") or type(self).__name__)
