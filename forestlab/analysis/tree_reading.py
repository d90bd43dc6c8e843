"""One tree with the table's rows sent down it: what the diagram, rules and picture all read."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.analysis.model import Model
from forestlab.analysis.questions import Question, question_at, turned_nodes
from forestlab.data.table import Schema
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training
from forestlab.forest.tree import Tree
from forestlab.lazy import cached_property

TreeIndex = int | None
"""A tree of the forest, counted from 0, or None for a single CART tree grown on all rows."""


@dataclass(frozen=True, eq=False)
class Reading:
    schema: Schema
    tree: Tree
    X: NDArray[np.float64]  # the table's own; no rows if the study was saved without them
    y: NDArray[np.int64]
    draws: NDArray[np.uint8]  # how often each row is in the tree's bag
    ends: NDArray[np.int32]  # the leaf that each row reaches in the unpruned tree

    @cached_property
    def is_grown(self) -> NDArray[np.bool_]:
        """Whether the node asks a question at alpha 0, which already cuts what gains nothing."""
        return self.tree.collapse > 0

    @cached_property
    def is_turned(self) -> NDArray[np.bool_]:
        return turned_nodes(self.tree, self.schema.features, self.X)

    @cached_property
    def children(self) -> NDArray[np.int64]:
        """(nodes, 2): where a yes leads and where a no does. Yes is drawn on the left."""
        return np.column_stack([self.tree.left + self.is_turned, self.tree.left + ~self.is_turned])

    @cached_property
    def grown_leaves(self) -> NDArray[np.int64]:
        """Under each node, before pruning."""
        return self._summed_up((~self.is_grown).astype(np.int64))

    @cached_property
    def kept_leaves(self) -> NDArray[np.int64]:
        """Under each node, at the current alpha."""
        return self._summed_up((self.tree.is_kept & ~self.tree.is_split).astype(np.int64))

    @cached_property
    def oob_counts(self) -> NDArray[np.int64]:
        """(nodes, classes): the out-of-bag rows that reach each node."""
        unseen, shape = self.draws == 0, self.tree.draws.shape
        cells = self.ends[unseen].astype(np.int64) * shape[1] + self.y[unseen]
        return self._summed_up(np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape))

    @cached_property
    def place(self) -> NDArray[np.int64]:
        """How many unpruned leaves lie to the left of each node."""
        place = np.zeros(len(self.tree.left), np.int64)
        for splits in self._splits_by_depth:
            yes, no = self.children[splits].T
            place[yes], place[no] = place[splits], place[splits] + self.grown_leaves[yes]
        return place

    def rows_at(self, node: int) -> NDArray[np.intp]:
        """The rows that reach a node, in and out of the bag."""
        rows, starts = self._rows_left_to_right
        first = self.place[node]
        return rows[starts[first] : starts[first + self.grown_leaves[node]]]

    def question(self, node: int, also: NDArray[np.float64] | None = None) -> Question:
        """Worded to be true of the table's rows and of the row `also`."""
        feature = int(self.tree.feature[node])
        values = self.X[self.rows_at(node), feature]
        if also is not None:
            values = np.append(values, also[feature])
        return question_at(
            self.tree, node, self.schema.features[feature], values, bool(self.is_turned[node])
        )

    @cached_property
    def _rows_left_to_right(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        places = self.place[self.ends]
        rows = np.argsort(places, kind="stable")
        return rows, places[rows].searchsorted(np.arange(self.grown_leaves[0] + 1))

    @cached_property
    def _splits_by_depth(self) -> list[NDArray[np.intp]]:
        splits = np.flatnonzero(self.is_grown)
        depths = self.tree.depth[splits]
        return np.split(splits[np.argsort(depths)], np.cumsum(np.bincount(depths))[:-1])

    def _summed_up(self, own: NDArray[Any]) -> NDArray[Any]:
        for splits in reversed(self._splits_by_depth):
            left = self.tree.left[splits]
            own[splits] += own[left] + own[left + 1]
        return own


def read_tree(model: Model, index: TreeIndex) -> Reading:
    forest, number = forest_of(model, index)
    tree = deepcopy(forest.tree(number))  # a view would keep the whole forest alive in the cache
    if not model.has_rows:
        X, none = np.empty((0, len(model.schema.features))), np.empty(0, np.int64)
        return Reading(model.schema, tree, X, none, none.astype(np.uint8), none.astype(np.int32))
    ends = forest.view(ccp_alpha=0.0).leaves(model.training().X, number)[:, 0]
    return Reading(model.schema, tree, model.table.X, model.table.y, forest.draws(number), ends)


def forest_of(model: Model, index: TreeIndex) -> tuple[Forest, int]:
    """The forest that holds this tree, and the tree's number in it."""
    if index is None:
        # It is small, and has to outlive a move of the alpha slider.
        plain = model.with_settings(n_estimators=1, max_features=None, ccp_alpha=0.0)
        return plain.run(_cart_of).view(ccp_alpha=model.settings.ccp_alpha), 0
    if not 0 <= index < model.settings.n_estimators:
        raise InputError(f"The forest has {model.settings.n_estimators:,} trees, counted from 0.")
    return model.forest, index


def grow_cart(training: Training, settings: Settings) -> Forest:
    """One tree that sees every row once and may ask about any feature."""
    single = settings.changed(n_estimators=1, max_features=None)
    return Forest.grow(training, single, n_jobs=1, bootstrap=False)


def _cart_of(model: Model) -> Forest:
    return grow_cart(model.training(), model.settings)
