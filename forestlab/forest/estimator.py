"""The forest behind scikit-learn's estimator interface."""

import copy
import warnings
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.forest.settings import Settings
from forestlab.forest.training import Training, code_columns

_ARRAY_RULES: dict[str, Any] = {"dtype": np.float32, "order": "C", "ensure_all_finite": "allow-nan"}


@dataclass(frozen=True, eq=False)
class _LevelCoder:
    """Replaces the levels of category and text columns by their numbers; NaN for an unseen one."""

    levels: dict[int, pd.Index]  # by column position

    @classmethod
    def learn(cls, X: Any) -> "_LevelCoder":
        if not isinstance(X, pd.DataFrame):
            return cls({})
        X = X.infer_objects()
        return cls(
            {
                position: pd.Categorical(X.iloc[:, position]).categories
                for position, dtype in enumerate(X.dtypes)
                if dtype.kind in "OUS"
            }
        )

    def __call__(self, X: Any) -> Any:
        if not self.levels:
            return X
        coded = pd.DataFrame(X).copy(deep=False)
        for position, levels in self.levels.items():
            if position < coded.shape[1]:  # else scikit-learn names what is missing
                codes = levels.get_indexer(pd.Index(coded.iloc[:, position], dtype=object))
                coded.isetitem(position, np.where(codes < 0, np.nan, codes))
        return coded


class ForestClassifier(ClassifierMixin, BaseEstimator):
    """A random forest of exact Gini trees whose bootstrap draws whole patients within each class.

    Parameters
    ----------
    n_estimators : number of trees.
    max_features : features tried at each split: a count, a fraction, "sqrt", "log2" or None (all).
        A feature that is constant in the node does not count.
    ccp_alpha : cost-complexity pruning, on scikit-learn's scale.
    voting : "soft" averages the trees' probabilities; "hard" gives each tree one whole vote.
    min_samples_leaf : fewest distinct in-bag rows in a leaf.
    max_depth : most questions from root to leaf.
    balance_classes : weight all classes alike, and not by their totals.
    random_state : one integer gives one forest, whatever `n_jobs` is.
    n_jobs : threads; -1 is one a core.
    """

    def __init__(
        self,
        n_estimators: int = 500,
        max_features: int | float | str | None = "sqrt",
        ccp_alpha: float = 0.0,
        voting: str = "soft",
        min_samples_leaf: int = 1,
        max_depth: int | None = None,
        balance_classes: bool = False,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.ccp_alpha = ccp_alpha
        self.voting = voting
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.balance_classes = balance_classes
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Grow the trees.

        X is (rows, features), with NaN for missing; a DataFrame may hold category and text columns.
        `groups` names each row's patient. A row without one is its own patient.
        """
        settings, coder = self._settings(), _LevelCoder.learn(X)
        # The copy keeps later views right if the caller goes on to change X.
        X, y = validate_data(self, coder(X), y, copy=True, **_ARRAY_RULES)
        check_classification_targets(y)
        check_consistent_length(X, groups)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"The outcome has one class only, {classes[0]}; it needs two or more.")
        level_counts = [len(coder.levels.get(position, ())) for position in range(X.shape[1])]
        columns = code_columns(X, level_counts, self.n_jobs)
        patients = None if groups is None else _patient_numbers(groups)
        training = Training.of(columns, labels, len(classes), patients)
        for lone in classes[training.never_out_of_bag()]:
            message = f"Class {lone} has one patient, who is in every bag: it cannot be scored."
            warnings.warn(message, stacklevel=2)
        self._coder, self.classes_ = coder, classes
        self.forest_ = Forest.grow(training, settings, self.n_jobs)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """(rows, classes), in the order of `classes_`."""
        return self._fitted.predict_proba(self._coded_with_checks(X))

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def view(self, **changes: Any) -> Self:
        """A fitted copy with another n_estimators, ccp_alpha or voting, equal to a fresh fit."""
        viewed = copy.copy(self)
        viewed.forest_ = self._fitted.view(**changes)
        viewed.__dict__.update(changes)
        return viewed

    def to_sklearn(self) -> Any:
        """A RandomForestClassifier with the same probabilities; with categories, in a Pipeline."""
        from forestlab.forest.bridge import to_sklearn

        model, rank_columns = to_sklearn(self._fitted)
        model.classes_ = self.classes_
        if self._coder.levels:
            levels = FunctionTransformer(self._coded_with_checks)
            ranks = FunctionTransformer(rank_columns)
            return Pipeline([("levels", levels), ("ranks", ranks), ("forest", model)])
        if hasattr(self, "feature_names_in_"):
            model.feature_names_in_ = self.feature_names_in_
        return model

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Gini decreases summed over the trees and scaled to sum to 1; zeros if no tree splits."""
        gains = self._fitted.gini_importance
        return np.asarray(gains / (gains.sum() or 1.0))

    @property
    def permutation_importances_(self) -> NDArray[np.float64]:
        """The mean fall in a tree's OOB accuracy when each feature is shuffled."""
        return np.asarray(np.nanmean(self._fitted.permutation_losses(), axis=0))

    @property
    def oob_decision_function_(self) -> NDArray[np.float64]:
        """(rows, classes); NaN for a row that was never out of bag."""
        return self._fitted.oob.proba

    @property
    def oob_score_(self) -> float:
        """Accuracy over the rows that were out of bag at least once."""
        return 1 - self._fitted.oob.error

    @property
    def estimators_samples_(self) -> list[NDArray[np.int64]]:
        """Each tree's in-bag row numbers, repeats included."""
        forest = self._fitted
        rows = np.arange(len(forest.grove.training.y))
        return [np.repeat(rows, forest.draws(index)) for index in range(forest.n_trees)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @property
    def _fitted(self) -> Forest:
        check_is_fitted(self, "forest_")
        return self.forest_

    def _coded_with_checks(self, X: Any) -> NDArray[np.float32]:
        return np.asarray(validate_data(self, self._coder(X), reset=False, **_ARRAY_RULES))

    def _settings(self) -> Settings:
        values = {field.name: getattr(self, field.name) for field in fields(Settings)}
        if not isinstance(self.random_state, Integral):
            values["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        return Settings(**values)


def _patient_numbers(groups: Any) -> NDArray[np.int64]:
    """Numbered in order of appearance, as the table reader does."""
    codes = pd.factorize(pd.Series(groups))[0]
    own = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    return np.asarray(pd.factorize(own)[0], np.int64)
