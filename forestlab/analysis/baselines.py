"""The methods that the forest is compared with. Each sees only a fold's training rows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from forestlab.analysis.folds import Fold, folds_for_every_class, patient_folds
from forestlab.analysis.model import Model
from forestlab.analysis.tree_reading import grow_cart
from forestlab.forest.settings import Settings

_ALPHAS = 12
_MOST_LEVELS = 50  # the rarest beyond these share one column


@contextmanager
def fitting() -> Iterator[None]:
    """Around all the folds. They have a thread each already, which BLAS's own would only fight."""
    with threadpool_limits(1, "blas"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # many small classes
        yield


def commonest_class(model: Model, fold: Fold) -> NDArray[np.float64]:
    """By the whole table's counts: of equal classes, a fold's commonest is its test's rarest."""
    counts = model.table.class_counts
    return np.tile(counts / counts.sum(), (len(fold.test), 1))


def pruned_tree(model: Model, fold: Fold) -> NDArray[np.float64]:
    """One CART tree, at the alpha with the lowest squared error in an inner cross-validation."""
    table, rows = model.table, fold.train
    settings = Settings(
        balance_classes=model.settings.balance_classes, random_state=model.settings.random_state
    )
    tree = grow_cart(model.training(rows), settings)
    falls = tree.trees.nodes["collapse"]
    falls = falls[falls > 1e-12]
    alphas = [0.0, *np.geomspace(falls.min(), falls.max(), _ALPHAS)] if len(falls) else [0.0]
    y, groups = table.y[rows], table.groups[rows]
    losses = np.zeros(len(alphas))
    if np.ptp(groups) > 0:
        for train, test in patient_folds(y, groups, folds_for_every_class(y, groups)):
            inner, X = grow_cart(model.training(rows[train]), settings), table.X[rows[test]]
            truth = np.eye(len(model.schema.classes))[y[test]]
            for index, alpha in enumerate(alphas):
                losses[index] += ((inner.view(ccp_alpha=alpha).predict_proba(X) - truth) ** 2).sum()
    return tree.view(ccp_alpha=alphas[np.argmin(losses)]).predict_proba(table.X[fold.test])


def logistic_and_svm(model: Model, fold: Fold) -> list[NDArray[np.float64]]:
    """Each one's scores by class, at scikit-learn's default strengths."""

    table, (train, test) = model.table, _prepared(model, fold)
    y, weights = table.y[fold.train], "balanced" if model.settings.balance_classes else None
    logistic = LogisticRegression(max_iter=1000, class_weight=weights).fit(train, y)
    distances = SVC(class_weight=weights).fit(train, y).decision_function(test)
    if distances.ndim == 1:
        distances = np.column_stack([-distances, distances])
    scores = np.full((2, len(test), len(model.schema.classes)), -np.inf)
    scores[:, :, logistic.classes_] = logistic.predict_proba(test), distances
    return list(scores)


def _prepared(model: Model, fold: Fold) -> list[NDArray[np.float64]]:
    """Both parts of the fold as plain numbers, by rules learned from its training rows."""
    filled = SimpleImputer(add_indicator=True, keep_empty_features=True)
    levels = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_LEVELS, sparse_output=False
    )
    X, is_number = model.table.X, model.schema.level_counts == 0
    fitted = [
        (encoder.fit(X[np.ix_(fold.train, columns)]), columns)
        for encoder, columns in (
            (make_pipeline(filled, StandardScaler()), is_number),
            (levels, ~is_number),
        )
        if columns.any()
    ]
    return [
        np.hstack([encoder.transform(X[np.ix_(rows, columns)]) for encoder, columns in fitted])
        for rows in fold
    ]
