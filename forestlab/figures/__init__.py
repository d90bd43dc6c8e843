"""Results as Plotly figures.

The figure of a result defined in analysis/<name>.py is registered in figures/<name>.py:

    @plot.register
    def error_curve_figure(curve: ErrorCurve) -> go.Figure: ...

That of a subclass goes beside its parent's, which would otherwise be drawn in its place.
"""

import importlib
import pkgutil
from functools import singledispatch
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import plotly.graph_objects as go


@singledispatch
def plot(result: object, *args: Any, **options: Any) -> "go.Figure":
    """The Plotly figure of any result."""
    kind = type(result)
    namesake = kind.__module__.rpartition(".")[2]
    modules = [module.name for module in pkgutil.iter_modules(__path__)]
    for name in sorted(modules, key=lambda name: name != namesake):
        importlib.import_module(f"{__name__}.{name}")
        if plot.dispatch(kind) is not plot.dispatch(object):
            return plot(result, *args, **options)
    raise TypeError(f"There is no figure for a {kind.__name__}.")
