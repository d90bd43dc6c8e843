import importlib
import pkgutil
import subprocess
import sys

import pytest

from forestlab import figures
from forestlab.data import Schema
from forestlab.figures import plot, theme


@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (3, 1), (50, 49)])
def test_every_class_has_its_own_colour_and_the_positive_one_is_warm(classes, positive):
    names = tuple(map(str, range(classes)))
    schema = Schema("outcome", names, names[positive], None, ())
    colors, symbols = theme.class_colors(schema), theme.class_symbols(schema)
    assert len(set(colors)) == classes
    assert colors[positive] == theme.POSITIVE
    assert len(set(symbols)) == min(classes, 14)
    theme.figure([{"type": "scatter", "marker": {"color": colors, "symbol": symbols}}])


def test_plot_finds_a_figure_that_nobody_has_imported():
    script = """
from forestlab.analysis.oob_curve import oob_curve
from forestlab.data import load_sample
import importlib
import pkgutil
from forestlab import figures
from forestlab.figures import plot
from forestlab.study import Study
assert plot(Study(load_sample("penguins")).run(oob_curve)).data
import sys
assert "streamlit" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_plot_names_what_it_cannot_draw():
    with pytest.raises(TypeError, match="no figure for a dict"):
        plot({})


def test_no_result_can_get_its_parents_figure_for_want_of_an_import():
    for module in pkgutil.iter_modules(figures.__path__):
        importlib.import_module(f"forestlab.figures.{module.name}")
    drawn_in = {kind: figure.__module__ for kind, figure in figures.plot.registry.items()}
    pairs = [(kind, base) for kind in drawn_in for base in kind.__mro__[1:-1] if base in drawn_in]
    assert pairs and all(drawn_in[kind] == drawn_in[base] for kind, base in pairs)
