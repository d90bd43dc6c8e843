"""TreeSHAP values of our trees. The only module that knows shap, which is slow to import."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.forest.forest import Forest


def summed_shap(
    forest: Forest, trees: list[int], X: NDArray[Any], label: int
) -> tuple[float, NDArray[np.int64], NDArray[np.float64]]:
    """Split the votes of `trees` for one class, summed over those trees, among the features.

    Returns the base, the features that the trees ask about, and their (rows, features) values.
    """
    import shap

    from forestlab.forest.bridge import to_sklearn

    model, columns = to_sklearn(forest, trees)
    grown = [estimator.tree_ for estimator in model.estimators_]
    # shap's work grows with the columns and classes that it is given, so it gets only those in use.
    asked = np.unique(np.concatenate([[0], *(tree.feature[tree.feature >= 0] for tree in grown)]))
    explainer = shap.TreeExplainer({"trees": [_narrowed(tree, asked, label) for tree in grown]})
    by_column = explainer.shap_values(columns(X)[:, asked], check_additivity=False)
    features, feature_of = np.unique(columns.source[asked], return_inverse=True)
    values = np.zeros((len(X), len(features)))
    np.add.at(values.T, feature_of, by_column.T)
    return float(np.sum(explainer.expected_value)), features, values


def _narrowed(tree: Any, asked: NDArray[np.int64], label: int) -> dict[str, NDArray[Any]]:
    left, right = tree.children_left, tree.children_right
    return {
        "children_left": left,
        "children_right": right,
        "children_default": np.where(tree.missing_go_to_left, left, right),
        "features": np.where(left >= 0, asked.searchsorted(tree.feature), -1),
        "thresholds": np.ascontiguousarray(tree.threshold),
        "values": tree.value[:, :, label],
        "node_sample_weight": np.ascontiguousarray(tree.weighted_n_node_samples),
    }
