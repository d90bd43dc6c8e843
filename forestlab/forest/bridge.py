"""Our trees as scikit-learn's, the one bridge to shap and dtreeviz."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.tree import _tree as sklearn_tree

from forestlab.forest.forest import Forest
from forestlab.forest.tree import Tree


@dataclass(frozen=True, eq=False)
class RankColumns:
    """Appends a column of level ranks for each tree and each category that the tree asks about."""

    n_features: int
    ranked: tuple[tuple[int, NDArray[np.float32]], ...]  # (feature, each level's rank)

    @property
    def source(self) -> NDArray[np.int64]:
        """The feature behind each output column."""
        return np.array([*range(self.n_features), *(feature for feature, _ in self.ranked)])

    def __call__(self, X: ArrayLike) -> NDArray[np.float32]:
        coded = np.asarray(X, np.float32)
        columns = np.empty((len(coded), self.n_features + len(self.ranked)), np.float32, order="F")
        columns[:, : self.n_features] = coded
        for column, (feature, ranks) in enumerate(self.ranked, self.n_features):
            levels = np.nan_to_num(coded[:, feature], nan=-1).astype(np.int64)
            columns[:, column] = np.append(ranks, np.nan)[levels]
        return columns


def to_sklearn(
    forest: Forest, trees: Iterable[int] | None = None
) -> tuple[RandomForestClassifier, RankColumns]:
    """All trees, or those chosen, as the current view leaves them, with classes numbered from 0.

    `model.predict_proba(columns(X))` equals `forest.predict_proba(X)`. Node k of a converted tree
    is node `np.flatnonzero(tree.is_kept)[k]` of ours. Its n_node_samples counts repeats.
    """
    chosen = [forest.tree(index) for index in (range(forest.n_trees) if trees is None else trees)]
    n_features, is_category = forest.trees.n_features, np.diff(forest.trees.level_starts) > 0
    ranked: list[tuple[int, NDArray[np.float32]]] = []
    asked = []
    for tree in chosen:
        column = tree.feature.copy()
        for feature in np.unique(tree.feature[tree.is_split & is_category[tree.feature]]):
            column[tree.feature == feature] = n_features + len(ranked)
            ranked.append((int(feature), tree.ranks(feature)))
        asked.append(column)

    settings, n_columns = forest.settings, n_features + len(ranked)
    model = RandomForestClassifier(
        len(chosen),
        max_features=settings.features_per_split(n_features),
        ccp_alpha=settings.ccp_alpha,
        min_samples_leaf=settings.min_samples_leaf,
        max_depth=settings.max_depth,
    )
    model.estimators_ = [_convert(*pair, n_columns) for pair in zip(chosen, asked, strict=True)]
    return _mark_fitted(model, n_columns, forest.trees.n_classes), RankColumns(
        n_features, tuple(ranked)
    )


def _mark_fitted(model: Any, n_columns: int, n_classes: int) -> Any:
    model.n_features_in_, model.n_outputs_ = n_columns, 1
    model.classes_, model.n_classes_ = np.arange(n_classes), n_classes
    return model


def _convert(tree: Tree, column: NDArray[np.int64], n_columns: int) -> DecisionTreeClassifier:
    kept, n_classes = tree.is_kept, tree.draws.shape[1]
    is_split, left = tree.is_split[kept], (np.cumsum(kept) - 1)[tree.left[kept]]
    nodes = np.zeros(len(left), sklearn_tree.NODE_DTYPE)
    nodes["left_child"] = np.where(is_split, left, sklearn_tree.TREE_LEAF)
    nodes["right_child"] = np.where(is_split, left + 1, sklearn_tree.TREE_LEAF)
    nodes["feature"] = np.where(is_split, column[kept], sklearn_tree.TREE_UNDEFINED)
    nodes["threshold"] = np.where(is_split, tree.threshold[kept], sklearn_tree.TREE_UNDEFINED)
    nodes["missing_go_to_left"] = is_split & ~tree.missing_right[kept]
    nodes["impurity"] = tree.gini[kept]
    nodes["n_node_samples"] = tree.draws[kept].sum(axis=1)
    nodes["weighted_n_node_samples"] = tree.weight[kept]
    values = np.where(is_split[:, None], tree.shares[kept], tree.votes[kept])

    model = DecisionTreeClassifier()
    model.tree_ = sklearn_tree.Tree(n_columns, np.array([n_classes], np.intp), 1)
    model.tree_.__setstate__(
        {
            "max_depth": int(tree.depth[kept].max()),
            "node_count": len(nodes),
            "nodes": nodes,
            "values": np.ascontiguousarray(values[:, None, :]),
        }
    )
    return _mark_fitted(model, n_columns, n_classes)
