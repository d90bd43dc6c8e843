"""Our forest and its peers behind one interface: full depth, square-root features, all cores."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from forestlab import ForestClassifier


class Fitted(NamedTuple):
    model: Any
    oob_error: float
    predict_proba: Callable[[Any], object]


class Contender(NamedTuple):
    prepare: Callable[[Any], Any]  # the rows in the form it likes best; this is not timed
    fit: Callable[[Any, np.ndarray, int], Fitted]


def _fitted(model: Any) -> Fitted:
    return Fitted(model, 1 - model.oob_score_, model.predict_proba)


def _level_numbers(X: Any) -> np.ndarray:
    if isinstance(X, pd.DataFrame):
        X = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    return np.ascontiguousarray(X, np.float32)


def _like_sklearn(forest: Any) -> Contender:
    def fit(X: np.ndarray, y: np.ndarray, trees: int) -> Fitted:
        return _fitted(forest(trees, oob_score=True, n_jobs=-1, random_state=0).fit(X, y))

    return Contender(_level_numbers, fit)


def _sklearn() -> Contender:
    from sklearn.ensemble import RandomForestClassifier

    return _like_sklearn(RandomForestClassifier)


def _intelex() -> Contender:
    from sklearnex.ensemble import RandomForestClassifier

    # On missing values it would quietly hand the work to scikit-learn.
    return _like_sklearn(RandomForestClassifier)._replace(
        prepare=lambda X: np.nan_to_num(_level_numbers(X))
    )


def _ydf() -> Contender:
    import ydf

    ydf.verbose(0)

    def prepare(X: Any) -> dict[str, np.ndarray]:
        return {
            f"x{number}": np.array(column, "S" if column.dtype == "category" else np.float32)
            for number, (_, column) in enumerate(pd.DataFrame(X).items())
        }

    def fit(columns: dict[str, np.ndarray], y: np.ndarray, trees: int) -> Fitted:
        model = ydf.RandomForestLearner(
            label="y",
            num_trees=trees,
            max_depth=-1,
            min_examples=1,
            num_candidate_attributes=math.isqrt(len(columns)),
            num_threads=joblib.cpu_count(),
        ).train({**columns, "y": y})
        return Fitted(model, 1 - model.self_evaluation().accuracy, model.predict)

    return Contender(prepare, fit)


OURS = Contender(lambda X: X, lambda X, y, trees: _fitted(ForestClassifier(trees).fit(X, y)))


def available_peers() -> dict[str, Contender]:
    peers = {}
    for name, load in {"scikit-learn": _sklearn, "intelex": _intelex, "YDF": _ydf}.items():
        try:
            peers[name] = load()
        except (ImportError, OSError) as error:
            print(f"{name} cannot run on this machine, so it is left out: {error}")
    return peers
