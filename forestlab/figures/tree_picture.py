"""The dtreeviz picture of a tree. This is the only module that knows dtreeviz.

dtreeviz is handed our own nodes, counts and path, so it decides nothing: left to itself it would
refuse missing values, misread categories and count rows that the tree never saw.
"""

import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import matplotlib
import numpy as np
import pygraphviz
from dtreeviz import trees as drawing
from dtreeviz import utils
from dtreeviz.models.sklearn_decision_trees import ShadowSKDTree
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import Reading, TreeIndex, read_tree
from forestlab.analysis.tree_view import Node, TreeView, tree_view
from forestlab.errors import InputError
from forestlab.figures import theme
from forestlab.figures.theme import shorten
from forestlab.progress import track

MOST_DEPTH = 5
_FONT = "sans"  # DejaVu Sans, which comes with matplotlib, then whatever the browser has
_MOST_LEVEL_TICKS = 6
_ALL_TIPS = 1_000  # room for every node to MOST_DEPTH, and for a path beyond it
_ONE_AT_A_TIME = threading.Lock()  # pyplot, Graphviz and the patches below are all global


def tree_picture(model: Model, index: TreeIndex = 0, depth: int = 3, row: int | None = None) -> str:
    """SVG of the first `depth` questions as alpha leaves them, with the path of `row` marked."""
    if not 1 <= depth <= MOST_DEPTH:
        raise InputError(f"The picture shows 1 to {MOST_DEPTH} questions in a row, not {depth}.")
    table = model.table
    shadow = Shadow(
        model.run(read_tree, index),
        tree_view(model, index, row, tips=_ALL_TIPS, levels=depth),
        depth,
    )
    patient = None if row is None else shadow.shown_values(table.X[row])
    colors = {
        "classes": {len(table.schema.classes): theme.class_colors(table.schema)},
        "highlight": theme.ACCENT,
    }
    with _ONE_AT_A_TIME, _contained(shadow):
        dot = (
            drawing.DTreeVizAPI(shadow)
            .view(x=patient, colors=colors, fontname=_FONT, label_fontsize=10)
            .dot
        )
        if patient is not None:  # its table of the patient's values would show our stand-ins
            dot = dot[: dot.index("subgraph cluster_instance")] + "}"
        looks = "-Efontsize=10 -Gpad=0.15"
        svg = pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot", args=looks)
        return str(utils.inline_svg_images(svg.decode()))


class Shadow(ShadowSKDTree):
    """A tree as dtreeviz wants to ask about it. Node k asks about column k, made for it alone."""

    def __init__(self, reading: Reading, view: TreeView, depth: int) -> None:
        self.nodes = [node for node in view.nodes if node.is_kept and node.depth <= depth]
        self._reading, self._path = reading, view.path.nodes if view.path else ()
        at = {node.id: place for place, node in enumerate(self.nodes)}
        self._asks = np.array([node.is_split and node.depth < depth for node in self.nodes])
        self._children = np.full((2, len(self.nodes)), -1)
        for place, node in enumerate(self.nodes[1:], 1):
            self._children[int(not node.is_yes), at[node.parent]] = place
        bag = np.repeat(np.arange(len(reading.y)), reading.draws)
        X = np.zeros((len(bag), len(self.nodes)))
        self._samples, names = [], []
        for place, node in enumerate(self.nodes):
            is_here, gaps = np.isin(bag, reading.rows_at(node.id)), 0
            if self._asks[place]:
                values = self._ranked(node, reading.X[bag, reading.tree.feature[node.id]])
                gaps = int(np.isnan(values[is_here]).sum())
                is_here &= ~np.isnan(values)
                X[:, place] = np.where(is_here, values, values[is_here].min())
                if np.ptp(X[:, place]) == 0:  # a histogram needs some width
                    X[np.argmin(is_here), place] += max(abs(X[0, place]), 1)
            self._samples.append(np.flatnonzero(is_here))
            names.append(_caption(node, gaps))
        classes = [shorten(name, 28) for name in view.schema.classes]
        super().__init__(None, X, reading.y[bag], names, shorten(view.schema.label, 28), classes)
        for leaf in self.leaves:
            if (node := self.nodes[leaf.id]).is_split:
                leaf.prediction_name = f"+ {node.leaves:,} leaves".format

    def shown_values(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """A patient's place on each node's axis; NaN, which draws no wedge, if missing."""
        features = self._reading.tree.feature
        own = [self._ranked(node, values[[features[node.id]]])[0] for node in self.nodes]
        return np.asarray(np.clip(own, self.X_train.min(axis=0), self.X_train.max(axis=0)))

    def level_at(self, place: int) -> dict[float, str]:
        """The level that each rank stands for at a node; empty for a number."""
        node = self.nodes[place]
        names = (node.question and node.question.feature.levels) or ()
        return dict(zip(self._ranked(node, np.arange(len(names))).tolist(), names, strict=True))

    def _ranked(self, node: Node, values: NDArray[Any]) -> NDArray[np.float64]:
        """Numbers as they are; levels in this tree's order, with those that say yes first."""
        ranks = self._reading.tree.ranks(int(self._reading.tree.feature[node.id]))
        if not len(ranks):
            return values
        ranks = ranks[::-1] if self._reading.is_turned[node.id] else ranks  # it has two levels
        return np.append(ranks, np.nan)[np.nan_to_num(values, nan=-1).astype(np.intp)]

    def is_fit(self) -> bool:
        return True

    def nclasses(self) -> int:
        return len(self._reading.schema.classes)

    def classes(self) -> NDArray[np.intp]:
        return np.arange(self.nclasses())

    def get_children_left(self) -> NDArray[np.intp]:
        return np.asarray(self._children[0])

    def get_children_right(self) -> NDArray[np.intp]:
        return np.asarray(self._children[1])

    def get_node_feature(self, id: int) -> int:
        return id

    def get_node_split(self, id: int) -> float:
        return float(
            min(self._reading.tree.threshold[self.nodes[id].id], self.X_train[:, id].max())
        )

    def get_node_samples(self) -> list[NDArray[np.intp]]:
        return self._samples

    def get_node_nsamples_by_class(self, id: int) -> NDArray[np.int64]:
        return self.nodes[id].in_bag

    def get_class_weight(self) -> None:
        return None

    def get_prediction(self, id: int) -> int:
        return self.nodes[id].answer

    def get_root_edge_labels(self) -> list[str]:
        return ["yes", "no"]

    def predict_path(self, x: object) -> list[Any]:
        on_path = [
            node for node in self.internal + self.leaves if self.nodes[node.id].id in self._path
        ]
        return sorted(on_path, key=lambda node: node.level)


def _caption(node: Node, gaps: int) -> str:
    if node.question is None:
        return ""
    question, size = node.question, f"n={node.in_bag.sum()}"
    if question.has_gaps:
        size += f", with {gaps} missing (to {'yes' if question.missing_yes else 'no'})"
    return f"{shorten(question.feature.name, 30)} {shorten(question.test(3), 30)}?\n{size}"


@contextmanager
def _contained(shadow: Shadow) -> Iterator[None]:
    """dtreeviz with a private folder that is deleted at once, any class count, and our ticks."""
    if threading.current_thread() is not threading.main_thread():
        matplotlib.use("agg")  # a desktop back end must not be touched from a server's thread
    steps = track(shadow.internal, "Drawing the picture", len(shadow.internal))

    def wedge_and_ticks(axes: Any, x: float, node: Any, color: str, **style: Any) -> list[float]:
        if np.isfinite(x):
            utils._draw_wedge(axes, x, node, color, **style)
        if color != theme.ACCENT:
            next(steps)
        levels = shadow.level_at(node.id)
        axes.xaxis.set_major_formatter(
            lambda at, _: shorten(levels.get(at, ""), 10) if levels else f"{at:,.5g}"
        )
        ranks = np.unique(shadow.X_train[:, node.id]) if levels else np.empty(0)
        return ranks[1:-1].tolist() if len(ranks) <= _MOST_LEVEL_TICKS else []

    open_figures = set(drawing.plt.get_fignums())
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.multiple(
            drawing,
            tempfile=SimpleNamespace(gettempdir=lambda: folder),
            NUM_BINS={shadow.nclasses(): 10 if shadow.nclasses() < 5 else 5},
            _draw_wedge=wedge_and_ticks,
        ),
        matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}),
        warnings.catch_warnings(action="ignore"),  # a missing glyph's warning would quote the table
    ):
        try:
            yield
        finally:
            steps.close()  # type: ignore[attr-defined]
            for number in set(drawing.plt.get_fignums()) - open_figures:
                drawing.plt.close(number)
